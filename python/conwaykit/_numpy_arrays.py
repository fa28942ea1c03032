"""Life on an array that is in memory."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_cells, result_type
from ._axes import Axes, as_stack, other_axes, with_type
from ._options import Options, work
from ._rule import RuleLike, native_rule
from ._topology import NativeTopology


def evolve_now(
    array: ArrayLike, steps: int, rule: RuleLike, topology: NativeTopology, space: Axes, options: Options
) -> NDArray[Any]:
    """`evolve` for anything but a Dask array."""
    given, law = np.asanyarray(array), native_rule(rule)
    states = law.states()
    dtype = result_type(given.dtype, states)
    if space == tuple(range(given.ndim)):
        evolved = _native.evolve(as_cells(given, states), steps, law, topology, False, work(options))
        return with_type(evolved.reshape(given.shape), dtype)
    evolved = _native.evolve(as_stack(given, space, states), steps, law, topology, True, work(options))
    order = other_axes(given, space) + space
    evolved = evolved.reshape([given.shape[axis] for axis in order]).transpose(np.argsort(order))
    return with_type(np.ascontiguousarray(evolved), dtype)
