"""Pictures and animations of cells that are already in the engine's form."""

import math

from . import _native
from ._arguments import Filename, count
from ._options import Options, work
from ._style import Style, native_style


def write_animation(
    universes: list[_native.Universe],
    frames: int,
    filename: Filename,
    duration: float,
    hold: int,
    step: int,
    style: Style | None,
    options: Options,
) -> None:
    """Checks the arguments of `animate` or `create_gif`, and writes the GIF."""
    if not 0 <= duration < math.inf:
        raise ValueError(f"duration must be 0 or more milliseconds, not {duration}")
    timing = count("frames", frames, least=1), count("hold", hold), count("duration", round(duration))
    step = count("step", step, least=1, most=None)
    _native.save_animation(universes, filename, (*timing, step), native_style(style), work(options))
