"""Finite grids."""

import contextlib
import itertools
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import Cells, SizeLike, as_size, count, optional_count
from ._cells import CellsLike, as_grid
from ._options import Options, work
from ._reading import Reading
from ._rule import RuleLike, rule_or_life
from ._topology import PLANE, NativeTopology, TopologyLike, finite_topology
from ._universe import (
    MOST_PLOTTED_CELLS_A_SIDE,
    MOST_PRINTED_COLUMNS,
    MOST_PRINTED_ROWS,
    About,
    Fate,
    Universe,
    about_of,
    warn_of,
)

if TYPE_CHECKING:
    from ._pattern import Pattern

LARGEST_SEED = 2**32 - 1
_ROWS_ON_ONE_LINE = re.compile(r" *[.O]{2,}( +[.O]{2,})+ *")


class Grid(Universe):
    """A finite grid of cells with any number of axes. It is a value, and never changes.

    The edges wrap round, or with `wrapped=False` the border is dead; `topology` names any other joining.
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
    ) -> None:
        self._inner = as_grid(cells, rule, wrapped, topology)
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
    ) -> Self:
        """A grid from rows in which `O` is alive and `.` is dead, or from any other text that `loads` reads.

        >>> Grid.from_rows([".O.", "O.O"]).cells.tolist()
        [[0, 1, 0], [1, 0, 1]]
        """
        if isinstance(rows, str):
            rows = rows.split() if _ROWS_ON_ONE_LINE.fullmatch(rows) else rows.splitlines()
        lines, law, edges = list(rows), rule_or_life(rule), finite_topology(wrapped, topology)
        with contextlib.suppress(ValueError):
            return cls._wrap(_native.Grid.from_rows(lines, edges, law))

        def read(edges: NativeTopology | None) -> Any:
            reading = Reading(rule=rule)
            reading.topology = edges
            return _native.read("\n".join(lines).encode(), reading, work({}))

        # A text that names its own edges keeps them, unless others are asked for.
        cells, (name, author, comments), notes = read(None if wrapped is None and topology is None else edges)
        if cells.size() is None:
            cells, _, notes = read(edges)
        warn_of(notes)
        return cls._wrap(cells, About(name, author, tuple(comments)))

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
        chance = count("random_state", seed, most=LARGEST_SEED), density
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
        """Whether the edges are joined, rather than bordered by dead cells."""
        return self.topology != "box"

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
        return _native.Grid.padded_cells(self._inner).reshape([extent + 2 for extent in self.size])

    def cell_score(self) -> NDArray[np.int32]:
        """What the rule counts round each cell: the cells in state 1 in its neighbourhood, with their weights.

        Under a History or Super rule, every odd state counts, and under a table any but 0.

        >>> Grid([[1, 1, 1], [0, 0, 0]], wrapped=False).cell_score().tolist()
        [[1, 2, 1], [2, 3, 2]]
        """
        return _native.Grid.neighbour_counts(self._inner).reshape(self.size)

    def neighbour_counts(self) -> NDArray[np.int32]:
        """`cell_score`, under its name in Rust."""
        return self.cell_score()

    def rows(self) -> list[str]:
        """Each run of cells along the last axis, with `O` for alive and `.` for dead.

        Further states are the digits `2` to `9`, then `a` to `z`, and then accented letters.
        """
        return _native.Grid.rows(self._inner)

    def with_topology(self, topology: TopologyLike) -> Self:
        """The same cells with their edges joined another way."""
        return self._wrap(self._inner.placed(finite_topology(None, topology), None), self._about)

    def placed(self, size: SizeLike, topology: TopologyLike | None = None) -> "Grid":
        """The same cells in the middle of a grid of another size, which must hold the live ones."""
        joining = self._inner.topology() if topology is None else finite_topology(None, topology)
        return Grid._wrap(self._inner.placed(joining, as_size(size)), self._about)

    def to_pattern(self) -> "Pattern":
        """The cells of a 2-D grid on the plane, with the grid's middle at (0, 0)."""
        # Each class converts to the other, so one of the two imports has to wait.
        from ._pattern import Pattern

        return Pattern._wrap(self._inner.placed(PLANE, None), self._about)

    def period(self, limit: int | None = None, **options: Unpack[Options]) -> int:
        """The least n for which `evolve(n)` is this grid again, or -1 if there is none, or none up to a given `limit`.

        >>> load("glider").placed((8, 8)).period()
        32
        """
        return _native.Grid.period(self._inner, optional_count("limit", limit), work(options)) or -1

    @overload  # type: ignore[override]
    def fate(self, limit: None = None, **options: Unpack[Options]) -> Fate: ...

    @overload
    def fate(self, limit: int | None, **options: Unpack[Options]) -> Fate | None: ...

    def fate(self, limit: int | None = None, **options: Unpack[Options]) -> Fate | None:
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

    def __reduce__(self) -> tuple[Callable[..., "Grid"], tuple[object, ...]]:
        if self._inner.rule().hides_marks():
            return type(self)._from_npy, (self.to_bytes("npy"), self._about)
        if self.rule.states == 2:
            content = np.packbits(np.frombuffer(_native.Grid.cells(self._inner), np.uint8)).tobytes()
        else:
            content = _native.Grid.states(self._inner)
        state = (
            content,
            self.size,
            self._inner.topology(),
            self._inner.rule().definition(),
            self.generation,
            self._about,
        )
        return type(self)._unpickle, state

    @classmethod
    def _from_npy(cls, content: bytes, about: About) -> Self:
        return cls._wrap(_native.read(content, Reading(), work({}))[0], about)

    @classmethod
    def _unpickle(
        cls, content: bytes, size: tuple[int, ...], topology: NativeTopology, rule: str, generation: int, about: About
    ) -> Self:
        law, cells = _native.Rule(rule, [], True), np.frombuffer(content, np.uint8)
        if law.states() == 2:
            cells = np.unpackbits(cells, count=math.prod(size))
        return cls._wrap(_native.Grid.from_cells(cells.reshape(size), topology, law), about).with_generation(generation)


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
