"""What every benchmark shares: timing in turn, checking answers, and the table of ratios."""

import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CONWAYKIT = os.environ.get("CONWAYKIT", str(ROOT / "target" / "release" / "conwaykit"))
ROUNDS = int(os.environ.get("ROUNDS", "5"))
SCRATCH = ROOT / "target" / "benchmarks"
SCRATCH.mkdir(parents=True, exist_ok=True)


def wanted(name: str) -> bool:
    """Whether the command line names this row; naming none means all."""
    return len(sys.argv) == 1 or any(word in name for word in sys.argv[1:])


def timed(*command: object, statuses: tuple[int, ...] = (0,), timeout: float | None = None) -> tuple[float, str]:
    """The seconds and the output of a whole process, which must end with one of the statuses."""
    start = time.perf_counter()
    ran = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=timeout, check=False)
    seconds = time.perf_counter() - start
    if ran.returncode not in statuses:
        sys.exit(f"{command}: status {ran.returncode}: {ran.stderr}")
    return seconds, ran.stdout


def conwaykit(*arguments: object, cpu: str | None = None) -> tuple[float, dict[str, Any]]:
    """The seconds and the JSON of a whole conwaykit process."""
    level = ("env", f"CONWAYKIT_CPU={cpu}") if cpu else ()
    seconds, output = timed(*level, CONWAYKIT, *arguments, "--json", statuses=(0, 1, 3))
    return seconds, json.loads(output)


def peak_megabytes(*arguments: object) -> float:
    """The most memory that a conwaykit process held, by GNU time."""
    record = SCRATCH / "peak"
    timed("time", "--quiet", "--format", "%M", "--output", record, CONWAYKIT, *arguments)
    return int(record.read_text()) * 1024 / 1e6


def geometric_mean(values: list[float]) -> float:
    return math.prod(values) ** (1 / len(values)) if values else math.nan


def bgolly(*arguments: object) -> tuple[float, int]:
    """The seconds and the last population of a whole bgolly process."""
    seconds, output = timed("bgolly", *arguments)
    return seconds, int(output.split()[-1].replace(",", ""))


def golly_patterns() -> Path:
    """The Patterns folder of Debian's golly."""
    return next(Path(line) for line in timed("dpkg", "-L", "golly")[1].splitlines() if line.endswith("/Patterns"))


def check(name: str, found: object, expected: object) -> None:
    """A wrong answer has no time."""
    if found != expected:
        sys.exit(f"{name}: got {found}, expected {expected}")


def best_in_turn(contenders: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """The least time of each contender, run in turn so that all meet the same noise."""
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(ROUNDS)]
    return {name: min(times[name] for times in rounds) for name in contenders}


def figure(value: float) -> str:
    """A measurement to three digits, with no exponent. A peer that gave no answer gets a dash."""
    if math.isinf(value):
        return "\N{EN DASH}"
    return f"{float(f'{value:.3g}'):,f}".rstrip("0").rstrip(".")


def figures(values: Mapping[str, float], unit: str) -> str:
    """Each contender with its measurement."""
    return ", ".join(f"{name} {figure(value)}" for name, value in values.items()) + f" {unit}"


def report(work: str, measured: str, ratio: float | None = None) -> None:
    """Prints a row of a table of docs/benchmarks.md. Work that has no peer has no ratio."""
    times = f"{ratio:.2f}×" if ratio is not None and math.isfinite(ratio) else ""
    print(f"| {work} | {measured} | {times} |", flush=True)
