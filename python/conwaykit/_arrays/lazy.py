"""Life on a Dask array.

Influence travels the rule's range in a generation, so a chunk with a border n times that wide can
run n generations alone. Whatever happens at the outside of that border spoils only the border, which
is then cut off. Chunks therefore exchange cells once a round, and not once a generation.
"""

from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .._core.arguments import check_dtype, result_type
from .._core.options import Options
from .._core.rule import Rule
from .._core.stack import Boards

# A wider border means fewer tasks, but more cells that are worked out twice.
_CHUNK_WIDTHS_IN_A_BORDER = 1 / 8
_NARROWEST_BORDER = 8


def evolve_lazily(boards: Boards, steps: int, options: Options) -> da.Array:
    """`evolve` for a Dask array. Everything but the cells' values is checked at once."""
    array: Any = boards.array
    law, topology, space = boards.rule, boards.edges, boards.space
    name, _, shift = topology
    if boards.rules:
        raise ValueError("a Dask array takes one rule: for a list of them, compute() it first")
    if name not in ("torus", "box") or shift:
        raise ValueError("a Dask array can only be a plain torus or a box")
    if np.isnan(array.shape).any():
        raise ValueError("the array's chunk sizes are unknown: call compute_chunk_sizes() first")
    check_dtype(array.dtype)
    # A worker may not have the file of a table, so it is sent the rule itself.
    rule, reach = Rule._wrap(law), law.range()
    # Dask keeps the cores busy and shows its own progress.
    alone: Options = {"threads": 1, **options, "progress": None}
    settings: dict[str, Any] = {"rule": rule, "topology": topology, "space": space, "options": alone}
    _evolve_chunk(np.zeros([min(extent, 1) for extent in array.shape], np.uint8), 0, settings)

    result = array.rechunk(tuple(tuple(width for width in widths if width) for widths in array.chunks))
    chunks = result.chunks
    # A chunk must be as wide as one generation's border.
    result = result.rechunk({axis: -1 for axis in space if max(chunks[axis]) < reach})
    split_axes = [axis for axis in space if len(result.chunks[axis]) > 1]
    if not split_axes or steps == 0:
        result = result.map_blocks(_evolve_chunk, steps, settings, meta=np.empty((0,) * array.ndim, np.uint8))
    else:
        width = min(max(chunks[axis]) for axis in split_axes)
        border = min(width, max(_NARROWEST_BORDER, int(width * _CHUNK_WIDTHS_IN_A_BORDER)))
        stint = max(1, border // reach)
        for done in range(0, steps, stint):
            result = _round(result, min(stint, steps - done), reach, split_axes, settings)
    return result.rechunk(chunks).astype(result_type(array.dtype, rule.states))  # type: ignore[no-any-return]


def _round(array: Any, steps: int, reach: int, split_axes: list[int], settings: dict[str, Any]) -> Any:
    # An axis in one chunk needs no border: the engine wraps it, or finds its edges dead, by itself.
    return array.map_overlap(
        _evolve_chunk,
        depth=dict.fromkeys(split_axes, steps * reach),
        boundary="periodic" if settings["topology"][0] == "torus" else "none",
        meta=np.empty((0,) * array.ndim, np.uint8),
        steps=steps,
        settings=settings,
    )


def _evolve_chunk(chunk: NDArray[Any], steps: int, settings: dict[str, Any]) -> NDArray[np.uint8]:
    boards = Boards(chunk, settings["rule"]._inner, settings["topology"], settings["space"])
    return boards.evolve(steps, settings["options"]).astype(np.uint8, copy=False)
