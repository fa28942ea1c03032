"""Reading patterns."""

from typing import Unpack

import conwaykit._native as _native

from .._core.arguments import Filename, SizeLike
from .._core.options import Options, work
from .._core.rule import Folders, RuleLike
from .._core.topology import TopologyLike
from .grid_and_pattern import Grid, Pattern, from_document
from .reading import reading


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
    member: str | int | None = None,
    salvage: bool = False,
    symbols: str | None = None,
    **options: Unpack[Options],
) -> Grid | Pattern:
    """A file in any format, a built-in name or an apgcode: a `Grid` if it is finite, and else a `Pattern`.

    `size`, `topology` and `rule` override the file's. The cells are centred in a size. `format`, such as
    `"table"` or `"coordinates"`, settles a file that has two readings. `cell_size` is the side of a cell
    in a picture, in pixels. `rules` names folders of `.rule` files, and `states=True` counts and shows all the
    states of a History or Super rule, whose marks are saved either way. `member` picks one of a file's several
    patterns, by its name or its number from 1. A file that is cut off is refused, unless `salvage=True` asks for
    what there is of it. With `symbols`, the file is rows of those, as `Grid.from_rows` takes them. Remarks on the file
    come as warnings.

    >>> load("glider", size=(4, 5))
    ⬜⬜⬜⬜⬜
    ⬜⬜⬛⬜⬜
    ⬜⬜⬜⬛⬜
    ⬜⬛⬛⬛⬜
    """
    given = reading(size, topology, rule, format, cell_size, rules, states, member, salvage, symbols)
    return from_document(*_native.load(path, given, work(options)))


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
    member: str | int | None = None,
    salvage: bool = False,
    symbols: str | None = None,
    **options: Unpack[Options],
) -> Grid | Pattern:
    """As `load`, from the content of a file. With a finite `topology` and no `size`, the grid is as large as the text.

    >>> loads("x = 3, y = 1, rule = HighLife\\n3o!").rule
    Rule('B36/S23')
    >>> loads("[(0, 0), (0, 1), (1, 0), (1, 1)]", format="coordinates")
    ⬛⬛
    ⬛⬛
    """
    encoded = content.encode() if isinstance(content, str) else content
    given = reading(size, topology, rule, format, cell_size, rules, states, member, salvage, symbols)
    return from_document(*_native.read(encoded, given, work(options)))


def patterns() -> dict[str, str]:
    """The built-in names, each with a description.

    >>> patterns()["block"]
    'The commonest still life'
    """
    return dict(_native.builtins())
