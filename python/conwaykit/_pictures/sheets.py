"""Pictures and animations, of one universe or of several side by side."""

from collections.abc import Collection, Iterable, Set
from typing import Any, Unpack

import numpy as np

import conwaykit._native as _native

from .._core.arguments import Filename, optional_count
from .._core.cells import AxesLike, Holder, ManyCells, as_boards, as_universe, listed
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
    **options: Unpack[Options],
) -> Picture:
    """A sheet of grids, patterns or arrays, `columns` to a row, each above its entry in `labels`.

    `rule`, `wrapped`, `topology` and `axes` are as in `evolve`, but the first of three or more axes lists grids.

    They are shown `generations` on, which gives `Style(colour_by=)` a run to colour. A notebook shows the result,
    which is also written to `filename` if given. The `format` is `png`, `svg` or `gif`: by default the file's, or PNG.

    >>> b">glider</text>" in bytes(draw([load("block"), load("glider")], labels=["block", "glider"], format="svg"))
    True
    """
    natives = _sheet(universes, rule, wrapped, topology, axes)
    return still(natives, generations, filename, format, _sheet_style(style, labels, columns), options)


def animate(
    universes: ManyCells,
    frames: int = 100,
    filename: Filename | None = None,
    duration: float = 100,
    *,
    hold: int = 5,
    step: int = 1,
    counter: bool = False,
    labels: Iterable[object] | None = None,
    columns: int | None = None,
    style: Style | None = None,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    axes: AxesLike | None = None,
    **options: Unpack[Options],
) -> Picture:
    """A looping GIF of the sheet that `draw` makes. The other arguments are those of `Grid.create_gif`."""
    timing = Timing(frames, duration, hold, step, counter)
    natives = _sheet(universes, rule, wrapped, topology, axes)
    return animation(natives, timing, filename, _sheet_style(style, labels, columns), options)


def _sheet(
    things: ManyCells,
    rule: RuleLike | None,
    wrapped: bool | None,
    topology: TopologyLike | None,
    axes: AxesLike | None,
) -> list[_native.Universe]:
    """The universes of a sheet. Unlike those of a stack, they need not be alike."""
    things = listed(things)
    if axes is None and isinstance(things, list | tuple | Set) and not _is_one_board(things):
        return [as_universe(thing, rule, wrapped, topology) for thing in things]
    if axes is None and (isinstance(things, Holder) or np.ndim(things) <= 2):
        return [as_universe(things, rule, wrapped, topology)]
    return as_boards(things, rule, wrapped, topology, axes, batch=axes is None).pack().grids()


def _is_one_board(items: Collection[Any]) -> bool:
    """Whether the items are the cells or the rows of a board, and not boards themselves."""
    return len(items) > 0 and not any(isinstance(item, Holder) or np.ndim(item) > 1 for item in items)


def _sheet_style(style: Style | None, labels: Iterable[object] | None, columns: int | None) -> _native.Style:
    texts = [labels] if isinstance(labels, str) else [str(label) for label in (() if labels is None else labels)]
    return native_style(style).for_sheet(texts, optional_count("columns", columns, least=1))
