"""The search for rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Unpack

import conwaykit._native as _native

from .._core.arguments import SizeLike, as_size, count, optional_count, optional_seconds
from .._core.cells import CellsLike, as_universe
from .._core.options import Options, work
from .._core.results import decode
from .._core.rule import RuleLike, native_rule


class FoundRule(NamedTuple):
    """One way in which a pattern can come back."""

    rule: str
    """Of the rules under which it runs in this way, the nearest to `near`, or else the minimum."""
    kind: str
    period: int
    displacement: tuple[int, int]
    minimum_rule: str
    maximum_rule: str


@dataclass(frozen=True)
class RuleOutcome:
    """What a search for rules came to. It can be counted, indexed and looped over as a list of them."""

    result: str
    """`found`, `none` or `unknown`."""
    rules: list[FoundRule] = field(repr=False)
    complete: bool
    size: tuple[int, int]
    """The rows and columns that no generation was let exceed."""
    message: str

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[FoundRule]:
        return iter(self.rules)

    def __getitem__(self, index: int) -> FoundRule:
        return self.rules[index]


def find_rules(
    pattern: CellsLike,
    kind: str | None = None,
    *,
    near: RuleLike | None = None,
    changes: int | None = None,
    limit: int = 100,
    size: SizeLike | None = None,
    max_population: int | None = None,
    timeout: float | None = None,
    **options: Unpack[Options],
) -> RuleOutcome:
    """The isotropic rules under which the cells, on the plane, come back within `limit` generations.

    `kind` is `still-life`, `oscillator` or `spaceship`, or None for any. The rules differ from `near` in at most
    `changes` transitions, by default 2; with no `near`, every rule without B0 is tried. No generation may exceed
    `max_population` or `size`, which by default is 40 more rows and columns than the pattern has.

    >>> find_rules([[1, 1, 1]], "still-life", near="B3/S23")[0].rule
    'B3-i/S1e23'
    """
    text = _native.find_rules(
        as_universe(pattern, None, None, None),
        kind,
        (None if near is None else native_rule(near), None if changes is None else count("changes", changes, most=101)),
        (
            count("limit", limit),
            None if size is None else as_size(size),
            optional_count("max_population", max_population),
        ),
        optional_seconds("timeout", timeout),
        work(options),
    )
    return decode(RuleOutcome, text)
