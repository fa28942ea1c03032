"""Which grids hold an oscillator."""

import json
from dataclasses import dataclass, field
from typing import Unpack

from . import _native
from ._arguments import count, optional_count, optional_seconds
from ._census import Keyed
from ._grid import Grid
from ._options import Options, work
from ._rule import RuleLike, native_rule
from ._topology import TopologyLike, finite_topology


@dataclass(frozen=True)
class Oscillator(Keyed):
    """One cycle, by one of its states."""

    period: int
    cells: list[str]
    """Rows of `O` and `.`."""
    grid: Grid = field(repr=False)


@dataclass(frozen=True)
class Answer(Keyed):
    """The fewest columns that hold an oscillator."""

    result: str
    """`found`, `none` up to the most columns, or `unknown` if the work stopped short."""
    rows: int
    columns: int | None
    topology: str
    rule: str
    period: int | None
    ruled_out: list[int]
    """The widths that are proved to hold none."""
    stopped: str | None
    """Why the next width was not settled."""
    complete: bool
    """Whether `oscillators` is proved to list every cycle."""
    oscillators: list[Oscillator]


def smallest(
    rows: int = 3,
    period: int | None = None,
    *,
    wrapped: bool = True,
    rule: RuleLike = "B3/S23",
    topology: TopologyLike | None = None,
    max_columns: int = 30,
    timeout: float | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The fewest columns at which a grid of so many rows holds an oscillator, of any period or of this one.

    >>> answer = smallest(rows=3)
    >>> answer.columns, [oscillator.cells[0] for oscillator in answer.oscillators]
    (4, ['OO..', '.OO.'])
    """
    limits = optional_count("period", period), count("max_columns", max_columns), optional_seconds("timeout", timeout)
    joining = finite_topology(wrapped, topology)
    text, grids = _native.smallest(count("rows", rows), joining, native_rule(rule), limits, work(options))
    found = json.loads(text)
    pairs = zip(found["oscillators"], grids, strict=True)
    return Answer(**found | {"oscillators": [Oscillator(**entry, grid=Grid._wrap(grid)) for entry, grid in pairs]})
