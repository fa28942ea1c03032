"""Patterns to order."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack, cast

import numpy as np
from numpy.typing import NDArray

import conwaykit._native as _native

from .._core.arguments import Filename, SizeLike, as_size, count, optional_seconds
from .._core.cells import CellsLike, Holder, listed
from .._core.options import Options, work
from .._core.results import decode
from .._core.rule import RuleLike, rule_or_life
from .._core.topology import TopologyLike, native_topology
from .._universes.grid_and_pattern import Grid, Pattern, from_native

_FARTHEST = 2**63 - 1


class SearchOptions(Options, total=False):
    """The keyword arguments that every search takes."""

    population: int | tuple[int | None, int | None] | None
    """The live cells of generation 0, or the fewest and the most."""
    symmetry: str
    """A symmetry about the middle of the box, by Catagolue's name, such as `C2` or `D4+`."""
    template: Sequence[str] | Filename | CellsLike | None
    """Cells that are given, centred in the box: rows of `O`, `.` and `?` (free), a file of them, or any cells.

    An empty row starts the next generation, and rows may be written as for Logic Life Search. In an array, a cell that
    is masked or NaN is free, and the first of three axes is time. A grid or a pattern brings its rule,
    unless one is named.
    """
    all: bool
    """List every solution once, up to phase, translation and symmetry."""
    minimal: bool
    """Find the least population."""
    method: str
    """`auto` (the default), `backtrack` or `sat`."""
    timeout: float | None
    """Seconds after which to give up."""


@dataclass(frozen=True)
class Outcome:
    """What a search came to. It is true if something was found."""

    result: str
    """`found`, `none` if the whole space is ruled out, or `unknown` if the time ran out."""
    cells: list[str] | None
    """The box of the first solution, as rows of `O` and `.`."""
    complete: bool
    """Whether the goal was reached: that the list is whole, or that no pattern has fewer cells or is closer."""
    solutions: list[Grid | Pattern] = field(repr=False)
    """What was found, fewest cells first."""
    population: int | None = field(default=None, compare=False)
    """The live cells of the first solution."""
    message: str = field(default="", compare=False, repr=False)
    """All this in a line of words."""
    wrong: int | None = field(default=None, compare=False, repr=False)
    """In how many cells the first solution misses the target, if there are both."""
    orphan: bool | None = field(default=None, compare=False, repr=False)
    """Whether the child has no parent whatever lies round it, if that is known."""

    def __bool__(self) -> bool:
        return self.result == "found"


def find_oscillator(
    size: SizeLike,
    period: int = 2,
    *,
    topology: TopologyLike = "plane",
    rule: RuleLike | None = None,
    **options: Unpack[SearchOptions],
) -> Outcome:
    """An oscillator of exactly this period, all of whose phases lie in a box of this size.

    >>> find_oscillator((3, 4), 2, topology="torus").result, find_oscillator((5, 5), 3).result
    ('found', 'none')
    """
    search = _native.Search.cycle(
        as_size(size), count("period", period), None, native_topology(topology), _rule(rule, options)
    )
    return run_search(search, options)


def find_in_box(
    size: SizeLike,
    period: int,
    shift: tuple[int, int],
    *,
    topology: TopologyLike = "plane",
    rule: RuleLike | None = None,
    **options: Unpack[SearchOptions],
) -> Outcome:
    """A spaceship that stays in the box for a period, and has then moved right and down by `shift`."""
    moves = tuple(count("the shift", cells, least=-_FARTHEST) for cells in shift)
    if len(moves) != 2:
        raise ValueError(f"a search is 2-D: it needs a size (rows, columns) and a shift (x, y), not the shift {moves}")
    x, y = moves
    search = _native.Search.cycle(
        as_size(size), count("period", period), (x, y), native_topology(topology), _rule(rule, options)
    )
    return run_search(search, options)


def _rule(rule: RuleLike | None, options: SearchOptions) -> _native.Rule:
    """The rule that is named, else the template's, else Life."""
    template = options.get("template")
    return template._held().rule() if rule is None and isinstance(template, Holder) else rule_or_life(rule)


def free_cells(array: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """An array with 0 for the cells that are masked or NaN, and which those are."""
    cells = np.ma.getdata(array)
    is_free = np.ma.getmaskarray(array) | (cells != cells)
    return np.where(is_free, cells.dtype.type(0), cells), is_free


def template_of(template: Any) -> list[str] | Filename:
    """A template as its lines or its file."""
    if isinstance(template, str) and not os.path.exists(template):
        if set(template) <= set("Oo*.? \r") and "\n" not in template:
            return template.split()
        if "\n" in template or set(template) <= set("01* ,"):
            return [line.strip() for line in template.splitlines()]
    if isinstance(template, str | os.PathLike):
        return template
    if isinstance(template, Holder):
        template = np.asarray(template.to_grid() if isinstance(template, Pattern) else Grid(template))
    array = np.ma.asanyarray(listed(template))
    if array.dtype.kind == "U" and array.ndim == 1:
        return list(map(str, array))
    if array.ndim not in (2, 3):
        raise ValueError(f"a template has rows and columns, and may have generations: not the shape {array.shape}")
    words = array.data
    if array.dtype.kind != "U":
        cells, is_free = free_cells(array)
        words = np.where(
            is_free, "?", np.where(Grid(cells.reshape(-1, cells.shape[-1])).cells.reshape(cells.shape), "O", ".")
        )
    # A word with spaces or more than one mark is a row of its own generation.
    if words.ndim == 2 and all(len(word) > 1 and (" " in word or set(word) <= set("Oo*.?01")) for word in words.flat):
        return [line for block in words for line in (*map(str, block), "")]
    separator = "" if set(words.flat) <= set("OoX*.?01") else ", "
    blocks = words.reshape(-1, *words.shape[-2:])
    return [line for block in blocks for line in (*(separator.join([*row, ""]) for row in block), "")]


def run_search(search: _native.Search, options: SearchOptions) -> Outcome:
    rest: dict[str, Any] = dict(options)
    population, given = rest.pop("population", None), rest.pop("template", None)
    template = None if given is None else template_of(given)
    fewest, most = population if isinstance(population, tuple | list) else (population, population)
    bounds = count("population", fewest or 0), count("population", _FARTHEST if most is None else most)
    goal = bool(rest.pop("all", False)), bool(rest.pop("minimal", False))
    if all(goal):
        raise ValueError("ask for all solutions or for the minimal one, not both")
    constraints = bounds, rest.pop("symmetry", "C1"), template
    way = rest.pop("method", "auto"), optional_seconds("timeout", rest.pop("timeout", None))
    text, found = search.run(constraints, goal, way, work(cast(Options, rest)))
    return decode(Outcome, text, solutions=[*map(from_native, found)])
