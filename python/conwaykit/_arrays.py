"""Life on plain arrays."""

import sys
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import SizeLike, count
from ._axes import space_axes
from ._numpy_arrays import evolve_now
from ._options import Options
from ._rule import RuleLike
from ._topology import TopologyLike, finite_topology

if TYPE_CHECKING:
    from dask.array import Array as DaskArray


@overload
def evolve(
    array: "DaskArray",
    steps: int = 1,
    rule: RuleLike = "B3/S23",
    wrapped: bool = True,
    batch: bool = False,
    *,
    axes: SizeLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> "DaskArray": ...


@overload
def evolve(
    array: ArrayLike,
    steps: int = 1,
    rule: RuleLike = "B3/S23",
    wrapped: bool = True,
    batch: bool = False,
    *,
    axes: SizeLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> NDArray[Any]: ...


def evolve(
    array: ArrayLike,
    steps: int = 1,
    rule: RuleLike = "B3/S23",
    wrapped: bool = True,
    batch: bool = False,
    *,
    axes: SizeLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> "NDArray[Any] | DaskArray":
    """A new array of the same shape and type, `steps` generations later.

    The edges wrap round, or with `wrapped=False` the border is dead; `topology` names any other joining.
    `axes` names the axes that are space, by default all. The others list separate grids, which run side
    by side in the lanes of a vector. `batch=True` is short for all but axis 0.
    A Dask array gives a lazy Dask array. Under a rule of many states the cells are state numbers, and an array
    of booleans comes back as bytes.

    >>> evolve([[0, 0, 0], [1, 1, 1], [0, 0, 0]], wrapped=False)
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]])
    """
    steps = count("steps", steps, most=None)
    joining = finite_topology(wrapped, topology)
    # Dask is optional and slow to import, and no array can be one of its own until it has been.
    if "dask.array" in sys.modules and isinstance(array, sys.modules["dask.array"].Array):
        from ._dask_arrays import evolve_lazily

        return evolve_lazily(array, steps, rule, joining, space_axes(array.shape, axes, batch), options)
    given = np.asanyarray(array)
    return evolve_now(given, steps, rule, joining, space_axes(given.shape, axes, batch), options)


def neighbourhoods(array: ArrayLike) -> NDArray[Any]:
    """A read-only view of the 3×…×3 block round each cell that is not on the border. Nothing is copied.

    The first axes index the inner cells, and as many again index the block.

    >>> blocks = neighbourhoods(np.arange(20).reshape(4, 5))
    >>> blocks.shape
    (2, 3, 3, 3)
    >>> blocks[1, 2]
    array([[ 7,  8,  9],
           [12, 13, 14],
           [17, 18, 19]])
    """
    array = np.asarray(array)
    if array.ndim == 0 or min(array.shape) < 3:
        raise ValueError(f"an array of shape {array.shape} has no inner cells: every extent must be at least 3")
    return np.lib.stride_tricks.sliding_window_view(array, (3,) * array.ndim)
