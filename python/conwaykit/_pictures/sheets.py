"""Pictures and animations, of one universe or of several side by side."""

from collections.abc import Collection, Iterable, Iterator, Set
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

import conwaykit._native as _native

from .._core.arguments import Filename, optional_count
from .._core.cells import AxesLike, CellsLike, Holder, ManyCells, as_boards, as_grid, as_universe, listed
from .._core.conditions import Conditions, RunOptions, take_conditions, under
from .._core.options import Options
from .._core.rule import RuleLike
from .._core.topology import TopologyLike
from .picture import Picture, Timing, animation, still
from .style import Style, native_style


def draw(
    universes: ManyCells,
    filename: Filename | None = None,
    style: Style | None = None,
    *,
    labels: Iterable[object] | None = None,
    columns: int | None = None,
    generations: int = 0,
    format: str | None = None,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    axes: AxesLike | None = None,
    **options: Unpack[RunOptions],
) -> Picture:
    """A sheet of grids, patterns or arrays, `columns` to a row, each above its entry in `labels`.

    `rule`, `wrapped`, `topology`, `axes` and the conditions are as in `evolve`, but the first of three or more axes
    lists grids.

    They are shown `generations` on, which gives `Style(colour_by=)` a run to colour. A notebook shows the result,
    which is also written to `filename` if given. The `format` is `png`, `svg` or `gif`: by default the file's, or PNG.
    As `html`, one grid or pattern is a page on which it runs.

    >>> b">glider</text>" in bytes(draw([load("block"), load("glider")], labels=["block", "glider"], format="svg"))
    True
    """
    natives = _sheet(universes, rule, wrapped, topology, axes, take_conditions(options))
    return still(natives, generations, filename, format, _sheet_style(style, labels, columns, universes), options)


def animate(
    universes: ManyCells,
    frames: int = 100,
    filename: Filename | None = None,
    duration: float = 100,
    *,
    hold: int = 5,
    step: int = 1,
    counter: bool = False,
    format: str | None = None,
    labels: Iterable[object] | None = None,
    columns: int | None = None,
    style: Style | None = None,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    axes: AxesLike | None = None,
    **options: Unpack[RunOptions],
) -> Picture:
    """Runs the sheet that `draw` makes. The other arguments are those of `Grid.create_gif`.

    Each grid evolves by itself, so frames that you have already, such as a `history`, are for `movie`.

    The `format` is by default the file's, or GIF. It is `gif`, `apng`, `html` for a page with a slider, or, if the
    program `ffmpeg` is installed, `mp4`, `webm` or `webp`.
    """
    timing = Timing(duration, hold, counter, (frames, step))
    natives = _sheet(universes, rule, wrapped, topology, axes, take_conditions(options))
    return animation(natives, timing, filename, format, _sheet_style(style, labels, columns, universes), options)


def movie(
    frames: Iterable[CellsLike],
    filename: Filename | None = None,
    duration: float = 100,
    *,
    hold: int = 0,
    counter: bool = False,
    format: str | None = None,
    columns: int | None = None,
    style: Style | None = None,
    rule: RuleLike | None = None,
    **options: Unpack[Options],
) -> Picture:
    """An animation of frames of your own, each shown for `duration` milliseconds, in any of the formats of `animate`.

    `frames` is an array with time as its first axis, or any iterable of arrays, grids or patterns. Nothing is run.
    Cells are states from 0 to 255, in the colours of `rule` if there is one. A frame with three or more axes is a sheet
    of its slices, `columns` to a row. `counter` numbers the frames, and `hold` adds copies of the first.

    >>> movie(history(np.eye(8, dtype=int), 30), format="apng").format
    'apng'
    """
    if isinstance(frames, Holder | str) or not isinstance(frames, Iterable):
        raise TypeError(f"expected an array or a list of frames, not {type(frames).__name__}: `animate` runs cells")
    look = _sheet_style(style, None, columns, frames)
    return animation(_frames(frames, rule), Timing(duration, hold, counter), filename, format, look, options)


def _frames(frames: Iterable[CellsLike], rule: RuleLike | None) -> Iterator[_native.Universe]:
    """Each is packed as it comes, since a generator may change one array in place."""
    for index, frame in enumerate(np.asanyarray(frames) if hasattr(frames, "__array__") else frames):
        try:
            yield as_universe(frame, rule) if isinstance(frame, Holder) else _frame(np.asanyarray(frame), rule)
        except (TypeError, ValueError) as error:
            raise type(error)(f"frame {index}: {error}") from None


def _frame(cells: NDArray[Any], rule: RuleLike | None) -> _native.Universe:
    if cells.ndim == 0:
        raise ValueError("it is a single number, but frames need 2 or more axes, of which the first is time")
    if rule is None and cells.dtype.kind in "iuf" and cells.size > 0 and (highest := cells.max()) >= 2:
        # Any rule would do that has room for the states.
        rule = f"23/3/{int(min(highest, 255)) + 1}"
    has_channel = cells.ndim == 3 and cells.shape[-1] == 1
    return as_grid(cells[..., 0] if has_channel else cells, rule)


def _sheet(
    things: ManyCells,
    rule: RuleLike | None,
    wrapped: bool | None,
    topology: TopologyLike | None,
    axes: AxesLike | None,
    given: Conditions,
) -> list[_native.Universe]:
    """The universes of a sheet. Unlike those of a stack, they need not be alike."""
    things = listed(things)
    if axes is None and isinstance(things, list | tuple | Set) and not _is_one_board(things):
        return [under(as_universe(thing, rule, wrapped, topology), given) for thing in things]
    if axes is None and (isinstance(things, Holder) or np.ndim(things) <= 2):
        return [under(as_universe(things, rule, wrapped, topology), given)]
    boards = as_boards(things, rule, wrapped, topology, axes, batch=axes is None)
    boards.disturb(given)
    return boards.pack().grids()


def _is_one_board(items: Collection[Any]) -> bool:
    """Whether the items are the cells or the rows of a board, and not boards themselves."""
    return len(items) > 0 and not any(isinstance(item, Holder) or np.ndim(item) > 1 for item in items)


def _sheet_style(
    style: Style | None, labels: Iterable[object] | None, columns: int | None, things: object
) -> _native.Style:
    texts = [labels] if isinstance(labels, str) else [str(label) for label in (() if labels is None else labels)]
    native = native_style(style).for_sheet(texts, optional_count("columns", columns, least=1))
    about = getattr(things, "about", None) if isinstance(things, Holder) else None
    return native if about is None else native.with_caption(about)
