"""The Python package against NumPy, and the census on Dask against local threads."""

import time
import zlib
from collections.abc import Callable

import conwaykit as ck
import numpy as np
from distributed import Client, LocalCluster
from harness import best_in_turn, check, figures, report, wanted
from numpy.typing import NDArray
from peers import numpy_life, soup


def timer(call: Callable[[], object], repeats: int = 1) -> Callable[[], float]:
    def run() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        return (time.perf_counter() - start) / repeats

    return run


def compare(work: str, repeats: int, **calls: Callable[[], object]) -> None:
    times = best_in_turn({name: timer(call, repeats) for name, call in calls.items()})
    ours, theirs = times.values()
    report(work, figures({name: seconds * 1e3 for name, seconds in times.items()}, "ms"), theirs / ours)


def against_numpy(work: str, size: tuple[int, ...], steps: int, repeats: int, dtype: str = "uint8") -> None:
    cells, batch = soup(size), len(size) == 3
    given = cells.view(dtype)
    calls: dict[str, Callable[[], object]] = {
        "conwaykit": lambda: ck.evolve(given, steps, batch=batch, threads=1),
        "NumPy": lambda: numpy_life(cells, steps, first_axis=int(batch)),
    }
    ours, theirs = (np.asarray(call()) for call in calls.values())
    check(work, np.array_equal(ours, theirs), True)
    compare(work, repeats, **calls)


def history() -> None:
    boards, steps = soup((10_000, 64, 64)), 32

    def numpy_loop(at_once: int) -> NDArray[np.uint8]:
        out = np.empty((len(boards), steps + 1, 64, 64), np.uint8)
        for first in range(0, len(boards), at_once):
            some = slice(first, first + at_once)
            out[some, 0] = cells = boards[some]
            for step in range(1, steps + 1):
                out[some, step] = cells = numpy_life(cells, 1, first_axis=1)
        return out

    def ours() -> NDArray[np.uint8]:
        return ck.history(boards, steps, axes=(1, 2), threads=1)

    work = "History of 10,000 grids of 64², 32 generations"
    check(work, zlib.crc32(ours().data), zlib.crc32(numpy_loop(32).data))
    # NumPy is quickest on as many grids at a time as stay in cache.
    compare(work, 1, conwaykit=ours, NumPy=lambda: numpy_loop(32))


def fates() -> None:
    boards = soup((100_000, 8, 8))

    def loop() -> list[tuple[int, int]]:
        return [(fate.transient, fate.period) for fate in (ck.Grid(board).fate() for board in boards)]

    found = ck.fates(boards)
    check("fates", np.array_equal(np.transpose([found.transient, found.period]), loop()), True)
    calls: dict[str, Callable[[], object]] = {
        "fates": lambda: ck.fates(boards, threads=1),
        "Grid.fate() in a loop": loop,
    }
    compare("Fates of 100,000 grids of 8×8", 1, **calls)


def on_dask() -> None:
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        check("6x6 on Dask", ck.census((6, 6), client), ck.census((6, 6)))
        compare(
            "6×6 census on Dask",
            1,
            workers=lambda: ck.census((6, 6), client),
            threads=lambda: ck.census((6, 6), threads=2),
        )


if __name__ == "__main__":
    if wanted("numpy"):
        against_numpy("1024² uint8, 1 generation", (1024, 1024), 1, 100)
        against_numpy("1024² bool, 1 generation", (1024, 1024), 1, 100, "bool")
        against_numpy("1024², 100 generations", (1024, 1024), 100, 3)
        against_numpy("100,000 grids of 8×8, 100 generations", (100_000, 8, 8), 100, 1)
        grid = ck.Grid([[1, 1, 0, 0]] * 3)
        array, dying = grid.cells, ck.Grid.random((3, 4), random_state=1)
        check("period", (grid.period(), dying.period()), (2, -1))
        compare(
            "Grid.period() of a 3×4 grid that dies", 20_000, conwaykit=dying.period, roll=lambda: np.roll(array, 1, 0)
        )
    if wanted("history"):
        history()
    if wanted("fates"):
        fates()
    if wanted("dask"):
        on_dask()
