"""`identify`, for whatever holds cells."""

from typing import Any, Unpack

from .._core.cells import CellsLike, as_universe
from .._core.options import Options
from .._core.rule import RuleLike
from .._core.topology import TopologyLike
from .findings import Identity
from .grid_and_pattern import from_native
from .universe import about_of


def identify(
    universe: CellsLike,
    limit: int | None = None,
    *,
    timeout: float | None = None,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> Identity[Any]:
    """What some cells are, and what becomes of them: `Universe.identify` as a function.

    `rule`, `wrapped` and `topology` are as in `evolve`, and `topology="plane"` frees an array of its edges.
    """
    cells = from_native(as_universe(universe, rule, wrapped, topology), about_of(universe))
    return cells.identify(limit, timeout=timeout, **options)
