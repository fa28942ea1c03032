"""Pictures and animations of cells that are already in the engine's form."""

import base64
import math
from pathlib import Path
from typing import NamedTuple

import conwaykit._native as _native

from .._core.arguments import Filename, count
from .._core.options import Options, work

_MEDIA_TYPES = {"png": "image/png", "gif": "image/gif", "svg": "image/svg+xml"}
# A notebook keeps a copy of what it shows, so a larger file is only named.
_LARGEST_SHOWN_FILE = 32 << 20


class Picture:
    """A picture or an animation, which a notebook shows. `bytes(picture)` is the content of its file."""

    format: str
    """`png`, `svg` or `gif`."""

    def __init__(self, source: bytes | Path, format: str) -> None:
        self._source = source
        self.format = format

    def __bytes__(self) -> bytes:
        return self._source.read_bytes() if isinstance(self._source, Path) else self._source

    def __repr__(self) -> str:
        where = f"in {self._source.name}" if isinstance(self._source, Path) else f"of {len(self._source):,} bytes"
        return f"<Picture: {self.format.upper()} {where}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        path = self._source
        if isinstance(path, Path) and not (path.is_file() and path.stat().st_size <= _LARGEST_SHOWN_FILE):
            return {}
        if isinstance(path, Path) and path.suffix.lower() != f".{self.format}":
            return {}  # It is compressed.
        content = bytes(self) if self.format == "svg" else base64.b64encode(bytes(self))
        return {_MEDIA_TYPES[self.format]: content.decode()}


class Timing(NamedTuple):
    """The arguments of `animate` and `create_gif` that say what the frames are."""

    frames: int
    duration: float
    hold: int
    step: int
    counter: bool


def still(
    universes: list[_native.Universe],
    generations: int,
    filename: Filename | None,
    format: str | None,
    style: _native.Style,
    options: Options,
) -> Picture:
    """A picture of the universes some generations on."""
    generations = count("generations", generations, most=None)
    content, format = _native.picture(universes, generations, filename, format, style, work(options))
    return _picture(content, filename, format)


def animation(
    universes: list[_native.Universe], timing: Timing, filename: Filename | None, style: _native.Style, options: Options
) -> Picture:
    """A looping GIF of the universes."""
    if not 0 <= timing.duration < math.inf:
        raise ValueError(f"duration must be 0 or more milliseconds, not {timing.duration}")
    checked = (
        count("frames", timing.frames, least=1),
        count("hold", timing.hold),
        count("duration", round(timing.duration)),
        count("step", timing.step, least=1, most=None),
        bool(timing.counter),
    )
    return _picture(_native.animation(universes, filename, checked, style, work(options)), filename, "gif")


def _picture(content: bytes, filename: Filename | None, format: str) -> Picture:
    return Picture(content if filename is None else Path(filename).absolute(), format)
