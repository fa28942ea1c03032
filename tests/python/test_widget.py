"""The notebook widget's side in Python. The explorer's tests drive it in a browser."""

import subprocess
import sys
import threading

import conwaykit as ck
import numpy as np
import pytest


def test_the_universe_is_whatever_was_last_given(tmp_path):
    widget, game = ck.explore(), ck.GameOfLife((3, 4), rule="B36/S23")
    assert widget.universe == ck.Pattern()
    game.board[1, :3] = 1
    ck.load("acorn").save(tmp_path / "acorn.rle")
    cube, wire = np.ones((2, 3, 4), np.uint8), ck.load("wireworld").evolve(5).with_about("Wire", "Ada", ("Five on",))
    for thing, expected in [
        ("glider", ck.load("glider")),
        (tmp_path / "acorn.rle", ck.load("acorn")),
        (cube, ck.Grid(cube)),
        (game, ck.Grid(game.board, wrapped=False, rule="B36/S23")),
        (wire, wire),
    ]:
        widget.universe = thing
        assert widget.universe == expected and type(widget.universe) is type(expected)
    assert (widget.universe.generation, widget.universe.about) == (5, wire.about)
    with pytest.raises(TypeError, match="a Grid, a Pattern, an array"):
        widget.universe = 5
    assert widget.universe == wire
    widget.close()


def test_closing_ends_its_thread_and_its_use():
    before = set(threading.enumerate())
    widget = ck.explore("glider")
    (courier,) = set(threading.enumerate()) - before
    widget.close()
    widget.close()
    courier.join(30)
    assert not courier.is_alive()
    with pytest.raises(ValueError, match="closed"):
        _ = widget.universe


@pytest.mark.parametrize(
    ("setup", "status", "words"), [("", 0, ""), ("sys.modules['anywidget'] = None", 1, "conwaykit[notebook]")]
)
def test_an_open_widget_lets_python_end_and_a_missing_extra_is_named(setup, status, words):
    source = f"import sys\n{setup}\nimport conwaykit\nwidget = conwaykit.explore()"
    result = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=60)
    assert result.returncode == status and words in result.stderr
