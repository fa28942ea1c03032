import itertools
import json
import pickle

import conwaykit as ck
import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageSequence

matplotlib.use("Agg")


@pytest.fixture(scope="module")
def examples(root):
    return json.loads((root / "crates/conwaykit-cli/tests/examples.json").read_text())


def test_every_worked_grid(examples):
    for example in examples["grids"]:
        grid = ck.Grid.from_rows(example["start"].split("/"), topology=example["topology"])
        for steps, rows in example["after"].items():
            assert grid.evolve(int(steps)).rows() == rows.split("/")
        assert (grid.fate().transient, grid.fate().period) == (example["transient"], example["period"])
        assert grid.period() == (example["period"] if example["transient"] == 0 else -1)
        if "neighbour_counts" in example:
            assert grid.cell_score().tolist() == example["neighbour_counts"]
        if example["name"] == "conway":
            assert ck.Grid.conway() == grid


def test_a_seed_gives_numpy_s_cells_and_leaves_its_generator_alone():
    before = pickle.dumps(np.random.get_state())
    for size in [7, (5, 10), (3, 4, 70), (1200, 1201)]:
        assert np.array_equal(ck.Grid.random(size, random_state=42), np.random.RandomState(42).randint(2, size=size))
    assert ck.Grid.random((20, 20)) != ck.Grid.random((20, 20))
    assert pickle.dumps(np.random.get_state()) == before


def test_a_grid_is_a_value():
    cells = np.array([[0, 1, 1], [1, 0, 0]])
    grid = ck.Grid(cells)
    cells[0, 0] = 1
    assert grid == ck.Grid([[0, 1, 1], [1, 0, 0]]) and len({grid, grid.evolve(0)}) == 1
    for other in [ck.Grid(cells), ck.Grid(grid.cells.T), ck.Grid(grid.cells, wrapped=False), grid.cells, None]:
        assert grid != other
    with pytest.raises(ValueError, match="read-only"):
        grid.cells[0, 0] = 1
    twisted = ck.Grid(cells, rule="B2-a/S12", topology=ck.Topology("klein", "top-bottom")).evolve(3)
    for value in [grid, twisted]:
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, copy.generation) == (value, value.generation)


def test_a_large_grid_is_summarised_and_any_is_drawn():
    grid = ck.Grid.random((500, 500), random_state=1)
    assert repr(grid) == f"<Grid 500x500 torus, B3/S23, population {grid.cells.sum()}>"
    assert grid._repr_png_().startswith(b"\x89PNG")


def test_padding_is_numpy_s():
    for wrapped, mode in [(True, "wrap"), (False, "constant")]:
        grid = ck.Grid.random((2, 3, 4), wrapped, 1)
        assert np.array_equal(grid.padded_cells, np.pad(grid.cells, 1, mode))


def test_the_generator_is_lazy_and_in_product_order():
    assert [tuple(grid.cells.flat) for grid in ck.grid_generator(2, rows=2)] == [*itertools.product((0, 1), repeat=4)]
    assert next(ck.grid_generator(1000)).population == 0


def test_a_plot_has_square_cells_and_no_ticks():
    grid = ck.Grid.conway()
    axes = grid.plot()
    assert np.array_equal(axes.images[0].get_array(), grid.cells)
    assert (axes.get_aspect(), len(axes.get_xticks()), len(axes.get_yticks())) == (1, 0, 0)
    assert ck.Grid.random((4, 4, 4)).plot(axes) is axes


def test_a_gif_shows_each_generation(tmp_path):
    grid = ck.Grid.random((9, 12), random_state=3)
    grid.create_gif(4, tmp_path / "a.gif", 70, hold=0, style=ck.Style(cell_size=1))
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(np.array(frame.convert("L")) < 128, frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert [(ck.Grid(cells), time) for cells, time in frames] == [(grid.evolve(n), 70) for n in range(4)]


def test_the_board_stays_the_same_array():
    game = ck.GameOfLife(board_size=(10, 10))
    board = game.board
    game.board[4:7, 5] = 1
    game.run_board(11)
    assert game.board is board and np.argwhere(board).tolist() == [[5, 4], [5, 5], [5, 6]]

    cube = ck.GameOfLife((3, 3, 3), rule=ck.Rule.from_tables(np.zeros(27), np.arange(27) == 1))
    cube.board[0, 0, 0] = 1
    cube.run_board(1)
    assert cube.board.sum() == 7


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ck.Grid([[0, 2]]), r"\[0, 1\] is 2"),
        (lambda: ck.Grid(np.array([[0, 255]], np.uint8)), "255"),
        (lambda: ck.Grid([0.0, np.nan]), "nan"),
        (lambda: ck.Grid([[0, 1], [1]]), "inhomogeneous"),
        (lambda: ck.Grid(np.zeros((0, 3))), "empty axis"),
        (lambda: ck.Grid(1), "axes"),
        (lambda: ck.Grid(["a"]), "booleans, integers or floats"),
        (lambda: ck.Grid([[1]], rule="B3/Q"), "bad rule"),
        (lambda: ck.Grid([[1]], wrapped=False, topology="klein"), "contradicts"),
        (lambda: ck.Grid([[1]], rule=3), "a rule is"),
        (lambda: ck.Grid([[1]]).evolve(-1), "negative"),
        (lambda: ck.Grid([[1]]).evolve(1.5), "integer"),
        (lambda: ck.Grid([[1]]).evolve(1, thread=2), "thread"),
        (lambda: ck.Grid.random((10**7, 10**7)), "memory"),
        (lambda: ck.Rule.from_tables([0, 1], [0]), "entries"),
        (lambda: ck.evolve(np.zeros((0, 3, 3)), batch=True), "empty axis"),
        (lambda: ck.evolve(np.zeros(3), batch=True), "axes"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()
