"""Reading patterns."""

import warnings
from typing import TypeAlias, Unpack

from . import _native
from ._arguments import Filename, SizeLike, as_size, optional_count
from ._grid import Grid
from ._options import Options, work
from ._pattern import Pattern
from ._rule import Folders, RuleLike, as_folders, native_rule
from ._topology import NativeTopology, TopologyLike, native_topology
from ._universe import About

_RuleParts: TypeAlias = tuple[_native.Rule | None, str | None, list[Filename], bool]


def load(
    path: Filename,
    *,
    size: SizeLike | None = None,
    topology: TopologyLike | None = None,
    rule: RuleLike | None = None,
    format: str | None = None,
    cell_size: int | None = None,
    rules: Folders = (),
    states: bool = False,
    **options: Unpack[Options],
) -> Grid | Pattern:
    """A file in any format, a built-in name or an apgcode: a `Grid` if it is finite, and else a `Pattern`.

    `size`, `topology` and `rule` override the file's. The cells are centred in a size. `format`, such as
    `"table"` or `"coordinates"`, settles a file that has two readings. `cell_size` is the side of a cell
    in a picture, in pixels. `rules` names folders of `.rule` files, and `states=True` keeps all the states of a
    History or Super rule. Remarks on the file, such as that it looks cut off, come as warnings.

    >>> load("glider", size=(4, 5))
    ⬜⬜⬜⬜⬜
    ⬜⬜⬛⬜⬜
    ⬜⬜⬜⬛⬜
    ⬜⬛⬛⬛⬜
    """
    return loaded(
        *_native.load(
            path, _overrides(size, topology, _rule_parts(rule, rules, states), format, cell_size), work(options)
        )
    )


def loads(
    content: str | bytes,
    *,
    size: SizeLike | None = None,
    topology: TopologyLike | None = None,
    rule: RuleLike | None = None,
    format: str | None = None,
    cell_size: int | None = None,
    rules: Folders = (),
    states: bool = False,
    **options: Unpack[Options],
) -> Grid | Pattern:
    """As `load`, from the content of a file.

    >>> loads("x = 3, y = 1, rule = HighLife\\n3o!").rule
    Rule('B36/S23')
    >>> loads("[(0, 0), (0, 1), (1, 0), (1, 1)]", format="coordinates")
    ⬛⬛
    ⬛⬛
    """
    encoded = content.encode() if isinstance(content, str) else content
    return loaded(
        *_native.read(
            encoded, _overrides(size, topology, _rule_parts(rule, rules, states), format, cell_size), work(options)
        )
    )


def patterns() -> dict[str, str]:
    """The built-in names, each with a description.

    >>> patterns()["block"]
    'The commonest still life'
    """
    return dict(_native.builtins())


def wrapped(inner: _native.Universe, about: About | None = None) -> Grid | Pattern:
    """Cells from the engine, as the class that suits them."""
    kind: type[Grid | Pattern] = Grid if inner.size() else Pattern
    return kind._wrap(inner, about or About())


def _rule_parts(rule: RuleLike | None, rules: Folders, states: bool) -> _RuleParts:
    if rule is None or isinstance(rule, str):
        return None, rule, as_folders(rules), bool(states)
    return native_rule(rule), None, [], False


def _overrides(
    size: SizeLike | None,
    topology: TopologyLike | None,
    rule: _RuleParts,
    format: str | None,
    cell_size: int | None,
) -> tuple[tuple[int, ...] | None, NativeTopology | None, _RuleParts, str | None, int | None]:
    return (
        None if size is None else as_size(size),
        None if topology is None else native_topology(topology),
        rule,
        format,
        optional_count("cell_size", cell_size, least=1),
    )


def loaded(
    inner: _native.Universe, about: tuple[str | None, str | None, list[str]], notes: list[str]
) -> Grid | Pattern:
    for note in notes:
        warnings.warn(note, stacklevel=3)
    name, author, comments = about
    return wrapped(inner, About(name, author, tuple(comments)))
