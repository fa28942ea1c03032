"""Rules."""

from functools import lru_cache
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native


class Rule:
    """How a cell's next state follows from the cells around it.

    Any notation will do: B/S in all its spellings, Hensel's letters, `MAP`, Wolfram's `W`, or a common name.
    Wherever a rule is wanted, its text is accepted too.

    >>> Rule("HighLife")
    Rule('B36/S23')
    >>> Rule("23/3") == Rule("B3/S23")
    True
    """

    __slots__ = ("_inner",)
    _inner: _native.Rule

    def __init__(self, text: "RuleLike" = "B3/S23") -> None:
        self._inner = native_rule(text)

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

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)


RuleLike: TypeAlias = Rule | str

_parse = lru_cache(maxsize=64)(_native.Rule)


def native_rule(rule: RuleLike) -> _native.Rule:
    """A rule in the form that the engine takes."""
    if isinstance(rule, str):
        return _parse(rule)
    if isinstance(rule, Rule):
        return rule._inner
    raise TypeError(f"a rule is a Rule or a string such as 'B3/S23', not {type(rule).__name__}")


def _table(name: str, values: ArrayLike) -> list[bool]:
    table = np.asarray(values)
    if table.ndim != 1 or table.size == 0 or table.dtype.kind not in "biuf" or not np.isin(table, (0, 1)).all():
        raise ValueError(f"the table for {name} cells must list a 0 or 1 for each number of neighbours")
    return [bool(state) for state in table]
