import subprocess
from pathlib import Path


def serde_json_features(package):
    command = ["cargo", "tree", "--locked", "--edges=normal", "--prefix=none", "--format={p} {f}", "--package", package]
    tree = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True, check=True).stdout
    line = next(line for line in tree.splitlines() if line.startswith("serde_json "))
    return set(line.split()[2].split(","))


def test_the_library_does_not_change_how_its_users_json_behaves():
    """Cargo turns a feature on for the whole program, so only the command may ask for these."""
    intrusive = {"arbitrary_precision", "preserve_order"}
    assert intrusive <= serde_json_features("conwaykit-cli")
    assert not intrusive & serde_json_features("conwaykit")
