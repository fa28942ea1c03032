"""Kernels against SciPy, and rules on one axis against plain NumPy."""

import json
import pickle

import conwaykit as ck
import dask.array as da
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

MODES = {
    "wrap": {"mode": "wrap"},
    "dead": {"mode": "constant"},
    "live": {"mode": "constant", "cval": 1},
    "reflect": {"mode": "reflect"},
}
SHAPES = [((7,), (300,)), ((5, 5), (40, 70)), ((3, 9), (25, 31)), ((21, 21), (30, 44)), ((5, 3, 5), (9, 10, 11))]


def random_case(shape, size, heaviest, states=2):
    """Cells, a kernel, and for birth and for survival half the counts that are possible."""
    dice = np.random.default_rng([*shape, heaviest])
    kernel = dice.integers(-heaviest, heaviest + 1, shape)
    counts = np.arange(kernel.clip(max=0).sum(), kernel.clip(min=0).sum() + 1)
    born, survive = (counts[dice.random(len(counts)) < 0.5] for _ in range(2))
    return dice.integers(states, size=size), kernel, born, survive


def counts_of(cells, kernel, edge):
    return ndimage.correlate((cells == 1).astype(int), kernel, **MODES[edge])


@pytest.mark.parametrize("edge", MODES)
@pytest.mark.parametrize(("heaviest", "states"), [(3, 2), (200, 4)])
@pytest.mark.parametrize(("shape", "size"), SHAPES)
def test_a_count_is_scipy_s_correlation(shape, size, heaviest, states, edge):
    start, kernel, born, survive = random_case(shape, size, heaviest, states)
    rule, cells = ck.Rule.from_kernel(kernel, born=born, survive=survive, states=states), start
    assert np.array_equal(ck.neighbour_counts(start, rule, topology=edge), counts_of(start, kernel, edge))
    for _ in range(3):
        counts = counts_of(cells, kernel, edge)
        lives = np.where(cells == 0, np.isin(counts, born), (cells == 1) & np.isin(counts, survive))
        cells = np.where(lives, 1, np.where(cells == 0, 0, (cells + 1) % states))
    assert np.array_equal(ck.evolve(start, 3, rule, topology=edge), cells)


@pytest.mark.parametrize(("shape", "size"), SHAPES)
def test_a_kernel_prints_parses_pickles_and_is_saved(shape, size, tmp_path):
    cells, kernel, born, survive = random_case(shape, size, 5)
    rule = ck.Rule.from_kernel(kernel, born, survive)
    assert ck.Rule(str(rule)) == pickle.loads(pickle.dumps(rule)) == rule
    grid = ck.Grid(cells, rule=rule)
    for extension in {2: ["npy", "rle", "mc", "png"]}.get(len(shape), ["npy"]):
        grid.save(tmp_path / f"grid.{extension}")
        assert ck.load(tmp_path / f"grid.{extension}") == grid
    assert np.array_equal(ck.evolve(da.from_array(cells, chunks=8), 3, rule).compute(), ck.evolve(cells, 3, rule))


def test_hrot_s_notation_is_used_wherever_it_can_be():
    assert ck.Rule.from_kernel(np.ones((11, 11)), range(34, 46), range(34, 59)) == ck.Rule("Bosco")
    assert str(ck.Rule.from_kernel([[1, 0, -2]], born=1, survive={0, 1}, states=3)) == "R1,C3,S0-1,B1,NW00010a000"
    assert str(ck.Rule.from_kernel([[1, 0, -2]], [-2], [])) == "K[[0,0,0],[1,0,-2],[0,0,0]],C2,S,B-2"
    assert str(ck.Rule.from_kernel([1, 1, 1], range(2, 10**12), iter([3.0]))) == "K[1,1,1],C2,S3,B2..3"


@pytest.mark.parametrize(
    ("kernel", "born", "cause"),
    [
        (np.ones((4, 3)), [1], "must be odd"),
        (np.ones((3, 3)) / 9, [1], "whole numbers"),
        ([1, np.nan, 1], [1], "whole numbers"),
        ([1, 2**40, 1], [1], "add up to"),
        (np.ones((1, 1003)), [1], "too large"),
        (5, [1], "1 to 12 axes"),
        ([1, 0, 1], [0.5], "whole numbers"),
        ([1, 0, 1], [False, True, False], "flatnonzero"),
        ([1, 0, 1], "23", "whole numbers"),
    ],
)
def test_a_bad_kernel_is_refused(kernel, born, cause):
    with pytest.raises((ValueError, TypeError, ck.TooLargeError), match=cause):
        ck.Rule.from_kernel(kernel, born, [])


def test_all_256_rules_draw_their_space_time_picture():
    row = np.random.default_rng(1).integers(2, size=101)
    numbers, cells = np.arange(256)[:, None], np.tile(row, (256, 1))
    pictures = ck.history(row, 20, rule=[f"W{number}" for number in range(256)])
    for generation in range(21):
        assert np.array_equal(pictures[:, generation], cells)
        cells = numbers >> (4 * np.roll(cells, 1, 1) + 2 * cells + np.roll(cells, -1, 1)) & 1


def test_a_growing_line_is_what_an_even_rule_draws_on_the_plane():
    picture = ck.history([1], 30, rule="W30", topology="grow")
    assert np.array_equal(picture, ck.Pattern([(0, 0)], rule="W30").evolve(30).to_array())
    with pytest.raises(ValueError, match="1 axis, not 2"):
        ck.evolve(picture, rule="W31")


def test_a_function_of_a_block_of_any_shape():
    assert ck.Rule.from_function(lambda row: row[0] ^ (row[1] | row[2]), shape=3) == ck.Rule("W30")
    dice = np.random.default_rng(2)
    for shape, states in [((5,), 2), ((3,), 3), ((7,), 3), ((3, 1), 4), ((3, 5), 2)]:
        weights = dice.integers(1, 9, shape)
        rule = ck.Rule.from_function(lambda block, w=weights, n=states: (block * w).sum() % n, states, shape=shape)
        assert pickle.loads(pickle.dumps(rule)) == rule
        cells = dice.integers(states, size=(23,) * len(shape))
        assert np.array_equal(ck.evolve(cells, 1, rule), ndimage.correlate(cells, weights, mode="wrap") % states)
    with pytest.raises(ck.TooLargeError, match="kernel"):
        ck.Rule.from_function(np.max, shape=(5, 5))
    with pytest.raises(ValueError, match="neighbours"):
        ck.Rule.from_function(np.max, neighbours=4, shape=(5,))


def test_the_command_takes_a_kernel_as_text_or_from_a_file(cli, tmp_path):
    cells, kernel, born, survive = random_case((3, 5), (20, 30), 4)
    np.save(tmp_path / "cells.npy", cells)
    np.save(tmp_path / "kernel.npy", np.asfortranarray(kernel, ">i2"))
    np.savetxt(tmp_path / "kernel.txt", kernel)
    expected = ck.evolve(cells, 4, ck.Rule.from_kernel(kernel, born, survive, 3))
    lists = ["--born", ",".join(map(str, born)), "--survive", ",".join(map(str, survive)), "--kernel-states", 3]
    rows = ";".join(",".join(map(str, row)) for row in kernel)
    for given in [tmp_path / "kernel.npy", tmp_path / "kernel.txt", json.dumps(kernel.tolist()), rows]:
        cli("run", tmp_path / "cells.npy", "--kernel", given, *lists, "-g", 4, "-o", tmp_path / "later.npy")
        assert np.array_equal(np.load(tmp_path / "later.npy"), expected)


def test_a_picture_of_a_run_on_one_axis_has_time_going_down(cli, tmp_path):
    row = ck.Grid(np.arange(41) == 20, rule="W45")
    row.save(tmp_path / "row.npy")
    cli("run", tmp_path / "row.npy", "-g", 25, "--cell-size", 1, "-o", tmp_path / "run.png")
    ck.draw(row, tmp_path / "drawn.png", generations=25, style=ck.Style(cell_size=1))
    for name in ("run.png", "drawn.png"):
        assert np.array_equal(np.array(Image.open(tmp_path / name).convert("L")) == 0, ck.history(row, 25))
