"""Cells on the endless plane."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import Cells, SizeLike, as_size, integer
from ._cells import CellsLike, Holder, as_universe
from ._grid import Grid
from ._options import Options, work
from ._reading import Reading
from ._rule import Rule, RuleLike, native_rule, rule_or_life
from ._style import native_style
from ._topology import NativeRect, Rect, TopologyLike, finite_topology, native_rect, native_topology
from ._universe import (
    MOST_PLOTTED_CELLS_A_SIDE,
    MOST_PRINTED_COLUMNS,
    MOST_PRINTED_ROWS,
    About,
    Universe,
    about_of,
)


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
        if places.size and (places.dtype.kind not in "iu" or places.max() >= 2**63):
            raise TypeError("each x and y must be an integer that fits 64 bits; shift() goes further")
        pairs = np.require(places, np.int64, ["C", "ALIGNED"]).reshape(-1, 2)
        self._inner = _native.Pattern.from_cells(pairs).with_rule(rule_or_life(rule))

    @classmethod
    def from_array(cls, cells: CellsLike, rule: RuleLike | None = None, *, x: int = 0, y: int = 0) -> "Pattern":
        """A 2-D array of 0 and 1, or of state numbers, with its top left cell at (x, y).

        >>> Pattern.from_array([[0, 1, 1]], y=5).coordinates().tolist()
        [[1, 5], [2, 5]]
        """
        grid = Grid(cells.to_grid() if isinstance(cells, Pattern) else cells, rule=rule)
        return grid.to_pattern().shift(integer("x", x) + grid.size[1] // 2, integer("y", y) + grid.size[0] // 2)

    @classmethod
    def soup(cls, name: str, rule: RuleLike = "B3/S23") -> "Pattern":
        """One of Catagolue's soups, by its text, such as `k_test0`, or its symmetry and text, such as `D8_1/k_test0`.

        >>> Pattern.soup("k_test0").evolve(335).population
        31
        """
        return cls._wrap(_native.Pattern.soup(name).with_rule(native_rule(rule)))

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
        joining = finite_topology(None, topology)
        return Grid._wrap(self._inner.placed(joining, as_size(size)), self._about)

    def to_grid(self, area: NativeRect | None = None, **options: Unpack[Options]) -> Grid:
        """The cells in a rectangle, by default the bounding box, as a grid with a dead border."""
        rect = native_rect((self.bounding_box or Rect(0, 0, 1, 1)) if area is None else area)
        return Grid._wrap(_native.Pattern.to_grid(self._inner, rect, work(options)))

    def to_array(self, area: NativeRect | None = None, **options: Unpack[Options]) -> Cells:
        """`to_grid` as an array of states. One too large for the memory is refused with its size."""
        _, _, width, height = native_rect((self.bounding_box or Rect(0, 0, 0, 0)) if area is None else area)
        work(options).check_array(width, height)
        return self.to_grid(area, **options).states.copy() if width and height else np.zeros((height, width), np.uint8)

    def coordinates(self, **options: Unpack[Options]) -> NDArray[np.int64]:
        """The x and y of each live cell, in row order."""
        return _native.Pattern.cells(self._inner, work(options)).reshape(-1, 2)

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
        return cls._wrap(_native.read(macrocell, Reading(rule=rule), work({}))[0], about)


def _operand(other: Pattern) -> _native.Universe:
    """The other side of a set operation. Only a pattern says where its cells lie."""
    if not isinstance(other, Pattern):
        raise TypeError(f"expected a Pattern, not {type(other).__name__}: place its cells with Pattern.from_array")
    return other._inner
