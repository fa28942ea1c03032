import copy
import pickle
import tracemalloc

import conwaykit as ck
import dask.array as da
import numpy as np
import pytest

LOPSIDED = "W30"


def soups(*shape, dtype=np.uint8):
    return np.random.RandomState(1).randint(2, size=shape).astype(dtype)


def test_axes_say_which_are_space():
    boards = soups(6, 5, 7)
    expected = np.array([ck.evolve(board, 3, LOPSIDED) for board in boards])
    for move, axes in [
        (lambda cells: cells[:, np.newaxis], (-2, -1)),
        (lambda cells: cells[..., np.newaxis], (1, 2)),
        (lambda cells: cells.transpose(2, 0, 1), (2, 0)),
        (lambda cells: cells.reshape(2, 3, 5, 7), [2, 3]),
    ]:
        evolved = ck.evolve(move(boards).astype(np.float32), 3, LOPSIDED, axes=axes)
        assert evolved.dtype == np.float32 and np.array_equal(evolved, move(expected))
        lazy = ck.evolve(da.from_array(move(boards), chunks=4), 3, LOPSIDED, axes=axes)
        assert np.array_equal(lazy.compute(scheduler="sync"), move(expected))


@pytest.mark.parametrize("axes", [(), (0, -3), (0, 3)])
def test_senseless_axes_are_refused(axes):
    with pytest.raises(ValueError, match=r"ax[ie]s"):
        ck.evolve(soups(3, 4, 5), axes=axes)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
@pytest.mark.parametrize(
    ("shape", "axes", "time"),
    [((5, 7), None, 0), ((30, 5, 7), (1, 2), 1), ((30, 5, 7, 1), (1, 2), 1), ((5, 3, 7, 2), (2, 0), 0)],
)
def test_a_history_is_every_generation_stacked(shape, axes, time, dtype):
    cells = soups(*shape, dtype=dtype)
    frames = [ck.evolve(cells, steps, LOPSIDED, wrapped=False, axes=axes) for steps in range(0, 12, 2)]
    found = ck.history(cells, 11, 2, axes, rule=LOPSIDED, wrapped=False)
    assert found.dtype == dtype and np.array_equal(found, np.stack(frames, time))


@pytest.mark.parametrize(("shape", "steps"), [((6, 50, 9, 11), 20), ((2, 9, 11), 3000)])
def test_a_history_of_wider_cells_is_the_same_in_many_chunks(shape, steps):
    expected = ck.history(soups(*shape), steps, axes=(-2, -1), rule="Seeds")
    out = np.empty(expected.shape, np.float32)
    ck.history(soups(*shape), steps, axes=(-2, -1), rule="Seeds", out=out, memory=1 << 19)
    assert np.array_equal(out, expected)


def test_a_history_fills_a_mapped_file_in_place(tmp_path):
    boards = soups(100, 32, 32)
    out = np.lib.format.open_memmap(tmp_path / "set.npy", "w+", np.uint8, (100, 21, 32, 32))
    tracemalloc.start()
    assert ck.history(boards, 20, axes=(1, 2), out=out) is out
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out.nbytes / 10
    assert np.array_equal(np.load(tmp_path / "set.npy")[:, 20], ck.evolve(boards, 20, batch=True))
    assert np.array_equal(ck.history(out[0, 3], 20, out=out[0])[20], ck.evolve(boards[0], 23))
    with pytest.raises(ValueError, match=r"shape \(100, 20, 32, 32\)"):
        ck.history(boards, 19, axes=(1, 2), out=out)
    with pytest.raises(ck.TooLargeError, match="out="):
        ck.history(boards, 10**15, axes=(1, 2))


def test_a_grid_brings_its_rule_and_the_command_agrees(cli, tmp_path):
    grid = ck.Grid.random((6, 9), random_state=3, rule="HighLife", topology="klein")
    history = ck.history(grid, 7, every=3)
    assert np.array_equal(history, [grid.evolve(steps).cells for steps in (0, 3, 6)])
    grid.save(tmp_path / "grid.rle")
    cli("run", "grid.rle", "-g", 7, "--step", 3, "--history", "all.npy", "--trace", "t.csv", "-o", "end.rle")
    assert np.array_equal(np.load(tmp_path / "all.npy"), history)
    assert ck.load(tmp_path / "end.rle") == grid.evolve(7)
    cli("run", "glider", "-g", 8, "--history", "glider.npy")
    flight = np.load(tmp_path / "glider.npy")
    assert flight.shape == (9, 5, 5) and (flight.sum(axis=(1, 2)) == 5).all()
    with pytest.raises(TypeError, match="placed"):
        ck.history(ck.load("glider"), 3)


@pytest.mark.parametrize("limit", [20, 10_000])
def test_fates_are_those_of_each_grid(limit):
    boards = soups(10, 20, 8, 8)
    found = ck.fates(boards, limit=limit)
    assert found.period.shape == (10, 20) and (found.period == 0).any() == (limit == 20)
    for place in np.ndindex(10, 20):
        fate = ck.Grid(boards[place]).fate(limit)
        transient, period = (fate.transient, fate.period) if fate else (limit, 0)
        assert (found.transient[place], found.period[place]) == (transient, period)
        assert found.population[place] == ck.evolve(boards[place], transient).sum()


def test_a_trace_becomes_an_array_or_a_frame():
    trace = ck.Pattern([(0, 0), (2, 0)]).trace(1)
    assert trace == [(0, 2, (0, 0, 3, 1)), (1, 0, None)]
    assert np.asarray(trace).tolist() == trace.to_array().tolist() == [[0, 2, 0, 0, 3, 1], [1, 0, 0, 0, 0, 0]]
    assert trace.to_frame().set_index("generation").population.to_dict() == {0: 2, 1: 0}
    assert ck.load("glider").trace(2**70, 2**70).to_array()[1, 0] == 2**70


def test_a_grid_is_indexed_like_its_cells():
    grid = ck.Grid(soups(4, 5))
    for key in [2, (1, -1), np.s_[::2, 1:3], grid.cells == 1]:
        assert np.array_equal(grid[key], grid.cells[key])
    assert np.array([grid, grid]).shape == (2, 4, 5)


def test_the_well_known_recipe_runs():
    game = ck.GameOfLife(board_size=(3, 4))
    full = game.full
    game.board[1, :3] = 1
    game.board |= 0
    game.run_board(N_ITERS=3)
    assert game.full is full and game.generation == 3
    assert np.argwhere(full).tolist() == [[1, 2], [2, 2], [3, 2]] and full.shape == (5, 6)
    for other in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert np.shares_memory(other.board, other.full) and np.array_equal(other.full, full)
    game.board = mine = np.eye(2, dtype=int)
    game.run_board()
    assert not mine.any() and game.full.shape == (4, 4) and np.shares_memory(game.board, game.full)
