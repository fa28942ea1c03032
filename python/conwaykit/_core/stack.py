"""Arrays that list grids: the one way in which they reach the engine, and come back."""

import functools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import conwaykit._native as _native

from .arguments import check_dtype, result_type
from .conditions import Conditions, Disturbance, take_conditions
from .errors import TooLargeError
from .options import Options, work
from .topology import NativeTopology

Axes: TypeAlias = tuple[int, ...]

# The types that the engine reads and writes as they lie.
ENGINE_TYPES = frozenset(map(np.dtype, "?bBhHiIqQefd"))
_MOST_AXES = 32


class Boards:
    """Any number of grids as one array, with their rule, their edges and the axes that are space.

    If there are `rules`, each grid has its own, and `rule` is the one with the most states.
    """

    __slots__ = ("_order", "array", "disturbance", "edges", "listing", "rule", "rules", "space")

    def __init__(
        self, array: Any, rule: _native.Rule, edges: NativeTopology, space: Axes, rules: Sequence[_native.Rule] = ()
    ) -> None:
        self.array: NDArray[Any] = array
        self.rule, self.edges, self.space, self.rules = rule, edges, space, rules
        self.disturbance: Disturbance | None = None
        self.listing, self._order = _arrange(array.ndim, space)

    def disturb(self, options: Conditions) -> None:
        """Takes any conditions out of a call's keywords. They override those of the grids."""
        if given := take_conditions(options):
            self.disturbance = (self.disturbance or Disturbance()).overridden(given)

    def refuse_conditions(self, work: str) -> None:
        """For work that takes no frozen cells or chance."""
        if self.disturbance and (self.disturbance.is_random or self.disturbance.frozen is not None):
            raise ValueError(f"{work} cannot take frozen cells, noise or update: use grid.with_conditions()")

    def shape_after(self, stack: _native.Stack, steps: int, options: Options) -> tuple[int, ...]:
        """The shape of the array so many generations later, which differs along an axis that grows."""
        extents = dict(zip(self.space, stack.size_after(steps, work(options)), strict=True))
        return tuple(extents.get(axis, extent) for axis, extent in enumerate(self.array.shape))

    def listing_shape(self) -> list[int]:
        """The extents of the axes that list the grids."""
        return [self.array.shape[axis] for axis in self.listing]

    def pack(self) -> _native.Stack:
        """The grids as the engine keeps them. Their cells are checked on the way."""
        stack = (type(self.array) is np.ndarray and self._pack(self.array)) or self._pack_converted()
        if self.disturbance:
            stack.disturb(self.disturbance.native(self.array.shape, self.space), self.disturbance.generation or 0)
        return stack.with_rules(self.rules) if self.rules else stack

    def _pack(self, array: NDArray[Any]) -> _native.Stack | None:
        ordered = array if self._order is None else array.transpose(self._order)
        return _native.Stack.pack(ordered, len(self.space), self.rule, self.edges)

    def _pack_converted(self) -> _native.Stack:
        """For an array that the engine could not read as it lies, or that has a bad cell."""
        if isinstance(self.array, np.ndarray) and np.ma.is_masked(self.array):
            raise ValueError("cells must be 0 or 1, not masked")
        array, states = np.asarray(self.array), self.rule.states()
        if array.ndim > _MOST_AXES:
            raise ValueError(f"an array of cells has at most {_MOST_AXES} axes, not {array.ndim}")
        check_dtype(array.dtype)
        if array.dtype.kind == "b":
            # NumPy takes any byte but 0 for true, and Pillow's is 255.
            array = (array.view(np.uint8) != 0).view(np.uint8)
        stack = self._pack(array) or self._pack(array.astype(np.float64))
        if stack is None:
            place = np.argwhere(~np.isin(array, np.arange(states)))[0].tolist()
            why = "not 0 or 1" if states == 2 else f"but the states of {self.rule} are 0 to {states - 1}"
            raise ValueError(f"the cell at {place} is {array[tuple(place)]}, {why}")
        return stack

    def evolve(self, steps: int, options: Options) -> NDArray[Any]:
        """The cells so many generations later, in C order."""
        stack, dtype = self.pack(), result_type(self.array.dtype, self.rule.states())
        if stack.grows:
            shape, advice = self.shape_after(stack, steps, options), "use a Grid or a Pattern"
            later = allocate("an array", shape, dtype if dtype in ENGINE_TYPES else np.dtype(np.uint8), options, advice)
        else:
            later = np.empty(self.array.shape, dtype if dtype in ENGINE_TYPES else np.uint8)
        stack.evolve(later if self._order is None else later.transpose(self._order), steps, work(options))
        return later if later.dtype is dtype else later.astype(dtype, copy=False)


def allocate(what: str, shape: tuple[int, ...], dtype: np.dtype[Any], options: Options, advice: str) -> NDArray[Any]:
    """An array to fill, unless it is too large for the memory budget."""
    needed, budget = math.prod(shape) * dtype.itemsize, _native.memory_budget(work(options))
    if needed > budget:
        raise TooLargeError(
            f"{what} of shape {shape} and type {dtype} needs {needed:,} bytes, but {budget:,} may be used: {advice}"
        )
    return np.empty(shape, dtype)


@functools.lru_cache
def _arrange(count: int, space: Axes) -> tuple[Axes, Axes | None]:
    """The axes that list grids, and the order of axes that puts them first, unless it is the order that they have."""
    listing = tuple(axis for axis in range(count) if axis not in space)
    return listing, None if listing + space == tuple(range(count)) else listing + space


@functools.lru_cache(maxsize=16)
def count_type(rule: _native.Rule, axes: int) -> np.dtype[Any]:
    """The smallest type that holds whatever a rule counts on so many axes."""
    least, most = rule.count_range(axes)
    return np.min_scalar_type(min(least, -most - 1) if least < 0 else most)
