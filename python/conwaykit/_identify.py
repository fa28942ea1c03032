"""`identify`, for whatever holds cells."""

from typing import Any, Unpack

from ._cells import CellsLike, as_universe
from ._files import wrapped as wrapped_cells
from ._findings import Identity
from ._options import Options
from ._rule import RuleLike
from ._topology import TopologyLike
from ._universe import about_of


def identify(
    universe: CellsLike,
    limit: int | None = None,
    *,
    rule: RuleLike | None = None,
    wrapped: bool | None = None,
    topology: TopologyLike | None = None,
    **options: Unpack[Options],
) -> Identity[Any]:
    """What some cells are, and what becomes of them: `Universe.identify` as a function.

    `rule`, `wrapped` and `topology` are as in `evolve`, and `topology="plane"` frees an array of its edges.
    """
    return wrapped_cells(as_universe(universe, rule, wrapped, topology), about_of(universe)).identify(limit, **options)
