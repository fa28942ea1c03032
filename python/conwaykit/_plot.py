"""Drawing on matplotlib's axes."""

import io
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

# Past this many cells a side, the lines would hide the cells.
_MOST_LINED_CELLS = 128


def plot_cells(cells: NDArray[Any], ax: Axes | None) -> Axes:
    """A square for each cell of a 2-D array."""
    ax = _show(cells, ax)
    rows, columns = cells.shape
    if max(rows, columns) <= _MOST_LINED_CELLS:
        pen: dict[str, Any] = {"colors": "0.85", "linewidths": 0.5}
        ax.hlines(np.arange(1, rows) - 0.5, -0.5, columns - 0.5, **pen)
        ax.vlines(np.arange(1, columns) - 0.5, -0.5, rows - 0.5, **pen)
    return ax


def plot_png(png: bytes, ax: Axes | None) -> Axes:
    """A picture of what is too large, or has too many axes, for `plot_cells`."""
    return _show(plt.imread(io.BytesIO(png)), ax)


def _show(image: NDArray[Any], ax: Axes | None) -> Axes:
    ax = plt.subplots()[1] if ax is None else ax
    ax.imshow(image, cmap="binary", vmin=0, vmax=1, aspect="equal", origin="upper")
    ax.set_xticks([])
    ax.set_yticks([])
    return ax
