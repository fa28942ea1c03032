"""A board that is edited and advanced in place."""

import importlib
import math
import sys
import time
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import SizeLike, as_size, count
from ._arrays import evolve
from ._grid import Grid
from ._options import Options
from ._rule import Rule, RuleLike


class GameOfLife:
    """A board with any number of axes and a dead border, to edit by slicing and advance in place.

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

    def __init__(self, board_size: SizeLike = (10, 10), rule: RuleLike = "B3/S23") -> None:
        self.rule = Rule(rule)
        self.generation = 0
        empty = Grid.empty(as_size(board_size), wrapped=False, rule=rule)
        self._surround(np.zeros(empty.size, np.uint8))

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
    def board(self, cells: ArrayLike) -> None:
        Grid(cells, wrapped=False, rule=self.rule)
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
        every_axis = range(self._board.ndim)
        self._board[...] = evolve(self._board, steps, self.rule, wrapped=False, axes=every_axis, **options)
        self.generation += steps

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Pickling parts a view from its base, and the first release had no `full`.
        if "_full" not in state or (self._full is not None and self._board.base is not self._full):
            self._surround(self._board)

    def __repr__(self) -> str:
        return repr(self.grid)

    def _repr_png_(self) -> bytes:
        return self.grid._repr_png_()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
