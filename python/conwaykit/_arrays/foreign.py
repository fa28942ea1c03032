"""Results as arrays of the library whose array was given. None of those libraries is imported here."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.stack import Boards


def like(
    given: Any, result: NDArray[Any], boards: Boards, axes: Iterable[int | None] | None = None, time: Iterable[int] = ()
) -> Any:
    """The result in the type of `given`, which became the boards.

    It has their axes, or else those that `axes` names. There `None` is time, whose generations are `time`.
    """
    if isinstance(given, np.ndarray):
        return result
    if "xarray" in sys.modules and isinstance(given, sys.modules["xarray"].DataArray):
        names = ["rule"] * (boards.array.ndim - given.ndim) + list(given.dims)
        dims = names if axes is None else ["generation" if axis is None else names[axis] for axis in axes]
        # An axis that has grown has no labels.
        sizes = dict(zip(dims, result.shape, strict=True))
        coords = {name: coord for name, coord in given.coords.items() if coord.sizes.items() <= sizes.items()}
        return type(given)(result, coords | ({"generation": list(time)} if time else {}), dims, given.name, given.attrs)
    if hasattr(given, "__array_namespace__"):
        return given.__array_namespace__().from_dlpack(result)
    library = sys.modules.get(type(given).__module__.partition(".")[0]) if hasattr(given, "__dlpack__") else None
    return getattr(library, "from_dlpack", np.asarray)(result)
