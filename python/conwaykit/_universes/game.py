"""A board that is edited and advanced in place."""

import importlib
import math
import sys
import time
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

import conwaykit._native as _native

from .._core.arguments import SizeLike, count, holds_states, result_type
from .._core.cells import CellsLike, Holder, as_boards, listed
from .._core.conditions import Conditions, Disturbance, RunOptions, new_seed, only_conditions, take_conditions, under
from .._core.rule import Rule, RuleLike, native_rule
from .._core.topology import TopologyLike
from .grid_and_pattern import Grid


class GameOfLife(Holder):
    """A board with any number of axes, to edit by slicing and advance in place.

    It starts empty, or from a `Grid` or an array of two or more axes that is given in place of the size. Its
    border is dead, unless `topology` or the grid says otherwise. `frozen`, `noise`, `update` and `seed` are as
    in `evolve`.

    >>> game = GameOfLife(board_size=(3, 5))
    >>> game.board[:, 2] = 1
    >>> game.run_board(1)
    >>> game
    ⬜⬜⬜⬜⬜
    ⬜⬛⬛⬛⬜
    ⬜⬜⬜⬜⬜
    """

    rule: RuleLike
    """The rule, which may be changed between runs."""
    topology: TopologyLike = "box"
    """Its edges. Like the next four, they too may be changed between runs."""
    frozen: ArrayLike | None = None
    noise: float = 0.0
    update: float = 1.0
    seed: int | None = None
    generation: int
    """How many generations have been run."""

    def __init__(
        self,
        board_size: SizeLike | CellsLike = (10, 10),
        rule: RuleLike | None = None,
        *,
        topology: TopologyLike | None = None,
        **conditions: Unpack[Conditions],
    ) -> None:
        start, seed = listed(board_size), conditions.get("seed")
        edges = "box" if topology is None and not isinstance(start, Holder) else topology
        if isinstance(start, Holder) or np.ndim(start) > 1:
            grid = Grid(start, rule=rule, topology=edges)
            cells = grid.states
        else:
            grid = Grid.empty(start, rule=rule, topology=edges)
            cells = np.zeros(grid.size, np.uint8)
        grid = Grid._wrap(under(grid._inner, only_conditions(conditions)))
        self.rule, self.topology = grid.rule, grid.topology
        self.frozen = None if grid.frozen is None else grid.frozen.copy()
        self.noise, self.update = grid.noise, grid.update
        self.seed = seed if grid.seed is None else grid.seed
        self.generation = grid.generation
        self._surround(cells)

    def _surround(self, cells: NDArray[Any]) -> None:
        """Makes the board a copy of these cells, in the middle of a new `full`."""
        self._full: NDArray[Any] | None = np.zeros([extent + 2 for extent in cells.shape], cells.dtype)
        self._board: NDArray[Any] = self._full[(slice(1, -1),) * cells.ndim]
        if cells.any():  # Memory that is never written is never taken.
            self._board[...] = cells

    @property
    def full(self) -> NDArray[Any]:
        """The board inside a border of zeros. `board` is a view of it, and the border is never read.

        An array that was assigned to `board` has no border, so asking for this replaces it with a copy that has.
        """
        if self._full is None:
            self._surround(self._board)
        assert self._full is not None
        return self._full

    @property
    def board(self) -> NDArray[Any]:
        """The cells. Unless an edge grows, it stays the same array as the game advances, so views of it stay true."""
        return self._board

    @board.setter
    def board(self, cells: CellsLike) -> None:
        grid = Grid(cells) if isinstance(cells, Holder) else Grid(cells, rule=self.rule, topology=self.topology)
        if grid != grid.with_topology(self.topology):
            raise ValueError(
                f"the cells' edges are {grid.topology}, but the game's are {self.topology}: use with_topology"
            )
        if (own := grid._inner.conditions()) and own != self._under(grid.with_conditions()).conditions():
            raise ValueError("the cells have other frozen cells or chances than the game: assign grid.states")
        if grid.rule != Rule(self.rule):
            raise ValueError(f"the cells' rule is {grid.rule}, but the game's is {self.rule}: set game.rule first")
        if cells is self._board:  # As after `game.board |= other`.
            return
        self._board = cells if isinstance(cells, np.ndarray) and cells.flags.writeable else np.array(cells)
        self._full = None

    @property
    def grid(self) -> Grid:
        """The board as it is now, as a value."""
        return Grid._wrap(self._under(Grid(self._board, rule=self.rule, topology=self.topology)))

    def _under(self, grid: Grid) -> _native.Universe:
        """Cells at the game's generation and under its conditions."""
        return under(grid._inner.with_generation(self.generation), self._conditions())

    def _conditions(self) -> Conditions:
        if self.frozen is None and self.seed is None and (self.noise, self.update) == (0, 1):
            return {}
        if self.seed is None and (self.noise, self.update) != (0, 1):
            self.seed = new_seed()
        return take_conditions({"frozen": self.frozen, "noise": self.noise, "update": self.update, "seed": self.seed})

    def run_board(
        self, n: int = 1, delay: float = 0.1, *, N_ITERS: int | None = None, **options: Unpack[RunOptions]
    ) -> None:
        """Advances `n` generations, also called `N_ITERS`. A notebook shows each in place, for `delay` seconds."""
        if N_ITERS is not None and n != 1:
            raise TypeError("give n or N_ITERS, not both")
        n = count("the number of generations", n if N_ITERS is None else N_ITERS, most=None)
        if not 0 <= delay < math.inf:
            raise ValueError(f"delay must be 0 or more seconds, not {delay}")
        if not _in_notebook():
            self._advance(n, options)
            return
        display = importlib.import_module("IPython.display").display(self.grid, display_id=True)
        for _ in range(n):
            time.sleep(delay)
            start = self._board.shape
            self._advance(1, options.copy())
            options["frozen"] = _grown(options.get("frozen"), start, self._board.shape)
            display.update(self.grid)

    def _advance(self, steps: int, options: RunOptions) -> None:
        states = native_rule(self.rule).states()
        if not holds_states(self._board.dtype, states):
            raise TypeError(f"the board is of type {self._board.dtype}, which cannot hold {states} states: use uint8")
        boards = as_boards(self._board, self.rule, None, self.topology, "all")
        if given := self._conditions() | take_conditions(options):
            boards.disturbance = Disturbance(generation=self.generation).overridden(given)
        later = boards.evolve(steps, options)
        if later.shape == self._board.shape:
            self._board[...] = later
        else:
            self.frozen = _grown(self.frozen, self._board.shape, later.shape)
            self._surround(later)
        self.generation += steps

    def _held(self) -> _native.Universe:
        return self.grid._held()

    def _holding(self, cells: _native.Universe) -> Self:
        grid = Grid._wrap(cells)
        game = type(self)(grid)
        game._surround(grid.states.astype(result_type(self._board.dtype, grid.rule.states)))
        return game

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self._board, dtype) if copy is None else np.array(self._board, dtype, copy=copy)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Pickling parts a view from its base, and the first release had no `full`.
        if "_full" not in state or (self._full is not None and self._board.base is not self._full):
            self._surround(self._board)

    def __repr__(self) -> str:
        return repr(self.grid)

    def _repr_png_(self) -> bytes:
        return self.grid._repr_png_()


def _grown(frozen: ArrayLike | None, shape: tuple[int, ...], later: tuple[int, ...]) -> ArrayLike | None:
    """The frozen cells of a board that has gone from one shape to another."""
    if frozen is None or shape == later:
        return frozen
    return np.pad(
        np.broadcast_to(frozen, shape), [((new - old) // 2,) * 2 for old, new in zip(shape, later, strict=True)]
    )


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
