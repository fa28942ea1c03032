"""Fast, exact Conway's Game of Life for NumPy and notebooks.

>>> import conwaykit as ck
>>> ck.smallest(rows=3).columns
4
>>> ck.load("acorn").evolve(5206).population
633
"""

from . import _native
from ._arrays import evolve, neighbourhoods
from ._census import CycleClass, Period, Report, census, merge_census
from ._drawing import Picture
from ._errors import TooLargeError
from ._experiments import Fates, fates, history
from ._explore import explore
from ._files import load, loads, patterns
from ._findings import Identity, Match, Object, Objects, Seen
from ._game import GameOfLife
from ._grid import Grid, grid_generator
from ._identify import identify
from ._options import Options, cpu_level
from ._pattern import Pattern
from ._pictures import animate, draw
from ._riddle import Answer, Family, Oscillator, WidthSet, WidthTable, smallest, widths
from ._rule import Rule
from ._search import Outcome, SearchOptions, find_oscillator, find_parent, find_spaceship, find_still_life
from ._soups import Haul, Methuselah, merge_soups, soups
from ._style import Style
from ._topology import Rect, Topology
from ._trace import Sample, Trace
from ._universe import About, Fate, Universe

__version__ = _native.VERSION
__all__ = [
    "About",
    "Answer",
    "CycleClass",
    "Family",
    "Fate",
    "Fates",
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
    "Rule",
    "Sample",
    "SearchOptions",
    "Seen",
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
    "find_spaceship",
    "find_still_life",
    "grid_generator",
    "history",
    "identify",
    "load",
    "loads",
    "merge_census",
    "merge_soups",
    "neighbourhoods",
    "patterns",
    "smallest",
    "soups",
    "widths",
]

# Pickles name these, and must not depend on which private module holds them.
for _name in __all__:
    globals()[_name].__module__ = __name__
