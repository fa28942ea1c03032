"""The rows of the suite `calls`. Each module's `rows()` yields them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# A small, a middling and a large grid. None is a round number of words or vectors.
SIZES = [(10, 10), (100, 100), (1000, 1000)]


@dataclass(frozen=True)
class Row:
    name: str
    ours: Callable[[], object]
    peer: Callable[[], object] | None = None
    peer_name: str = "NumPy"
    answer: Callable[[Any], Any] = np.asarray
    """What must be equal in the two results."""


def random_cells(shape: tuple[int, ...], states: int = 2) -> Array:
    return np.random.default_rng(1).integers(states, size=shape, dtype=np.uint8)


def text_of(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))
