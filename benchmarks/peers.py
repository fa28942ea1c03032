"""The plain programs that conwaykit is measured against."""

import subprocess
from pathlib import Path

import numpy as np
from harness import ROOT, SCRATCH
from numpy.typing import NDArray

Cells = NDArray[np.uint8]


def compiled(name: str, *flags: str) -> Path:
    """A C program of this folder."""
    subprocess.run(["cc", "-O3", *flags, "-o", SCRATCH / name, ROOT / "benchmarks" / f"{name}.c"], check=True)
    return SCRATCH / name


def soup(size: tuple[int, ...], seed: int = 1) -> Cells:
    """The cells of `conwaykit run random`, drawn a slab at a time to spare memory."""
    state = np.random.RandomState(seed)
    return np.array([state.randint(2, size=size[1:]).astype(np.uint8) for _ in range(size[0])])


def numpy_life(
    cells: Cells,
    generations: int,
    birth: tuple[int, int] = (3, 3),
    survival: tuple[int, int] = (2, 3),
    first_axis: int = 0,
) -> Cells:
    """The best NumPy: a torus summed one axis at a time with `roll` on bytes. The rule is two ranges of counts."""
    for _ in range(generations):
        total = cells
        for axis in range(first_axis, cells.ndim):
            total = total + np.roll(total, 1, axis) + np.roll(total, -1, axis)
        if (birth, survival) == ((3, 3), (2, 3)):
            cells = ((total == 3) | ((total == 4) & cells.view(np.bool_))).view(np.uint8)
        else:
            alive = cells.view(np.bool_)
            # Bytes wrap round, so one comparison tests a range.
            born = total - np.uint8(birth[0]) <= birth[1] - birth[0]
            stays = total - np.uint8(survival[0] + 1) <= survival[1] - survival[0]
            cells = ((born & ~alive) | (stays & alive)).view(np.uint8)
    return cells
