"""Animations beside Pillow, and how each writer's time grows with its output."""

import io
import shutil
import time
from collections.abc import Callable
from functools import partial

import conwaykit as ck
import numpy as np
from harness import best_in_turn, check, figures, report, wanted
from PIL import Image
from rows import Array, plain, random_cells


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def ours(cells: Array, frames: int, side: int, format: str, rule: str = "Life") -> bytes:
    """Several grids make a labelled sheet."""
    labels = range(len(cells)) if cells.ndim == 3 else None
    style = ck.Style(cell_size=side)
    if format in ("png", "svg"):
        return bytes(ck.draw(cells, style=style, labels=labels, format=format, threads=1))
    return bytes(ck.animate(cells, frames, hold=0, rule=rule, style=style, labels=labels, format=format, threads=1))


def pillows(cells: Array, frames: int, side: int, format: str) -> bytes:
    size, out = (cells.shape[1] * side, cells.shape[0] * side), io.BytesIO()
    history = plain.history(cells, frames - 1, plain.life, (0, 1))
    first, *rest = (Image.fromarray(frame == 0).resize(size, Image.Resampling.NEAREST) for frame in history)
    first.save(out, format.removeprefix("a"), save_all=True, append_images=rest, duration=100, loop=0)
    return out.getvalue()


def last_cells(animation: bytes, side: int) -> Array:
    image = Image.open(io.BytesIO(animation))
    image.seek(getattr(image, "n_frames", 1) - 1)
    return np.asarray(image.convert("L"))[side // 2 :: side, side // 2 :: side] < 128


def against_pillow(format: str, extent: int, frames: int, side: int) -> None:
    name = f"{format.upper()}, {frames:,} frames of {extent}² at {side} px"
    if not wanted(name):
        return
    cells = random_cells((extent, extent))
    calls = {
        "conwaykit": partial(ours, cells, frames, side, format),
        "Pillow": partial(pillows, cells, frames, side, format),
    }
    for call in calls.values():
        check(name, np.array_equal(last_cells(call(), side), ck.evolve(cells, frames - 1)), True)
    times = best_in_turn({who: partial(seconds_of, call) for who, call in calls.items()})
    shown = figures({who: 1e3 * seconds for who, seconds in times.items()}, "ms")
    report(name, shown, times["Pillow"] / times["conwaykit"])


def growth(format: str) -> None:
    """The time for each byte of a large job, over that of one a sixteenth as large, less the bytes of any file."""
    name = f"{format.upper()}, growth of the time a byte"
    if not wanted(name):
        return
    small = random_cells((128, 128))
    jobs = {
        "cells": [partial(ours, cells, 8, 2, format) for cells in (small, random_cells((512, 512)))],
        "pixels": [partial(ours, small, 8, side, format) for side in (2, 8)],
        "labels": [partial(ours, random_cells((panels, 8, 8)), 4, 2, format) for panels in (50, 800)],
    }
    if format not in ("png", "svg"):
        # Under this rule the cells stay as busy as they start.
        jobs["frames"] = [partial(ours, small, frames, 2, format, "B34/S34") for frames in (8, 128)]
    factors, fixed = {}, len(ours(small[:1, :1], 1, 2, format))
    for what, pair in jobs.items():
        times = best_in_turn({str(size): partial(seconds_of, job) for size, job in enumerate(pair)})
        factors[what] = times["1"] / times["0"] * (len(pair[0]()) - fixed) / (len(pair[1]()) - fixed)
    report(name, figures(factors, "times"))


if __name__ == "__main__":
    for format in "gif", "apng":
        for extent, frames, side in (30, 100, 16), (256, 100, 1), (256, 100, 4), (1000, 20, 1):
            against_pillow(format, extent, frames, side)
    for format in ["png", "svg", "gif", "apng", "html"] + (["webp", "mp4", "webm"] if shutil.which("ffmpeg") else []):
        growth(format)
