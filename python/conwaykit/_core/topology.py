"""Spaces in which cells live, and places in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from .arguments import count, integer

NativeTopology: TypeAlias = tuple[str, bool, int]
NativeRect: TypeAlias = tuple[int, int, int, int]

TORUS: NativeTopology = ("torus", False, 0)
BOX: NativeTopology = ("box", False, 0)
PLANE: NativeTopology = ("plane", False, 0)


class Rect(NamedTuple):
    """A rectangle of cells by its top left one. As in Golly, x grows rightwards and y downwards."""

    x: int
    y: int
    width: int
    height: int


def native_rect(rect: NativeRect) -> NativeRect:
    """A rectangle in the form that the engine takes."""
    x, y, width, height = Rect(*rect)
    return integer("x", x), integer("y", y), count("width", width, most=None), count("height", height, most=None)


@dataclass(frozen=True)
class Topology:
    """A topology that takes more than a name to describe.

    The others are plain strings: `torus`, `box`, `plane`, `klein`, `cross` and `sphere`. Or each axis has a word
    of its own, as in `("wrap", "dead")`, or all have the same: `wrap`, `dead`, `live`, `reflect` or `grow`.

    >>> shifted_torus = Topology("torus", edges="top-bottom", shift=5)  # Golly's :T30+5,20
    >>> tube = Topology("tube", edges="top-bottom", across=20)  # Golly's :T0,20
    """

    name: str
    """`torus`, `klein`, `tube` or `strip`."""
    edges: Literal["top-bottom", "left-right"] = "left-right"
    """The edges that are shifted or twisted, or the only ones that a tube or strip has."""
    shift: int = 0
    """How far askew a torus is joined; 0 or 1 for a Klein bottle."""
    across: int = 0
    """The cells between the edges of a tube or strip."""


TopologyLike: TypeAlias = str | Sequence[str] | Topology

_BOUNDED_ONE_WAY = ("tube", "strip")
_BOUNDARIES = ("wrap", "dead", "live", "reflect", "grow")
_ENDLESS = ("plane", *_BOUNDED_ONE_WAY)


def native_topology(topology: TopologyLike) -> NativeTopology:
    """The name, whether the edges are the top and bottom, and the shift or the cells across."""
    if isinstance(topology, str):
        return topology, False, 0
    if isinstance(topology, tuple | list) and all(isinstance(word, str) for word in topology):
        # A lone name would otherwise pass, and a sequence is only for the words of axes.
        if len(topology) == 1 and topology[0].lower() not in _BOUNDARIES:
            raise ValueError(f"the edge of an axis is one of {', '.join(_BOUNDARIES)}, not {topology[0]!r}")
        return ",".join(topology), False, 0
    if not isinstance(topology, Topology):
        kinds = "a name such as 'torus', a word for each axis such as ('wrap', 'dead'), or a Topology"
        raise TypeError(f"a topology is {kinds}, not {type(topology).__name__}")
    if topology.edges not in ("top-bottom", "left-right"):
        raise ValueError(f"edges must be 'top-bottom' or 'left-right', not {topology.edges!r}")
    wanted, unwanted = ("across", "shift") if topology.name in _BOUNDED_ONE_WAY else ("shift", "across")
    if getattr(topology, unwanted):
        raise ValueError(f"a {topology.name} takes no {unwanted}")
    return topology.name, topology.edges == "top-bottom", count(wanted, getattr(topology, wanted), least=-(2**62))


def public_topology(topology: NativeTopology) -> TopologyLike:
    """The inverse of `native_topology`."""
    name, top_bottom, number = topology
    if not top_bottom and not number:
        return tuple(name.split(",")) if "," in name else name
    shift, across = (0, number) if name in _BOUNDED_ONE_WAY else (number, 0)
    return Topology(name, "top-bottom" if top_bottom else "left-right", shift, across)


def is_endless(topology: TopologyLike) -> bool:
    """Whether it is the plane, a tube or a strip."""
    return native_topology(topology)[0].lower() in _ENDLESS


def boundaries(topology: NativeTopology, axes: int = 1) -> list[str]:
    """The word for each of so many axes, or nothing if the edges are twisted or shifted."""
    name = {"torus": "wrap", "box": "dead"}.get(topology[0].lower(), topology[0].lower())
    words = [word.strip() for word in name.split(",")]
    return [] if topology[2] or words[0] not in _BOUNDARIES else words * (axes if len(words) == 1 else 1)


def is_joined(topology: NativeTopology) -> bool:
    """Whether every edge is joined to another."""
    return set(boundaries(topology)) <= {"wrap"}


def finite_topology(wrapped: bool | None, topology: TopologyLike | None) -> NativeTopology:
    """The edges of a grid, from the arguments `wrapped` and `topology`. With neither it is a torus."""
    if wrapped not in (None, True, False):
        raise TypeError(f"wrapped must be True or False, not {wrapped!r}")
    if topology is None:
        return TORUS if wrapped is None or wrapped else BOX
    edges = native_topology(topology)
    name = edges[0].lower()
    if name in _ENDLESS:
        onto = f".with_topology(Topology('{name}', across=N))" if name in _BOUNDED_ONE_WAY else ""
        raise ValueError(f"a {name} is endless, so only a Pattern lies on one: use Pattern.from_array(cells){onto}")
    if wrapped is not None and not (is_joined(edges) if wrapped else set(boundaries(edges)) == {"dead"}):
        raise ValueError(f"wrapped={wrapped} contradicts the topology '{name}': give only topology=")
    return edges
