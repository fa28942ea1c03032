"""Life on an array that is in memory."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_cells
from ._options import Options, work
from ._rule import RuleLike, native_rule
from ._topology import NativeTopology


def evolve_now(
    array: ArrayLike, steps: int, rule: RuleLike, topology: NativeTopology, batch: bool, options: Options
) -> NDArray[Any]:
    """`evolve` for anything but a Dask array."""
    given = np.asanyarray(array)
    evolved = _native.evolve(as_cells(given), steps, native_rule(rule), topology, bool(batch), work(options))
    evolved = evolved.reshape(given.shape)
    return evolved.view(given.dtype) if given.itemsize == 1 else evolved.astype(given.dtype)
