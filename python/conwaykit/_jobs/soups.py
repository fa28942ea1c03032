"""Many random starts, and the objects that they leave."""

import time
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

import conwaykit._native as _native

from .._core.arguments import Filename, count, shard_text
from .._core.errors import TooLargeError
from .._core.options import Options, work
from .._core.results import decode
from .._core.rule import RuleLike, native_rule
from .ledger import finish

if TYPE_CHECKING:
    from distributed import Client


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
    """How many objects have each apgcode, the commonest first."""
    names: dict[str, str] = field(repr=False)
    """The common name of each of those objects that has one."""
    samples: dict[str, list[str]] = field(repr=False)
    """For each apgcode, the first soups that leave it, up to ten."""
    longest_lived: list[Methuselah]
    """The ten soups that took longest to settle, the longest first."""
    unsettled: list[str] = field(repr=False)
    """The soups that grow for ever or did not settle, up to the first 100,000. Their objects are not counted."""
    unsettled_count: int
    seconds: float = field(compare=False)


def soups(
    n: int,
    seed: str = _native.Ledger.DEFAULT_SEED,
    symmetry: str = "C1",
    client: "Client | None" = None,
    checkpoint: Filename | None = None,
    *,
    rule: RuleLike = "B3/S23",
    shard: str | tuple[int, int] | None = None,
    keep_going: bool = False,
    **options: Unpack[Options],
) -> Haul:
    """Runs soups 0 to `n - 1` of a seed and counts what they leave, here or on the workers of a Dask `client`.

    The soups and their symmetries are Catagolue's. `shard=(i, n)` does only one part, counted from 1. A `checkpoint`
    file keeps the progress, in the command line's format, and the same call carries on from it. If most soups
    explode under the rule, a search of over 100 is refused unless `keep_going` is set. If it runs out of memory or
    disk on the way, the error's `haul` has the counts so far.

    >>> haul = soups(2, seed="k_test")
    >>> haul.counts["xq4_153"], haul.names["xq4_153"], haul.longest_lived[0]
    (6, 'glider', Methuselah(soup='soup:k_test1', lifespan=1947))
    """
    for name, text in ("seed", seed), ("symmetry", symmetry):
        if not isinstance(text, str):
            raise TypeError(f"{name} must be a string, not {type(text).__name__}")
    started = time.perf_counter()
    which, saving = (count("n", n), seed, symmetry), (shard_text(shard), checkpoint)
    trial = None if keep_going else work(options | {"progress": None})
    ledger, note = _native.Ledger.soups(which, native_rule(rule), trial, saving)
    if note:
        warnings.warn(note, stacklevel=2)
    try:
        return _haul(finish(ledger, client, options), started)
    except (TooLargeError, OSError) as error:
        vars(error)["haul"] = _haul(ledger.report(), started)
        raise


def merge_soups(checkpoints: Iterable[Filename]) -> Haul:
    """Joins the checkpoints of finished shards into exactly the result of one whole search."""
    started = time.perf_counter()
    return _haul(_native.merge_soups(list(checkpoints)), started)


def _haul(text: Any, started: float) -> Haul:
    return decode(Haul, text, seconds=time.perf_counter() - started)
