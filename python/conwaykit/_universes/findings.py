"""What `fate`, `identify`, `objects` and `match` return."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from .._core.results import decode

_Cells = TypeVar("_Cells")


class About(NamedTuple):
    """What a file says about its cells."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fate:
    """The cycle that a run falls into."""

    transient: int
    """The generations before the cycle."""
    period: int
    displacement: tuple[int, int]
    """How far the cells move in one period, as x and y."""
    kind: str
    """`empty`, `still-life`, `oscillator` or `spaceship`."""
    apgcode: str | None
    """The cycle's name on Catagolue; None on a finite grid."""


@functools.lru_cache(maxsize=1024)
def decode_fate(text: str) -> Fate:
    """Small grids have few fates, and decoding one takes as long as finding it, so they are remembered."""
    return decode(Fate, text)


class Seen(NamedTuple):
    """How a pattern stood when `identify` gave up."""

    generations: int
    population: int | None
    has_exploded: bool
    grows_steadily: bool
    counts: dict[str, int]
    unsettled: int | None
    growth: str | None = None
    """What was observed and not proved: `bounded`, `linear`, `quadratic` or `other`."""
    timed_out: bool = False


@dataclass(frozen=True, repr=False)
class Identity(Generic[_Cells]):
    """What a pattern is, and what becomes of it. It prints in plain words.

    Whatever was not proved, or does not apply, is None or empty.
    """

    result: str
    """`found` or `unknown`."""
    kind: str | None
    """`empty`, `still-life`, `oscillator`, `spaceship`, `ash`, `gun`, `puffer` or `rake`."""
    lifespan: int | None
    """The first generation from which the final objects, run backwards, are the whole pattern."""
    period: int | None
    """The generations after which it all repeats. For a source, that is the source with its output."""
    displacement: tuple[int, ...] | None
    """How far it moves in `every` generations, as x, y and any further axes."""
    every: int | None
    """The period, unless it moves on a torus."""
    speed: str | None
    apgcode: str | None
    name: str | None
    counts: dict[str, int]
    """How many of the final objects have each apgcode."""
    emits: dict[str, int]
    """The same for what a gun, a puffer or a rake makes in one period."""
    heat: float | None
    """The mean number of cells that change in a generation."""
    volatility: float | None
    """The share of the cells ever alive that are not always alive."""
    least_population: int | None
    most_population: int | None
    rotor: _Cells | None
    """The cells of the envelope that are not always alive."""
    envelope: _Cells | None
    """The cells that are alive in some generation of one period."""
    seen: Seen | None
    about: About
    words: str = field(compare=False)
    split: bool = True
    """False if what is named has not been split into objects, and may be several."""
    minimum_rule: str | None = None
    maximum_rule: str | None = None
    """These two bound the isotropic rules under which what it ends as runs just as it does."""

    def __repr__(self) -> str:
        return self.words


class Object(NamedTuple):
    """A still life, an oscillator or a spaceship, with the box that holds it."""

    apgcode: str
    name: str | None
    kind: str
    x: int
    y: int
    width: int
    height: int
    period: int
    displacement: tuple[int, int]


@dataclass(frozen=True)
class Objects:
    """The objects of a pattern. It can be counted, indexed and looped over as a list of them."""

    objects: list[Object] = field(repr=False)
    counts: dict[str, int]
    """How many of them have each apgcode."""
    unsettled: int
    """The live cells that are in no object."""
    split: bool = True
    """False if one of them has not been split, and may be several objects."""

    def __len__(self) -> int:
        return len(self.objects)

    def __iter__(self) -> Iterator[Object]:
        return iter(self.objects)

    def __getitem__(self, index: int) -> Object:
        return self.objects[index]


class Match(NamedTuple):
    """Where a part stands: the top left corner of its cells, how it is turned, and how far it was advanced."""

    x: int
    y: int
    orientation: str
    phase: int
