"""Fast, exact Conway's Game of Life for NumPy and notebooks.

>>> import conwaykit as ck
>>> ck.smallest(rows=3).columns
4
>>> ck.load("acorn").evolve(5206).population
633
"""

from . import _native
from ._arrays.evolve import evolve, neighbour_counts, neighbourhoods
from ._arrays.experiments import Fates, fates, history, populations
from ._core.conditions import Conditions, RunOptions
from ._core.errors import TooLargeError
from ._core.options import Options, cpu_level
from ._core.rule import Rule, RuleRange
from ._core.topology import Rect, Topology
from ._jobs.census import CycleClass, Period, Report, census, merge_census
from ._jobs.riddle import Answer, Family, Oscillator, WidthSet, WidthTable, smallest, widths
from ._jobs.rules import FoundRule, RuleOutcome, find_rules
from ._jobs.search import Outcome, SearchOptions, find_oscillator
from ._jobs.ships import Ship, ShipOutcome, find_spaceship, merge_ships
from ._jobs.soups import Haul, Methuselah, merge_soups, soups
from ._jobs.targets import Reversal, find_parent, find_stator, find_still_life, reverse
from ._notebook.explore import explore
from ._pictures.picture import Picture
from ._pictures.sheets import animate, draw, movie
from ._pictures.style import Style
from ._universes.files import load, loads, patterns
from ._universes.findings import About, Fate, Identity, Match, Object, Objects, Seen
from ._universes.game import GameOfLife
from ._universes.grid_and_pattern import Grid, Pattern, grid_generator
from ._universes.identify import identify
from ._universes.trace import Sample, Trace
from ._universes.universe import Universe

__version__ = _native.VERSION
__all__ = [
    "About",
    "Answer",
    "Conditions",
    "CycleClass",
    "Family",
    "Fate",
    "Fates",
    "FoundRule",
    "GameOfLife",
    "Grid",
    "Haul",
    "Identity",
    "Match",
    "Methuselah",
    "Object",
    "Objects",
    "Options",
    "Oscillator",
    "Outcome",
    "Pattern",
    "Period",
    "Picture",
    "Rect",
    "Report",
    "Reversal",
    "Rule",
    "RuleOutcome",
    "RuleRange",
    "RunOptions",
    "Sample",
    "SearchOptions",
    "Seen",
    "Ship",
    "ShipOutcome",
    "Style",
    "TooLargeError",
    "Topology",
    "Trace",
    "Universe",
    "WidthSet",
    "WidthTable",
    "animate",
    "census",
    "cpu_level",
    "draw",
    "evolve",
    "explore",
    "fates",
    "find_oscillator",
    "find_parent",
    "find_rules",
    "find_spaceship",
    "find_stator",
    "find_still_life",
    "grid_generator",
    "history",
    "identify",
    "load",
    "loads",
    "merge_census",
    "merge_ships",
    "merge_soups",
    "movie",
    "neighbour_counts",
    "neighbourhoods",
    "patterns",
    "populations",
    "reverse",
    "smallest",
    "soups",
    "widths",
]

# Pickles name these, and must not depend on which private module holds them.
for _name in __all__:
    globals()[_name].__module__ = __name__
