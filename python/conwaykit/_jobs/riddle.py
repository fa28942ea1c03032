"""Which grids hold an oscillator."""

from dataclasses import dataclass, field
from typing import SupportsIndex, Unpack, overload

import conwaykit._native as _native

from .._core.arguments import Filename, count, integer, optional_count, optional_seconds
from .._core.options import Options, work
from .._core.results import build
from .._core.rule import RuleLike, native_rule
from .._core.topology import TopologyLike, finite_topology
from .._universes.grid_and_pattern import Grid
from .census import load_with_grids


@dataclass(frozen=True)
class Oscillator:
    """One cycle, by one of its states."""

    period: int
    cells: list[str]
    """Rows of `O` and `.`."""
    grid: Grid = field(repr=False)


@dataclass(frozen=True)
class Answer:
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
    none_at_any_width: bool = False
    """Whether it is proved that no width at all holds one, however large."""
    beyond: int | None = None
    """The fewest columns that hold one, if they are known and are more than `max_columns`."""


@dataclass(frozen=True)
class Family:
    """The widths `first`, `first + step`, `first + 2 * step` and so on."""

    first: int
    step: int
    """0 for a width that stands alone, which only a box can have."""
    cells: list[str] = field(repr=False)
    """A witness of `first` columns, as rows of `O` and `.`."""
    grid: Grid = field(repr=False)

    def __contains__(self, columns: SupportsIndex) -> bool:
        past = integer("columns", columns) - self.first
        return past == 0 or (past > 0 and self.step > 0 and past % self.step == 0)


@dataclass(frozen=True)
class WidthSet:
    """The widths that hold one period. `14 in it` asks about one, and raises `ValueError` if they are unknown."""

    result: str
    """`found`, `none` at any width, or `unknown` if the work stopped short."""
    rows: int
    topology: str
    rule: str
    period: int
    smallest: int | None
    summary: str
    """The widths in words, such as `every multiple of 4`."""
    stopped: str | None
    """Why the widths are unknown."""
    families: list[Family] = field(repr=False)

    def __contains__(self, columns: SupportsIndex) -> bool:
        columns = integer("columns", columns)
        if self.stopped is not None:
            raise ValueError(f"the widths of period {self.period} are unknown: {self.stopped}")
        return any(columns in family for family in self.families)

    def __str__(self) -> str:
        return f"period {self.period}: {self.summary}"


@dataclass(frozen=True)
class WidthTable:
    """The widths of each period that was within reach."""

    rows: int
    topology: str
    rule: str
    periods: list[WidthSet]
    """The periods from 2 upwards, with no gap."""
    stopped: str | None
    """Why the next period is unknown."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.periods))


def smallest(
    rows: int = 3,
    period: int | None = None,
    *,
    wrapped: bool | None = None,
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
    edges, law = finite_topology(wrapped, topology), native_rule(rule)
    setting, seconds = (count("rows", rows), edges, law), optional_seconds("timeout", timeout)
    widest = count("max_columns", max_columns)
    text = _native.smallest(setting, optional_count("period", period), seconds, widest, work(options))
    return build(Answer, load_with_grids(text, edges, law))


@overload
def widths(
    rows: int = ...,
    period: None = ...,
    *,
    wrapped: bool | None = ...,
    rule: RuleLike = ...,
    topology: TopologyLike | None = ...,
    timeout: float | None = ...,
    chart: Filename | None = ...,
    chart_columns: int = ...,
    **options: Unpack[Options],
) -> WidthTable: ...
@overload
def widths(
    rows: int = ...,
    period: int = ...,
    *,
    wrapped: bool | None = ...,
    rule: RuleLike = ...,
    topology: TopologyLike | None = ...,
    timeout: float | None = ...,
    chart: Filename | None = ...,
    chart_columns: int = ...,
    **options: Unpack[Options],
) -> WidthSet: ...
def widths(
    rows: int = 3,
    period: int | None = None,
    *,
    wrapped: bool | None = None,
    rule: RuleLike = "B3/S23",
    topology: TopologyLike | None = None,
    timeout: float | None = None,
    chart: Filename | None = None,
    chart_columns: int = 60,
    **options: Unpack[Options],
) -> WidthSet | WidthTable:
    """Every number of columns, without bound, at which a torus or a box has a cycle of exactly this period.

    With no period, it gives a table of as many as it can decide in five seconds, or within the `timeout`. `chart`
    names a `.png`, `.svg` or `.gif` in which to draw the periods against the widths up to `chart_columns`.

    >>> seven = widths(rows=3, period=7)
    >>> seven.summary, 14 in seven, 15 in seven
    ('every multiple of 7', True, False)
    """
    edges, law = finite_topology(wrapped, topology), native_rule(rule)
    setting, seconds = (count("rows", rows), edges, law), optional_seconds("timeout", timeout)
    drawing = None if chart is None else (chart, count("chart_columns", chart_columns, least=1, most=1000))
    text = _native.widths(setting, optional_count("period", period), seconds, drawing, work(options))
    found = load_with_grids(text, edges, law)
    return build(WidthTable, found) if period is None else build(WidthSet, found)
