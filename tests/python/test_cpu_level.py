"""The level of instructions in use is told alike by Python and by the command, and can be chosen."""

import os
import subprocess
import sys

import conwaykit as ck


def version(**environment: str) -> list[str]:
    command = [sys.executable, "-m", "conwaykit", "--version"]
    return subprocess.check_output(command, env=os.environ | environment, text=True).splitlines()


def test_the_version_names_the_level_in_use() -> None:
    assert version() == [f"conwaykit {ck.__version__}", f"CPU level: {ck.cpu_level()}"]
    assert version(CONWAYKIT_CPU="portable")[1] == "CPU level: portable"
