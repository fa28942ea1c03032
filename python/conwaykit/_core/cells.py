"""The one way in for cells.

Whatever a caller passes becomes cells, a rule, edges and axes here. An argument that is given wins. What is not
given comes from the thing itself, and what a plain array cannot say is Life on a torus.
"""

import dataclasses
import functools
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator, ValuesView
from typing import Any, Literal, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

import conwaykit._native as _native

from .arguments import SizeLike, integer
from .conditions import Disturbance
from .rule import LIFE, Rule, RuleLike, native_rule, rule_or_life
from .stack import Axes, Boards
from .topology import TORUS, NativeTopology, TopologyLike, finite_topology, is_endless, native_topology


class Holder:
    """Cells that carry their own rule, edges and axes: a `Grid`, a `Pattern` or a `GameOfLife`."""

    __slots__ = ()

    def _held(self) -> _native.Universe:
        """The cells in the form that the engine takes."""
        raise NotImplementedError

    def _holding(self, cells: _native.Universe) -> Self:
        """A thing of the same kind with these cells."""
        raise NotImplementedError


CellsLike: TypeAlias = Holder | ArrayLike
ManyCells: TypeAlias = CellsLike | Iterable[CellsLike]
Rules: TypeAlias = RuleLike | Iterable[RuleLike]
AxesLike: TypeAlias = SizeLike | Literal["all"]

_NO_EDGES = "a Pattern has no edges, so put it on a grid first with placed((rows, columns)) or to_grid()"


def as_universe(
    thing: ManyCells,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
) -> _native.Universe:
    """One grid or pattern. An endless `topology` makes a pattern of an array or a grid."""
    if not isinstance(thing, Holder):
        thing = _plain_array(thing)
        if _may_list_boards(thing.shape, rule_or_life(rule)):
            advice = "take one board at a time, or pass Grid(array)"
            raise ValueError(f"{_two_readings(thing.shape, thing.ndim)}: {advice}")
    if topology is not None and is_endless(topology):
        if wrapped is not None:
            raise ValueError("give wrapped= or an endless topology=, not both")
        return as_universe(thing, rule).placed(native_topology(topology), None)
    if isinstance(thing, Holder) and wrapped is None and topology is None:
        return thing._held() if rule is None else thing._held().with_rule(native_rule(rule))
    return as_grid(thing, rule, wrapped, topology)


def as_grid(
    thing: ManyCells,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
) -> _native.Universe:
    """One finite grid, of which every axis is space."""
    if not isinstance(thing, Holder):
        array = thing if type(thing) is np.ndarray else _plain_array(thing)
        law = LIFE if rule is None else native_rule(rule)
        edges = TORUS if wrapped is None and topology is None else finite_topology(wrapped, topology)
        packed = _native.Grid.from_array(array, edges, law) if type(array) is np.ndarray else None
        if packed is None:
            array = _plain_array(array)
            return Boards(array, law, edges, tuple(range(array.ndim))).pack().grids()[0]
        return packed
    grid = _finite(thing)
    edges = grid.topology() if wrapped is None and topology is None else finite_topology(wrapped, topology)
    if rule is not None:
        # The new rule need not suit the old edges, nor the old rule the new ones. A torus suits all.
        grid = grid.placed(TORUS, None).with_rule(native_rule(rule))
    return grid if edges == grid.topology() else grid.placed(edges, None)


def as_boards(
    thing: ManyCells,
    rule: Rules | None,
    wrapped: bool | None,
    topology: TopologyLike | None,
    axes: AxesLike | None,
    batch: bool = False,
    default_axes: Axes | None = None,
) -> Boards:
    """Any number of grids as one array, with their rule, their edges and the axes that are space.

    `default_axes` are those of a plain array, if the caller names none. A Dask array stays one.
    Several rules are one for each grid, or else are each given a copy of the only grid, along a new first axis.
    """
    if rule is None or isinstance(rule, (str, Rule)) or not isinstance(rule, Iterable):
        return _as_boards(
            thing, None if rule is None else native_rule(rule), wrapped, topology, axes, batch, default_axes
        )
    rules = [native_rule(each) for each in rule]
    if not rules:
        raise ValueError("the list of rules is empty")
    widest = max(rules, key=_native.Rule.states)
    boards = _as_boards(thing, widest, wrapped, topology, axes, batch, default_axes or (-2, -1))
    array, space = boards.array, boards.space
    if not boards.listing:
        boards.pack()  # A copy would have lost any mask, and a bad cell's place.
        array, space = np.broadcast_to(array, (len(rules), *array.shape)), tuple(axis + 1 for axis in space)
    each = Boards(array, widest, boards.edges, space, rules)
    each.disturbance = boards.disturbance
    if not boards.listing:
        # Each copy meets the chances that the grid would alone.
        each.disturbance = dataclasses.replace(boards.disturbance or Disturbance(), numbers=[0] * len(rules))
    return each


def _as_boards(
    thing: ManyCells,
    law: _native.Rule | None,
    wrapped: bool | None,
    topology: TopologyLike | None,
    axes: AxesLike | None,
    batch: bool,
    default_axes: Axes | None,
) -> Boards:
    edges = None if wrapped is None and topology is None else finite_topology(wrapped, topology)
    if type(thing) is np.ndarray and thing.dtype.kind != "O":
        array = thing
    else:
        items = listed(thing)
        holders = holders_in(items)
        if holders:
            grids = [_finite(holder) for holder in holders]
            array, law, edges, count = _stack(items, grids, law, edges)
            boards = Boards(array, law, edges, _named_axes(array.shape, axes, batch) or _last_axes(array.ndim, count))
            boards.disturbance = _disturbance_of(grids, boards)
            return boards
        array = items if is_lazy(items) else _plain_array(items)
    law = law or LIFE
    if axes is not None:
        space = _named_axes(array.shape, axes, batch)
    elif array.ndim == 2 and not batch:
        space = (0, 1)  # The commonest call, which is often too small to hide any more work.
    else:
        space = _plain_axes(array.shape, law, batch, default_axes)
    return Boards(array, law, edges or TORUS, space)


def listed(thing: Any) -> Any:
    """A list in place of anything that only lists things, such as a generator or a column of objects."""
    if getattr(getattr(thing, "dtype", None), "kind", None) == "O":
        return np.asarray(thing).tolist()
    return list(thing) if isinstance(thing, Iterator | ValuesView | deque) else thing


def holders_in(thing: object) -> list[Holder]:
    """The thing itself if it is a holder, or those in its nested lists."""
    if isinstance(thing, Holder):
        return [thing]
    if not isinstance(thing, list | tuple) or not thing or isinstance(thing[0], int | float):
        return []
    return [holder for item in thing for holder in holders_in(item)]


def is_lazy(thing: object) -> bool:
    """Whether it is a Dask array. Dask is optional and slow to import, and none can exist until it has been."""
    return "dask.array" in sys.modules and isinstance(thing, sys.modules["dask.array"].Array)


def _plain_array(thing: Any) -> NDArray[Any]:
    """The cells of something that carries nothing else."""
    if type(thing) is np.ndarray and thing.dtype.kind != "O":
        return thing
    thing = listed(thing)
    if holders_in(thing):
        raise TypeError("expected one grid or pattern, not a list of them")
    if isinstance(thing, str):
        raise TypeError(
            "expected an array, a Grid or a Pattern, not text: read that with load, loads or Grid.from_rows"
        )
    has_only_dlpack = hasattr(thing, "__dlpack__") and not hasattr(thing, "__array__")
    array: NDArray[Any] = np.from_dlpack(thing) if has_only_dlpack else np.asanyarray(thing)
    if array.ndim == 0:
        raise TypeError(f"expected a Grid, a Pattern, an array or nested lists with axes, not {type(thing).__name__}")
    return array


def _finite(holder: Holder) -> _native.Universe:
    cells = holder._held()
    if cells.size() is None:
        raise TypeError(_NO_EDGES)
    return cells


def _stack(
    items: Any, grids: list[_native.Universe], rule: _native.Rule | None, edges: NativeTopology | None
) -> tuple[NDArray[Any], _native.Rule, NativeTopology, int]:
    """Grids as one array, with the rule and edges that are given or else shared, and the number of axes of each."""
    size = _shared({tuple(grid.size() or ()) for grid in grids}, "sizes: give them one with placed()")
    array = np.asarray(items)
    rules, topologies = {grid.rule() for grid in grids}, {grid.topology() for grid in grids}
    has_plain_arrays = array.size > len(grids) * math.prod(size)
    if has_plain_arrays:
        rules.add(LIFE)
        topologies.add(TORUS)
    rule = rule or _shared(rules, "rules: name one with rule=")
    return array, rule, edges or _shared(topologies, "edges: name them with topology="), len(size)


def _disturbance_of(grids: list[_native.Universe], boards: Boards) -> Disturbance:
    """The conditions that the grids of some boards share. Each meets the chances that it would alone."""
    size, shape = grids[0].size() or [], boards.array.shape
    count = math.prod(shape) // math.prod(size)
    conditions = {grid.conditions() for grid in grids} | ({None} if count > len(grids) else set())
    _shared(conditions, "frozen cells or chances: give them the same with with_conditions()")
    own, each = Disturbance.of(grids[0]), math.prod(boards.listing_shape()) // count
    return dataclasses.replace(
        own,
        frozen=None if own.frozen is None else own.frozen[(None,) * (len(shape) - len(size))],
        generation=own.generation if len({grid.generation() for grid in grids}) == 1 else None,
        numbers=list(range(each)) * count,
    ).overridden({})


def _shared(values: set[Any], advice: str) -> Any:
    if len(values) > 1:
        raise ValueError(f"the grids have different {advice}")
    return values.pop()


def _last_axes(of: int, count: int) -> Axes:
    return tuple(range(of - count, of))


def _named_axes(shape: tuple[int, ...], axes: AxesLike | None, batch: bool) -> Axes:
    """What `axes` and `batch` mean together, with each axis counted from 0. It is empty if they say nothing."""
    if batch and axes is not None:
        raise ValueError("give axes or batch=True, not both")
    if batch and len(shape) < 2:
        raise ValueError(f"batch=True needs 2 or more axes, but the shape is {shape}")
    if axes is None:
        return _last_axes(len(shape), len(shape) - 1) if batch else ()
    if isinstance(axes, str):
        if axes != "all":
            raise ValueError(f'axes must be "all" or the numbers of axes, not {axes!r}')
        return tuple(range(len(shape)))
    given: Iterable[SupportsIndex] = axes if isinstance(axes, (tuple, Iterable)) else [axes]
    return _counted_from_0(shape, tuple([integer("each axis", axis) for axis in given]))


@functools.lru_cache
def _counted_from_0(shape: tuple[int, ...], numbers: Axes) -> Axes:
    for axis in numbers:
        if not -len(shape) <= axis < len(shape):
            raise ValueError(f"an array of shape {shape} has no axis {axis}")
    chosen = tuple(axis % len(shape) for axis in numbers)
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"axes must name at least one axis, and none twice, but is {numbers}")
    return chosen


def _plain_axes(shape: tuple[int, ...], rule: _native.Rule, batch: bool, default: Axes | None) -> Axes:
    """The axes of space in an array that came with no `axes`, unless they are in doubt."""
    has_last_channel = len(shape) > 3 and shape[-1] == 1
    if default is not None and len(shape) >= len(default) and not batch and not has_last_channel:
        return _named_axes(shape, default, batch=False)
    space = _named_axes(shape, None, batch) if batch else tuple(range(len(shape)))
    if len(space) > 2 and _may_list_boards(shape[space[0] :], rule):
        boards = (-3, -2) if shape[-1] == 1 else (-2, -1)
        whole = space if batch else '"all"'
        raise ValueError(f"{_two_readings(shape, len(space))}: give axes={boards} or axes={whole}")
    return space


def _may_list_boards(size: tuple[int, ...], rule: _native.Rule) -> bool:
    """Whether what would run as space of this size may well be meant as 2-D boards."""
    return len(size) > 2 and (1 in size or rule.is_two_dimensional())


def _two_readings(shape: tuple[int, ...], axes: int) -> str:
    boards = math.prod(shape[:-3] if shape[-1] == 1 else shape[:-2])
    many = "one board" if boards == 1 else f"{boards:,} boards"
    whole = f"one {axes}-D grid" if axes == len(shape) else f"{axes}-D grids"
    return f"an array of shape {shape} may be {many} or {whole}"
