"""Pictures and animations, of one universe or of several side by side."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, Unpack

from . import _native
from ._arguments import count, optional_count
from ._options import Options, work
from ._topology import NativeRect, native_rect

if TYPE_CHECKING:
    from ._universe import Universe

Filename: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Style:
    """The size, colours and window of a picture."""

    cell_size: int | None = None
    """The side of a cell in pixels; by default up to 20, to suit the cells."""
    pixels: int | None = None
    """Instead, the most pixels on the longer side. Cells that do not fit are shaded by density."""
    window: NativeRect | None = None
    """The x, y, width and height of the cells to show. A grid has (0, 0) in its middle."""
    live_colour: str = "black"
    """As `#1a2b3c`, or a common name."""
    dead_colour: str = "white"
    lines: bool = True
    """Whether large cells have faint lines between them."""


def native_style(style: Style | None) -> _native.Style:
    """A style, checked and in the form that the engine takes."""
    style = style or Style()
    if style.cell_size is not None and style.pixels is not None:
        raise ValueError("give a cell_size or pixels, not both")
    return _native.Style(
        optional_count("cell_size", style.cell_size, least=1),
        optional_count("pixels", style.pixels, least=1),
        None if style.window is None else native_rect(style.window),
        (style.live_colour, style.dead_colour),
        bool(style.lines),
    )


def draw(
    universes: "Iterable[Universe]", filename: Filename, style: Style | None = None, **options: Unpack[Options]
) -> None:
    """Writes a sheet of grids or patterns as a `.png`, `.svg` or `.gif` file."""
    _native.save_picture(_natives(universes), filename, native_style(style), work(options))


def animate(
    universes: "Iterable[Universe]",
    frames: int,
    filename: Filename,
    duration: float = 100,
    *,
    hold: int = 5,
    step: int = 1,
    style: Style | None = None,
    **options: Unpack[Options],
) -> None:
    """Writes a looping GIF of grids or patterns side by side. The arguments are those of `Grid.create_gif`."""
    if not 0 <= duration < math.inf:
        raise ValueError(f"duration must be 0 or more milliseconds, not {duration}")
    timing = count("frames", frames, least=1), count("hold", hold), count("duration", round(duration))
    step = count("step", step, least=1, most=None)
    _native.save_animation(_natives(universes), filename, (*timing, step), native_style(style), work(options))


def _natives(universes: "Iterable[Universe]") -> list[_native.Universe]:
    from ._universe import native_universe

    return [native_universe(universe) for universe in universes]
