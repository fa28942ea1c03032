"""Every generation of many grids, and what becomes of each."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from .._core.arguments import Cells, count, holds_states, result_type
from .._core.cells import AxesLike, ManyCells, Rules, as_boards
from .._core.conditions import RunOptions
from .._core.options import work
from .._core.stack import ENGINE_TYPES, allocate
from .._core.topology import TopologyLike
from .foreign import like


@dataclass(frozen=True, eq=False)
class Fates:
    """What becomes of many grids. Each array has the shape of the axes that list the grids."""

    transient: NDArray[np.int64]
    """The generations before the cycle, or the limit where no cycle was found."""
    period: NDArray[np.int64]
    """The generations in the cycle, or 0 where none was found."""
    population: NDArray[np.int64]
    """The number of live cells after `transient` generations."""


def history(
    array: ManyCells,
    steps: int,
    every: int = 1,
    axes: AxesLike | None = None,
    *,
    rule: Rules | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    batch: bool = False,
    out: NDArray[Any] | None = None,
    **options: Unpack[RunOptions],
) -> NDArray[Any]:
    """Generation 0 and every `every`-th after it, up to `steps`, as one array of the type that was given.

    Time is a new axis just before the first axis of space. The other arguments are those of `evolve`,
    but the grids of a list must be alike. `out` is an array to fill and return, such as a memory-mapped
    file. Without it, a history that is too large for the memory is refused before any work is done.
    Along an axis that grows, every frame is as long as the last.

    >>> history([[0, 0, 0], [1, 1, 1], [0, 0, 0]], 2, wrapped=False)[:, 1].tolist()
    [[1, 1, 1], [0, 1, 0], [1, 1, 1]]
    >>> history(np.zeros((100, 1, 8, 8), bool), 32, every=4, axes=(-2, -1)).shape
    (100, 1, 9, 8, 8)
    """
    every = count("every", every, least=1)
    frames = count("steps", steps) // every + 1
    boards = as_boards(array, rule, wrapped, topology, axes, batch)
    boards.disturb(options)
    stack, given, states, time = boards.pack(), boards.array, boards.rule.states(), min(boards.space)
    frame = boards.shape_after(stack, (frames - 1) * every, options) if stack.grows else given.shape
    shape = (*frame[:time], frames, *frame[time:])
    advice = "raise every=, pass bool or uint8 cells, or give out= a memory-mapped file"
    filled = allocate("a history", shape, result_type(given.dtype, states), options, advice) if out is None else out
    _check_out(filled, shape, states)

    # The engine's order of axes: those that list grids, then time, then space.
    listing = [axis + (axis > time) for axis in boards.listing]
    target, last = filled.transpose(*listing, time, *(axis + 1 for axis in boards.space)), (frames - 1) * every
    if target.flags.c_contiguous and target.flags.aligned and target.dtype in ENGINE_TYPES:
        stack.history(target, last, every, work(options))
    else:
        stack.history_in_chunks(partial(_store, target, len(boards.space)), last, every, work(options))
    kept = [*range(time), None, *range(time, given.ndim)]
    return like(array, filled, boards, kept, range(0, last + 1, every)) if out is None else out


def populations(
    array: ManyCells,
    steps: int,
    every: int = 1,
    axes: AxesLike | None = None,
    *,
    rule: Rules | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    batch: bool = False,
    **options: Unpack[RunOptions],
) -> NDArray[np.int64]:
    """How many cells of each grid are not in state 0, in each frame that `history` would give. No frame is stored.

    The axes are those that list the grids, and then time.

    >>> populations([[[1, 1], [1, 0]], [[0, 0], [0, 1]]], 2, axes=(1, 2), wrapped=False).tolist()
    [[3, 4, 4], [1, 0, 0]]
    """
    steps, every = count("steps", steps), count("every", every, least=1)
    boards = as_boards(array, rule, wrapped, topology, axes, batch)
    boards.disturb(options)
    counts = boards.pack().populations(steps, every, work(options)).view(np.int64).reshape(*boards.listing_shape(), -1)
    return like(array, counts, boards, [*boards.listing, None], range(0, steps + 1, every))  # type: ignore[no-any-return]


def fates(
    array: ManyCells,
    axes: AxesLike | None = None,
    limit: int = 10_000,
    *,
    rule: Rules | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    batch: bool = False,
    **options: Unpack[RunOptions],
) -> Fates:
    """The cycle that each grid falls into, as `Grid.fate(limit)` would find it, for many grids at once.

    `axes` names the axes that are space, and the others list the grids. By default they are the last two of an
    array, and all those of a `Grid`. The other arguments are as in `history`.

    >>> found = fates(np.random.RandomState(1).randint(2, size=(1000, 8, 8)))
    >>> found.period.shape, bool((found.period > 0).all())
    ((1000,), True)
    """
    boards = as_boards(array, rule, wrapped, topology, axes, batch, default_axes=(-2, -1))
    boards.disturb(options)
    columns = boards.pack().fates(count("limit", limit), work(options))
    shaped = (column.view(np.int64).reshape(boards.listing_shape()) for column in columns)
    return Fates(*(like(array, column, boards, boards.listing) for column in shaped))


def _check_out(out: object, shape: tuple[int, ...], states: int) -> None:
    if not isinstance(out, np.ndarray) or out.dtype.kind not in "biuf":
        raise TypeError("out must be a NumPy array of booleans, integers or floats")
    if not holds_states(out.dtype, states):
        raise TypeError(f"out is of type {out.dtype}, which cannot hold {states} states")
    if out.shape != shape:
        raise ValueError(f"out must have the shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def _store(target: NDArray[Any], axes: int, grids: tuple[int, int], frames: tuple[int, int], cells: Cells) -> None:
    """Copies a chunk of a history to an array of any type and strides, whose last so many axes are space."""
    # One more axis in front means that there is always one that lists grids.
    target = target[np.newaxis]
    key: tuple[Any, ...] = (*np.unravel_index(np.arange(*grids), target.shape[: -axes - 1]), slice(*frames))
    target[key] = cells.reshape(grids[1] - grids[0], -1, *target.shape[-axes:])
