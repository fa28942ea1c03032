import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import types
from functools import partial

import conwaykit as ck
import dask.array as da
import numpy as np
import pytest


def plain_step(cells, wrapped, birth=(3,), survival=(2, 3)):
    blocks = ck.neighbourhoods(np.pad(cells.astype(int), 1, "wrap" if wrapped else "constant"))
    counts = blocks.sum(axis=tuple(range(cells.ndim, 2 * cells.ndim))) - cells
    return np.where(cells, np.isin(counts, survival), np.isin(counts, birth))


def soup(*size):
    return np.random.RandomState(1).randint(2, size=size)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.int64, ">u2", np.float16, np.float64])
def test_any_type_order_and_strides(dtype):
    cells = soup(18, 70).astype(dtype)
    for view in [cells, cells.T, np.asfortranarray(cells), cells[::-2, 3::3]]:
        evolved = ck.evolve(view)
        assert evolved.dtype == view.dtype and np.array_equal(evolved, plain_step(view, True))
        assert evolved.flags.writeable and not np.shares_memory(evolved, cells)


def test_a_float16_is_a_state_only_if_it_is_exactly_one():
    numbers = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    is_state = np.isin(numbers, np.arange(256))
    states = numbers[is_state].reshape(1, -1)
    assert np.array_equal(ck.evolve(states, 1, "//256"), np.where(states > 0, (states + 1) % 256, 0))
    rule = ck.Rule("//256")
    for number in numbers[~is_state][::7]:
        with pytest.raises(ValueError, match="the cell at"):
            ck.evolve(np.full((1, 1), number), 1, rule)


@pytest.mark.parametrize("wrapped", [True, False])
def test_more_axes_and_batches(wrapped):
    cells = soup(70, 5, 6)
    assert np.array_equal(ck.evolve(cells, 1, "B5/S4,5", wrapped), plain_step(cells, wrapped, (5,), (4, 5)))
    expected = [plain_step(plain_step(grid, wrapped), wrapped) for grid in cells]
    assert np.array_equal(ck.evolve(cells, 2, wrapped=wrapped, batch=True), expected)


def test_neighbourhoods_are_a_read_only_view():
    cells = soup(4, 5, 6)
    blocks = ck.neighbourhoods(cells)
    assert blocks.shape == (2, 3, 4, 3, 3, 3) and np.shares_memory(blocks, cells) and not blocks.flags.writeable


@pytest.mark.parametrize("wrapped", [True, False])
@pytest.mark.parametrize(
    ("size", "chunks", "rule"),
    [
        ((45, 50), (20, 16), "B3/S23"),
        ((30, 9), (7, 9), "B03/S23"),
        ((5, 40), (1, 39), "B2-a/S12"),
        ((12, 13, 9), (6, 5, 9), "B5-7/S6-12"),
    ],
)
def test_a_dask_array_stays_lazy_and_gives_the_same_cells(size, chunks, rule, wrapped):
    cells = soup(*size)
    lazy = ck.evolve(da.from_array(cells, chunks), 19, rule, wrapped)
    assert isinstance(lazy, da.Array) and lazy.dtype == cells.dtype
    assert np.array_equal(lazy.compute(), ck.evolve(cells, 19, rule, wrapped))


def endless_run(**options):
    ck.evolve(soup(1500, 1500), 10**15, "B2/S", **options)


def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c():
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless_run()


def test_progress_is_reported_and_its_exception_stops_the_work():
    seen = []

    def report(fraction, activity):
        seen.append(activity)
        if fraction:
            raise LookupError

    with pytest.raises(LookupError):
        endless_run(progress=report)
    assert seen[-1] == "advancing"


def threaded_population(_=None):
    return ck.Grid.random((4096, 4096), random_state=1).evolve(20, threads=2).population


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_works_after_its_parent():
    expected = threaded_population()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(threaded_population, range(2)).get(60) == [expected] * 2


def test_only_numpy_is_needed_and_a_missing_extra_is_named(tmp_path):
    script = """
import sys
sys.modules.update(matplotlib=None, dask=None, distributed=None, PIL=None)
import conwaykit as ck
ck.Grid.conway().create_gif(3, "a.gif", 100)
for call in [ck.Grid.conway().plot, lambda: ck.census((3, 3), client=object())]:
    try:
        call()
    except ImportError as error:
        print(error)
"""
    output = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert [line.split(": ")[1] for line in output.stdout.splitlines()] == [
        "pip install 'conwaykit[matplotlib]'",
        "pip install 'conwaykit[dask]'",
    ]


def scattered(random, cells):
    """The same cells, lying in memory in a random order of axes and with random steps."""
    order, steps = random.permutation(cells.ndim), random.choice([1, 1, 1, -1, 2, -3], cells.ndim)
    room = np.full([cells.shape[axis] * abs(steps[axis]) for axis in order], 9).astype(cells.dtype)
    view = room.transpose(np.argsort(order))[tuple(slice(None, None, step) for step in steps)]
    view[...] = cells
    return view


def plain_counts(cells, space, wrapped):
    total = cells = cells.astype(int)
    for axis in space:
        padded = np.pad(
            total, [(int(other == axis),) * 2 for other in range(cells.ndim)], "wrap" if wrapped else "constant"
        )
        total = sum(padded.take(range(by, by + cells.shape[axis]), axis) for by in range(3))
    return total - cells


@pytest.mark.parametrize("seed", range(120))
def test_random_shapes_types_and_strides_match_numpy(seed):
    random = np.random.default_rng(seed)
    ndim, states, wrapped = int(random.integers(1, 5)), int(random.choice([2, 2, 3, 6])), bool(seed % 2)
    shape = random.choice([1, 2, 3, 7, 20, 64, 131][: 7 if ndim < 4 else 5], ndim)
    space = tuple(random.permutation(ndim)[: random.integers(1, ndim + 1)].tolist())
    dtype = np.dtype(random.choice([*"bBhHiIqQefd", ">i4", "?" if states == 2 else "B"]))
    frames = [random.integers(states, size=shape)]
    for _ in range(2):
        now, counts = frames[-1], plain_counts(frames[-1] == 1, space, wrapped)
        stays = (now == 1) & np.isin(counts, (1, 2))
        frames.append(np.where(now == 0, counts == 2, np.where(stays, 1, (now + 1) % states)))
    cells = scattered(random, frames[0].astype(dtype))
    given = {"rule": "B2/S12" + f"/C{states}" * (states > 2), "wrapped": wrapped, "axes": space}

    evolved, history = ck.evolve(cells, 2, **given), ck.history(cells, 2, **given)
    assert evolved.dtype == history.dtype == dtype and evolved.flags.c_contiguous
    assert np.array_equal(evolved, frames[2]) and np.array_equal(history, np.stack(frames, min(space)))
    assert np.array_equal(ck.populations(cells, 2, **given), np.stack([np.count_nonzero(f, space) for f in frames], -1))
    counts = ck.neighbour_counts(cells, **given)
    assert counts.dtype == np.uint8 and np.array_equal(counts, plain_counts(frames[0] == 1, space, wrapped))
    if dtype.kind != "b":
        place = [int(random.integers(extent)) for extent in shape]
        cells[tuple(place)] = random.choice({"u": [states], "i": [states, -1], "f": [0.5, np.nan, -1, 257]}[dtype.kind])
        with pytest.raises(ValueError, match=re.escape(f"the cell at {place}")):
            ck.evolve(cells, **given)


def test_counts_come_in_the_smallest_type_that_holds_them():
    full = ck.neighbour_counts(np.ones((3,) * 6, bool), axes="all")
    assert full.dtype == np.uint16 and (full == 3**6 - 1).all()
    wide = ck.neighbour_counts(np.ones((2, 150, 40)), "R8,C0,M1,S2..3,B3..3,NM", axes=(1, 2))
    assert wide.dtype == np.uint16 and (wide == 17 * 17).all()


@pytest.mark.parametrize("rules", [["B3/S23", "B36/S23", "B01/S8"] * 30, ["B3/S23", "/2/3", "WireWorld", "B2-a/S12"]])
def test_a_rule_for_each_grid(rules):
    boards = soup(len(rules), 6, 7)
    for given, starts in [(boards, boards), (boards[0], [boards[0]] * len(rules))]:
        expected = np.array([ck.history(start, 5, rule=rule) for start, rule in zip(starts, rules, strict=True)])
        assert np.array_equal(ck.history(given, 5, rule=rules), expected)
        assert np.array_equal(ck.evolve(given, 5, rules), expected[:, -1])
        assert np.array_equal(ck.populations(given, 5, rule=rules), np.count_nonzero(expected, (2, 3)))
        periods = [ck.fates(start, limit=99, rule=rule).period for start, rule in zip(starts, rules, strict=True)]
        assert np.array_equal(ck.fates(given, limit=99, rule=rules).period, periods)
    assert ck.evolve(ck.Grid(boards[0]), 2, rules)[1] == ck.Grid(boards[0], rule=rules[1]).evolve(2)
    with pytest.raises(ValueError, match=f"{len(rules)} grids, but 2 rules"):
        ck.evolve(boards, 1, rules[:2])


def test_a_grid_may_have_only_the_states_of_its_own_rule():
    with pytest.raises(ValueError, match="state"):
        ck.evolve(np.full((2, 3, 3), 2), 1, ["/2/3", "B3/S23"])


class Tensor:
    """An array of a library that offers only DLPack."""

    __module__ = "tensors.core"

    def __init__(self, array):
        self.array, self.__dlpack__, self.__dlpack_device__ = array, array.__dlpack__, array.__dlpack_device__


class StandardArray(Tensor):
    def __array_namespace__(self):
        return types.SimpleNamespace(from_dlpack=StandardArray)


@pytest.mark.parametrize("kind", [Tensor, StandardArray])
def test_an_array_of_another_library_comes_back_as_one(kind, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensors", types.SimpleNamespace(from_dlpack=Tensor))
    cells = soup(5, 6)
    for call in [ck.evolve, ck.neighbour_counts, partial(ck.history, steps=2), partial(ck.populations, steps=2)]:
        result = call(kind(cells))
        assert type(result) is kind and np.array_equal(result.array, call(cells))


def test_an_xarray_keeps_its_labels():
    xarray = pytest.importorskip("xarray")
    cells = xarray.DataArray(
        soup(2, 5, 6), {"run": ["a", "b"], "x": range(10, 16)}, ("run", "y", "x"), "life", {"a": 1}
    )
    assert ck.evolve(cells, axes=(1, 2)).identical(cells.copy(data=ck.evolve(cells.values, axes=(1, 2))))
    frames = ck.history(cells, 4, 2, axes=(1, 2))
    assert frames.dims == ("run", "generation", "y", "x") and frames.generation.values.tolist() == [0, 2, 4]
    assert ck.populations(cells, 4, 2, axes=(1, 2)).equals(frames.sum(["y", "x"]))
    assert ck.fates(cells).period.run.equals(cells.run)
    assert ck.evolve(cells[0], 1, ["B3/S23", "B2/S"]).dims == ("rule", "y", "x")


def test_ctrl_c_is_heeded_while_the_caller_waits_for_another_thread():
    boards = np.stack([np.zeros((1500, 1500), np.uint8), soup(1500, 1500)])
    threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ck.evolve(boards, 10**15, "B2/S", batch=True, threads=2)


def test_a_deep_tree_fits_a_thread_with_a_small_stack():
    found, usual = [], threading.stack_size(256 << 10)
    thread = threading.Thread(target=lambda: found.append(ck.load("glider").evolve(2**3000).population))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert found == [5]
