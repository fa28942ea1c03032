import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# A shell that starts the tests in the background has them ignore Ctrl-C, and the tests of it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def command():
    """The command that the Python package installs, or else the one on the PATH."""
    return shutil.which("conwaykit", path=Path(sys.executable).parent) or shutil.which("conwaykit")


@pytest.fixture
def cli(command, tmp_path):
    def run(*arguments):
        words = [command, *map(str, arguments)]
        return subprocess.run(words, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    return run


@pytest.fixture(scope="session")
def program():
    """Finds a system program. Without it a test is skipped, which CI does not allow."""

    def find(*names):
        for path in filter(None, map(shutil.which, names)):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")

    return find
