"""Spaceships, of any length or in a box."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias, Unpack, cast, overload

import conwaykit._native as _native

from .._core.arguments import Filename, SizeLike, count, optional_seconds, shard_text
from .._core.errors import TooLargeError
from .._core.options import Options
from .._core.results import build
from .._core.rule import RuleLike, rule_or_life
from .._core.topology import TopologyLike, native_topology
from .._universes.grid_and_pattern import from_native
from .ledger import finish
from .search import Outcome, SearchOptions, find_in_box

if TYPE_CHECKING:
    from distributed import Client

WidthLike: TypeAlias = SupportsIndex | range | tuple[int | None, int | None]


class Ship(NamedTuple):
    """What is known of a spaceship that has been found."""

    population: int
    width: int
    """The width of the narrowest strip that holds every phase."""
    symmetry: str
    apgcode: str | None


@dataclass(frozen=True, kw_only=True)
class ShipOutcome(Outcome):
    """What a search for a spaceship of any length came to. Its `cells` are cropped."""

    speed: str
    width: int | None
    """The first ship's width; or with no ship, the width that the search came to."""
    symmetry: str | None
    """The same for the symmetry."""
    apgcode: str | None
    ships: list[Ship] = field(repr=False)
    """More about each of the `solutions`."""
    settled: list[tuple[int, str]] = field(repr=False)
    """Each width and symmetry that has been searched to its end."""
    depth: int = field(compare=False)
    """The length of the longest partial ship, in rows."""
    partial: list[str] | None = field(compare=False, repr=False)
    """With no ship, the longest partial one, as rows of `O` and `.`."""


@overload
def find_spaceship(
    size: None = None,
    period: int | None = None,
    shift: tuple[int, int] | None = None,
    *,
    speed: str | None = None,
    width: WidthLike | None = None,
    rule: RuleLike | None = None,
    client: "Client | None" = None,
    checkpoint: Filename | None = None,
    shard: str | tuple[int, int] | None = None,
    **options: Unpack[SearchOptions],
) -> ShipOutcome: ...
@overload
def find_spaceship(
    size: SizeLike,
    period: int | None = None,
    shift: tuple[int, int] | None = None,
    *,
    speed: str | None = None,
    topology: TopologyLike = "plane",
    rule: RuleLike | None = None,
    **options: Unpack[SearchOptions],
) -> Outcome: ...
def find_spaceship(
    size: SizeLike | None = None,
    period: int | None = None,
    shift: tuple[int, int] | None = None,
    *,
    speed: str | None = None,
    width: WidthLike | None = None,
    topology: TopologyLike = "plane",
    rule: RuleLike | None = None,
    client: "Client | None" = None,
    checkpoint: Filename | None = None,
    shard: str | tuple[int, int] | None = None,
    **options: Unpack[SearchOptions],
) -> Outcome:
    """A spaceship of a `speed` such as `2c/5` or `c/4d`, or one that moves right and down by `shift` in a `period`.

    With a `size` it stays in that box for a period. Otherwise it may have any length, and `none` is a proof for all
    lengths. Then `width` is that of the strip that holds every phase: a number, a `range`, or the least and the most.
    Without one the search widens until it finds a ship. `symmetry` is `C1`, `mirror`, `gutter` or `glide`, and by
    default each in turn. `all=True` goes on to further ships. `client`, `checkpoint` and `shard` are as for `soups`.
    If it runs out of memory or disk on the way, the error's `outcome` has what was found.

    >>> find_spaceship(speed="c/4d").apgcode
    'xq4_153'
    >>> find_spaceship(speed="2c/5", width=14, symmetry="mirror").message
    'none at width 14, of any length'
    >>> find_spaceship((4, 4), 4, (1, 1)).solutions[0].fate().apgcode
    'xq4_153'
    """
    period, shift = _motion(speed, period, shift)
    if size is not None:
        for name, value in ("width", width), ("client", client), ("checkpoint", checkpoint), ("shard", shard):
            if value is not None:
                raise ValueError(f"{name} is for a ship of any length, which has no size")
        return find_in_box(size, period, shift, topology=topology, rule=rule, **options)

    rest: dict[str, Any] = dict(options)
    is_boxed = [rest.pop(name, None) is not None for name in ("population", "template")]
    if any([*is_boxed, rest.pop("minimal", False), rest.pop("method", "auto") != "auto"]):
        raise ValueError("population, template, minimal and method are for a search in a box, which needs a size")
    if native_topology(topology) != native_topology("plane"):
        raise ValueError("a ship of any length is on the plane; a grid needs a size")
    wanted = *_widths(width), rest.pop("symmetry", None), bool(rest.pop("all", False))
    timeout = optional_seconds("timeout", rest.pop("timeout", None))
    ledger = _native.Ledger.ships((period, shift), wanted, rule_or_life(rule), (shard_text(shard), checkpoint))
    try:
        return _outcome(finish(ledger, client, cast(Options, rest), timeout))
    except (TooLargeError, OSError) as error:
        vars(error)["outcome"] = _outcome(ledger.report())
        raise


def merge_ships(checkpoints: Iterable[Filename]) -> ShipOutcome:
    """Joins the checkpoints of finished shards into the verdict of one whole search."""
    return _outcome(_native.merge_ships(list(checkpoints)))


def _motion(speed: str | None, period: int | None, shift: tuple[int, int] | None) -> tuple[int, tuple[int, int]]:
    if speed is None and period is not None and shift is not None:
        moves = [count("the shift", cells, least=-(2**62)) for cells in shift]
        if len(moves) != 2:
            raise ValueError(f"a search is 2-D: it needs a shift (x, y), not {tuple(moves)}")
        return count("period", period), (moves[0], moves[1])
    if speed is None or period is not None or shift is not None:
        raise TypeError("a spaceship needs either a speed, or a period and a shift")
    if not isinstance(speed, str):
        raise TypeError(f"speed must be a string such as '2c/5', not {type(speed).__name__}")
    return _native.motion(speed)


def _widths(width: WidthLike | None) -> tuple[int, int | None]:
    """The least and the most."""
    if isinstance(width, range):
        if width.step != 1:
            raise ValueError(f"a range of widths must have the step 1, not {width.step}")
        width = (width.start, width.stop - 1)
    least, most = width if isinstance(width, tuple | list) else (width, width)
    return 1 if least is None else count("width", least, least=1), None if most is None else count(
        "width", most, least=1
    )


def _outcome(answer: Any) -> ShipOutcome:
    text, found = answer
    report = json.loads(text)
    return build(ShipOutcome, report | {"ships": report["solutions"], "solutions": [*map(from_native, found)]})
