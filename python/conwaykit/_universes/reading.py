"""What to use in place of what a file says."""

from .._core.arguments import SizeLike, as_size, count
from .._core.rule import Folders, RuleLike, as_folders, native_rule
from .._core.topology import TopologyLike, native_topology


def reading(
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
) -> tuple[object, ...]:
    """The arguments of `load`, in the form that the engine takes."""
    setup = (
        None if size is None else as_size(size),
        None if topology is None else native_topology(topology),
        None if rule is None or isinstance(rule, str) else native_rule(rule),
        rule if isinstance(rule, str) else None,
    )
    side = None if cell_size is None else count("cell_size", cell_size, least=1)
    name = None if member is None else str(member)
    return setup, format, side, as_folders(rules), bool(states), name, bool(salvage), symbols
