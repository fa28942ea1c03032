"""Jobs at ten times their size, which should take about ten times as long."""

import random
import time
from collections.abc import Callable
from functools import partial

import conwaykit as ck
from harness import SCRATCH, best_in_turn, check, conwaykit, figures, report, wanted


def tenfold(work: str, seconds: Callable[[int], float], size: int) -> None:
    small, large = f"{size:,}", f"{10 * size:,}"
    times = best_in_turn({small: partial(seconds, size), large: partial(seconds, 10 * size)})
    report(work, figures(times, "s"), 10 * times[small] / times[large])


def animation(frames: int) -> float:
    return conwaykit("animate", "glider", "--frames", frames, "-o", SCRATCH / "glider.gif")[0]


def unions(count: int) -> float:
    glider, fleet = ck.load("glider"), ck.Pattern([])
    assert isinstance(glider, ck.Pattern)
    start = time.perf_counter()
    for index in range(count):
        fleet |= glider.shift(index * 37, index * index % 5003)
    population = fleet.population
    seconds = time.perf_counter() - start
    check("unions", population, 5 * count)
    return seconds


def scattered_period(count: int) -> float:
    file, rows = SCRATCH / "blinkers.life", random.Random(1).sample(range(0, 10**6, 10), count)
    cells = (f"{index * (10**6 // count) + x} {y}\n" for index, y in enumerate(rows) for x in range(3))
    file.write_text("#Life 1.06\n" + "".join(cells))
    seconds, result = conwaykit("period", file)
    check("blinkers", result["period"], 2)
    return seconds


def thin_grid(suffix: str, length: int) -> float:
    rule = "B3/S23:" + suffix.format(length)
    return float(conwaykit("run", "random", "--rule", rule, "--seed", 1, "-g", 1000, "--threads", 1)[1]["seconds"])


if __name__ == "__main__":
    jobs: list[tuple[str, Callable[[int], float], int]] = [
        ("animate glider, by frames", animation, 400),
        ("unions of one glider each", unions, 500),
        ("period of blinkers scattered over 10^6 × 10^6 cells", scattered_period, 1000),
        ("torus of 3 rows, by length", partial(thin_grid, "T{},3"), 100_000),
        ("Klein bottle of 3 rows, by length", partial(thin_grid, "K{}*,3"), 100_000),
        ("shifted torus of 3 rows, by length", partial(thin_grid, "T{}+7,3"), 100_000),
    ]
    for work, seconds, size in jobs:
        if wanted(work):
            tenfold(work, seconds, size)
