"""`evolve`, for arrays and whatever else holds cells."""

from collections.abc import Iterator, Sequence, ValuesView
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

import conwaykit._native as _native

from .._core.arguments import count
from .._core.cells import AxesLike, Holder, as_boards, as_grid, as_universe, holders_in, is_lazy, listed
from .._core.options import Options, work
from .._core.rule import RuleLike
from .._core.stack import evolve_array
from .._core.topology import TopologyLike

if TYPE_CHECKING:
    from dask.array import Array as DaskArray

_Kind = TypeVar("_Kind", bound="Holder | DaskArray")
_Holder = TypeVar("_Holder", bound=Holder)


@overload
def evolve(
    array: _Kind,
    steps: int = 1,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    batch: bool = False,
    *,
    axes: AxesLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> _Kind: ...


@overload
def evolve(
    array: Sequence[_Holder] | Iterator[_Holder] | ValuesView[_Holder],
    steps: int = 1,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    batch: bool = False,
    *,
    axes: AxesLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> list[_Holder]: ...


@overload
def evolve(
    array: ArrayLike,
    steps: int = 1,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    batch: bool = False,
    *,
    axes: AxesLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> NDArray[Any]: ...


def evolve(
    array: Any,
    steps: int = 1,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    batch: bool = False,
    *,
    axes: AxesLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> Any:
    """The cells `steps` generations later, as a new thing of the kind that was given.

    An array keeps its shape and type, and a Dask array stays lazy. It runs under Life unless a `rule` is named.
    The edges wrap round, or with `wrapped=False` the border is dead; `topology` names any other joining. Under
    a rule of many states the cells are state numbers, and an array of booleans comes back as bytes.

    `axes` names the axes that are space, or is `"all"`. The others list separate grids, which run side by side
    in the lanes of a vector. `batch=True` is short for all but axis 0. By default every axis is space, but an
    array that may as well be a stack of 2-D boards is refused.

    A `Grid`, a `Pattern` or a `GameOfLife`, alone or in a list, brings its own rule, edges and axes.

    >>> evolve([[0, 0, 0], [1, 1, 1], [0, 0, 0]], wrapped=False)
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]])
    >>> evolve(load("glider"), 4) == load("glider").shift(1, 1)
    True
    """
    steps = count("steps", steps, most=None)
    if type(array) is np.ndarray and array.dtype.kind != "O":
        return evolve_array(*as_boards(array, rule, wrapped, topology, axes, batch), steps, options)
    thing = listed(array)
    if isinstance(thing, Holder):
        return thing._holding(_evolve_held(thing, steps, rule, wrapped, topology, axes, batch, options))
    if holders_in(thing):
        if axes is not None:
            # Counted from the end, the list's axes are those of its items.
            stacked, *_, space = as_boards(thing, rule, wrapped, topology, axes, batch)
            if 0 in space:
                raise ValueError("axis 0 lists separate grids: to make it space, pass np.array(grids)")
            axes = [axis - stacked.ndim for axis in space]
        return [evolve(item, steps, rule, wrapped, axes=axes, topology=topology, **options) for item in thing]
    boards = as_boards(thing, rule, wrapped, topology, axes, batch)
    if is_lazy(thing):
        from .lazy import evolve_lazily

        return evolve_lazily(*boards, steps, options)
    return evolve_array(*boards, steps, options)


def _evolve_held(
    holder: Holder,
    steps: int,
    rule: RuleLike | None,
    wrapped: bool | None,
    topology: TopologyLike | None,
    axes: AxesLike | None,
    batch: bool,
    options: Options,
) -> _native.Universe:
    start = holder._held()
    if not batch and (axes is None or (isinstance(axes, str) and axes == "all")):
        take = as_grid if start.size() else as_universe
        return take(holder, rule, wrapped, topology).advance(steps, work(options))
    cells, law, edges, space = as_boards(holder, rule, wrapped, topology, axes, batch)
    later = evolve_array(cells.astype(np.uint8, copy=False), law, edges, space, steps, options)
    return _native.Grid.from_cells(later, edges, law).with_generation(start.generation() + steps)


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
