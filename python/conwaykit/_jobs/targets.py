"""Searches that have something to aim at: ancestors, still lifes like a picture, and stators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

import conwaykit._native as _native

from .._core.arguments import SizeLike, as_size, count, optional_count, optional_seconds, result_type
from .._core.cells import CellsLike, Holder, ManyCells, Rules, as_boards, as_universe, listed
from .._core.options import Options, work
from .._core.rule import RuleLike, native_rule
from .._core.stack import Boards
from .._core.topology import TopologyLike, finite_topology, is_endless, native_topology
from .._universes.grid_and_pattern import from_native
from .search import Outcome, SearchOptions, find_oscillator, free_cells, run_search, template_of

TargetLike: TypeAlias = CellsLike | Sequence[str]


def find_parent(
    child: TargetLike,
    margin: int | None = None,
    *,
    steps: int = 1,
    closest: bool = False,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[SearchOptions],
) -> Outcome:
    """Cells that become exactly `child` in so many steps.

    With `closest` there is always an answer: the best start that is found by the timeout, which is then 10 seconds by
    default. Cells of `child` do not matter if they are masked, NaN, or `?` in rows of text.

    On the plane the start lies within `margin` of the child, which is `steps` by default. `rule`, `wrapped` and
    `topology` are as in `evolve`, and `topology="plane"` frees an array of its edges.

    >>> dot = Pattern([(0, 0)])
    >>> find_parent(dot, steps=2).solutions[0].evolve(2) == dot
    True
    """
    target = _target(child, rule, wrapped, topology)
    search = _native.Search.ancestor(target, count("steps", steps, least=1), bool(closest))
    if closest and (options.get("all") or options.get("minimal")):
        raise ValueError("ask for the closest start, or for all or the minimal one, not both")
    return run_search(_with_margin(search, margin), options)


def find_still_life(
    size: SizeLike | None = None,
    *,
    like: TargetLike | None = None,
    margin: int | None = None,
    topology: TopologyLike | None = None,
    rule: RuleLike | None = None,
    **options: Unpack[SearchOptions],
) -> Outcome:
    """A still life with at least one cell in a box of this size, which is on the plane by default.

    Or else the still life that is most `like` some cells, as far as can be found by the timeout, which is then
    10 seconds by default. Those cells, their edges and the `margin` are as the child's in `find_parent`.

    >>> [found.population for found in find_still_life((3, 3), all=True).solutions]
    [4, 4, 5, 6]
    >>> find_still_life(like=Pattern([(0, 0), (1, 0), (0, 1)])).wrong
    1
    """
    if like is None:
        if size is None or margin is not None:
            raise ValueError("give the size of a box, or else cells to be like, which may have a margin")
        return find_oscillator(size, 1, topology="plane" if topology is None else topology, rule=rule, **options)
    if size is not None:
        raise ValueError(f"the cells to be like give the box: for another, pass them placed({as_size(size)})")
    return run_search(
        _with_margin(_native.Search.still_life_like(_target(like, rule, None, topology)), margin), options
    )


def find_stator(
    oscillator: CellsLike,
    margin: int | None = None,
    *,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[SearchOptions],
) -> Outcome:
    """An oscillator with the same rotor, the cells that change, and the fewest other cells.

    It starts from the one given, and has the best so far by the timeout, which is 10 seconds by default. On the plane
    it may reach `margin` beyond the oscillator, which is 2 by default.

    >>> blinker_and_block = Pattern([(0, 0), (1, 0), (2, 0), (6, 0), (7, 0), (6, 1), (7, 1)])
    >>> find_stator(blinker_and_block).population
    3
    """
    search = _native.Search.stator(as_universe(oscillator, rule, wrapped, topology))
    return run_search(_with_margin(search, margin), options)


@dataclass(frozen=True, eq=False)
class Reversal:
    """The starts that `reverse` has found."""

    cells: NDArray[Any]
    """A start for each board, in an array of the same shape."""
    wrong: NDArray[np.int64]
    """For each, the cells in which it misses its board once it has been run."""


def reverse(
    boards: ManyCells,
    steps: int | ArrayLike = 1,
    timeout: float = 1,
    *,
    rule: Rules | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> Reversal:
    """For each board on the last two axes, the start that comes closest to it in so many steps.

    Each board has one core for at most `timeout` seconds, and stops sooner if its start is exact. `steps` may be an
    array with a number for each board. Cells that are masked or NaN do not matter.

    >>> boards = evolve(np.random.RandomState(1).randint(2, size=(3, 12, 12)), 9, axes=(1, 2))
    >>> found = reverse(boards, 2, timeout=60)
    >>> found.wrong.tolist(), np.array_equal(evolve(found.cells, 2, axes=(1, 2)), boards)
    ([0, 0, 0], True)
    """
    given = as_boards(boards, rule, wrapped, topology, (-2, -1))
    given.refuse_conditions("going backwards")
    array, shape = np.asanyarray(given.array), given.listing_shape()
    try:
        each = [count("steps", number, least=1) for number in np.broadcast_to(steps, shape).ravel().tolist()]
    except ValueError as error:
        if np.ndim(steps) == 0 or np.shape(steps) == tuple(shape):
            raise
        raise ValueError(
            f"steps has the shape {np.shape(steps)}, and the boards are listed as {tuple(shape)}"
        ) from error
    starts, wrong = np.empty(array.shape, result_type(array.dtype, 2)), np.zeros(shape, np.int64)
    if each:
        cells, free = free_cells(array)
        grids = Boards(cells, given.rule, given.edges, given.space, given.rules).pack().grids()
        masks = Boards(free, given.rule, given.edges, given.space).pack().grids() if free.any() else None
        found = _native.Search.reverse(grids, masks, each, optional_seconds("timeout", timeout), work(options))
        for place, (start, missed) in zip(np.ndindex(*shape), found, strict=True):
            starts[place], wrong[place] = np.asarray(from_native(start)), missed
    return Reversal(starts, wrong)


def _with_margin(search: _native.Search, margin: int | None) -> _native.Search:
    return search.with_margin(optional_count("margin", margin))


def _target(
    thing: TargetLike, rule: RuleLike | None, wrapped: bool | None, topology: TopologyLike | None
) -> _native.Target:
    cells = listed(thing)
    if not isinstance(cells, Holder | str):
        array = cells if hasattr(cells, "__dlpack__") and not hasattr(cells, "__array__") else np.asanyarray(cells)
        if isinstance(array, np.ndarray) and (array.dtype.kind == "U" or free_cells(array)[1].any()):
            is_plane = topology is not None and wrapped is None and is_endless(topology)
            edges = native_topology(topology) if is_plane and topology else finite_topology(wrapped, topology)
            return _native.Target.drawn(template_of(array), None if rule is None else native_rule(rule), edges)
    return _native.Target(as_universe(cells, rule, wrapped, topology))
