"""The best plain NumPy for each family of rules: on bytes, one axis at a time, converting in and out."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from . import Array

Axes: TypeAlias = tuple[int, ...]
Step: TypeAlias = Callable[[Array, Axes], Array]


def totals(cells: Array, axes: Axes, reach: int = 1) -> Array:
    """The sum of the block round each cell of a torus, the cell included."""
    total = cells.astype(np.min_scalar_type((2 * reach + 1) ** len(axes)), copy=False)
    for axis in axes:
        line = total
        for by in range(1, reach + 1):
            total = total + np.roll(line, by, axis) + np.roll(line, -by, axis)
    return total


def life(cells: Array, axes: Axes) -> Array:
    total = totals(cells, axes)
    return np.asarray((total == 3) | ((total == 4) & cells.view(np.bool_))).view(np.uint8)


def life_in_a_box(cells: Array, axes: Axes) -> Array:
    padded = np.pad(cells, [(1, 1) if axis in axes else (0, 0) for axis in range(cells.ndim)])
    return life(padded, axes)[tuple(slice(1, -1) if axis in axes else slice(None) for axis in range(cells.ndim))]


def high_life(cells: Array, axes: Axes) -> Array:
    total, alive = totals(cells, axes), cells.view(np.bool_)
    return np.asarray((total == 3) | ((total == 4) & alive) | ((total == 6) & ~alive)).view(np.uint8)


def by_table(table: Array) -> Step:
    """Any rule of the 3×3 block, from its next state for each number of nine bits."""

    def step(cells: Array, axes: Axes) -> Array:
        wide = cells.astype(np.uint16)
        rows = np.roll(wide, 1, axes[1]) * 4 + wide * 2 + np.roll(wide, -1, axes[1])
        return np.asarray(table.take(np.roll(rows, 1, axes[0]) * 64 + rows * 8 + np.roll(rows, -1, axes[0])))

    return step


def brians_brain(cells: Array, axes: Axes) -> Array:
    firing = (cells == 1).view(np.uint8)
    return np.asarray(((totals(firing, axes) == 2) & (cells == 0)).view(np.uint8) + firing + firing)


def wireworld(cells: Array, axes: Axes) -> Array:
    heads = (cells == 1).view(np.uint8)
    fires = ((totals(heads, axes) - np.uint8(1) < 2) & (cells == 3)).view(np.uint8)
    return np.asarray(cells + heads + (cells == 2).view(np.uint8) - fires - fires)


def bosco(cells: Array, axes: Axes) -> Array:
    past_least = totals(cells, axes, 5) - np.uint8(34)
    return np.asarray((past_least <= 11) | ((past_least <= 24) & cells.view(np.bool_))).view(np.uint8)


def evolve(array: Array, steps: int, step: Step = life, axes: Axes = (0, 1)) -> Array:
    cells = array.view(np.uint8) if array.itemsize == 1 else array.astype(np.uint8)
    for _ in range(steps):
        cells = step(cells, axes)
    return cells.view(array.dtype) if array.itemsize == 1 else cells.astype(array.dtype)


def history(array: Array, steps: int, step: Step, axes: Axes) -> Array:
    out = np.empty((*array.shape[: axes[0]], steps + 1, *array.shape[axes[0] :]), array.dtype)
    frames, cells = np.moveaxis(out, axes[0], 0), array.astype(np.uint8, copy=False)
    frames[0] = cells
    for frame in frames[1:]:
        frame[...] = cells = step(cells, axes)
    return out


def populations(cells: Array, steps: int, step: Step, axes: Axes) -> Array:
    counts = [np.count_nonzero(cells, axes)]
    for _ in range(steps):
        cells = step(cells, axes)
        counts.append(np.count_nonzero(cells, axes))
    return np.stack(counts, axis=-1)


def neighbour_counts(array: Array, axes: Axes) -> Array:
    cells = array.astype(np.uint8, copy=False)
    return np.asarray(totals(cells, axes) - cells)
