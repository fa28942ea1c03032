"""Running Life backwards, on one thread. Every start is run forwards here with NumPy.

The boards are made as in Kaggle's "Conway's Reverse Game of Life 2020". `BOARDS` says how many there are for each
number of steps, and `SEED` chooses them. `LIFEWIKI` may name a folder with LifeWiki's `gardenofeden*` files.
"""

import os
import time
from pathlib import Path

import conwaykit as ck
import numpy as np
from harness import check, conwaykit, figure, report, wanted
from numpy.typing import NDArray

BOARDS = int(os.environ.get("BOARDS", "40"))
SEED = int(os.environ.get("SEED", "2020"))
SIDE = 25
Cells = NDArray[np.bool_]


def run(cells: Cells, steps: int) -> Cells:
    for _ in range(steps):
        rows = sum(np.roll(cells, shift, 0).astype(int) for shift in (-1, 0, 1))
        total = sum(np.roll(rows, shift, 1) for shift in (-1, 0, 1))
        cells = (total == 3) | (total == 4) & cells
    return cells


def boards(steps: int) -> list[Cells]:
    dice, made = np.random.default_rng([SEED, steps]), list[Cells]()
    while len(made) < BOARDS:
        board = run(dice.random((SIDE, SIDE)) < dice.uniform(0.01, 0.99), 5 + steps)
        made += [board] if board.any() else []
    return made


def exact(steps: int) -> str:
    times, solved = [], 0
    for board in boards(steps):
        start = time.perf_counter()
        found = ck.find_parent(board, steps=steps, timeout=10, threads=1)
        times.append(time.perf_counter() - start)
        check("a board that has a past", found.result == "none", False)
        if found:
            check("the start", np.array_equal(run(np.array(found.solutions[0], bool), steps), board), True)
            solved += 1
    mean, median = (figure(1000 * float(average(times))) for average in (np.mean, np.median))
    return f"{solved} of {BOARDS}; mean {mean} ms, median {median} ms"


def error(steps: int) -> float:
    given = np.array(boards(steps))
    found = ck.reverse(given, steps, timeout=1, threads=1)
    wrong = [int((run(start, steps) != board).sum()) for start, board in zip(found.cells, given, strict=True)]
    check("the wrong cells", found.wrong.tolist(), wrong)
    return sum(wrong) / given.size


def picture(side: int = 200) -> Cells:
    """A face: a thick ring, two solid eyes and a thin smile."""
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    radius = np.hypot(x, y)
    eyes = np.hypot(abs(x) - 0.33, y + 0.28) < 0.15
    face: Cells = (abs(radius - 0.85) < 0.07) | eyes | (abs(radius - 0.55) < 0.02) & (y > 0.15)
    return face


def likeness(end: Cells, found: ck.Outcome, face: Cells) -> str:
    check("the wrong cells", found.wrong, int((end != face).sum()))
    return f"{end[face].mean():.0%} of its dark cells are alive, and {end[~face].mean():.1%} of its light ones"


def main() -> None:
    for steps in (1, 2, 3):
        if wanted(work := f"Exact ancestors of 25×25 boards, {steps} back, within 10 s each"):
            report(work, exact(steps))
    if wanted(work := "The share of wrong cells at 1 s a board, 1 to 5 back"):
        errors = [error(steps) for steps in range(1, 6)]
        report(work, f"mean {np.mean(errors):.4f}, of " + ", ".join(f"{each:.4f}" for each in errors))
    face = picture()
    if wanted(work := "A 200×200 picture, 4 back, in 10 s"):
        found = ck.find_parent(face, steps=4, closest=True, timeout=10, threads=1)
        report(work, likeness(run(np.array(found.solutions[0], bool), 4), found, face))
    if wanted(work := "The same picture as a still life, in 10 s"):
        found = ck.find_still_life(like=face, timeout=10, threads=1)
        cells = np.array(found.solutions[0], bool)
        check("the still life", np.array_equal(run(cells, 1), cells), True)
        report(work, likeness(cells, found, face))
    if "LIFEWIKI" in os.environ and wanted(work := "LifeWiki's Gardens of Eden proved to be orphans, whole process"):
        files = sorted(Path(os.environ["LIFEWIKI"]).glob("gardenofeden*"))
        runs = [conwaykit("find", "parent", file, "--threads", 1) for file in files]
        check("orphans", [found["orphan"] for _, found in runs], [True] * len(files))
        report(work, f"{len(files)} files; the slowest {figure(max(seconds for seconds, _ in runs))} s")


if __name__ == "__main__":
    main()
