"""Many starts, and the objects that they leave."""

import itertools
import time
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

import conwaykit._native as _native

from .._core.arguments import Filename, SizeLike, as_size, count, optional_count, shard_text
from .._core.cells import Holder, ManyCells, as_boards, as_universe
from .._core.errors import TooLargeError
from .._core.options import Options, work
from .._core.results import decode
from .._core.rule import RuleLike, rule_or_life
from .ledger import finish

if TYPE_CHECKING:
    from distributed import Client


_BOARDS_AT_ONCE = 1024


@dataclass(frozen=True)
class Methuselah:
    """A soup that is slow to settle."""

    soup: str
    lifespan: int
    """The generations after which it has settled."""


@dataclass(frozen=True)
class Haul:
    """What some soups have left. Each soup is given by a name that `Pattern.soup` and `load` open."""

    soups: int
    seed: str
    symmetry: str
    rule: str
    shard: str | None
    counts: dict[str, int]
    """How many objects have each apgcode, the commonest first. Growth counts too, under names such as `zz_LINEAR`."""
    names: dict[str, str] = field(repr=False)
    """The common name of each of those objects that has one."""
    samples: dict[str, list[str]] = field(repr=False)
    """For each apgcode, the first soups that leave it, up to ten."""
    longest_lived: list[Methuselah]
    """The ten soups that took longest to settle, the longest first."""
    unsettled: list[str] = field(repr=False)
    """The soups that neither settled nor were seen to grow, up to the first 100,000. Their objects are not counted."""
    unsettled_count: int
    seconds: float = field(compare=False)
    size: tuple[int, int] | None = (16, 16)
    """The random rows and columns of each soup, unless the starts were given."""
    density: float | None = 0.5
    speeds: dict[str, str] = field(default_factory=dict, repr=False)
    """The speed of each of the objects that is a spaceship."""
    numbers: dict[str, list[int]] = field(default_factory=dict, repr=False)
    """The numbers of the `samples` from 0, which for given starts are their indices."""
    growing: list[str] = field(default_factory=list, repr=False)
    """The soups that grow, up to the first 100,000."""
    growing_count: int = 0

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An old pickle lacks the later attributes."""
        vars(self).update({"speeds": {}, "numbers": {}, "growing": []} | state)


def soups(
    n: int | None = None,
    seed: str = _native.Ledger.DEFAULT_SEED,
    symmetry: str = "C1",
    client: "Client | None" = None,
    checkpoint: Filename | None = None,
    *,
    starts: ManyCells | None = None,
    size: SizeLike = (16, 16),
    density: float = 0.5,
    rule: RuleLike | None = None,
    shard: str | tuple[int, int] | None = None,
    keep_going: bool = False,
    **options: Unpack[Options],
) -> Haul:
    """Runs soups 0 to `n - 1` of a seed and counts what they leave, here or on the workers of a Dask `client`.

    The soups and their symmetries are Catagolue's, unless they have another `size` or `density`. Your own `starts` may
    take their place: an array with boards on its last two axes, or an iterable of arrays, grids or patterns, of which
    at most `n` are run. Each is put on the plane. The rule is theirs, or else Life.

    `shard=(i, n)` does only one part, counted from 1. A `checkpoint` file keeps the progress, in the command line's
    format, and the same call carries on from it. If most soups explode under the rule, a search of over 100 is refused
    unless `keep_going` is set. If memory, disk or Ctrl-C stops it, the exception's `haul` has the counts so far.

    >>> haul = soups(2, seed="k_test")
    >>> haul.counts["xq4_153"], haul.names["xq4_153"], haul.longest_lived[0]
    (6, 'glider', Methuselah(soup='soup:k_test1', lifespan=1947))
    >>> soups(starts=([[1] * length] for length in range(1, 6))).numbers
    {'xp2_7': [2, 4], 'xs6_696': [3]}
    """
    for name, text in ("seed", seed), ("symmetry", symmetry):
        if not isinstance(text, str):
            raise TypeError(f"{name} must be a string, not {type(text).__name__}")
    started, saving, extents = time.perf_counter(), (shard_text(shard), checkpoint), as_size(size)
    if len(extents) not in (1, 2):
        raise ValueError(f"a soup has rows and columns, so its size cannot be {extents}")
    recipe, rest = (seed, symmetry, (extents[0], extents[-1]), density), iter(list[_native.Universe]())
    if starts is not None:
        if recipe != (_native.Ledger.DEFAULT_SEED, "C1", (16, 16), 0.5):
            raise ValueError("seed, symmetry, size and density are for random soups, and not for starts=")
        rest = itertools.islice(_each_start(starts, rule), optional_count("n", n))
        # A shard or a checkpoint has to know them all.
        first = list(itertools.islice(rest, 1 if saving == (None, None) else None))
        ledger = _native.Ledger.of_starts(first, saving)
    elif n is None:
        raise TypeError("soups() needs the number of soups, or starts=")
    else:
        trial = None if keep_going else work(options | {"progress": None})
        ledger, note = _native.Ledger.soups((count("n", n), *recipe), rule_or_life(rule), trial, saving)
        if note:
            warnings.warn(note, stacklevel=2)
    try:
        while ledger.queue(rest):
            finish(ledger, client, options)
        return _haul(finish(ledger, client, options), started)
    except (TooLargeError, OSError, KeyboardInterrupt) as error:
        vars(error)["haul"] = _haul(ledger.report(), started)
        raise


def _each_start(starts: Any, rule: RuleLike | None) -> Iterator[_native.Universe]:
    if isinstance(starts, Holder):
        starts = [starts]
    elif getattr(starts, "ndim", 0) >= 2 and getattr(starts.dtype, "kind", None) != "O":
        return itertools.chain.from_iterable(_packed(np.asanyarray(starts).reshape(-1, *starts.shape[-2:]), rule))
    elif isinstance(starts, str | bytes) or not isinstance(starts, Iterable):
        raise TypeError(f"starts must be an array or an iterable of patterns, not {type(starts).__name__}")
    return (as_universe(start, rule) for start in starts)


def _packed(boards: Any, rule: RuleLike | None) -> Iterator[list[_native.Universe]]:
    for first in range(0, len(boards), _BOARDS_AT_ONCE):
        try:
            yield as_boards(boards[first : first + _BOARDS_AT_ONCE], rule, None, None, (-2, -1)).pack().grids()
        except ValueError as error:
            error.add_note(f"among the starts from number {first} on")
            raise


def merge_soups(checkpoints: Iterable[Filename]) -> Haul:
    """Joins the checkpoints of finished shards into exactly the result of one whole search."""
    started = time.perf_counter()
    return _haul(_native.merge_soups(list(checkpoints)), started)


def _haul(text: Any, started: float) -> Haul:
    return decode(Haul, text, seconds=time.perf_counter() - started)
