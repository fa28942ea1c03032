"""A board that is edited and advanced in place."""

import importlib
import math
import sys
import time
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

import conwaykit._native as _native

from .._arrays.evolve import evolve
from .._core.arguments import SizeLike, count, holds_states, result_type
from .._core.cells import CellsLike, Holder, listed
from .._core.options import Options
from .._core.rule import Rule, RuleLike, native_rule
from .grid_and_pattern import Grid


class GameOfLife(Holder):
    """A board with any number of axes and a dead border, to edit by slicing and advance in place.

    It starts empty, or from a `Grid` or an array of two or more axes that is given in place of the size.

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
    generation: int
    """How many generations have been run."""

    def __init__(self, board_size: SizeLike | CellsLike = (10, 10), rule: RuleLike | None = None) -> None:
        start = listed(board_size)
        if isinstance(start, Holder) or np.ndim(start) > 1:
            grid = _in_a_box(start, rule)
            cells = grid.states
        else:
            grid = Grid.empty(start, wrapped=False, rule=rule)
            cells = np.zeros(grid.size, np.uint8)
        self.rule = grid.rule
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
        """The board inside its dead border. `board` is a view of it, and the border is never read.

        An array that was assigned to `board` has no border, so asking for this replaces it with a copy that has.
        """
        if self._full is None:
            self._surround(self._board)
        assert self._full is not None
        return self._full

    @property
    def board(self) -> NDArray[Any]:
        """The cells. It stays the same array as the game advances, so views of it stay true."""
        return self._board

    @board.setter
    def board(self, cells: CellsLike) -> None:
        grid = _in_a_box(cells, None if isinstance(cells, Holder) else self.rule)
        if grid.rule != Rule(self.rule):
            raise ValueError(f"the cells' rule is {grid.rule}, but the game's is {self.rule}: set game.rule first")
        if cells is self._board:  # As after `game.board |= other`.
            return
        self._board = cells if isinstance(cells, np.ndarray) and cells.flags.writeable else np.array(cells)
        self._full = None

    @property
    def grid(self) -> Grid:
        """The board as it is now, as a value."""
        return Grid(self._board, wrapped=False, rule=self.rule).with_generation(self.generation)

    def run_board(
        self, n: int = 1, delay: float = 0.1, *, N_ITERS: int | None = None, **options: Unpack[Options]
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
            self._advance(1, options)
            display.update(self.grid)

    def _advance(self, steps: int, options: Options) -> None:
        states = native_rule(self.rule).states()
        if not holds_states(self._board.dtype, states):
            raise TypeError(f"the board is of type {self._board.dtype}, which cannot hold {states} states: use uint8")
        self._board[...] = evolve(self._board, steps, self.rule, wrapped=False, axes="all", **options)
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


def _in_a_box(cells: CellsLike, rule: RuleLike | None) -> Grid:
    """The cells within a dead border. Those that bring other edges are refused."""
    grid = Grid(cells, None if isinstance(cells, Holder) else False, rule)
    if grid.wrapped:
        raise ValueError("a GameOfLife has a dead border, but the grid's edges are joined: use with_topology('box')")
    return grid


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
