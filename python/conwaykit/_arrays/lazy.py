"""Life on a Dask array.

Influence travels the rule's range in a generation, so a chunk with a border n times that wide can
run n generations alone. Whatever happens at the outside of that border spoils only the border, which
is then cut off. Chunks therefore exchange cells once a round, and not once a generation.

Each chunk is told where it lies, so that its cells meet the chances that they would in one array.
"""

import dataclasses
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from dask.array.overlap import ensure_minimum_chunksize
from numpy.typing import NDArray

from .._core.arguments import check_dtype, result_type
from .._core.conditions import Disturbance
from .._core.options import Options
from .._core.rule import Rule
from .._core.stack import Axes, Boards
from .._core.topology import boundaries

# A wider border means fewer tasks, but more cells that are worked out twice.
_CHUNK_WIDTHS_IN_A_BORDER = 1 / 8
_NARROWEST_BORDER = 8


class _Job(NamedTuple):
    """What is the same for every chunk."""

    rule: Rule
    """A worker may not have the file of a table, so it is sent the rule itself."""
    edges: dict[int, str]
    """The word for each axis of space, in their order."""
    shape: tuple[int, ...]
    chance: dict[str, Any]
    options: Options


def evolve_lazily(boards: Boards, steps: int, options: Options) -> da.Array:
    """`evolve` for a Dask array. Everything but the cells' values is checked at once."""
    array: Any = boards.array
    space, reach, disturbance = boards.space, boards.rule.range(), boards.disturbance or Disturbance()
    words = boundaries(boards.edges, len(space))
    if boards.rules:
        raise ValueError("a Dask array takes one rule: for a list of them, compute() it first")
    if np.isnan(array.shape).any():
        raise ValueError("the array's chunk sizes are unknown: call compute_chunk_sizes() first")
    check_dtype(array.dtype)
    # Dask keeps the cores busy and shows its own progress.
    alone: Options = {"threads": 1, **options, "progress": None}
    chance: dict[str, Any] = {"noise": disturbance.noise, "update": disturbance.update, "seed": disturbance.seed}
    sample = Boards(np.zeros([min(extent, 1) for extent in array.shape], np.uint8), boards.rule, boards.edges, space)
    sample.disturbance = Disturbance(**chance)
    sample.evolve(0, alone)
    if not words:
        raise ValueError("a Dask array can only be a plain torus or a box, or have a word for each axis")

    edges = dict(zip(space, words, strict=True))
    arrays = [array.rechunk(tuple(tuple(width for width in widths if width) for widths in array.chunks))]
    if disturbance.frozen is not None:
        arrays.append(da.broadcast_to(da.asarray(disturbance.mask(array.shape, space)), array.shape))
    if "grow" in words and steps:
        margins = [(steps * reach * (edges.get(axis) == "grow"),) * 2 for axis in range(array.ndim)]
        arrays = [da.pad(each, margins) for each in arrays]
    chunks = arrays[0].chunks
    job = _Job(Rule._wrap(boards.rule), edges, arrays[0].shape, chance, alone)

    # Triangles point up or down by their place in the whole, so they stay in one chunk.
    whole = dict.fromkeys(space if boards.rule.is_triangular() else (), -1)
    cut, stint = _plan(arrays[0].rechunk(whole).chunks, space, reach, steps)
    result, *masks = (each.rechunk(cut) for each in arrays)
    for done in range(0, max(steps, 1), stint):
        result = _round([result, *masks], range(done, min(done + stint, steps)), reach, job)
    return result.rechunk(chunks).astype(result_type(array.dtype, job.rule.states))  # type: ignore[no-any-return]


def _plan(chunks: Any, space: Axes, reach: int, steps: int) -> tuple[tuple[tuple[int, ...], ...], int]:
    """The chunks to work in, none of which is narrower than a border, and the generations in a round."""
    split = [axis for axis in space if len(chunks[axis]) > 1 and max(chunks[axis]) >= reach]
    width = min((max(chunks[axis]) for axis in split), default=0)
    border = min(width, max(_NARROWEST_BORDER, int(width * _CHUNK_WIDTHS_IN_A_BORDER)))
    stint = max(1, min(steps, border // reach) if split else steps)
    cut = list(chunks)
    for axis in space:
        cut[axis] = ensure_minimum_chunksize(stint * reach, cut[axis]) if axis in split else (sum(cut[axis]),)
    return tuple(cut), stint


def _round(arrays: list[Any], generations: range, reach: int, job: _Job) -> Any:
    chunks = arrays[0].chunks
    # An axis in one chunk needs no border: the engine finds its edges by itself.
    depth = {axis: len(generations) * reach * (len(chunks[axis]) > 1) for axis in job.edges}
    starts = [np.cumsum([0, *widths[:-1]]) - depth.get(axis, 0) for axis, widths in enumerate(chunks)]
    wraps = [job.edges.get(axis) == "wrap" for axis in range(len(chunks))]
    return da.map_overlap(
        _evolve_chunk,
        *arrays,
        depth=depth,
        boundary={axis: "periodic" if wrap else "none" for axis, wrap in enumerate(wraps)},
        align_arrays=False,
        meta=np.empty((0,) * len(chunks), np.uint8),
        starts=[(each if wrap else each.clip(0)).tolist() for each, wrap in zip(starts, wraps, strict=True)],
        generations=generations,
        job=job,
    )


def _evolve_chunk(
    chunk: NDArray[Any],
    frozen: NDArray[Any] | None = None,
    *,
    starts: list[list[int]],
    generations: range,
    job: _Job,
    block_id: tuple[int, ...],
) -> NDArray[np.uint8]:
    words = ",".join(job.edges.values()).replace("grow", "dead")
    boards = Boards(chunk, job.rule._inner, (words, False, 0), tuple(job.edges))
    boards.disturbance = Disturbance(frozen, generation=generations.start, **job.chance)
    if boards.disturbance.is_random:
        start, shape = [along[block] for along, block in zip(starts, block_id, strict=True)], job.shape
        numbers = np.zeros((), np.int64)
        for axis in boards.listing:
            numbers = np.add.outer(numbers * shape[axis], start[axis] + np.arange(chunk.shape[axis]))
        spans = [
            (start[axis] - shape[axis] // 2, None) if word == "grow" else (start[axis], shape[axis])
            for axis, word in job.edges.items()
        ]
        boards.disturbance = dataclasses.replace(boards.disturbance, numbers=numbers.ravel().tolist(), spans=spans)
    return boards.evolve(len(generations), job.options).astype(np.uint8, copy=False)
