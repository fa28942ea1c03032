"""Reading people's own files and arrays."""

import json
import os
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


def test_a_file_that_is_cut_off_gets_a_warning() -> None:
    with pytest.warns(UserWarning, match="looks cut off"):
        assert ck.loads("x = 3, y = 3\nbo$2bo").population == 2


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
