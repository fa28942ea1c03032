"""Finite grids and endless patterns. Each converts to the other, so they share a module."""

import contextlib
import copyreg
import functools
import itertools
import math
import os
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, Self, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

import conwaykit._native as _native

from .._core.arguments import Cells, SizeLike, as_size, count, integer, optional_count
from .._core.cells import CellsLike, Holder, as_grid, as_universe
from .._core.conditions import Conditions, Disturbance, RunOptions, only_conditions, under
from .._core.options import Options, work
from .._core.rule import Rule, RuleLike, RuleRange, native_rule, rule_or_life
from .._core.topology import (
    PLANE,
    TORUS,
    NativeRect,
    NativeTopology,
    Rect,
    TopologyLike,
    finite_topology,
    is_joined,
    native_rect,
    native_topology,
    public_topology,
)
from .._pictures.style import native_style
from .findings import About, Fate
from .reading import reading
from .universe import (
    ANONYMOUS,
    MOST_PLOTTED_CELLS_A_SIDE,
    MOST_PRINTED_COLUMNS,
    MOST_PRINTED_ROWS,
    Universe,
    about_of,
)

_LARGEST_SEED = 2**32 - 1
_ROWS_ON_ONE_LINE = re.compile(r" *[.O]{2,}( +[.O]{2,})+ *")


class Grid(Universe):
    """A finite grid of cells with any number of axes. It is a value, and never changes.

    The edges wrap round, or with `wrapped=False` the border is dead; `topology` names any other joining, or
    has a word for each axis. A grid keeps any `frozen`, `noise`, `update` and `seed`, which are as in `evolve`.
    The cells are 0 or 1, or under a rule of many states their state numbers. Every axis is space. The rule is
    Life, unless the cells are those of another `Grid` or a `GameOfLife`, which bring their own rule and edges.

    >>> grid = Grid([[1, 1, 0, 0]] * 3)
    >>> grid.evolve()
    ⬜⬜⬛⬛
    ⬜⬜⬛⬛
    ⬜⬜⬛⬛
    >>> grid.period()
    2
    """

    __slots__ = ("_cells", "_states")
    _cells: Cells
    _states: Cells

    def __init__(
        self,
        cells: CellsLike,
        wrapped: bool | None = None,
        rule: RuleLike | None = None,
        *,
        topology: TopologyLike | None = None,
        **conditions: Unpack[Conditions],
    ) -> None:
        self._inner = as_grid(cells, rule, wrapped, topology)
        if conditions:
            self._inner = under(self._inner, only_conditions(conditions))
        self._about = about_of(cells)

    @classmethod
    def empty(
        cls,
        size: SizeLike,
        wrapped: bool | None = None,
        rule: RuleLike | None = None,
        *,
        topology: TopologyLike | None = None,
    ) -> Self:
        """A grid with no live cells."""
        return cls._wrap(_native.Grid.empty(as_size(size), finite_topology(wrapped, topology), rule_or_life(rule)))

    @classmethod
    def from_rows(
        cls,
        rows: str | Iterable[str],
        wrapped: bool | None = None,
        rule: RuleLike | None = None,
        *,
        topology: TopologyLike | None = None,
        symbols: str | None = None,
    ) -> Self:
        """A grid from rows in which `O` is alive and `.` is dead, or from any other text that `loads` reads.

        With `symbols`, the rows have only those: the symbol of state 0, that of state 1, and so on.

        >>> Grid.from_rows([".O.", "O.O"]).cells.tolist()
        [[0, 1, 0], [1, 0, 1]]
        >>> Grid.from_rows(["--X-", "----"]).rows()
        ['..O.', '....']
        >>> Grid.from_rows(["#L.", ".L#"], symbols=".L#", rule="/2/3").states.tolist()
        [[2, 1, 0], [0, 1, 2]]
        """
        edges = TORUS if wrapped is None and topology is None else finite_topology(wrapped, topology)
        if type(rows) is list:
            # Tidying each row would take longer than reading it, and few need it.
            try:
                return cls._wrap(_native.Grid.from_rows(rows, symbols, edges, rule_or_life(rule)))
            except (TypeError, ValueError):
                pass
        lines = _lines_of(rows, symbols)
        if symbols is not None:
            return cls._wrap(_native.Grid.from_rows(lines, symbols, edges, rule_or_life(rule)))
        with contextlib.suppress(ValueError):
            return cls._wrap(_from_plain_rows(lines, edges, rule_or_life(rule)))

        text = "\n".join(lines).encode()
        found = from_document(*_native.read(text, reading(rule=rule), work({})))
        if isinstance(found, Grid):
            return cls(found, wrapped, topology=topology)
        try:
            cells, _, _ = _native.read(text, reading(topology=public_topology(edges), rule=rule), work({}))
        except ValueError:
            # The text has no size of its own, as a list of coordinates has none.
            cells = found.to_grid()._inner.placed(edges, None)
        return cls._wrap(cells, found.about)

    @classmethod
    def random(
        cls,
        size: SizeLike,
        wrapped: bool | None = None,
        random_state: "int | np.random.RandomState | np.random.Generator | None" = None,
        *,
        density: float = 0.5,
        rule: RuleLike | None = None,
        topology: TopologyLike | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """A random grid. NumPy's global generator is left alone.

        A seed gives the cells of `numpy.random.RandomState(seed).randint(2, size=size)`, if the density is 0.5.

        >>> Grid.random((3, 5), random_state=42)
        ⬜⬛⬜⬜⬜
        ⬛⬜⬜⬜⬛
        ⬜⬜⬜⬜⬛
        """
        size = as_size(size)
        if not 0 <= density <= 1:
            raise ValueError(f"the density must be from 0 to 1, not {density}")
        if isinstance(random_state, np.random.RandomState) and density == 0.5:
            return cls(random_state.randint(2, size=size), wrapped, rule, topology=topology)
        if isinstance(random_state, np.random.RandomState | np.random.Generator):
            return cls(random_state.random(size) < density, wrapped, rule, topology=topology)
        seed = int.from_bytes(os.urandom(4)) if random_state is None else random_state
        chance = count("random_state", seed, most=_LARGEST_SEED), density
        return cls._wrap(
            _native.Grid.random(size, chance, finite_topology(wrapped, topology), rule_or_life(rule), work(options))
        )

    @classmethod
    def conway(cls, wrapped: bool = False) -> Self:
        """The figure of xkcd 2293, in memory of John Conway. It dissolves as a glider leaves."""
        figure = cls._wrap(_native.builtin("conway"))
        return cls(figure.cells, wrapped)

    @property
    def size(self) -> tuple[int, ...]:
        """The extent of each axis: rows, then columns."""
        return tuple(self._inner.size() or ())

    @property
    def shape(self) -> tuple[int, ...]:
        """`size`, under its name in NumPy."""
        return self.size

    @property
    def wrapped(self) -> bool:
        """Whether every edge is joined to another."""
        return is_joined(self._inner.topology())

    @property
    def frozen(self) -> NDArray[np.bool_] | None:
        """Which cells never change, as a read-only array, if any are frozen."""
        return Disturbance.of(self._inner).frozen  # type: ignore[no-any-return]

    @property
    def noise(self) -> float:
        """The probability that a cell flips in a generation."""
        return Disturbance.of(self._inner).noise

    @property
    def update(self) -> float:
        """The probability that a cell takes its next state in a generation."""
        return Disturbance.of(self._inner).update

    @property
    def seed(self) -> int | None:
        """The seed of `noise` and `update`, if either leaves anything to chance."""
        return Disturbance.of(self._inner).seed

    @property
    def cells(self) -> Cells:
        """The cells as a read-only array of 0 and 1. Any state but 0 gives 1."""
        if not hasattr(self, "_cells"):
            # An array on `bytes` cannot be made writable, so it is safe to share.
            self._cells = np.frombuffer(_native.Grid.cells(self._inner), np.uint8).reshape(self.size)
        return self._cells.view()

    @property
    def states(self) -> Cells:
        """The state of each cell, as a read-only array. Under a two-state rule it is `cells`.

        >>> Grid([[2, 1, 3, 3]], wrapped=False, rule="WireWorld").evolve().states.tolist()
        [[3, 2, 1, 3]]
        """
        if self.rule.states == 2:
            return self.cells
        if not hasattr(self, "_states"):
            self._states = np.frombuffer(_native.Grid.states(self._inner), np.uint8).reshape(self.size)
        return self._states.view()

    @property
    def padded_cells(self) -> Cells:
        """The cells inside a border of what they see beyond each edge.

        >>> Grid([1, 0, 0]).padded_cells.tolist(), Grid([1, 0, 0], wrapped=False).padded_cells.tolist()
        ([0, 1, 0, 0, 1], [0, 1, 0, 0, 0])
        """
        padded = np.empty([extent + 2 for extent in self.size], np.uint8)
        _native.Grid.pad(self._inner, padded)
        return padded

    def cell_score(self) -> NDArray[np.int32]:
        """What the rule counts round each cell: the cells in state 1 in its neighbourhood, with their weights.

        Under a History or Super rule, every odd state counts, and under a table any but 0.

        >>> Grid([[1, 1, 1], [0, 0, 0]], wrapped=False).cell_score().tolist()
        [[1, 2, 1], [2, 3, 2]]
        """
        counts = np.empty(self.size, np.int32)
        _native.Grid.count_neighbours(self._inner, counts)
        return counts

    neighbour_counts = cell_score

    def rows(self, symbols: str | None = None) -> list[str]:
        """Each run of cells along the last axis, with `O` for alive and `.` for dead.

        Further states are the digits `2` to `9`, then `a` to `z`, and then accented letters. `symbols` has others,
        one for each state.

        >>> Grid([[0, 1, 1]]).rows(symbols=".#")
        ['.##']
        """
        return _native.Grid.rows(self._inner, symbols)

    def with_topology(self, topology: TopologyLike) -> Self:
        """The same cells with their edges joined another way."""
        return self._wrap(self._inner.placed(finite_topology(None, topology), None), self._about)

    def with_conditions(self, **conditions: Unpack[Conditions]) -> Self:
        """The same cells with just these of `frozen`, `noise`, `update` and `seed`.

        >>> noisy = Grid.empty((30, 30)).with_conditions(noise=0.1, seed=1)
        >>> noisy.evolve(3).evolve(4) == noisy.evolve(7), noisy.with_conditions().evolve(7).population
        (True, 0)
        """
        plain = self._inner.with_conditions(Disturbance().native((), ()))
        return self._wrap(under(plain, only_conditions(conditions)), self._about)

    def placed(self, size: SizeLike, topology: TopologyLike | None = None) -> "Grid":
        """The same cells in the middle of a grid of another size, which must hold the live ones."""
        edges = self._inner.topology() if topology is None else finite_topology(None, topology)
        return Grid._wrap(self._inner.placed(edges, as_size(size)), self._about)

    def to_pattern(self) -> "Pattern":
        """The cells of a 2-D grid on the plane, with the grid's middle at (0, 0)."""
        return Pattern._wrap(self._inner.placed(PLANE, None), self._about)

    def period(self, limit: int | None = None, **options: Unpack[RunOptions]) -> int:
        """The least n for which `evolve(n)` is this grid again, or -1 if there is none, or none up to a given `limit`.

        >>> load("glider").placed((8, 8)).period()
        32
        """
        return _native.Grid.period(self._under(options), optional_count("limit", limit), work(options)) or -1

    @overload  # type: ignore[override]
    def fate(self, limit: None = None, **options: Unpack[RunOptions]) -> Fate: ...

    @overload
    def fate(self, limit: int | None, **options: Unpack[RunOptions]) -> Fate | None: ...

    def fate(self, limit: int | None = None, **options: Unpack[RunOptions]) -> Fate | None:
        """The cycle that the grid falls into, or None if `limit` generations do not show one.

        >>> fate = Grid.random((30, 30), random_state=42).fate()
        >>> fate.transient, fate.period, fate.kind
        (475, 1, 'still-life')
        """
        return super().fate(limit, **options)

    def _plotted_cells(self) -> Cells | None:
        return (
            np.atleast_2d(self.states) if len(self.size) <= 2 and max(self.size) <= MOST_PLOTTED_CELLS_A_SIDE else None
        )

    def __getitem__(self, key: Any) -> Any:
        """The same as `states[key]`.

        >>> Grid([[1, 1, 0], [0, 0, 1]])[:, -1].tolist()
        [0, 1]
        """
        return self.states[key]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.states, dtype, copy=copy) if copy is not None else np.asarray(self.states, dtype)

    def __repr__(self) -> str:
        *outer, columns = self.size
        if math.prod(outer) <= MOST_PRINTED_ROWS and columns <= MOST_PRINTED_COLUMNS:
            return _native.Grid.squares(self._inner)
        size = "x".join(map(str, self.size))
        return f"<Grid {size} {self._inner.topology()[0]}, {self.rule}, population {self.population}>"

    def __reduce__(self) -> tuple[Any, ...]:
        inner, rule = self._inner, self._inner.rule()
        if inner.conditions():
            own = Disturbance.of(inner)
            frozen = None if own.frozen is None else Grid(own.frozen)
            return type(self)._with, (self.with_conditions(), frozen, own.noise, own.update, own.seed)
        if rule.hides_marks():
            return type(self)._from_npy, (self.to_bytes("npy"), self._about)
        # Each class or function that a pickle names takes longer to find than a small grid takes to make.
        about = tuple(self._about)
        state = (
            _native.Grid.to_packed(inner),
            inner.size(),
            inner.topology(),
            rule.definition(),
            inner.generation(),
            about,
        )
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        content, size, topology, rule, generation, about = state
        self._inner = _native.Grid.from_packed(content, size, topology, _defined_rule(rule), generation)
        self._about = ANONYMOUS if about == ANONYMOUS else About(*about)

    def _with(self, frozen: "Grid | None", noise: float, update: float, seed: int | None) -> Self:
        return self.with_conditions(frozen=frozen, noise=noise, update=update, seed=seed)

    @classmethod
    def _from_npy(cls, content: bytes, about: About) -> Self:
        return cls._wrap(_native.read(content, reading(), work({}))[0], about)

    @classmethod
    def _unpickle(cls, *state: Any) -> Self:
        """Stored pickles name this."""
        grid = cls.__new__(cls)
        grid.__setstate__(state)
        return grid


class Pattern(Universe):
    """Cells on the endless plane, a tube or a strip. It is a value, and never changes.

    It is made from the (x, y) of its live cells. As in Golly, x grows rightwards and y downwards.
    A `Grid` or another `Pattern` may stand in their place, and brings its rule.

    >>> glider = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
    >>> glider.evolve(2**200) == glider.shift(2**198, 2**198)
    True
    >>> glider | glider.rotate().shift(7, 0)
    ⬜⬛⬜⬜⬜⬛⬜⬜
    ⬜⬜⬛⬜⬜⬛⬜⬛
    ⬛⬛⬛⬜⬜⬛⬛⬜
    """

    __slots__ = ()

    def __init__(
        self, cells: Iterable[tuple[int, int]] | NDArray[Any] | Holder = (), rule: RuleLike | None = None
    ) -> None:
        self._about = about_of(cells)
        if isinstance(cells, Holder):
            self._inner = as_universe(cells, rule, topology="plane" if cells._held().size() else None)
            return
        places = np.asarray(cells if isinstance(cells, np.ndarray) else list(cells))
        if places.size and (places.ndim != 2 or places.shape[1] != 2):
            raise ValueError("a pattern is made from (x, y) pairs; use Pattern.from_array for an array of 0 and 1")
        if places.size and (places.dtype.kind not in "iu" or (places.dtype.kind == "u" and places.max() >= 2**63)):
            raise TypeError("each x and y must be an integer that fits 64 bits; shift() goes further")
        if _is_more_like_cells(cells, places):
            raise ValueError("these may be (x, y) pairs or rows of 0 and 1: give tuples, or use Pattern.from_array")
        pairs = np.ascontiguousarray(places, np.int64) if places.flags.aligned else places.astype(np.int64, "C")
        self._inner = _native.Pattern.from_cells(pairs, rule_or_life(rule))

    @classmethod
    def from_array(cls, cells: CellsLike, rule: RuleLike | None = None, *, x: int = 0, y: int = 0) -> "Pattern":
        """A 2-D array of 0 and 1, or of state numbers, with its top left cell at (x, y).

        >>> Pattern.from_array([[0, 1, 1]], y=5).coordinates().tolist()
        [[1, 5], [2, 5]]
        """
        grid = as_grid(cells.to_grid() if isinstance(cells, Pattern) else cells, rule)
        return Pattern._wrap(_native.Pattern.from_grid(grid, integer("x", x), integer("y", y)))

    @classmethod
    def soup(cls, name: str, rule: RuleLike = "B3/S23") -> "Pattern":
        """A soup by any name that `soups` gives, such as `soup:k_test0` or `soup:D8_1/k_test0`; `soup:` is optional.

        >>> Pattern.soup("k_test0").evolve(335).population
        31
        """
        return cls._wrap(_native.Pattern.soup(name, native_rule(rule)))

    @classmethod
    def random(
        cls,
        size: SizeLike = (16, 16),
        random_state: "int | np.random.RandomState | np.random.Generator | None" = None,
        *,
        density: float = 0.5,
        rule: RuleLike = "B3/S23",
        **options: Unpack[Options],
    ) -> "Pattern":
        """A soup: the cells of `Grid.random`, with their middle at (0, 0).

        >>> Pattern.random((3, 5), random_state=42).population
        4
        """
        return cls.from_grid(Grid.random(size, random_state=random_state, density=density, rule=rule, **options))

    @classmethod
    def from_grid(cls, grid: CellsLike) -> "Pattern":
        """The cells of a 2-D grid, with the grid's middle at (0, 0)."""
        return cls._wrap(as_universe(grid, topology="plane"))

    def placed(self, size: SizeLike, topology: TopologyLike | None = None) -> Grid:
        """The same cells in the middle of a grid, by default a torus, which must hold the live ones."""
        edges = finite_topology(None, topology)
        return Grid._wrap(self._inner.placed(edges, as_size(size)), self._about)

    def to_grid(self, area: NativeRect | None = None, **options: Unpack[Options]) -> Grid:
        """The cells in a rectangle, by default the bounding box, as a grid with a dead border."""
        rect = native_rect((self.bounding_box or Rect(0, 0, 1, 1)) if area is None else area)
        return Grid._wrap(_native.Pattern.to_grid(self._inner, rect, work(options)))

    def to_array(self, area: NativeRect | None = None, **options: Unpack[Options]) -> Cells:
        """`to_grid` as an array of states. One too large for the memory is refused with its size."""
        return _native.Pattern.to_array(self._inner, None if area is None else native_rect(area), work(options))

    def coordinates(self, **options: Unpack[Options]) -> NDArray[np.int64]:
        """The x and y of each live cell, in row order."""
        return _native.Pattern.cells(self._inner, work(options))

    @property
    def background(self) -> bool:
        """Whether the endless background is alive, as under B0. The cells are then those that differ from it."""
        return _native.Pattern.background(self._inner)

    @property
    def apgcode(self) -> str | None:
        """Catagolue's name for a still life, an oscillator or a spaceship, and None for anything else.

        The period may be up to 100,000. `fate().apgcode` names what a pattern becomes.

        >>> load("glider").rotate().apgcode, load("diehard").apgcode
        ('xq4_153', None)
        """
        fate = self.fate()
        return fate.apgcode if fate and fate.transient == 0 else None

    def with_topology(self, topology: TopologyLike) -> Self:
        """The same cells on the plane, or on a tube or strip that holds them."""
        return self._wrap(_native.Pattern.with_topology(self._inner, native_topology(topology)), self._about)

    def rule_range(self, generations: int | None = None, **options: Unpack[Options]) -> RuleRange:
        """The isotropic rules without B0 under which it runs just as it does, for so many `generations` or for ever.

        >>> Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).rule_range().minimum
        Rule('B3aijn/S2ae3jnr')
        """
        least, most, number = _native.rule_range(self._inner, optional_count("generations", generations), work(options))
        return RuleRange(Rule._wrap(least), Rule._wrap(most), number)

    def shift(self, x: int, y: int) -> Self:
        """The pattern moved right and down."""
        return self._wrap(_native.Pattern.shift(self._inner, integer("x", x), integer("y", y)))

    def rotate(self, quarter_turns: int = 1) -> Self:
        """The pattern turned clockwise about the cell (0, 0)."""
        return self._wrap(_native.Pattern.rotate(self._inner, integer("quarter_turns", quarter_turns) % 4))

    def reflect(self, mirror: Literal["left-right", "top-bottom", "diagonal"] = "left-right") -> Self:
        """The mirror image that leaves the cell (0, 0) where it is."""
        return self._wrap(_native.Pattern.reflect(self._inner, mirror))

    def crop(self, area: NativeRect) -> Self:
        """The cells within a rectangle, given as x, y, width and height."""
        return self._wrap(_native.Pattern.crop(self._inner, native_rect(area)))

    def union(self, other: "Pattern") -> Self:
        """The cells in either pattern: `self | other`. The rule and generation are those of `self`."""
        return self._wrap(_native.Pattern.union(self._inner, _operand(other)))

    def intersection(self, other: "Pattern") -> Self:
        """The cells in both: `self & other`."""
        return self._wrap(_native.Pattern.intersection(self._inner, _operand(other)))

    def difference(self, other: "Pattern") -> Self:
        """The cells that are not in the other: `self - other`."""
        return self._wrap(_native.Pattern.difference(self._inner, _operand(other)))

    def symmetric_difference(self, other: "Pattern") -> Self:
        """The cells in just one of the two: `self ^ other`."""
        return self._wrap(_native.Pattern.symmetric_difference(self._inner, _operand(other)))

    __or__ = union
    __and__ = intersection
    __sub__ = difference
    __xor__ = symmetric_difference

    def __contains__(self, cell: Any) -> bool:
        """Whether the cell at (x, y) is alive, or whether `match` finds a part here as it is."""
        if isinstance(cell, Holder) or (not isinstance(cell, tuple) and np.ndim(cell) > 1):
            return super().__contains__(cell)
        x, y = cell
        return _native.Pattern.get(self._inner, integer("x", x), integer("y", y))

    def __bool__(self) -> bool:
        return self.population > 0

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a pattern is not stored as an array, so it must be copied")
        return np.asarray(self.to_array(), dtype)

    def _plotted_cells(self) -> Cells | None:
        x, y, width, height = self.bounding_box or Rect(0, 0, 1, 1)
        fits = max(width, height) <= MOST_PLOTTED_CELLS_A_SIDE
        return self.to_array((x - 1, y - 1, width + 2, height + 2)) if fits else None

    def __repr__(self) -> str:
        box = self.bounding_box
        if box and box.height <= MOST_PRINTED_ROWS and box.width <= MOST_PRINTED_COLUMNS:
            return repr(self.to_grid())
        return f"<Pattern {self.rule}, population {self.population}, {box}>"

    def __reduce__(self) -> tuple[Callable[..., "Pattern"], tuple[object, ...]]:
        macrocell, _ = _native.write(self._inner, About(), "mc", native_style(None), work({}))
        # The file alone gives marks back as they were, beside cells of two states.
        rule = None if self._inner.rule().hides_marks() else self.rule
        return type(self)._unpickle, (macrocell, self._about, rule)

    @classmethod
    def _unpickle(cls, macrocell: bytes, about: About, rule: Rule | None = None) -> Self:
        return cls._wrap(_native.read(macrocell, reading(rule=rule), work({}))[0], about)


def grid_generator(
    columns: int,
    rows: int = 3,
    wrapped: bool | None = None,
    rule: RuleLike | None = None,
    *,
    topology: TopologyLike | None = None,
) -> Iterator[Grid]:
    """Every grid of a size, one at a time, in the order of `itertools.product`.

    >>> next(n for n in itertools.count(1) if any(grid.period() > 1 for grid in grid_generator(n)))
    4
    """
    size = count("rows", rows, least=1), count("columns", columns, least=1)
    # A bad rule or topology is refused now, and not at the first grid.
    Grid.empty(size, wrapped, rule, topology=topology)
    states = itertools.product((0, 1), repeat=math.prod(size))
    return (Grid(np.array(cells, np.uint8).reshape(size), wrapped, rule, topology=topology) for cells in states)


def from_native(inner: _native.Universe, about: About | None = None) -> Grid | Pattern:
    """Cells from the engine, as the class that suits them."""
    kind: type[Grid | Pattern] = Grid if inner.size() else Pattern
    return kind._wrap(inner, about or ANONYMOUS)


def from_document(
    inner: _native.Universe, about: tuple[str | None, str | None, list[str]], notes: list[str]
) -> Grid | Pattern:
    """What was read from a file. Its notes go to whoever called the caller."""
    for note in notes:
        warnings.warn(note, stacklevel=3)
    name, author, comments = about
    return from_native(inner, About(name, author, tuple(comments)) if name or author or comments else None)


def _lines_of(rows: str | Iterable[str], symbols: str | None) -> list[str]:
    if isinstance(rows, str):
        if symbols is None and _ROWS_ON_ONE_LINE.fullmatch(rows):
            return rows.split()
        return (rows if " " in (symbols or "") else textwrap.dedent(rows)).strip("\r\n").splitlines()
    lines = list(rows)
    if not all(isinstance(line, str) for line in lines):
        raise TypeError("each row must be a string: Grid(cells) takes numbers")
    return [line.rstrip("\r\n") for line in lines]


def _from_plain_rows(lines: list[str], edges: NativeTopology, rule: _native.Rule) -> _native.Universe:
    """Rows in `.` and `O`, or in symbols that a file could mean otherwise.

    Digits are states, though a file might mean sizes or places. Spaces are dead cells, and not indentation.
    """
    for symbols in (None, "0123456789"[: rule.states()]):
        with contextlib.suppress(ValueError):
            return _native.Grid.from_rows(lines, symbols, edges, rule)
    text = "".join(lines)
    live = text.lstrip(" ")[:1]
    if " " not in text or live not in "Oo*#Xx@█":
        raise ValueError("the rows are not plain")
    width = max(map(len, lines))
    return _native.Grid.from_rows([line.ljust(width) for line in lines], f" {live}", edges, rule)


@functools.lru_cache(maxsize=16)
def _defined_rule(definition: str) -> _native.Rule:
    return _native.Rule(definition, [], True)


def _is_more_like_cells(given: object, places: NDArray[Any]) -> bool:
    """Whether two columns of 0 and 1 repeat a row, as a picture does and a list of places would not."""
    is_table = isinstance(given, np.ndarray) or (isinstance(given, list) and bool(given) and isinstance(given[0], list))
    # The last place nearly always settles it.
    if not is_table or places.size == 0 or not {0, 1}.issuperset(places[-1].tolist()):
        return False
    if places.max() > 1 or places.min() < 0:
        return False
    return len(np.unique(places, axis=0)) < len(places)


def _operand(other: Pattern) -> _native.Universe:
    """The other side of a set operation. Only a pattern says where its cells lie."""
    if not isinstance(other, Pattern):
        raise TypeError(f"expected a Pattern, not {type(other).__name__}: place its cells with Pattern.from_array")
    return other._inner
