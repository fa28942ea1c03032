"""`evolve` and `neighbour_counts`, for arrays and whatever else holds cells."""

from collections.abc import Iterable, Iterator, Sequence, ValuesView
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

import conwaykit._native as _native

from .._core.arguments import count
from .._core.cells import (
    AxesLike,
    Holder,
    ManyCells,
    Rules,
    as_boards,
    as_grid,
    as_universe,
    holders_in,
    is_lazy,
    listed,
)
from .._core.conditions import RunOptions, advance, as_before
from .._core.options import Options, work
from .._core.rule import Rule, RuleLike, native_rule
from .._core.stack import Boards, count_type
from .._core.topology import TopologyLike
from .foreign import like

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
    **options: Unpack[RunOptions],
) -> _Kind: ...


@overload
def evolve(
    array: Sequence[_Holder] | Iterator[_Holder] | ValuesView[_Holder],
    steps: int = 1,
    rule: Rules | None = None,
    wrapped: bool | None = None,
    batch: bool = False,
    *,
    axes: AxesLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[RunOptions],
) -> list[_Holder]: ...


@overload
def evolve(
    array: ArrayLike,
    steps: int = 1,
    rule: Rules | None = None,
    wrapped: bool | None = None,
    batch: bool = False,
    *,
    axes: AxesLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[RunOptions],
) -> NDArray[Any]: ...


def evolve(
    array: Any,
    steps: int = 1,
    rule: Rules | None = None,
    wrapped: bool | None = None,
    batch: bool = False,
    *,
    axes: AxesLike | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[RunOptions],
) -> Any:
    """The cells `steps` generations later, as a new thing of the kind that was given.

    An array keeps its shape and type, even that of another library, and a Dask array stays lazy. It runs under Life
    unless a `rule` is named. A list of rules has one for each grid, or tries each on the only grid, along a new axis 0.

    The edges wrap round, or with `wrapped=False` the border is dead; `topology` names any other joining, or
    has a word for each axis of space: `wrap`, `dead`, `live`, `reflect` or `grow`. Under a rule of many states the
    cells are state numbers, and an array of booleans comes back as bytes.

    In each generation a cell takes its next state with probability `update`, and then flips with probability `noise`.
    A `seed` makes that repeatable. The cells that are true in `frozen` never change.

    `axes` names the axes that are space, or is `"all"`. The others list separate grids, which run side by side
    in the lanes of a vector. `batch=True` is short for all but axis 0. By default every axis is space, but an
    array that may as well be a stack of 2-D boards is refused.

    A `Grid`, a `Pattern` or a `GameOfLife`, alone or in a list, brings its own rule, edges, axes and conditions.

    >>> evolve([[0, 0, 0], [1, 1, 1], [0, 0, 0]], wrapped=False)
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]])
    >>> evolve(load("glider"), 4) == load("glider").shift(1, 1)
    True
    """
    steps = count("steps", steps, most=None)
    if type(array) is np.ndarray and array.dtype.kind != "O":
        boards = as_boards(array, rule, wrapped, topology, axes, batch)
        if options:
            boards.disturb(options)
        return boards.evolve(steps, options)
    thing = listed(array)
    if not holders_in(thing):
        boards = as_boards(thing, rule, wrapped, topology, axes, batch)
        boards.disturb(options)
        if is_lazy(thing):
            from .lazy import evolve_lazily

            return evolve_lazily(boards, steps, options)
        return like(array, boards.evolve(steps, options), boards)
    if isinstance(rule, str | Rule) or not isinstance(rule, Iterable):
        if isinstance(thing, Holder):
            return thing._holding(_evolve_held(thing, steps, rule, wrapped, topology, axes, batch, options))
        rules = [rule] * len(thing)
    else:
        rules = list(rule)
        thing = [thing] * len(rules) if isinstance(thing, Holder) else thing
    if len(rules) != len(thing):
        raise ValueError(f"there are {len(thing)} grids, but {len(rules)} rules")
    if axes is not None:
        # Counted from the end, the list's axes are those of its items.
        boards = as_boards(thing, rules[0], wrapped, topology, axes, batch)
        if 0 in boards.space:
            raise ValueError("axis 0 lists separate grids: to make it space, pass np.array(grids)")
        axes = [axis - boards.array.ndim for axis in boards.space]
    pairs = zip(thing, rules, strict=True)
    return [evolve(item, steps, law, wrapped, axes=axes, topology=topology, **options) for item, law in pairs]


def _evolve_held(
    holder: Holder,
    steps: int,
    rule: RuleLike | None,
    wrapped: bool | None,
    topology: TopologyLike | None,
    axes: AxesLike | None,
    batch: bool,
    options: RunOptions,
) -> _native.Universe:
    start = holder._held()
    if not batch and (axes is None or (isinstance(axes, str) and axes == "all")):
        take = as_grid if start.size() else as_universe
        return advance(take(holder, rule, wrapped, topology), steps, options)
    boards = as_boards(holder, rule, wrapped, topology, axes, batch)
    boards.disturb(options)
    later = Boards(boards.evolve(steps, options), boards.rule, boards.edges, tuple(range(boards.array.ndim)))
    return as_before(later.pack().grids()[0].with_generation(start.generation() + steps), start)


def neighbour_counts(
    array: ManyCells,
    rule: RuleLike | None = None,
    axes: AxesLike | None = None,
    *,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    batch: bool = False,
    **options: Unpack[Options],
) -> NDArray[Any]:
    """What the rule counts round each cell, in the smallest type that holds any such count.

    Those are the cells in state 1 in its neighbourhood, with their weights. Under a History or Super rule every odd
    state counts, and under a table any but 0. The arguments are those of `evolve`.

    >>> neighbour_counts([[1, 1, 1], [0, 0, 0]], wrapped=False)
    array([[1, 2, 1],
           [2, 3, 2]], dtype=uint8)
    """
    boards = as_boards(array, None if rule is None else Rule._wrap(native_rule(rule)), wrapped, topology, axes, batch)
    stack, order = boards.pack(), boards.listing + boards.space
    counts = np.empty([boards.array.shape[axis] for axis in order], count_type(boards.rule, len(boards.space)))
    stack.count_neighbours(counts, work(options))
    if list(order) != sorted(order):
        counts = np.ascontiguousarray(counts.transpose(np.argsort(order)))
    return like(array, counts, boards)  # type: ignore[no-any-return]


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
