"""The methods of grids, patterns and rules. A peer keeps its cells as an array of bytes."""

import copy
import pickle
from collections.abc import Callable, Iterator
from functools import partial

import conwaykit as ck
import numpy as np

from . import SIZES, Array, Row, plain, random_cells, text_of


def cells_of(thing: object) -> Array:
    return thing.to_array() if isinstance(thing, ck.Pattern) else np.asarray(thing)


def cropped(cells: Array) -> Array:
    rows, columns = (np.flatnonzero(cells.any(axis)) for axis in (1, 0))
    return cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def on_the_plane(cells: Array, steps: int) -> Array:
    return cropped(plain.evolve(np.pad(cells, steps), steps))


def checked(cells: Array) -> Array:
    """What making a value of an array comes to: a check of its cells, and a copy."""
    if cells.max() > 1 or (cells.dtype.kind != "u" and cells.min() < 0):
        raise ValueError("not cells")
    return cells.astype(np.uint8)


def played(cells: Array, steps: int) -> Array:
    game = ck.GameOfLife(cells.shape)
    game.board[...] = cells
    game.run_board(steps, delay=0)
    return np.asarray(game.board)


def grids(shape: tuple[int, int]) -> Iterator[Row]:
    cells = random_cells(shape)
    grid, wide, lines = ck.Grid(cells), cells.astype(np.int64), ck.Grid(cells).rows()
    symbols, hashes = np.array([ord("."), ord("O")], np.uint8), grid.rows(".#")
    pairs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "Grid(bytes)": (lambda: ck.Grid(cells), lambda: checked(cells)),
        "Grid(int64)": (lambda: ck.Grid(wide), lambda: checked(wide)),
        "Grid.random": (
            lambda: ck.Grid.random(shape, random_state=1),
            lambda: np.random.RandomState(1).randint(2, size=shape),
        ),
        "Grid.from_rows": (
            lambda: ck.Grid.from_rows(lines),
            lambda: np.frombuffer("".join(lines).encode(), np.uint8).reshape(len(lines), -1) == ord("O"),
        ),
        "Grid.rows": (grid.rows, lambda: [row.tobytes().decode() for row in symbols.take(cells)]),
        "Grid.from_rows in other symbols": (
            lambda: ck.Grid.from_rows(hashes, symbols=".#"),
            lambda: np.frombuffer("".join(hashes).encode(), np.uint8).reshape(len(hashes), -1) == ord("#"),
        ),
        "Grid.evolve(1)": (lambda: grid.evolve(1, threads=1), lambda: plain.evolve(cells, 1)),
        "Grid.evolve(30)": (lambda: grid.evolve(30, threads=1), lambda: plain.evolve(cells, 30)),
        "Grid.evolve(1).cells": (lambda: grid.evolve(1, threads=1).cells, lambda: plain.evolve(cells, 1)),
        "Grid.population": (lambda: grid.population, lambda: np.count_nonzero(cells)),
        "Grid.neighbour_counts": (grid.neighbour_counts, lambda: plain.neighbour_counts(cells, (0, 1))),
        "Grid.padded_cells": (lambda: copy.copy(grid).padded_cells, lambda: np.pad(cells, 1, "wrap")),
        "Grid ==": (partial(grid.__eq__, ck.Grid(cells)), partial(np.array_equal, cells, cells.copy())),
        "Grid, pickled": (lambda: pickle.loads(pickle.dumps(grid)), lambda: pickle.loads(pickle.dumps(cells))),
        "Grid.trace": (
            lambda: [sample.population for sample in grid.trace(30, threads=1)],
            lambda: plain.populations(cells, 30, plain.life, (0, 1)),
        ),
        "GameOfLife.run_board": (lambda: played(cells, 30), lambda: plain.evolve(cells, 30, plain.life_in_a_box)),
    }
    for name, (ours, peer) in pairs.items():
        yield Row(f"{name} {text_of(shape)}", ours, peer, answer=cells_of)
    alone: dict[str, Callable[[], object]] = {
        "empty": lambda: ck.Grid.empty(shape),
        "bounding_box": lambda: grid.bounding_box,
        "hash": lambda: hash(grid),
        "with_rule": lambda: grid.with_rule("HighLife"),
        "with_topology": lambda: grid.with_topology("box"),
        "placed": lambda: grid.placed((2 * shape[0], 2 * shape[1])),
        "to_pattern": grid.to_pattern,
        "fate": lambda: grid.fate(100, threads=1),
        "period": lambda: grid.period(100, threads=1),
        "identify": lambda: grid.identify(100, threads=1),
    }
    yield from (Row(f"Grid.{name} {text_of(shape)}", call) for name, call in alone.items())


def patterns(shape: tuple[int, int]) -> Iterator[Row]:
    cells = cropped(random_cells(shape))
    pattern, pairs_of_xy = ck.Pattern.from_array(cells), np.argwhere(cells)[:, ::-1].copy()

    def scattered() -> Array:
        array = np.zeros(pairs_of_xy.max(axis=0)[::-1] + 1, np.uint8)
        array[pairs_of_xy[:, 1], pairs_of_xy[:, 0]] = 1
        return array

    pairs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "Pattern(pairs)": (lambda: ck.Pattern(pairs_of_xy), scattered),
        "Pattern.from_array": (lambda: ck.Pattern.from_array(cells), lambda: cropped(checked(cells))),
        "Pattern.to_array": (pattern.to_array, lambda: cropped(cells).copy()),
        "Pattern.coordinates": (pattern.coordinates, lambda: np.argwhere(cells)[:, ::-1]),
        "Pattern.evolve(1)": (lambda: pattern.evolve(1, threads=1), lambda: on_the_plane(cells, 1)),
        "Pattern.evolve(30)": (lambda: pattern.evolve(30, threads=1), lambda: on_the_plane(cells, 30)),
        "Pattern.rotate": (pattern.rotate, lambda: np.rot90(cells, -1).copy()),
        "Pattern.reflect": (pattern.reflect, lambda: cells[:, ::-1].copy()),
    }
    for name, (ours, peer) in pairs.items():
        yield Row(f"{name} {text_of(shape)}", ours, peer, answer=cells_of)
    yield from (Row(f"Pattern.{name} {text_of(shape)}", call) for name, call in algebra(pattern).items())


def algebra(pattern: ck.Pattern) -> dict[str, Callable[[], object]]:
    other = pattern.shift(1, 2)
    return {
        "shift": lambda: pattern.shift(3, 4),
        "union": lambda: pattern | other,
        "intersection": lambda: pattern & other,
        "difference": lambda: pattern - other,
        "symmetric_difference": lambda: pattern ^ other,
        "crop": lambda: pattern.crop((1, 1, 70, 70)),
        "==": lambda: pattern == other,
        "hash": lambda: hash(pattern),
        "population": lambda: pattern.population,
        "bounding_box": lambda: pattern.bounding_box,
        "with_rule": lambda: pattern.with_rule("HighLife"),
        "with_generation": lambda: pattern.with_generation(7),
        "to_grid": pattern.to_grid,
    }


def small_calls() -> Iterator[Row]:
    glider = ck.Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
    methods: dict[str, Callable[[], object]] = {
        "evolve(1)": glider.evolve,
        "evolve(4)": lambda: glider.evolve(4),
        "rotate": glider.rotate,
        "reflect": glider.reflect,
        "to_array": glider.to_array,
        "coordinates": glider.coordinates,
        "placed": lambda: glider.placed((8, 8)),
        "fate": glider.fate,
        "apgcode": lambda: glider.apgcode,
        "identify": glider.identify,
        "objects": glider.objects,
        "match": lambda: glider.match(glider),
        "trace": lambda: glider.trace(8),
    }
    yield from (Row(f"Pattern.{name} of a glider", call) for name, call in (algebra(glider) | methods).items())
    # The other suites have these at larger sizes, beside their peers.
    others: dict[str, Callable[[], object]] = {
        "Rule(text)": lambda: ck.Rule("B36/S23"),
        "Rule.from_tables": lambda: ck.Rule.from_tables([0, 0, 1, 1], [0, 0, 0, 1]),
        "load of a name": lambda: ck.load("gosper-gun"),
        "Pattern.soup": lambda: ck.Pattern.soup("k_test0"),
        "Pattern.random": lambda: ck.Pattern.random(random_state=1),
        "grid_generator of 3x3": lambda: list(ck.grid_generator(3)),
        "neighbourhoods": partial(ck.neighbourhoods, random_cells((100, 100))),
        "census of 4x4": lambda: ck.census((4, 4), threads=1),
        "smallest": lambda: ck.smallest(threads=1),
        "widths of period 7": lambda: ck.widths(period=7, threads=1),
        "soups, 100": lambda: ck.soups(100, threads=1),
        "find_still_life": lambda: ck.find_still_life((4, 4), threads=1),
        "find_oscillator": lambda: ck.find_oscillator((4, 4), threads=1),
        "find_spaceship": lambda: ck.find_spaceship((4, 4), 4, (1, 1), threads=1),
        "find_parent": lambda: ck.find_parent(glider, threads=1),
    }
    yield from (Row(name, call) for name, call in others.items())


def rows() -> Iterator[Row]:
    for shape in SIZES:
        yield from grids(shape)
        yield from patterns(shape)
    yield from small_calls()
