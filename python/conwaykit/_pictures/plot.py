"""Drawing on matplotlib's axes."""

import io
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from numpy.typing import NDArray

import conwaykit._native as _native

from .style import Style

# Past this many cells a side, the lines would hide the cells.
_MOST_LINED_CELLS = 128
# How far the colour of the lines is from that of dead cells towards that of live ones.
_LINE_TONE = 0.15
_LINE_ON_ANY_COLOUR = (0.5, 0.5, 0.5, 0.25)


def plot_cells(
    cells: NDArray[Any], rule: _native.Rule, ax: Axes | None, style: Style, keywords: dict[str, Any]
) -> Axes:
    """A square for each cell of a 2-D array."""
    colours = rule.colours()
    if not colours or (style.dead_colour, style.live_colour) != (Style().dead_colour, Style().live_colour):
        colours[:2] = [_native.colour(style.dead_colour), _native.colour(style.live_colour)]
    cmap = ListedColormap(colours) if len(colours) > 2 else LinearSegmentedColormap.from_list("cells", colours)
    scale = {} if "norm" in keywords else {"vmax": rule.states() - 1}
    exact = {"interpolation": "nearest"} if len(colours) > 2 else {}
    ax = _show(cells, ax, {"cmap": cmap, **scale, **exact, **keywords})
    rows, columns = cells.shape
    if style.lines and max(rows, columns) <= _MOST_LINED_CELLS:
        image = ax.images[-1]
        left, right, bottom, top = image.get_extent()
        tone = image.get_cmap()(_LINE_TONE) if len(colours) == 2 else _LINE_ON_ANY_COLOUR
        pen: dict[str, Any] = {"colors": [tone], "linewidths": 0.5}
        ax.hlines(np.linspace(top, bottom, rows + 1)[1:-1], left, right, **pen)
        ax.vlines(np.linspace(left, right, columns + 1)[1:-1], bottom, top, **pen)
    return ax


def plot_png(png: bytes, ax: Axes | None, keywords: dict[str, Any]) -> Axes:
    """A picture that the engine drew. To take a colour map, it must be white on black."""
    image = plt.imread(io.BytesIO(png))
    return _show(image[..., 0] if "cmap" in keywords else image, ax, keywords)


def _show(image: NDArray[Any], ax: Axes | None, keywords: dict[str, Any]) -> Axes:
    scale = {} if "norm" in keywords else {"vmin": 0, "vmax": 1}
    settings: dict[str, Any] = {**scale, "aspect": "equal", "origin": "upper", **keywords}
    if ax is None:
        ax = plt.subplots(figsize=settings.pop("figsize", None))[1]
    elif not isinstance(ax, Axes):
        raise TypeError(f"ax must be matplotlib's Axes, not {type(ax).__name__}")
    ax.imshow(image, **settings)
    ax.set_xticks([])
    ax.set_yticks([])
    return ax
