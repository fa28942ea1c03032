"""The record of a run."""

import importlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._core.arguments import require
from .._core.topology import Rect

_COLUMNS = ("generation", "population", *Rect._fields)


class Sample(NamedTuple):
    """What a trace records at one generation."""

    generation: int
    population: int
    bounding_box: Rect | None


class Trace(list[Sample]):
    """A list of samples that converts to an array or a pandas frame."""

    def to_array(self) -> NDArray[Any]:
        """A row for each sample: generation, population, x, y, width and height. No box counts as four zeros.

        The type is `int64`, or `object` if some number is too large for that.

        >>> load("blinker").trace(1).to_array()[:, [0, 1, 4, 5]].tolist()
        [[0, 3, 3, 1], [1, 3, 1, 3]]
        """
        rows = [(generation, population, *(box or (0, 0, 0, 0))) for generation, population, box in self]
        try:
            return np.array(rows, np.int64).reshape(-1, len(_COLUMNS))
        except OverflowError:
            return np.array(rows, object)

    def to_frame(self) -> Any:
        """`to_array` as a pandas `DataFrame` with named columns."""
        require("pandas", extra="pandas")
        return importlib.import_module("pandas").DataFrame(self.to_array(), columns=_COLUMNS)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a trace is not stored as an array, so it must be copied")
        return np.asarray(self.to_array(), dtype)
