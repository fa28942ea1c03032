"""Pictures and animations, of one universe or of several side by side."""

from collections.abc import Iterable
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Filename, optional_count
from ._drawing import Picture, Timing, animation, still
from ._grid import Grid
from ._options import Options
from ._style import Style, native_style
from ._universe import Universe, native_universe

Things: TypeAlias = Universe | NDArray[Any] | Iterable[Universe | NDArray[Any]]


def draw(
    universes: Things,
    filename: Filename | None = None,
    style: Style | None = None,
    *,
    labels: Iterable[object] | None = None,
    columns: int | None = None,
    generations: int = 0,
    format: str | None = None,
    **options: Unpack[Options],
) -> Picture:
    """A sheet of grids, patterns or 2-D arrays, `columns` to a row, each above its entry in `labels`.

    They are shown `generations` on, which gives `Style(colour_by=)` a run to colour. A notebook shows the result,
    which is also written to `filename` if given. The `format` is `png`, `svg` or `gif`: by default the file's, or PNG.

    >>> b">glider</text>" in bytes(draw([load("block"), load("glider")], labels=["block", "glider"], format="svg"))
    True
    """
    natives = _natives(universes)
    return still(natives, generations, filename, format, _sheet_style(style, labels, columns), options)


def animate(
    universes: Things,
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
    **options: Unpack[Options],
) -> Picture:
    """A looping GIF of the sheet that `draw` makes. The other arguments are those of `Grid.create_gif`.

    An array runs as a torus under Life.
    """
    timing = Timing(frames, duration, hold, step, counter)
    return animation(_natives(universes), timing, filename, _sheet_style(style, labels, columns), options)


def _natives(things: Things) -> list[_native.Universe]:
    if isinstance(things, Universe) or (isinstance(things, np.ndarray) and things.ndim <= 2 and things.dtype != object):
        things = [things]
    return [native_universe(Grid(thing) if isinstance(thing, np.ndarray) else thing) for thing in things]


def _sheet_style(style: Style | None, labels: Iterable[object] | None, columns: int | None) -> _native.Style:
    texts = [labels] if isinstance(labels, str) else [str(label) for label in (() if labels is None else labels)]
    return native_style(style).for_sheet(texts, optional_count("columns", columns, least=1))
