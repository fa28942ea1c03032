"""Reading and writing files and pictures, in memory, against NumPy and Pillow."""

import io
import json
from collections.abc import Callable, Iterator
from functools import partial

import conwaykit as ck
import numpy as np
from PIL import Image, ImageSequence

from . import SIZES, Array, Row, plain, random_cells, text_of

ONE_PIXEL = ck.Style(cell_size=1)


def written(write: Callable[[io.BytesIO], object]) -> bytes:
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def frames_of(picture: bytes) -> Array:
    return np.array([np.asarray(frame.convert("L")) < 128 for frame in ImageSequence.Iterator(opened(picture))])


def opened(picture: bytes) -> Image.Image:
    return Image.open(io.BytesIO(picture))


def pillow_gif(cells: Array, frames: int) -> bytes:
    first, *rest = (Image.fromarray(frame == 0) for frame in plain.history(cells, frames - 1, plain.life, (0, 1)))
    return written(lambda out: first.save(out, "gif", save_all=True, append_images=rest, duration=100, loop=0))


def of_size(shape: tuple[int, int]) -> Iterator[Row]:
    cells, size = random_cells(shape), text_of(shape)
    grid = ck.Grid(cells)
    # Each format's peer, and how that reads and writes it.
    formats: dict[str, tuple[str, Callable[[bytes], object], Callable[[], bytes]]] = {
        "csv": (
            "NumPy",
            lambda text: np.loadtxt(io.BytesIO(text), np.uint8, delimiter=","),
            lambda: written(lambda out: np.savetxt(out, cells, "%d", ",")),
        ),
        "table": (
            "NumPy",
            lambda text: np.loadtxt(io.BytesIO(text), np.uint8),
            lambda: written(lambda out: np.savetxt(out, cells, "%d")),
        ),
        "json": (
            "json",
            lambda text: np.array(json.loads(text), np.uint8),
            lambda: json.dumps(cells.tolist()).encode(),
        ),
        "npy": ("NumPy", lambda data: np.load(io.BytesIO(data)), lambda: written(lambda out: np.save(out, cells))),
        "png": (
            "Pillow",
            lambda data: ~np.asarray(opened(data)),
            lambda: written(lambda out: Image.fromarray(cells == 0).save(out, "png")),
        ),
    }
    for name, (peer, read, write) in formats.items():
        yield Row(f"loads {name} {size}", partial(ck.loads, write()), partial(read, write()), peer)
        ours = partial(grid.to_bytes, name, ONE_PIXEL if name == "png" else None)
        yield Row(f"to_bytes {name} {size}", ours, write, peer, answer=lambda data: np.asarray(ck.loads(data)))
    floats = written(lambda out: np.savetxt(out, cells))
    yield Row(f"loads floats {size}", partial(ck.loads, floats), lambda: np.loadtxt(io.BytesIO(floats)))
    wide = written(lambda out: np.save(out, cells.astype(np.int64)))
    yield Row(f"loads npy int64 {size}", partial(ck.loads, wide), lambda: np.load(io.BytesIO(wide)))
    for name in ("rle", "mc", "cells", "life106"):
        yield Row(f"to_bytes {name} {size}", partial(grid.to_bytes, name))
        yield Row(f"loads {name} {size}", partial(ck.loads, grid.to_bytes(name)))
    yield Row(f"draw svg {size}", partial(ck.draw, grid, format="svg"))
    yield Row(f"draw png {size}", partial(ck.draw, grid))
    yield Row(
        f"animate {size}, 20 frames",
        lambda: bytes(ck.animate(grid, 20, hold=0, style=ONE_PIXEL, threads=1)),
        partial(pillow_gif, cells, 20),
        "Pillow",
        answer=lambda gif: frames_of(gif)[[0, -1]],
    )


def rows() -> Iterator[Row]:
    for shape in SIZES:
        yield from of_size(shape)
