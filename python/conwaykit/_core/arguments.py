"""Turning what callers pass into what the engine takes, or into an error that says what is wrong."""

import importlib
import operator
import os
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cells: TypeAlias = NDArray[np.uint8]
Filename: TypeAlias = str | os.PathLike[str]
SizeLike: TypeAlias = SupportsIndex | Iterable[SupportsIndex]

_MOST_IN_A_WORD = 2**63 - 1


def integer(name: str, value: SupportsIndex) -> int:
    """A Python or NumPy integer of any size and sign."""
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def count(name: str, value: SupportsIndex, least: int = 0, most: int | None = _MOST_IN_A_WORD) -> int:
    """An integer within bounds."""
    number = value if type(value) is int else integer(name, value)
    if number < least:
        raise ValueError(f"{name} must {f'be at least {least}' if least else 'not be negative'}, but is {number}")
    if most is not None and number > most:
        raise ValueError(f"{name} must be at most {most}")
    return number


def optional_count(name: str, value: SupportsIndex | None, least: int = 0) -> int | None:
    """A `count`, or None."""
    return None if value is None else count(name, value, least)


def shard_text(shard: str | tuple[int, int] | None) -> str | None:
    """A shard as `2/8`."""
    return shard if shard is None or isinstance(shard, str) else "/".join(map(str, shard))


def optional_seconds(name: str, value: float | None) -> timedelta | None:
    """A time of more than 0 seconds, or None."""
    if value is not None and not value > 0:
        raise ValueError(f"{name} must be more than 0 seconds, not {value}")
    return None if value is None else timedelta(seconds=float(min(value, 1e9)))


def as_size(size: SizeLike) -> tuple[int, ...]:
    """The extent of each axis. One integer is one axis, as in NumPy."""
    if isinstance(size, str):
        raise TypeError(f"a size is a tuple of integers such as (30, 50), not {size!r}")
    extents = size if isinstance(size, Iterable) else [size]
    return tuple(count("each extent of the size", extent, least=1) for extent in extents)


def check_dtype(dtype: np.dtype[Any]) -> None:
    """Refuses an array type that cannot hold cells."""
    if dtype.kind not in "biuf":
        raise TypeError(f"cells must be booleans, integers or floats that are 0 or 1, not {dtype}")


def holds_states(dtype: np.dtype[Any], states: int) -> bool:
    """Whether an array type has a number for each of so many states."""
    return states == 2 or states <= {"?": 2, "b": 128}.get(dtype.char, 256)


def result_type(dtype: np.dtype[Any], states: int) -> np.dtype[Any]:
    """The type that was given, or bytes if that cannot hold every state."""
    return dtype if states == 2 or holds_states(dtype, states) else np.dtype(np.uint8)


def require(module: str, extra: str) -> None:
    """Names an optional package that is missing, and how to install it."""
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module}: pip install 'conwaykit[{extra}]'", name=module) from error
