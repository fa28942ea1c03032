"""What to use in place of what a file says."""

from .._core.arguments import SizeLike, as_size, optional_count
from .._core.rule import Folders, RuleLike, as_folders, native_rule
from .._core.topology import TopologyLike, native_topology


class Reading:
    """The arguments of `load`, in the form that the engine takes."""

    def __init__(
        self,
        size: SizeLike | None = None,
        topology: TopologyLike | None = None,
        rule: RuleLike | None = None,
        format: str | None = None,
        cell_size: int | None = None,
        rules: Folders = (),
        states: bool = False,
        member: str | int | None = None,
        salvage: bool = False,
    ) -> None:
        self.size = None if size is None else as_size(size)
        self.topology = None if topology is None else native_topology(topology)
        self.rule = None if rule is None or isinstance(rule, str) else native_rule(rule)
        self.rule_text = rule if isinstance(rule, str) else None
        self.format = format
        self.cell_size = optional_count("cell_size", cell_size, least=1)
        self.rules = as_folders(rules)
        self.states = bool(states)
        self.member = None if member is None else str(member)
        self.salvage = bool(salvage)
