"""Reading people's own files and arrays."""

import json
import os
import pickle
import signal
import sys
from pathlib import Path

import conwaykit as ck
import numpy as np
import pytest


def test_two_readings_name_the_argument_that_settles_them() -> None:
    pairs = "[(0, 0), (0, 1), (1, 1)]"
    with pytest.raises(ValueError, match="format='table' or format='coordinates'"):
        ck.loads(pairs)
    assert ck.loads(pairs, format="coordinates") == ck.Pattern([(0, 0), (0, 1), (1, 1)])
    assert ck.loads(pairs, format="table") == ck.Grid([[0, 0], [0, 1], [1, 1]])


def test_json_pictures_and_archives_give_the_grid_back(tmp_path: Path) -> None:
    cells = np.random.default_rng(1).integers(0, 2, (5, 7))
    grid = ck.Grid(cells)
    assert json.loads(grid.to_bytes("json")) == cells.tolist()
    assert ck.loads(grid.to_bytes("gif", ck.Style(cell_size=3)), cell_size=3) == grid
    np.savez_compressed(tmp_path / "cells.npz", 255 * cells)
    assert ck.load(tmp_path / "cells.npz") == grid


def test_a_file_that_is_cut_off_is_refused_unless_it_is_salvaged() -> None:
    with pytest.raises(ValueError, match=r"cut off.*\(salvage=True\)"):
        ck.loads("x = 3, y = 3\nbo$2bo")
    with pytest.warns(UserWarning, match="cut off"):
        assert ck.loads("x = 3, y = 3\nbo$2bo", salvage=True).population == 2


def test_a_further_pattern_is_told_of_and_can_be_named() -> None:
    text = "x = 1, y = 1\no!\n#N pair\nx = 2, y = 1\n2o!"
    with pytest.warns(UserWarning, match=r"2 patterns.*\(member=\)"):
        assert ck.loads(text).population == 1
    assert ck.loads(text, member=2) == ck.loads(text, member="pair") == ck.Pattern([(0, 0), (1, 0)])


def test_a_box_takes_the_size_of_the_text() -> None:
    assert ck.loads("....\n.OO.\n....", topology="box") == ck.Grid.from_rows(["....", ".OO.", "...."], wrapped=False)
    with pytest.raises(ValueError, match=r"needs a size \(size=\)"):
        ck.load("glider", topology="box")


@pytest.mark.parametrize("grid", ["", ":T9,8"])
def test_marks_outlast_a_run_and_a_pickle(grid: str) -> None:
    text = f"x = 5, y = 1, rule = LifeHistory{grid}\nD.ACA!"
    later = pickle.loads(pickle.dumps(ck.loads(text).evolve())).evolve(2)
    assert later.population == 3
    assert ck.loads(later.to_bytes(), states=True) == ck.loads(text, states=True).evolve(3)


def test_any_byte_but_zero_is_true() -> None:
    blinker = np.zeros((5, 5), np.uint8)
    blinker[2, 1:4] = 255
    assert ck.evolve(blinker.view(bool)).tolist() == (blinker.T != 0).tolist()


def test_numpy_numbers_and_misaligned_arrays_are_taken() -> None:
    misaligned = np.frombuffer(b"\0" + np.array([3, 4], np.int64).tobytes(), np.int64, offset=1).reshape(1, 2)
    assert ck.Pattern(misaligned) == ck.Pattern([(3, 4)])
    assert ck.find_oscillator((3, 3), 2, timeout=np.int64(60)).result == "found"  # type: ignore[arg-type]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can wait for a pipe's writer with a timeout")
def test_waiting_for_a_pipe_heeds_ctrl_c(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(KeyboardInterrupt):
        ck.load(tmp_path / "pipe", progress=lambda *_: os.kill(os.getpid(), signal.SIGINT))


def test_one_of_several_patterns_is_not_saved_over_the_others(tmp_path: Path) -> None:
    file, text = tmp_path / "two.rle", "#N One\nx = 3, y = 1\n3o!\n#N Two\nx = 2, y = 2\n2o$2o!\n"
    file.write_text(text)
    with pytest.warns(UserWarning, match="member="):
        first = ck.load(file)
    for cells in (first, first.evolve(), ck.Grid(ck.load(file, member="Two").to_array())):
        with pytest.raises(ValueError, match="others would be lost"):
            cells.save(file)
    assert file.read_text() == text
    file.unlink()
    first.save(file)
    os.utime(file, (0, 0))
    ck.load(file).evolve().save(file)


def test_symbols_read_and_write_a_map() -> None:
    rows = ["#L. ", " .L#"]
    grid = ck.Grid.from_rows(rows, symbols=" .L#", rule="WireWorld", wrapped=False)
    assert (grid.states.tolist(), grid.topology, grid.rows(symbols=" .L#")) == (
        [[3, 2, 1, 0], [0, 1, 2, 3]],
        "box",
        rows,
    )
    assert ck.Grid.from_rows("\n".join(rows), symbols=" .L#", rule="WireWorld", wrapped=False) == grid
    assert ck.loads("\r\n".join(rows), symbols=" .L#", rule="WireWorld", topology="box") == grid
    assert ck.Grid.from_rows(["O.\n", ".O\n"], symbols="O.").rows() == [".O", "O."]
    with pytest.raises(ValueError, match=r"has 2 states, but '.L#' has symbols for 3.*rule="):
        ck.Grid.from_rows(["L#"], symbols=".L#")
    with pytest.raises(ValueError, match="row 2 has 'O'"):
        ck.Grid.from_rows([".#", ".O"], symbols=".#")
    with pytest.raises(ValueError, match="has 4 states"):
        grid.rows(symbols=".#")


@pytest.mark.parametrize("rule", ["Life", "WireWorld"])
def test_our_light_on_dark_gif_gives_the_grid_back(rule: str) -> None:
    grid = ck.Grid(np.random.default_rng(1).integers(ck.Rule(rule).states, size=(9, 13)), rule=rule)
    style = ck.Style(live_colour="yellow", dead_colour="navy")
    assert ck.loads(grid.to_bytes("gif", style)) == ck.loads(bytes(grid.create_gif(3, style=style))) == grid
