"""The search against rlifesrc, and against CaDiCaL on the direct encoding. Every time is that of a whole process."""

import itertools
import math
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import SCRATCH, best_in_turn, check, conwaykit, figures, geometric_mean, report, timed, wanted

# Rows, columns, period, shift, and the answer.
TABLE = [
    (6, 16, 3, (0, 1), "found"),
    (10, 10, 3, (0, 1), "none"),
    (12, 12, 2, (0, 1), "none"),
    (8, 21, 2, (0, 1), "none"),
    (6, 6, 3, (0, 0), "none"),
    (8, 8, 3, (0, 0), "found"),
    (10, 10, 3, (0, 0), "found"),
    (7, 7, 4, (0, 0), "found"),
    (8, 8, 4, (0, 0), "found"),
    (12, 17, 3, (0, 1), "found"),
]
LIMIT = 20


def step_clauses(cell: int, around: list[int], after: int) -> Iterator[list[int]]:
    """The 190 clauses that give a cell's next state."""
    chosen: tuple[int, ...]
    for chosen in itertools.combinations(around, 4):
        yield [-after, *(-other for other in chosen)]
    for chosen in itertools.combinations(around, 7):
        yield [-after, *chosen]
    for count, unless, result in [(3, [], after), (2, [-cell], after)]:
        for chosen in itertools.combinations(around, count):
            yield [result, *unless, *(-other if other in chosen else other for other in around)]
    for chosen in itertools.combinations(around, 6):
        yield [-after, cell, *chosen]


def direct_encoding(rows: int, columns: int, period: int, shift: tuple[int, int]) -> Path:
    numbers = itertools.count(1)
    places = itertools.product(range(period + 1), range(-3, rows + 3), range(-3, columns + 3))
    name = {place: next(numbers) for place in places}
    inside = set(itertools.product(range(rows), range(columns)))
    clauses = [[-number] for (t, y, x), number in name.items() if (y, x) not in inside and t < period]
    for t, y, x in itertools.product(range(period), range(-1, rows + 1), range(-1, columns + 1)):
        around = [name[t, y + dy, x + dx] for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
        after = name[t + 1, y, x] if t + 1 < period else name[0, y - shift[1], x - shift[0]]
        clauses += step_clauses(name[t, y, x], around, after)
    clauses.append([name[0, y, x] for y, x in sorted(inside)])
    for shorter in (t for t in range(1, period) if period % t == 0 and shift == (0, 0)):
        differs = {place: next(numbers) for place in sorted(inside)}
        for (y, x), number in differs.items():
            clauses += [[-number, sign * name[0, y, x], sign * name[shorter, y, x]] for sign in (1, -1)]
        clauses.append(list(differs.values()))
    file = SCRATCH / "direct.cnf"
    lines = (" ".join(map(str, clause)) + " 0\n" for clause in clauses)
    file.write_text(f"p cnf {next(numbers)} {len(clauses)}\n" + "".join(lines))
    return file


def peer(answer: str, says_none: str, *command: object) -> Callable[[], float]:
    """A peer that runs out of time once is not tried again."""
    has_failed = False

    def run() -> float:
        nonlocal has_failed
        try:
            if not has_failed:
                seconds, output = timed(*command, statuses=(0, 1, 10, 20), timeout=LIMIT)
                check(str(command[0]), "none" if says_none in output or not output.strip() else "found", answer)
                return seconds
        except subprocess.TimeoutExpired:
            has_failed = True
        return math.inf

    return run


def row(rows: int, columns: int, period: int, shift: tuple[int, int], answer: str) -> dict[str, float]:
    kind = ("oscillator",) if shift == (0, 0) else ("spaceship", "--shift", f"{shift[0]},{shift[1]}")

    def ours() -> float:
        seconds, found = conwaykit(
            "find", *kind, "--size", f"{rows}x{columns}", "--period", period, "--threads", 2, "--timeout", LIMIT
        )
        check("conwaykit", found["result"], answer)
        return seconds

    contenders: dict[str, Callable[[], float]] = {"conwaykit": ours}
    if shutil.which("rlifesrc"):
        contenders["rlifesrc"] = peer(answer, "Not found", "rlifesrc", "-n", columns, rows, period, *shift)
    if shutil.which("cadical"):
        contenders["CaDiCaL"] = peer(
            answer, "UNSATISFIABLE", "cadical", "-q", direct_encoding(rows, columns, period, shift)
        )
    return best_in_turn(contenders)


def main() -> None:
    ratios, slowest = [], 0.0
    for rows, columns, period, shift, answer in TABLE:
        work = f"{rows}x{columns}, period {period}, shift {shift[0]},{shift[1]}: {answer}"
        if wanted(work):
            times = row(rows, columns, period, shift, answer)
            ours, *others = times.values()
            slowest, ratio = max(slowest, ours), min(others, default=math.inf) / ours
            ratios += [ratio] if ratio < math.inf else []
            report(work, figures(times, "s"), ratio)
    report("The slowest row", f"{slowest:.2f} s")
    report("Geometric mean against the faster peer", f"{len(ratios)} rows that a peer answers", geometric_mean(ratios))


if __name__ == "__main__":
    main()
