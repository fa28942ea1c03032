"""Pictures and animations, of one universe or of several side by side."""

from collections.abc import Iterable
from typing import Unpack

from . import _native
from ._arguments import Filename
from ._drawing import write_animation
from ._options import Options, work
from ._style import Style, native_style
from ._universe import Universe, native_universe


def draw(
    universes: Iterable[Universe], filename: Filename, style: Style | None = None, **options: Unpack[Options]
) -> None:
    """Writes a sheet of grids or patterns as a `.png`, `.svg` or `.gif` file."""
    _native.save_picture(_natives(universes), filename, native_style(style), work(options))


def animate(
    universes: Iterable[Universe],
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
    write_animation(_natives(universes), frames, filename, duration, hold, step, style, options)


def _natives(universes: Iterable[Universe]) -> list[_native.Universe]:
    return [native_universe(universe) for universe in universes]
