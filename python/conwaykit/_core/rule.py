"""Rules."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

import conwaykit._native as _native

from .arguments import Cells, Filename, SizeLike, as_size, count

Folders: TypeAlias = Filename | Iterable[Filename]
Counts: TypeAlias = ArrayLike | Iterable[int]

LIFE = _native.Rule("B3/S23", [], False)

# No kernel counts so far from 0.
_FARTHEST_COUNT = 2**30
_MOST_REMEMBERED = 64
_remembered: dict[str, _native.Rule] = {}


class Rule:
    """How a cell's next state follows from the cells around it.

    Any notation will do: B/S in all its spellings, Hensel's letters, `MAP`, Wolfram's `W`, Generations,
    Larger than Life, or a common name. Wherever a rule is wanted, its text is accepted too.

    A rule table is given as its name, its text or the path of its `.rule` file. `rules` names folders in which to
    look for it first. With `states=True` a History or Super rule keeps all its states.

    >>> Rule("HighLife")
    Rule('B36/S23')
    >>> Rule("23/3") == Rule("B3/S23")
    True
    >>> Rule("Brian's Brain"), Rule("WireWorld").states
    (Rule('/2/3'), 4)
    """

    __slots__ = ("_inner",)
    _inner: _native.Rule

    def __init__(self, text: "RuleLike | Filename" = "B3/S23", *, rules: Folders = (), states: bool = False) -> None:
        if isinstance(text, os.PathLike):
            self._inner = _native.Rule.load(text)
        elif isinstance(text, str):
            self._inner = _native.Rule(text, as_folders(rules), bool(states))
        else:
            self._inner = native_rule(text)

    @property
    def states(self) -> int:
        """The number of states, from 2 to 256."""
        return self._inner.states()

    @property
    def transitions(self) -> tuple[str, ...]:
        """The arrangements of neighbours that give a live cell, in Hensel's notation. The rule must be isotropic.

        >>> Rule("B2ak/S01").transitions
        ('B2a', 'B2k', 'S0', 'S1c', 'S1e')
        """
        return tuple(_native.transitions(self._inner))

    @classmethod
    def from_kernel(cls, kernel: ArrayLike, born: Counts, survive: Counts, states: int = 2) -> Self:
        """The rule of a kernel of weights, and of the counts at which cells are `born` and `survive`.

        A cell's count is `scipy.ndimage.correlate` of the cells in state 1 with the kernel, so a weight in its middle
        counts the cell itself. The weights are whole numbers of either sign, each extent is odd, and the rule is for
        grids with as many axes as the kernel has. With more than two `states`, cells die as under Generations.

        >>> Rule.from_kernel([[1, 2, 1], [2, 0, 2], [1, 2, 1]], born=[4], survive=range(3, 6))
        Rule('R1,C2,S3-5,B4,NW121202121')
        >>> Rule.from_kernel([1, 1, 0, -1, -1], born=[-2, -1], survive=[0, 2])
        Rule('K[1,1,0,-1,-1],C2,S0,2,B-2..-1')
        """
        weights = np.asarray(kernel)
        if weights.dtype.kind not in "biuf":
            raise TypeError(f"a kernel is an array of whole numbers, not of {weights.dtype}")
        tables, states = (_intervals("born", born), _intervals("survive", survive)), count("states", states, 2, 256)
        return cls._wrap(
            _native.Rule.from_kernel(weights.shape, weights.astype(float).ravel().tolist(), tables, states)
        )

    @classmethod
    def from_function(
        cls,
        function: Callable[[Cells], Any],
        states: int = 2,
        neighbours: int = 8,
        name: str | None = None,
        *,
        shape: SizeLike = (3, 3),
    ) -> Self:
        """The rule in which the middle cell of each array of this `shape` becomes `function(array)`.

        It is asked once about every array, of which there may be 2**21. The shape is any whose extents are odd, and
        the rule is for grids with as many axes. A 3×3 array allows 5 states with 8 `neighbours`, or 18 states with 4,
        where the corners are 0. With over two states that rule is a table, which files call by `name`.

        >>> Rule.from_function(lambda block: block.sum() % 2, neighbours=4)
        Rule('B13/S024V')
        >>> Rule.from_function(lambda row: row[0] ^ row[2], shape=(3,))
        Rule('W90')
        """
        states, neighbours = count("states", states, 2, 256), count("neighbours", neighbours, most=8)
        extents = as_size(shape)
        if extents != (3, 3) and (neighbours != 8 or name is not None):
            raise ValueError(f"neighbours= and name= are for a 3×3 block, not one of shape {extents}")

        def next_state(cells: bytes) -> int:
            block = np.frombuffer(cells, np.uint8).reshape(extents)
            state = function(block)
            if state not in range(states):
                raise ValueError(f"the function gives {state!r} for {block.tolist()}, not a state below {states}")
            return int(state)

        if name is None:
            name = getattr(function, "__name__", "").strip("_")
            name = name if name.isidentifier() else "Function"
        return cls._wrap(_native.Rule.from_function(name, states, neighbours, extents, next_state))

    @classmethod
    def from_tables(cls, alive: ArrayLike, dead: ArrayLike) -> Self:
        """The rule in which a live cell with n neighbours becomes `alive[n]`, and a dead one `dead[n]`.

        >>> Rule.from_tables(alive=[0, 0, 1, 1, 0, 0, 0, 0, 0], dead=[0, 0, 0, 1, 0, 0, 0, 0, 0])
        Rule('B3/S23')
        """
        return cls._wrap(_native.Rule.from_tables(_table("alive", alive), _table("dead", dead)))

    @classmethod
    def _wrap(cls, inner: _native.Rule) -> Self:
        rule = cls.__new__(cls)
        rule._inner = inner
        return rule

    def __str__(self) -> str:
        return str(self._inner)

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return self._inner == other._inner if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._inner)

    def __reduce__(self) -> tuple[Callable[[str], Self], tuple[str]]:
        return type(self)._unpickle, (self._inner.definition(),)

    @classmethod
    def _unpickle(cls, definition: str) -> Self:
        return cls(definition, states=True)


RuleLike: TypeAlias = Rule | str


@dataclass(frozen=True)
class RuleRange:
    """The isotropic rules that have every transition of `minimum`, and none that `maximum` lacks."""

    minimum: Rule
    maximum: Rule
    count: int
    """How many rules those are."""

    def __contains__(self, rule: RuleLike) -> bool:
        native = native_rule(rule)
        try:
            transitions = set(_native.transitions(native))
        except ValueError:
            return False
        return set(self.minimum.transitions) <= transitions <= set(self.maximum.transitions)


def as_folders(rules: Folders) -> list[Filename]:
    """One folder or several, as a list."""
    if rules == ():
        return []
    return [rules] if isinstance(rules, (str, os.PathLike)) else list(rules)


def native_rule(rule: RuleLike) -> _native.Rule:
    """A rule in the form that the engine takes."""
    if not isinstance(rule, str):
        if isinstance(rule, Rule):
            return rule._inner
        raise TypeError(f"a rule is a Rule or a string such as 'B3/S23', not {type(rule).__name__}")
    found = _remembered.get(rule)
    if found is None:
        found = _native.Rule(rule, [], False)
        # A table's file may be changed, so only what a notation or a common name spells is remembered.
        if found.definition() == str(found):
            if len(_remembered) >= _MOST_REMEMBERED:
                _remembered.clear()
            _remembered[rule] = found
    return found


def rule_or_life(rule: RuleLike | None) -> _native.Rule:
    """`native_rule`, where None stands for Life."""
    return LIFE if rule is None else native_rule(rule)


def _table(name: str, values: ArrayLike) -> list[bool]:
    table = np.asarray(values)
    if table.ndim != 1 or table.size == 0 or table.dtype.kind not in "biuf" or not np.isin(table, (0, 1)).all():
        raise ValueError(f"the table for {name} cells must list a 0 or 1 for each number of neighbours")
    return [bool(state) for state in table]


def _intervals(name: str, counts: Counts) -> list[tuple[int, int]]:
    """Counts as intervals, each given by its first and its last."""
    if isinstance(counts, range) and counts.step == 1:
        first, end = (min(max(bound, -_FARTHEST_COUNT), _FARTHEST_COUNT) for bound in (counts.start, counts.stop))
        return [(first, end - 1)]
    numbers = np.asarray(list(counts) if isinstance(counts, Iterable) and not hasattr(counts, "ndim") else counts)
    if numbers.dtype.kind == "b":
        raise TypeError(f"{name} lists counts, not booleans: for a table of them, give np.flatnonzero(table)")
    if numbers.ndim > 1 or numbers.dtype.kind not in "iuf" or (np.round(numbers) != numbers).any():
        raise ValueError(f"{name} must list counts, which are whole numbers")
    return [
        (number, number)
        for number in numbers.astype(float).clip(-_FARTHEST_COUNT, _FARTHEST_COUNT).astype(int).ravel().tolist()
    ]
