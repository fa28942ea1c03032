"""Edges for each axis, frozen cells and chance, against plain Life and against NumPy."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import conwaykit as ck
import numpy as np
from harness import best_in_turn, check, figures, report, wanted
from peers import Cells, soup

PADDING: dict[str, Any] = {
    "wrap": {"mode": "wrap"},
    "reflect": {"mode": "symmetric"},
    "dead": {"constant_values": 0},
    "live": {"constant_values": 1},
}


def numpy_step(cells: Cells, edges: tuple[str, str] = ("wrap", "wrap")) -> Cells:
    rows = np.pad(cells, [(1, 1), (0, 0)], **PADDING[edges[0]])
    padded = np.pad(rows, [(0, 0), (1, 1)], **PADDING[edges[1]])
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    total = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
    return ((total == 3) | ((total == 4) & cells.view(np.bool_))).view(np.uint8)  # type: ignore[no-any-return]


def numpy_update(cells: Cells, steps: int, update: float) -> Cells:
    """The best NumPy: a half takes a random bit for each cell, and any other chance a float32."""
    random = np.random.default_rng(1)
    for _ in range(steps):
        if update == 0.5:
            chosen = np.unpackbits(np.frombuffer(random.bytes(cells.size // 8), np.uint8)).reshape(cells.shape)
        else:
            chosen = (random.random(cells.shape, np.float32) < update).view(np.uint8)
        cells = cells ^ ((cells ^ numpy_step(cells)) & chosen)
    return cells


def compare(work: str, steps: int, **calls: Callable[[], object]) -> None:
    def seconds(call: Callable[[], object]) -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    times = best_in_turn({name: partial(seconds, call) for name, call in calls.items()})
    ours, theirs = times.values()
    report(work, figures({name: each / steps * 1e6 for name, each in times.items()}, "µs a generation"), theirs / ours)


def against_life(what: str, cells: Cells, steps: int, **keywords: Any) -> None:
    """Two generations are checked against NumPy. The cells that noise flips show under a rule that changes nothing."""
    expected, frozen = cells, keywords.get("frozen", False)
    flips = ck.history(np.zeros_like(cells), 2, rule="B/S012345678", **keywords)
    for flipped in flips[1:] ^ flips[:-1]:
        stepped = numpy_step(expected, keywords.get("topology", ("wrap", "wrap")))
        expected = np.where(frozen, expected, stepped ^ flipped)
    check(what, np.array_equal(ck.evolve(cells, 2, **keywords), expected), True)
    run = partial(ck.evolve, cells, steps, threads=1)
    compare(f"{len(cells)}², {steps} generations, {what}", steps, conwaykit=partial(run, **keywords), torus=run)


def against_numpy(cells: Cells, steps: int, update: float) -> None:
    run = partial(ck.evolve, cells, steps, update=update, seed=1, threads=1)
    chosen = ck.evolve(np.zeros_like(cells), 1, "B012345678/S", update=update, seed=1)
    check("the share of cells", abs(chosen.mean() - update) < 0.005, True)
    once = ck.evolve(cells, 1, update=update, seed=1)
    check("update", np.array_equal(once, np.where(chosen, numpy_step(cells), cells)), True)
    work = f"{len(cells)}², {steps} generations, `update={update}`"
    compare(work, steps, conwaykit=run, NumPy=partial(numpy_update, cells, steps, update))


if __name__ == "__main__":
    for side, steps in (1000, 1000), (4096, 200):
        cells = soup((side, side))
        if wanted("edges"):
            against_life("`wrap,dead`", cells, steps, topology=("wrap", "dead"))
            against_life("`live,reflect`", cells, steps, topology=("live", "reflect"))
            against_life("`dead,live`", cells, steps, topology=("dead", "live"))
        if wanted("mask"):
            against_life("a quarter frozen", cells, steps, frozen=(soup((side, side), 2) & soup((side, side), 3)) == 1)
        if wanted("noise"):
            against_life("`noise=1e-4`", cells, steps, noise=1e-4, seed=1)
    if wanted("update"):
        against_numpy(soup((1000, 1000)), 100, 0.5)
        against_numpy(soup((1000, 1000)), 100, 0.3)
