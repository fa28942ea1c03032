"""Rules near Life and far from it, and what machine code for a rule gains in each engine."""

import base64
import json
import random
import sys
from collections.abc import Callable

from dense import ISOTROPIC, compare, ours
from harness import CONWAYKIT, SCRATCH, best_in_turn, check, conwaykit, figures, report, timed, wanted
from plane import soup_against_quicklife

NEAR_LIFE = "B3/S2-i34q"
RANDOM_MAP = "MAP" + base64.b64encode(random.Random(1).randbytes(64)).decode().rstrip("=")
BATCH = """
import sys, time, numpy, conwaykit
cells = numpy.random.RandomState(1).randint(2, size=(100_000, 8, 8)).astype(numpy.uint8)
start = time.perf_counter()
later = conwaykit.evolve(cells, 1000, sys.argv[1], batch=True, threads=1)
print(time.perf_counter() - start, later.sum())
"""
Run = Callable[[tuple[str, ...]], tuple[float, object]]


def gain(work: str, run: Run) -> None:
    """Times a run, which gives its seconds and its answer, with machine code and without."""
    answers = []

    def timer(switch: int) -> float:
        seconds, answer = run(("env", f"CONWAYKIT_JIT={switch}"))
        answers.append(answer)
        check(work, answer, answers[0])
        return seconds

    times = best_in_turn({"with machine code": lambda: timer(1), "without": lambda: timer(0)})
    report(work, figures(times, "s"), times["without"] / times["with machine code"])


def command(key: str, *arguments: object) -> Run:
    def run(prefix: tuple[str, ...]) -> tuple[float, object]:
        seconds, output = timed(*prefix, CONWAYKIT, *arguments, "--threads", 1, "--json")
        return seconds, json.loads(output)[key]

    return run


def batch(prefix: tuple[str, ...]) -> tuple[float, object]:
    seconds, population = timed(*prefix, sys.executable, "-c", BATCH, NEAR_LIFE)[1].split()
    return float(seconds), population


def main() -> None:
    for rule in (NEAR_LIFE, "B2-a/S12", "B2o/S2m34H", ISOTROPIC, RANDOM_MAP):
        name = "a random MAP rule" if rule == RANDOM_MAP else rule
        if wanted(f"torus {name}"):
            this = ours((2048, 2048), "--rule", rule, updates=3e10)
            compare(f"2048² torus, {name}", this=this, Life=ours((2048, 2048), updates=3e10))
    for rule in ("B2n3/S23-q", "B2-a/S12"):
        if wanted(f"soup {rule}"):
            soup_against_quicklife(rule)
    if wanted("gain hashlife"):
        file = SCRATCH / "small-soup.rle"
        conwaykit("convert", "random", file, "--size", "512x512", "--topology", "plane", "--seed", 1)
        run = command("population", "run", file, "--rule", NEAR_LIFE, "-g", 2**14, "--engine", "hashlife")
        gain(f"HashLife, 512² soup, {NEAR_LIFE}, to 2^14", run)
    if wanted("gain batch"):
        gain(f"100,000 grids of 8×8, {NEAR_LIFE}, 1,000 generations", batch)
    if wanted("gain census"):
        gain(
            f"Census of the 8×4 torus, {NEAR_LIFE}", command("periods", "census", "--size", "8x4", "--rule", NEAR_LIFE)
        )


if __name__ == "__main__":
    main()
