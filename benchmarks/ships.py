"""Spaceships of any length, against qfind and gfind if QFIND and GFIND give their paths, as whole processes."""

import json
import math
import os
import re
from collections.abc import Callable
from typing import Any

from harness import ROOT, best_in_turn, check, conwaykit, figures, geometric_mean, peak_megabytes, report, timed, wanted

ROWS = [json.loads(line) for line in (ROOT / "crates/conwaykit/tests/data/ships.jsonl").read_text().splitlines()]


def arguments(row: dict[str, Any], threads: int) -> list[object]:
    given = {"speed": f"{row['shift']}c/{row['period']}", "threads": threads}
    given |= {key: row[key] for key in ("rule", "width", "symmetry")}
    return ["find", "spaceship", *(word for key, value in given.items() for word in (f"--{key}", value))]


def ours(row: dict[str, Any], threads: int) -> Callable[[], float]:
    def run() -> float:
        seconds, found = conwaykit(*arguments(row, threads))
        check("conwaykit", found["result"], row["result"])
        return seconds

    return run


def peers(row: dict[str, Any]) -> dict[str, Callable[[], float]]:
    """Both count only the columns that are free, and name a mirror by the parity of its width."""
    period, shift, width, symmetry = (row[key] for key in ("period", "shift", "width", "symmetry"))
    columns = {"C1": width, "mirror": (width + 1) // 2, "gutter": width // 2}[symmetry]
    kind = {"C1": "asymmetric", "gutter": "gutter"}.get(symmetry, "odd" if width % 2 else "even")
    contenders: dict[str, Callable[[], float]] = {}

    def qfind() -> float:
        line = f"-r {row['rule']} -v {shift}c/{period} -w {columns} -s {kind} -t 1 -f 1 --dump-mode disabled"
        seconds, output = timed(os.environ["QFIND"], *line.split())
        check("qfind", "none" if re.search(r"^0 spaceships", output, re.MULTILINE) else "found", row["result"])
        return seconds

    def gfind() -> float:
        letter = {"asymmetric": "a", "odd": "u", "even": "v", "gutter": "w"}[kind]
        return timed(os.environ["GFIND"], f"{row['rule']}/o{period}/n{shift}/{letter}/l{2 * period * columns}")[0]

    if "QFIND" in os.environ:
        contenders["qfind"] = qfind
    # At any longer period gfind is by far the slower.
    if "GFIND" in os.environ and period <= 3:
        contenders["gfind"] = gfind
    return contenders


def name(row: dict[str, Any]) -> str:
    speed = f"{row['shift'] if row['shift'] > 1 else ''}c/{row['period']}"
    return f"{row['rule']}, {speed}, width {row['width']}, {row['symmetry']}: {row['result']}"


def main() -> None:
    ratios = []
    for row in (row for row in ROWS if row["cost"] == "benchmark" and wanted(name(row))):
        times = best_in_turn({"conwaykit": ours(row, 1), **peers(row)})
        own, *others = times.values()
        ratios += [min(others) / own] if others else []
        report(name(row), figures(times, "s"), min(others, default=math.inf) / own)
    if ratios:
        report("Geometric mean against the faster peer", f"{len(ratios)} rows", geometric_mean(ratios))

    # A search that ends in none does the same work on any number of threads.
    row = {"rule": "B3/S23", "period": 6, "shift": 1, "symmetry": "mirror", "width": 14, "result": "none"}
    if wanted("threads"):
        times = best_in_turn({"two": ours(row, 2), "one": ours(row, 1)})
        report(f"Two threads, {name(row)}", figures(times, "s"), times["one"] / times["two"])
    row |= {"period": 4, "symmetry": "C1", "width": 10, "result": "found"}
    if wanted("memory"):
        report(f"Peak memory, {name(row)}", f"{peak_megabytes(*arguments(row, 1)):.0f} MB")


if __name__ == "__main__":
    main()
