"""The explorer in a notebook. The widget's own module is imported only when one is wanted."""

from typing import TYPE_CHECKING, Unpack

from .._core.arguments import count, require
from .._core.options import Options

if TYPE_CHECKING:
    from .widget import Explorable, Explorer


def explore(thing: "Explorable | None" = None, *, height: int = 560, **options: Unpack[Options]) -> "Explorer":
    """The page of `conwaykit explore` as a notebook widget, `height` pixels high. It needs `conwaykit[notebook]`.

    `thing` is a `Grid`, a `Pattern`, an array, a `GameOfLife`, or whatever `load` takes; by default the plane is empty.
    The widget's `universe` reads and sets the cells on show, and `close()` stops its work.
    """
    require("anywidget", extra="notebook")
    from .widget import Explorer

    return Explorer(thing, count("height", height, least=1), options)
