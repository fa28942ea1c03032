"""Pictures and animations of cells that are already in the engine's form."""

import base64
import html
import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import conwaykit._native as _native

from .._core.arguments import Filename, count
from .._core.options import Options, work

_MEDIA_TYPES = {"png": "image/png", "apng": "image/png", "gif": "image/gif"}
# The elements that show the formats which a notebook does not know by itself.
_ELEMENTS = {
    "webp": '<img src="data:image/webp;base64,{}" alt="">',
    "mp4": '<video src="data:video/mp4;base64,{}" {}></video>',
    "webm": '<video src="data:video/webm;base64,{}" {}></video>',
}
_PLAYING = 'controls autoplay loop muted playsinline style="max-width: 100%; max-height: 520px"'
_FRAME = '<iframe srcdoc="{}" sandbox="allow-scripts" style="width: 100%; height: 480px; border: 0"></iframe>'
# A notebook keeps a copy of what it shows, so a larger file is only named.
_LARGEST_SHOWN_FILE = 32 << 20


class Picture:
    """A picture, an animation or a page, which a notebook shows. `bytes(picture)` is the content of its file."""

    format: str
    """`png`, `svg`, `gif`, `apng`, `webp`, `mp4`, `webm` or `html`."""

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
        if isinstance(path, Path) and path.suffix.lower() == ".gz":
            return {}
        if self.format == "svg":
            return {"image/svg+xml": bytes(self).decode()}
        if self.format == "html":
            return {"text/html": _FRAME.format(html.escape(bytes(self).decode()))}
        content = base64.b64encode(bytes(self)).decode()
        if self.format in _ELEMENTS:
            return {"text/html": _ELEMENTS[self.format].format(content, _PLAYING)}
        return {_MEDIA_TYPES[self.format]: content}


class Timing(NamedTuple):
    """The arguments that say what an animation's frames are."""

    duration: float
    hold: int
    counter: bool
    run: tuple[int, int] | None = None
    """The number of frames, and the generations between them. Without it the universes are themselves the frames."""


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
    universes: Iterable[_native.Universe],
    timing: Timing,
    filename: Filename | None,
    format: str | None,
    style: _native.Style,
    options: Options,
) -> Picture:
    """An animation of the universes, which are not asked for until all else is known to be in order."""
    if not 0 <= timing.duration < math.inf:
        raise ValueError(f"duration must be 0 or more milliseconds, not {timing.duration}")
    pace = count("hold", timing.hold), count("duration", round(timing.duration)), bool(timing.counter)
    run = timing.run and (count("frames", timing.run[0], least=1), count("step", timing.run[1], least=1, most=None))
    format, job = _native.animation_format(filename, format), work(options)
    return _picture(_native.animation(list(universes), (filename, format), run, pace, style, job), filename, format)


def _picture(content: bytes, filename: Filename | None, format: str) -> Picture:
    return Picture(content if filename is None else Path(filename).absolute(), format)
