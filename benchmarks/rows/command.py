"""Every command as a whole process, on one thread, beside bgolly or a NumPy script where one does the same."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import conwaykit as ck
import numpy as np
from harness import CONWAYKIT, SCRATCH, bgolly, conwaykit, timed

from . import SIZES, Row, random_cells, text_of

NUMPY_SCRIPT = """
import sys, numpy as np
cells = np.load(sys.argv[1])
for _ in range(int(sys.argv[2])):
    total = cells + np.roll(cells, 1, 0) + np.roll(cells, -1, 0)
    total = total + np.roll(total, 1, 1) + np.roll(total, -1, 1)
    cells = ((total == 3) | ((total == 4) & cells.view(bool))).view(np.uint8)
print(np.count_nonzero(cells))
"""


def population(file: Path, steps: int) -> int:
    return int(conwaykit("run", file, "-g", steps, "--threads", 1)[1]["population"])


def by_golly(file: Path, steps: int) -> int:
    return bgolly("-m", steps, "-i", steps, file)[1]


def by_numpy(file: Path, steps: int) -> int:
    return int(timed(sys.executable, "-c", NUMPY_SCRIPT, file, steps)[1])


def made(file: Path, *command: object) -> Path:
    timed(*command)
    return file


def alone(what: str, *arguments: object) -> Row:
    return Row(f"conwaykit {what}", partial(timed, CONWAYKIT, *arguments, "--threads", 1, statuses=(0, 1, 3)))


def of_size(shape: tuple[int, int]) -> Iterator[Row]:
    size, cells = text_of(shape), random_cells(shape)
    plane, torus, array, ash = (SCRATCH / name for name in ("plane.rle", "torus.rle", "torus.npy", "ash.rle"))
    ck.Pattern.from_array(cells).save(plane)
    ck.Pattern.from_array(cells).evolve(1000).save(ash)
    ck.Grid(cells).save(torus)
    np.save(array, cells)
    for steps in (1, 100):
        for file, peer, name in [(plane, by_golly, "bgolly"), (torus, by_golly, "bgolly"), (array, by_numpy, "NumPy")]:
            work = f"conwaykit run {file.name} {size}, {steps} steps"
            yield Row(work, partial(population, file, steps), partial(peer, file, steps), name)
    for extension, algorithm in [("rle", "QuickLife"), ("mc", "HashLife")]:
        ours, theirs = SCRATCH / f"ours.{extension}", SCRATCH / f"theirs.{extension}"
        yield Row(
            f"conwaykit convert to {extension} {size}",
            partial(made, ours, CONWAYKIT, "convert", plane, ours),
            partial(made, theirs, "bgolly", "-a", algorithm, "-m", 0, "-o", theirs, plane),
            "bgolly",
            answer=lambda file: ck.load(file).population,
        )
    yield alone(f"run --trace {size}", "run", torus, "-g", 100, "--trace", SCRATCH / "trace.csv")
    yield alone(f"run --history {size}", "run", torus, "-g", 20, "--history", SCRATCH / "history.npy")
    yield alone(f"animate {size}", "animate", torus, "--frames", 20, "-o", SCRATCH / "run.gif")
    yield alone(f"period {size}", "period", torus, "--limit", 1000)
    yield alone(f"identify {size}", "identify", plane, "--limit", 1000)
    yield alone(f"objects {size}", "objects", ash)
    yield alone(f"match {size}", "match", ash, "block")


def rows() -> Iterator[Row]:
    for shape in SIZES:
        yield from of_size(shape)
    # The other suites have these at larger sizes, beside their peers.
    for line in ("census --size 4x4", "smallest", "widths --period 7", "soups -n 100", "find still-life --size 4x4"):
        yield alone(line, *line.split())
