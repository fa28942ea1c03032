"""Kernels of weights against SciPy, and rules on one axis against NumPy, on one thread."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import conwaykit as ck
import numpy as np
from calls import seconds_of
from harness import best_in_turn, check, figures, report, wanted
from rows import Array, random_cells, text_of
from scipy import fft, ndimage  # type: ignore[import-untyped]

Step = Callable[[Array], Array]

STEPS = 50
# A peer's steps all take as long, so it is timed over a few.
PEER_STEPS = 2
# Past so many weights `correlate` is far behind an FFT.
MOST_CORRELATED = 200


def repeated(step: Step, steps: int, cells: Array) -> Array:
    for _ in range(steps):
        cells = step(cells)
    return cells


def compare(work: str, cells: Array, rule: ck.Rule | str, steps: int, peers: Mapping[str, Step], few: int) -> None:
    """The time of one step. The ratio is to the fastest peer."""
    ours = partial(ck.evolve, cells, rule=rule, axes="all", threads=1)
    timers = {"conwaykit": lambda: seconds_of(partial(ours, steps), 1) / steps}
    for name, step in peers.items():
        run = partial(repeated, step, few, cells)
        check(f"{work}, {name}", np.array_equal(ours(few), run()), True)
        timers[name] = partial(lambda run: seconds_of(run, 1) / few, run)
    times = best_in_turn(timers)
    ratio = min(times[name] for name in peers) / times["conwaykit"]
    report(f"{work}, {steps} steps", figures({name: time * 1e6 for name, time in times.items()}, "µs a step"), ratio)


def by_fft(kernel: Array, size: tuple[int, ...], dtype: Any) -> Step:
    """The kernel's transform is made once."""
    spread = np.zeros(size, dtype)
    spread[tuple(map(slice, kernel.shape))] = kernel
    middle = [-(extent // 2) for extent in kernel.shape]
    spectrum = fft.rfftn(np.roll(spread, middle, tuple(range(kernel.ndim)))).conj()
    return lambda cells: np.rint(fft.irfftn(fft.rfftn(cells.astype(dtype)) * spectrum, size)).astype(np.int32)


def time_kernel(name: str, kernel: Array, size: tuple[int, ...], with_fft: bool = True) -> None:
    """Half of all counts give birth, and another half survival, so the cells stay random."""
    work = f"{text_of(kernel.shape)} {name}, on {text_of(size)}"
    if not wanted(work):
        return
    least, most = kernel.clip(max=0).sum(), kernel.clip(min=0).sum()
    table = random_cells((most - least + 1, 2))
    rule = ck.Rule.from_kernel(kernel, *(np.flatnonzero(column) + least for column in table.T))
    counters: dict[str, Step] = {}
    if kernel.size <= MOST_CORRELATED:
        counters["correlate"] = partial(ndimage.correlate, weights=kernel, output=np.int32, mode="wrap")
    if with_fft:
        counters |= {f"{bits}-bit FFT": by_fft(kernel, size, f"float{bits}") for bits in (32, 64)}

    def step(count: Step, cells: Array) -> Array:
        return np.asarray(table.take(2 * (count(cells) - np.int32(least)) + cells))

    peers = {peer: partial(step, count) for peer, count in counters.items()}
    compare(work, random_cells(size), rule, STEPS, peers, PEER_STEPS)


def rule_30(row: Array) -> Array:
    return np.asarray(np.roll(row, 1) ^ (row | np.roll(row, -1)))


def main() -> None:
    dice, square, cube = np.random.default_rng(1), (1000, 1000), (100, 100, 100)
    for least, most in [(-3, 3), (0, 9), (-100, 100)]:
        time_kernel(f"weights from {least} to {most}", dice.integers(least, most + 1, (5, 5)), square, with_fft=False)
    for shape, size in [((9, 9), square), ((15, 15), square), ((21, 21), square), ((5, 5, 5), cube), ((21,), (10**6,))]:
        time_kernel("weights from -3 to 3", dice.integers(-3, 4, shape), size)
    time_kernel("weights from -100 to 100", dice.integers(-100, 101, (21, 21)), square)
    distance = np.hypot(*np.ogrid[-10:11, -10:11])
    time_kernel("ring of ones", ((distance > 5) & (distance < 10.5)).astype(int), square)
    for steps in (100, 1000):
        if wanted("Rule 30"):
            compare("Rule 30 on a ring of 10^6", random_cells((10**6,)), "W30", steps, {"NumPy": rule_30}, 100)


if __name__ == "__main__":
    main()
