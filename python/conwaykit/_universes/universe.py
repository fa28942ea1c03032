"""What grids and patterns have in common."""

import dataclasses
import warnings
from typing import TYPE_CHECKING, Any, Self, Unpack

import conwaykit._native as _native

from .._core.arguments import Cells, Filename, SizeLike, count, optional_count, optional_seconds, require
from .._core.cells import CellsLike, Holder, as_universe
from .._core.conditions import RunOptions, advance, as_before, take_conditions, under
from .._core.options import Options, work
from .._core.results import decode
from .._core.rule import Rule, RuleLike, native_rule
from .._core.topology import NativeRect, Rect, TopologyLike, public_topology
from .._pictures.picture import Picture, Timing, animation, still
from .._pictures.style import Style, native_style
from .findings import About, Fate, Identity, Match, Objects, decode_fate
from .trace import Sample, Trace

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Past these a `repr` is a summary, and a plot is shaded by density.
MOST_PRINTED_ROWS = 100
MOST_PRINTED_COLUMNS = 80
MOST_PLOTTED_CELLS_A_SIDE = 2048


ANONYMOUS = About()
_new = object.__new__


class Universe(Holder):
    """Cells under a rule, on some topology, at some generation: a `Grid` or a `Pattern`.

    It is a value and never changes. Two are equal if their cells, topology and rule are, whatever their generations.
    """

    __slots__ = ("_about", "_inner")
    _inner: _native.Universe
    _about: About

    @classmethod
    def _wrap(cls, inner: Any, about: About = ANONYMOUS) -> Self:
        universe = _new(cls)
        universe._inner = inner
        universe._about = about
        return universe

    def _held(self) -> _native.Universe:
        return self._inner

    def _holding(self, cells: _native.Universe) -> Self:
        return self._wrap(cells)

    @property
    def rule(self) -> Rule:
        """The rule."""
        return Rule._wrap(self._inner.rule())

    @property
    def topology(self) -> TopologyLike:
        """A name such as `torus`, or a `Topology` if that takes more to describe."""
        return public_topology(self._inner.topology())

    @property
    def generation(self) -> int:
        """How many generations the cells have been advanced."""
        return self._inner.generation()

    @property
    def population(self) -> int:
        """The number of live cells, which are those in any state but 0."""
        return self._inner.population()

    @property
    def bounding_box(self) -> Rect | None:
        """The box round the live cells, or None if there are none or they are not 2-D. A grid is centred on (0, 0)."""
        return as_rect(self._inner.bounding_box())

    @property
    def about(self) -> About:
        """The name, author and comments of the file that this was loaded from. They last until the cells change."""
        return self._about

    def with_about(self, name: str | None = None, author: str | None = None, comments: tuple[str, ...] = ()) -> Self:
        """The same cells, with these words for `save` to write."""
        return self._wrap(self._inner, About(name, author, (comments,) if isinstance(comments, str) else (*comments,)))

    def with_rule(self, rule: RuleLike) -> Self:
        """The same cells under another rule."""
        return self._wrap(self._inner.with_rule(native_rule(rule)), self._about)

    def with_generation(self, generation: int) -> Self:
        """The same cells, counted as another generation."""
        inner = self._inner.with_generation(count("generation", generation, most=None))
        return self._wrap(inner, self._about)

    def placed(self, size: SizeLike, topology: TopologyLike | None = None) -> "Universe":
        """The same cells in the middle of a grid, which must hold the live ones. A pattern gets a torus by default."""
        raise NotImplementedError

    def evolve(self, steps: int = 1, **options: Unpack[RunOptions]) -> Self:
        """The cells `steps` generations later. Any count will do, `2**200` included.

        A grid takes `frozen`, `noise`, `update` and `seed`, which override its own for this call.
        """
        return self._wrap(advance(self._inner, count("steps", steps, most=None), options))

    def advance(self, generations: int = 1, **options: Unpack[RunOptions]) -> Self:
        """`evolve`, under its name in Rust."""
        return self.evolve(generations, **options)

    def _under(self, options: RunOptions) -> _native.Universe:
        """The cells with any conditions that are among a call's keywords, which are taken out."""
        return under(self._inner, take_conditions(options)) if options else self._inner

    def fate(self, limit: int | None = None, **options: Unpack[RunOptions]) -> Fate | None:
        """The cycle that the cells fall into, or None if `limit` generations do not show one.

        By default a grid is followed to its end, and a pattern, which may grow for ever, for 100,000 generations.
        """
        fate = self._under(options).fate(optional_count("limit", limit), work(options))
        return None if fate is None else decode_fate(fate)

    def identify(
        self, limit: int | None = None, *, timeout: float | None = None, **options: Unpack[Options]
    ) -> Identity[Self]:
        """What the cells are and what becomes of them, as far as `limit` generations prove it.

        The default limit is 100,000 generations for a pattern, and ten million for a grid. After about `timeout`
        seconds the result is `unknown`, with what was `seen` by then.
        """
        bounds = optional_count("limit", limit), optional_seconds("timeout", timeout)
        text, cells = _native.identify(self._inner, *bounds, work(options))
        rotor, envelope = (inner and self._wrap(inner) for inner in cells)
        return decode(Identity, text, rotor=rotor, envelope=envelope, about=self._about)

    def objects(self, **options: Unpack[Options]) -> Objects:
        """The still lifes, oscillators and spaceships that stand here now, split as Catagolue splits them."""
        return decode(Objects, _native.objects(self._inner, work(options)))

    def match(
        self,
        part: CellsLike,
        *,
        orientations: bool = False,
        phases: bool = False,
        halo: int = 1,
        **options: Unpack[Options],
    ) -> list[Match]:
        """Each place where the live cells of `part` stand with no other live cell within `halo` cells of it.

        With `orientations` it may be turned or mirrored, and with `phases` it may be in any of its phases.
        """
        halo = count("halo", halo, most=2**32 - 1)
        cells = as_universe(part, None if isinstance(part, Holder) else self.rule, topology="plane")
        found = _native.matches(self._inner, cells, orientations, phases, halo, work(options))
        return decode(list[Match], found)

    def trace(self, generations: int, step: int = 1, **options: Unpack[RunOptions]) -> Trace:
        """The population and bounding box at the start, after every step, and at the end."""
        samples = _native.trace(self._under(options), *_span(generations, step), work(options))
        return Trace(Sample(generation, population, as_rect(box)) for generation, population, box in samples)

    def save_trace(self, filename: Filename, generations: int, step: int = 1, **options: Unpack[RunOptions]) -> Self:
        """Writes `trace` as CSV, or as a population plot to an `.svg` file, and returns the last generation."""
        last = _native.save_trace(self._under(options), filename, *_span(generations, step), work(options))
        return self._wrap(as_before(last, self._inner))

    def save(
        self, filename: Filename, format: str | None = None, style: Style | None = None, **options: Unpack[Options]
    ) -> None:
        """Writes a pattern file or a picture, whole or not at all, in the format that the extension names.

        An `.html` file is a page on which a reader runs the cells and draws on them.
        A final `.gz` compresses it. What the format cannot hold is dropped with a warning.
        """
        warn_of(_native.save(self._inner, self._about, filename, format, native_style(style), work(options)))

    def to_bytes(self, format: str = "rle", style: Style | None = None, **options: Unpack[Options]) -> bytes:
        """What `save` would write in this format."""
        content, notes = _native.write(self._inner, self._about, format, native_style(style), work(options))
        warn_of(notes)
        return content

    def create_gif(
        self,
        frames: int = 100,
        filename: Filename | None = None,
        duration: float = 100,
        *,
        hold: int = 5,
        step: int = 1,
        counter: bool = False,
        style: Style | None = None,
        **options: Unpack[RunOptions],
    ) -> Picture:
        """A looping GIF of `frames` generations, `step` apart, after `hold` extra copies of the first.

        Each frame lasts `duration` milliseconds, but at least the 20 that browsers honour. `counter` writes
        the generation under the cells. A notebook shows the result, which is also written to `filename` if given,
        in any of the formats of `animate`.
        """
        timing = Timing(duration, hold, counter, (frames, step))
        return animation(
            [self._under(options)], timing, filename, None, native_style(style).with_caption(self._about), options
        )

    def plot(self, ax: "Axes | None" = None, style: Style | None = None, **keywords: Any) -> "Axes":
        """Draws the cells on matplotlib axes, new ones by default, and returns those.

        Other keywords go to `imshow`, such as `cmap`, `alpha` and `extent`; `figsize` goes to the new figure.
        """
        require("matplotlib", extra="matplotlib")
        from .._pictures.plot import plot_cells, plot_png

        style = style or Style()
        # The engine draws whatever is more than a square for each cell.
        is_plain = style == Style(live_colour=style.live_colour, dead_colour=style.dead_colour, lines=style.lines)
        cells = self._plotted_cells() if is_plain else None
        if cells is not None:
            return plot_cells(cells, self._inner.rule(), ax, style, keywords)
        if "cmap" in keywords:
            style = dataclasses.replace(style, live_colour="white", dead_colour="black")
        return plot_png(bytes(still([self._inner], 0, None, "png", native_style(style), {})), ax, keywords)

    def _plotted_cells(self) -> Cells | None:
        """A 2-D array for `plot`, if the cells make one of a sensible size."""
        raise NotImplementedError

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png")

    def __contains__(self, part: CellsLike) -> bool:
        """Whether `match` finds the part here as it is."""
        return bool(self.match(part))

    def __eq__(self, other: object) -> bool:
        # NotImplemented would let an array on the other side compare itself cell by cell.
        return isinstance(other, Universe) and self._inner == other._inner

    def __hash__(self) -> int:
        return hash(self._inner)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def about_of(thing: object) -> About:
    """The words that came with some cells, if any did."""
    return thing._about if isinstance(thing, Universe) else ANONYMOUS


def as_rect(rect: NativeRect | None) -> Rect | None:
    """A rectangle from the engine."""
    return None if rect is None else Rect(*rect)


def warn_of(notes: list[str]) -> None:
    """Passes the engine's notes to whoever called the caller."""
    for note in notes:
        warnings.warn(note, stacklevel=3)


def _span(generations: int, step: int) -> tuple[int, int]:
    return count("generations", generations, most=None), count("step", step, least=1, most=None)
