"""The level of instructions in use is told alike by Python and by the command, and can be chosen."""

import os
import subprocess
import sys

import conwaykit as ck
import pytest


def version(**environment: str) -> list[str]:
    command = [sys.executable, "-m", "conwaykit", "--version"]
    return subprocess.check_output(command, env=os.environ | environment, text=True).splitlines()


def test_the_version_names_the_level_in_use() -> None:
    assert version() == [f"conwaykit {ck.__version__}", f"CPU level: {ck.cpu_level()}"]
    assert version(CONWAYKIT_CPU="portable")[1] == "CPU level: portable"


@pytest.mark.parametrize(("name", "value"), [("CONWAYKIT_CPU", "avx3"), ("CONWAYKIT_JIT", "off")])
def test_a_mistyped_variable_is_refused(name: str, value: str) -> None:
    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        environment = os.environ | {name: value}
        return subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=False
        )

    cause = f"{name} is '{value}'"
    ran = run("-m", "conwaykit", "run", "glider", "-g", "4")
    assert (ran.returncode, ran.stdout) == (2, "")
    assert ran.stderr.startswith(f"error: {cause}")
    for call in ["ck.cpu_level()", "ck.evolve([[0, 1], [1, 1]])", "ck.load('glider').evolve(4)"]:
        assert f"ValueError: {cause}" in run("-c", f"import conwaykit as ck; {call}").stderr
