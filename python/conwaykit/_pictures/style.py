"""How cells look in a picture."""

from dataclasses import dataclass
from typing import Literal

import conwaykit._native as _native

from .._core.arguments import optional_count
from .._core.topology import NativeRect, native_rect


@dataclass(frozen=True, kw_only=True)
class Style:
    """The size, colours and window of a picture."""

    cell_size: int | None = None
    """The side of a cell in pixels; by default up to 20, to suit the cells."""
    pixels: int | None = None
    """Instead, the most pixels on the longer side. Cells that do not fit are shaded by density."""
    window: NativeRect | Literal["ash"] | None = None
    """The x, y, width and height of the cells to show. A grid has (0, 0) in its middle.

    `"ash"` frames what stays on the plane, and leaves out the spaceships that have escaped.
    """
    live_colour: str = "black"
    """As `#1a2b3c`, or any CSS colour, such as `steelblue`."""
    dead_colour: str = "white"
    lines: bool = True
    """Whether large cells have faint lines between them."""
    colour_by: Literal["age", "trail"] | None = None
    """Shows how long cells have lived, or where they have been, in an animation or with `draw(generations=)`."""
    cubes: bool = False
    """Whether a 3-D grid is drawn as shaded cubes, rather than as its slices."""
    squares: bool = False
    """Whether the cells of a hexagonal rule are drawn as squares, rather than as hexagons."""


def native_style(style: Style | None) -> _native.Style:
    """A style, checked and in the form that the engine takes."""
    if style is None:
        return _PLAIN
    if style.cell_size is not None and style.pixels is not None:
        raise ValueError("give a cell_size or pixels, not both")
    return _native.Style(
        (optional_count("cell_size", style.cell_size, least=1), optional_count("pixels", style.pixels, least=1)),
        style.window if style.window is None or isinstance(style.window, str) else native_rect(style.window),
        (style.live_colour, style.dead_colour, style.colour_by),
        bool(style.lines),
        bool(style.cubes),
        bool(style.squares),
    )


_PLAIN: _native.Style = native_style(Style())
