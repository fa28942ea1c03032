"""Every state of a small grid."""

import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

import conwaykit._native as _native

from .._core.arguments import Filename, SizeLike, as_size, shard_text
from .._core.options import Options, work
from .._core.results import build
from .._core.rule import RuleLike, native_rule
from .._core.topology import NativeTopology, TopologyLike, finite_topology, public_topology
from .._universes.grid_and_pattern import Grid
from .ledger import finish

if TYPE_CHECKING:
    from distributed import Client

_LONG_SECONDS = 3600


@dataclass(frozen=True)
class Period:
    """The cycles of one period."""

    period: int
    cycles: int
    """The distinct cycles, the empty grid included."""
    classes: int
    """The cycles up to the symmetries that the grid and the rule share."""
    examples: list[Grid] = field(repr=False)
    """A state from each class, for at most 1,000 of them."""
    states: int | None = None
    """The states that end in this period; None if a checkpoint of version 1 did part of the work."""


@dataclass(frozen=True)
class CycleClass:
    """Cycles that are alike under the symmetries that the grid and the rule share."""

    cells: list[str]
    """A state of one of them, as rows of `O` and `.`."""
    period: int
    count: int
    """How many cycles there are in the class."""
    states: int
    """Their basin: the states that end in any of them."""
    grid: Grid = field(repr=False)


@dataclass(frozen=True)
class Report:
    """What becomes of every state of a grid."""

    size: tuple[int, ...]
    topology: TopologyLike
    rule: str
    periods: list[Period]
    longest_transient: int
    """The most steps before a cycle is entered."""
    longest_run: int
    """The most distinct states in one run."""
    longest_run_to_still: int
    """The same among the runs that end in period 1."""
    die_out: int
    """The states that end as the empty grid and stay so."""
    gardens_of_eden: int | None
    """The states with no parent; None above 32 cells, and for a shard."""
    states: int
    shard: str | None
    examples: dict[int, Grid] = field(repr=False)
    """A state of each period."""
    record_starts: dict[str, Grid | None] = field(repr=False)
    """A state that sets each of the three records."""
    transients: list[int] | None = field(default=None, repr=False)
    """Entry t is the number of states that enter their cycle after t steps; None where `Period.states` is."""
    cycles: list[CycleClass] | None = field(default=None, repr=False)
    """Every class of cycle, if all of the work was done with `cycles=True`."""


def census(
    size: SizeLike,
    client: "Client | None" = None,
    *,
    wrapped: bool | None = None,
    rule: RuleLike = "B3/S23",
    topology: TopologyLike | None = None,
    shard: str | tuple[int, int] | None = None,
    checkpoint: Filename | None = None,
    cycles: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Follows every state of a 2-D grid of up to 64 cells, here or on the workers of a Dask `client`.

    `shard=(i, n)` does only one part, counted from 1. A `checkpoint` file keeps the progress, in the command
    line's format, and the same call carries on from it. `cycles=True` also lists every class of cycle.

    >>> report = census((4, 4))
    >>> [entry.period for entry in report.periods], report.longest_run_to_still
    ([1, 2, 4, 8], 10)
    """
    saving = shard_text(shard), checkpoint
    edges = finite_topology(wrapped, topology)
    ledger = _native.Ledger.census(as_size(size), edges, native_rule(rule), bool(cycles), saving)
    seconds = ledger.seconds_left(work(options | {"progress": None}))
    if client is None and seconds > _LONG_SECONDS:
        warnings.warn(f"this census will take about {_native.Meter.duration(seconds)}", stacklevel=2)
    return _report(*finish(ledger, client, options))


def merge_census(checkpoints: Iterable[Filename]) -> Report:
    """Joins the checkpoints of finished shards into exactly the result of one whole run."""
    return _report(*_native.merge_census(list(checkpoints)))


def _report(
    text: str, size: list[int], edges: NativeTopology, rule: _native.Rule, classes: list[list[_native.Universe]]
) -> Report:
    found = load_with_grids(text, edges, rule)
    for period, grids in zip(found["periods"], classes, strict=True):
        period["examples"] = [*map(Grid._wrap, grids)]
    examples = {entry["period"]: entry["grid"] for entry in found["examples"]}
    starts = {name: rows and _grid(rows, edges, rule) for name, rows in found["record_starts"].items()}
    return build(
        Report,
        found | {"size": size, "topology": public_topology(edges), "examples": examples, "record_starts": starts},
    )


def load_with_grids(text: str, edges: NativeTopology, rule: _native.Rule) -> Any:
    """Parses an answer's JSON, and gives each entry that has `cells` the same as a `grid`."""

    def add_grid(entry: dict[str, Any]) -> dict[str, Any]:
        return entry | {"grid": _grid(entry["cells"], edges, rule)} if "cells" in entry else entry

    return json.loads(text, object_hook=add_grid)


def _grid(rows: list[str], edges: NativeTopology, rule: _native.Rule) -> Grid:
    return Grid._wrap(_native.Grid.from_rows(rows, None, edges, rule))
