"""Every public call, through Python and through the command, beside the best plain NumPy or peer. Worst first."""

import itertools
import math
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from harness import best_in_turn, check, figures, geometric_mean, report, wanted
from rows import Row, arrays, command, files, values

# A quick call is repeated for about this long, so that the clock's grain does not show.
SECONDS_A_TIMING = 0.01
# A call that is within this factor of copying its result is as fast as memory, and counts as `AT_MEMORY_SPEED`.
NEAR_A_COPY = 1.5
AT_MEMORY_SPEED = 2.0


def seconds_of(call: Callable[[], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats


def timer(call: Callable[[], object]) -> Callable[[], float]:
    return partial(seconds_of, call, math.ceil(SECONDS_A_TIMING / seconds_of(call, 1)))


def measure(row: Row) -> dict[str, float]:
    """The seconds of each contender, once they are seen to agree."""
    result, calls = row.ours(), {"conwaykit": row.ours}
    if row.peer:
        check(row.name, np.array_equal(row.answer(result), row.answer(row.peer())), True)
        calls[row.peer_name] = row.peer
        if isinstance(result, np.ndarray):
            calls["copying"] = partial(result.copy, order="K")
    return best_in_turn({name: timer(call) for name, call in calls.items()})


def main() -> None:
    warnings.simplefilter("ignore")
    compared, alone = [], []
    for row in itertools.chain(arrays.rows(), values.rows(), files.rows(), command.rows()):
        if not wanted(row.name):
            continue
        times = measure(row)
        ours = times["conwaykit"]
        shown = figures({name: seconds * 1e6 for name, seconds in times.items()}, "µs")
        if row.peer is None:
            alone.append((ours, row.name, shown))
            continue
        ratio = times[row.peer_name] / ours
        if ours <= NEAR_A_COPY * times.get("copying", 0):
            ratio = max(ratio, AT_MEMORY_SPEED)
        compared.append((ratio, row.name, shown))
    for ratio, name, shown in sorted(compared):
        report(name, shown, ratio)
    report("Geometric mean", f"{len(compared)} rows", geometric_mean([ratio for ratio, _, _ in compared]))
    for _, name, shown in sorted(alone, reverse=True):
        report(name, shown)


if __name__ == "__main__":
    main()
