"""The functions of arrays, over the types, orders, shapes and rules that users have."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import conwaykit as ck
import numpy as np

from . import SIZES, Array, Row, plain, random_cells, text_of

ISOTROPIC = "B3/S2-i34q"
BATCHES = [(5000, 7, 9), (2000, 25, 25), (200, 100, 100), (10, 333, 301)]
SPACES = [(30,) * 3, (100,) * 3, (17,) * 4, (7,) * 6, (5,) * 8, (3,) * 12]


def table_of(rule: str) -> Array:
    blocks = (np.arange(512)[:, None] >> np.arange(8, -1, -1) & 1).astype(np.uint8).reshape(512, 3, 3)
    return np.array(ck.evolve(blocks, 1, rule, wrapped=False, axes=(1, 2))[:, 1, 1])


# Each rule's number of states, and its step in NumPy.
RULES: dict[str, tuple[int, plain.Step]] = {
    "Life": (2, plain.life),
    "HighLife": (2, plain.high_life),
    ISOTROPIC: (2, plain.by_table(table_of(ISOTROPIC))),
    "BriansBrain": (3, plain.brians_brain),
    "WireWorld": (4, plain.wireworld),
    "Bosco": (2, plain.bosco),
}


def space_of(array: Array) -> plain.Axes:
    return array.ndim - 2, array.ndim - 1


def evolving(what: str, array: Array, steps: int, rule: str = "Life", axes: plain.Axes | None = None) -> Row:
    axes = axes or space_of(array)
    named: dict[str, Any] = {} if len(axes) == array.ndim == 2 else {"axes": axes}
    return Row(
        f"evolve {text_of(array.shape)} {what}, {rule}, {steps} steps",
        partial(ck.evolve, array, steps, rule=rule, threads=1, **named),
        partial(plain.evolve, array, steps, RULES[rule][1], axes),
    )


def types_and_orders() -> Iterator[Row]:
    for shape in SIZES:
        cells = random_cells(shape)
        for dtype in ("bool", "int8", "int32", "int64", "float16", "float32", "float64"):
            yield evolving(dtype, cells.astype(dtype), 1)
        yield evolving("in Fortran order", np.asfortranarray(cells), 1)
        yield evolving("int64 in Fortran order", np.asfortranarray(cells, np.int64), 1)
        yield evolving("reversed", cells[::-1, ::-1], 1)
        yield evolving("every other cell", random_cells((2 * shape[0], 2 * shape[1]))[::2, ::2], 1)
        yield evolving("within a border", np.pad(cells, 1)[1:-1, 1:-1], 1)
        yield evolving("int64", cells.astype(np.int64), 30)
        for steps in (1, 30):
            ours = partial(ck.evolve, cells, steps, wrapped=False, threads=1)
            name = f"evolve {text_of(shape)} in a box, {steps} steps"
            yield Row(name, ours, partial(plain.evolve, cells, steps, plain.life_in_a_box))


def shapes() -> Iterator[Row]:
    for steps in (1, 20):
        for shape in [(37, 61), (3, 100_000), (100_000, 3), (257, 1031), (4000, 4000)]:
            yield evolving("uint8", random_cells(shape), steps)
        for batch in BATCHES:
            yield evolving("boards", random_cells(batch), steps)
        boards = random_cells((200, 100, 100)).astype(np.float32)
        yield evolving("float32 boards", boards[:, None], steps)
        yield evolving("float32 boards", boards[..., None], steps, axes=(1, 2))
        yield evolving("with the boards last", random_cells((100, 100, 50)), steps, axes=(0, 1))
    for space in [(100,), (1_000_000,), *SPACES]:
        for steps in (1, 6):
            yield evolving("space", random_cells(space), steps, axes=tuple(range(len(space))))


def rules() -> Iterator[Row]:
    for rule, (states, _) in RULES.items():
        for shape in [(12, 12), *SIZES[1:], (2000, 25, 25)]:
            for steps in (1, 20):
                yield evolving("uint8", random_cells(shape, states), steps, rule)


def experiments() -> Iterator[Row]:
    for rule in ("Life", "BriansBrain", "WireWorld"):
        states, step = RULES[rule]
        for shape, steps in [((10, 10), 100), ((256, 256), 100), ((1000, 1000), 20), ((1000, 64, 64), 20)]:
            cells = random_cells(shape, states)
            axes, name = space_of(cells), f"{text_of(shape)}, {rule}, {steps} steps"
            ours = partial(ck.history, cells, steps, axes=axes, rule=rule, threads=1)
            yield Row(f"history {name}", ours, partial(plain.history, cells, steps, step, axes))
            ours = partial(ck.populations, cells, steps, axes=axes, rule=rule, threads=1)
            yield Row(f"populations {name}", ours, partial(plain.populations, cells, steps, step, axes))
    cells = random_cells((1000, 64, 64))
    yield Row(
        "populations 1000x64x64, Life, 200 steps",
        partial(ck.populations, cells, 200, axes=(1, 2), threads=1),
        partial(plain.populations, cells, 200, plain.life, (1, 2)),
    )
    cells = random_cells((100, 32, 32)).astype(np.float32)
    yield Row(
        "history 100x32x32 float32, 20 steps",
        partial(ck.history, cells, 20, axes=(1, 2), threads=1),
        partial(plain.history, cells, 20, plain.life, (1, 2)),
    )
    for batch in [(2000, 8, 8), (500, 25, 25), (200, 100, 100)]:
        cells = random_cells(batch)
        yield Row(
            f"fates {text_of(batch)}",
            partial(lambda cells: ck.fates(cells, threads=1).period, cells),
            partial(periods_in_a_loop, cells),
            "Grid.fate() in a loop",
        )


def periods_in_a_loop(boards: Array) -> list[int]:
    fates = (ck.Grid(board).fate(10_000, threads=1) for board in boards)
    return [fate.period if fate else 0 for fate in fates]


def counts() -> Iterator[Row]:
    for shape in [*SIZES, (4000, 4000), (100, 100, 100)]:
        axes = tuple(range(len(shape)))
        for dtype in ("uint8", "int64"):
            cells = random_cells(shape).astype(dtype)
            ours = partial(ck.neighbour_counts, cells, axes=axes, threads=1)
            yield Row(f"neighbour_counts {text_of(shape)} {dtype}", ours, partial(plain.neighbour_counts, cells, axes))


def rows() -> Iterator[Row]:
    for group in (types_and_orders, shapes, rules, experiments, counts):
        yield from group()
