"""What the operating system refuses is an ordinary exception."""

import errno
import gzip
import os
import subprocess
import sys
from pathlib import Path

import conwaykit as ck
import pytest


def test_an_os_error_has_its_number_and_its_file(tmp_path: Path) -> None:
    missing = str(tmp_path / "nowhere" / "a.rle")
    for attempt in (ck.load, ck.load("glider").save):
        with pytest.raises(FileNotFoundError) as raised:
            attempt(missing)
        assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, missing)


def test_a_picture_is_packed_if_its_name_says_so(tmp_path: Path) -> None:
    for name in ("a.svg", "a.svg.gz"):
        ck.load("glider").save(tmp_path / name)
    assert gzip.decompress((tmp_path / "a.svg.gz").read_bytes()) == (tmp_path / "a.svg").read_bytes()


HOARD = """
import resource
import conwaykit as ck

with open("/proc/self/statm") as statm:
    used = int(statm.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 300_000_000,) * 2)
grids = [ck.Grid.empty((12_000, 12_000))]
try:
    while True:
        grids.append({make})
except ck.TooLargeError:
    print("refused")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the limit is Linux's")
@pytest.mark.parametrize(
    "make", ["ck.Grid.empty((60_000, 60_000))", "ck.Grid.empty((9_000, 9_000))", "grids[0].evolve(0)"]
)
def test_memory_that_cannot_be_had_is_an_error(make: str) -> None:
    ran = subprocess.run([sys.executable, "-c", HOARD.format(make=make)], capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout) == (0, "refused\n"), ran.stderr


def test_the_installed_command_starts_without_numpy(command: str) -> None:
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    ran = subprocess.run([command, "identify", "glider"], env=environment, capture_output=True, text=True, check=True)
    assert "xq4_153" in ran.stdout and "conwaykit._native" in ran.stderr and "numpy" not in ran.stderr
