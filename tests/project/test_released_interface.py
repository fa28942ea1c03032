"""Programs and scripts that were written against the release keep working."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

interface = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("interface.py"))))
RELEASED = json.loads(interface.RELEASED.read_text())


def test_every_python_name_and_signature_is_kept():
    assert interface.python_breaks(RELEASED["python"], interface.python_interface()) == []


def test_every_command_and_flag_is_kept(command, cli):
    assert interface.command_breaks(RELEASED["commands"], interface.command_interface(command)) == []
    # The help does not list these spellings.
    cli("run", "glider", "--live-color", "red", "--dead-color", "blue", "-o", "glider.png")


@pytest.mark.parametrize(
    ("today", "is_break"),
    [
        (["array=None", "steps=1", "axes=None", "*, rule=None", "*, out=None", "**options"], False),
        (["array", "steps=1", "rule=None", "**options"], False),
        (["cells", "steps=1", "*, rule=None", "**options"], True),
        (["array", "steps=2", "*, rule=None", "**options"], True),
        (["array", "steps", "*, rule=None", "**options"], True),
        (["array", "axes=None", "steps=1", "*, rule=None", "**options"], True),
        (["array", "*, steps=1", "*, rule=None", "**options"], True),
        (["array", "steps=1", "*, rule=None", "*, out", "**options"], True),
        (["array", "steps=1", "*, rule=None"], True),
        (None, True),
    ],
)
def test_the_comparison_tells_breaks_from_additions(today, is_break):
    released = {"f": ["array", "steps=1", "*, rule=None", "**options"], "gone": None}
    assert interface.python_breaks(released, {"f": today}) == ["f"] * is_break + ["gone"]


def test_the_comparison_notices_a_lost_flag():
    released = {"run": ["-g=", "--json"], "gone": ["--help"]}
    assert interface.command_breaks(released, {"run": ["-g", "--json", "--new"]}) == ["run -g=", "gone --help"]
