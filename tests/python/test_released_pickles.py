"""What was pickled with the first release still opens whole."""

import pickle
import runpy
from pathlib import Path

import conwaykit as ck
import pytest

RELEASE = runpy.run_path(str(Path(__file__).with_name("released_values.py")))


@pytest.fixture(scope="module")
def stored():
    return pickle.loads(RELEASE["PICKLE"].read_bytes())


def test_values_are_equal_to_today_s(stored):
    today = RELEASE["values"]()
    for name in stored.keys() - {"game", "error", "report"}:
        assert stored[name] == today[name], name
    for name in ("grid", "cube", "pattern", "tube"):
        assert (stored[name].generation, stored[name].about) == (today[name].generation, today[name].about)
    assert isinstance(stored["error"], ck.TooLargeError)
    report = stored["report"]
    assert (report.examples, report.die_out) == (today["report"].examples, today["report"].die_out)
    assert [(entry.period, entry.cycles) for entry in report.periods] == [
        (entry.period, entry.cycles) for entry in today["report"].periods
    ]


def test_values_can_still_be_used(stored):
    assert all(repr(value) for value in stored.values())
    assert stored["report"] == pickle.loads(pickle.dumps(stored["report"]))
    assert stored["grid"].to_bytes("png", stored["style"]).startswith(b"\x89PNG")
    game = stored["game"]
    game.run_board(1)
    assert (game.generation, str(game.rule), game.board[1].tolist()) == (4, "B36/S23", [0, 1, 1, 1, 0])
