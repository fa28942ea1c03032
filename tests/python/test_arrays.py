import multiprocessing
import os
import signal
import subprocess
import sys
import threading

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
