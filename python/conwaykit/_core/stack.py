"""Arrays that list grids, in the order of axes that the engine takes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import conwaykit._native as _native

from .arguments import Cells, as_bytes, result_type
from .cells import Axes
from .options import Options, work
from .topology import NativeTopology


def other_axes(array: NDArray[Any], space: Axes) -> Axes:
    """The axes that list grids."""
    return tuple(axis for axis in range(array.ndim) if axis not in space)


def as_stack(array: NDArray[Any], space: Axes, states: int) -> Cells:
    """The cells with one axis that lists the grids, and then the axes of space."""
    others = other_axes(array, space)
    cells = np.ascontiguousarray(as_bytes(array, states).transpose(others + space))
    return cells.reshape(math.prod(cells.shape[: len(others)]), *cells.shape[len(others) :])


def evolve_array(
    array: NDArray[Any], rule: _native.Rule, edges: NativeTopology, space: Axes, steps: int, options: Options
) -> NDArray[Any]:
    """`evolve` for an array that is in memory."""
    states = rule.states()
    if space == tuple(range(array.ndim)):
        later = _native.evolve(as_bytes(array, states), steps, rule, edges, False, work(options)).reshape(array.shape)
    else:
        later = _native.evolve(as_stack(array, space, states), steps, rule, edges, True, work(options))
        order = other_axes(array, space) + space
        later = np.ascontiguousarray(later.reshape([array.shape[axis] for axis in order]).transpose(np.argsort(order)))
    dtype = result_type(array.dtype, states)
    return later.view(dtype) if dtype.itemsize == 1 else later.astype(dtype)
