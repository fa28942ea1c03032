"""Frozen cells and chance, from a caller's keywords to the form that the engine takes."""

import dataclasses
import os
from collections.abc import Sequence
from numbers import Real
from typing import Any, TypeAlias, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

import conwaykit._native as _native

from .arguments import count
from .options import Options, work
from .rule import LIFE
from .topology import TORUS

Span: TypeAlias = tuple[int, int | None]
NativeConditions: TypeAlias = tuple[_native.Universe | None, float, float, int, Sequence[int], Sequence[Span]]


class Conditions(TypedDict, total=False):
    """What acts on the cells of a grid besides its rule.

    In each generation a cell takes its next state with probability `update`, and then flips with probability `noise`.
    """

    frozen: ArrayLike | None
    """True for each cell that never changes. It has the shape of one grid, or broadcasts to that of all the cells."""
    noise: float | None
    """The probability that a cell flips: a dead one takes state 1, and a live one state 0. By default it is 0."""
    update: float | None
    """The probability that a cell takes its next state. By default it is 1."""
    seed: int | None
    """With the cell and the generation, it decides every chance. By default a new one is drawn."""


class RunOptions(Options, Conditions, total=False):
    """The keyword arguments of a call that runs a grid."""


@dataclasses.dataclass(frozen=True, eq=False)
class Disturbance:
    """The conditions of some grids, and where and when those lie as far as chance is concerned."""

    frozen: Any = None
    noise: float = 0.0
    update: float = 1.0
    seed: int | None = None
    generation: int | None = 0
    """It is None if the grids are at different ones."""
    numbers: Sequence[int] = ()
    """The place of each grid in a whole stack. By default they count from 0."""
    spans: Sequence[Span] = ()
    """Where each axis of space starts in a larger grid, and the extent of that unless it grows."""

    @classmethod
    def of(cls, cells: _native.Universe) -> "Disturbance":
        """Those that a grid carries."""
        mask, noise, update, seed = cells.conditions() or (None, 0.0, 1.0, None)
        frozen = mask and np.frombuffer(_native.Grid.cells(mask), bool).reshape(mask.size() or ())
        return cls(frozen, noise, update, None if (noise, update) == (0, 1) else seed, cells.generation())

    @property
    def is_random(self) -> bool:
        """Whether anything is left to chance."""
        return (self.noise, self.update) != (0, 1)

    def overridden(self, given: Conditions) -> "Disturbance":
        """These with any that are given in their place, and with a seed if they need one."""
        new = dataclasses.replace(self, **given)  # type: ignore[arg-type]
        for name, chance in ("noise", new.noise), ("update", new.update):
            if not isinstance(chance, Real):
                raise TypeError(f"{name} is a probability from 0 to 1, not {type(chance).__name__}")
        if new.is_random and new.generation is None:
            raise ValueError("chance depends on the generation, and the grids have different ones: use with_generation")
        seed = new_seed() if new.seed is None else count("seed", new.seed, most=2**64 - 1)
        return dataclasses.replace(new, seed=seed if new.is_random else None)

    def mask(self, shape: tuple[int, ...], space: tuple[int, ...]) -> Any:
        """The frozen cells, with an axis for each of an array that has this shape. Those of length 1 broadcast."""
        mask = self.frozen
        if hasattr(mask, "_held"):
            if mask._held().size() is None:
                raise TypeError("a Pattern has no size, so it cannot say which cells are frozen: use placed(size)")
            mask = np.asarray(mask) != 0
        if not hasattr(mask, "dask"):
            mask = np.asarray(mask)
        given = mask.shape
        if mask.ndim == len(space):
            mask = mask[tuple(slice(None) if axis in space else None for axis in range(len(shape)))]
        mask = mask[(None,) * (len(shape) - mask.ndim) + (...,)]
        if mask.ndim != len(shape) or any(ours not in (1, its) for ours, its in zip(mask.shape, shape, strict=True)):
            raise ValueError(f"frozen has the shape {given}, which does not fit cells of shape {shape}")
        return mask

    def native(self, shape: tuple[int, ...], space: tuple[int, ...]) -> NativeConditions:
        """For the grids of an array with this shape."""
        frozen = None if self.frozen is None else _packed(np.asarray(self.mask(shape, space)), shape, space)
        return frozen, self.noise, self.update, self.seed or 0, self.numbers, self.spans


def _packed(mask: NDArray[Any], shape: tuple[int, ...], space: tuple[int, ...]) -> _native.Universe:
    """A mask as one grid if it is the same for all, and otherwise as their cells end to end."""
    listing = [axis for axis in range(len(shape)) if axis not in space]
    if mask.dtype != bool and not (mask.dtype.kind in "iuf" and ((mask == 0) | (mask == 1)).all()):
        raise ValueError("frozen must be true or 1 for each frozen cell, and false or 0 for the others")
    is_shared = all(mask.shape[axis] == 1 for axis in listing)
    mask = (mask if mask.shape == shape else np.broadcast_to(mask, shape)).transpose(*listing, *space)
    mask = mask[(0,) * len(listing)] if is_shared else mask.reshape(-1)
    return cast(_native.Universe, _native.Grid.from_array(np.ascontiguousarray(mask, bool), TORUS, LIFE))


def new_seed() -> int:
    """A seed for a caller who gave none."""
    return int.from_bytes(os.urandom(4))


def take_conditions(options: Conditions) -> Conditions:
    """Takes the conditions out of a call's keywords, which leaves its `Options`. One that is None is not given."""
    keywords = cast(dict[str, Any], options)
    if Conditions.__optional_keys__.isdisjoint(keywords):
        return {}
    taken = {name: keywords.pop(name, None) for name in Conditions.__optional_keys__}
    return cast(Conditions, {name: value for name, value in taken.items() if value is not None})


def only_conditions(keywords: Conditions) -> Conditions:
    """The same for a call that takes no other keywords."""
    given = take_conditions(keywords)
    if keywords:
        raise TypeError(f"unexpected keyword argument {min(keywords)!r}")
    return given


def under(cells: _native.Universe, given: Conditions) -> _native.Universe:
    """The cells with the conditions that are given, and otherwise with their own."""
    if not given.keys() - {"seed"} and not (given and cells.conditions()):
        return cells
    size = tuple(cells.size() or ())
    if not size:
        name = min(given.keys() - {"seed"})
        raise ValueError(f"{name}= needs a finite grid, so put the Pattern on one with placed((rows, columns))")
    return cells.with_conditions(Disturbance.of(cells).overridden(given).native(size, tuple(range(len(size)))))


def advance(start: _native.Universe, steps: int, options: RunOptions) -> _native.Universe:
    """The cells so many generations later. Any conditions among the options last for this call alone."""
    if options and (given := take_conditions(options)):
        return as_before(under(start, given).advance(steps, work(options)), start)
    return start.advance(steps, work(options))


def as_before(later: _native.Universe, start: _native.Universe) -> _native.Universe:
    """Cells with the conditions that they had at the start of a call, which may have had others."""
    if later.size() is None:
        return later
    mask, noise, update, seed = start.conditions() or (None, 0.0, 1.0, 0)
    return later.with_conditions((mask and mask.placed(TORUS, later.size()), noise, update, seed, (), ()))
