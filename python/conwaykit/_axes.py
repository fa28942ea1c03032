"""Which axes of an array are space. The others list separate grids."""

import warnings
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ._arguments import Cells, SizeLike, as_cells, integer

Axes = tuple[int, ...]


def space_axes(shape: tuple[int, ...], axes: SizeLike | None, batch: bool = False) -> Axes:
    """What the arguments `axes` and `batch` mean together, with each axis counted from 0."""
    if axes is None:
        chosen = tuple(range(bool(batch), len(shape)))
        if len(chosen) > 2 and any(shape[axis] == 1 for axis in chosen):
            message = (
                f"an array of shape {shape} runs as {len(chosen)}-D space, one cell thick along some axis."
                " Say which axes are space, as in axes=(-2, -1) for (N, 1, H, W) or axes=(1, 2) for (N, H, W, 1)"
            )
            warnings.warn(message, stacklevel=3)
        return chosen
    if batch:
        raise ValueError("give axes or batch=True, not both")
    given: Iterable[SupportsIndex] = axes if isinstance(axes, Iterable) else [axes]
    numbers = tuple(integer("each axis", axis) for axis in given)
    for axis in numbers:
        if not -len(shape) <= axis < len(shape):
            raise ValueError(f"an array of shape {shape} has no axis {axis}")
    chosen = tuple(axis % len(shape) for axis in numbers)
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"axes must name at least one axis, and none twice, but is {numbers}")
    return chosen


def other_axes(array: NDArray[Any], space: Axes) -> Axes:
    """The axes that list grids."""
    return tuple(axis for axis in range(array.ndim) if axis not in space)


def as_stack(array: NDArray[Any], space: Axes, states: int) -> Cells:
    """The cells with one axis that lists the grids, and then the axes of space."""
    others = other_axes(array, space)
    count = int(np.prod([array.shape[axis] for axis in others]))
    cells = as_cells(array, states).transpose(others + space)
    return np.ascontiguousarray(cells).reshape(count, *cells.shape[len(others) :])


def with_type(cells: Cells, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Bytes as another type, without a copy if that is one byte too."""
    return cells.view(dtype) if dtype.itemsize == 1 else cells.astype(dtype)
