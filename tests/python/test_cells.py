"""Every function takes cells in the same way, and uses all that they carry."""

import re

import conwaykit as ck
import dask.array as da
import numpy as np
import pytest

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
GRIDS = [
    ck.Grid.random((6, 7), False, 1),
    ck.Grid.random((6, 7), random_state=2, rule="HighLife", topology="klein").evolve(3),
    ck.Grid.random((6, 7), random_state=3, rule="StarWars").evolve(2),
    ck.Grid.random((4, 5, 6), False, 4, density=0.2),
    ck.Grid.random(9, random_state=5, rule="B1/S1"),
]


def soups(*shape):
    return np.random.RandomState(1).randint(2, size=shape)


@pytest.mark.parametrize("grid", GRIDS, ids=range(len(GRIDS)))
def test_a_grid_brings_its_rule_edges_and_axes(grid):
    later, fate = grid.evolve(2), grid.fate()
    assert (ck.Grid(grid), ck.Grid(grid).generation) == (grid, grid.generation)
    assert (ck.evolve(grid, 2), ck.evolve(grid, 2).generation) == (later, later.generation)
    assert ck.evolve(iter([grid, later]), 2) == [later, grid.evolve(4)] == ck.evolve([grid, later], 2, batch=True)
    assert np.array_equal(ck.history(grid, 2)[2], later)
    assert np.array_equal(ck.history({1: later, 2: grid}.values(), 2)[1, 2], later)
    assert (ck.fates(grid).transient, ck.fates(grid).period) == (fate.transient, fate.period)
    assert ck.fates([[grid], [grid]]).period.tolist() == [[fate.period]] * 2
    assert bytes(ck.animate([grid], 3)) == bytes(grid.create_gif(3))


def test_arguments_override_what_is_carried():
    grid = GRIDS[1]
    assert ck.evolve(grid, 2, "Seeds") == grid.with_rule("Seeds").evolve(2)
    assert ck.evolve(grid, 2, wrapped=False) == grid.with_topology("box").evolve(2)
    assert ck.Grid(grid, True, "Bosco") == ck.Grid(grid.cells, rule="Bosco")
    cube = GRIDS[3]
    assert ck.evolve(cube, 2, axes=(1, 2)) == ck.Grid(ck.evolve(cube.cells, 2, wrapped=False, batch=True), False)
    assert ck.evolve([grid, grid], axes=(1, 2)) == [grid.evolve()] * 2
    assert ck.fates(cube, axes=(1, 2)).period.shape == (4,)


def test_unlike_grids_evolve_apart_but_make_no_stack():
    assert ck.evolve(GRIDS, 2) == [grid.evolve(2) for grid in GRIDS]
    box = GRIDS[0]
    for other, advice in [(box.with_rule("Seeds"), "rule="), (box.cells, "topology="), (GRIDS[4], "placed")]:
        with pytest.raises(ValueError, match=advice):
            ck.fates([other, box])


def test_a_pattern_stays_endless():
    tube = ck.load("glider").with_rule("HighLife").with_topology(ck.Topology("tube", across=9))
    assert ck.evolve(tube, 40) == tube.evolve(40) and ck.Pattern(tube) == tube
    assert ck.Pattern(GRIDS[2]) == ck.Pattern.from_grid(GRIDS[2]) == GRIDS[2].to_pattern()
    assert ck.Pattern.from_array(GRIDS[2], x=-3, y=-3) == GRIDS[2].to_pattern()
    for call in [ck.Grid, ck.fates, ck.GameOfLife, lambda cells: ck.evolve(cells, wrapped=True)]:
        with pytest.raises(TypeError, match="placed"):
            call(tube)


def test_a_picture_two_cells_wide_is_not_taken_for_pairs():
    for block in [[[1, 1], [1, 1]], np.ones((2, 2), int)]:
        with pytest.raises(ValueError, match="from_array"):
            ck.Pattern(block)
    assert ck.Pattern([(1, 1), (1, 1)]) == ck.Pattern(np.array([[1, 1]]))


def test_a_game_is_a_box_under_its_rule():
    grid = GRIDS[0].with_rule("HighLife").evolve(2)
    game = ck.GameOfLife(grid)
    later = ck.evolve(game, 3)
    assert isinstance(later, ck.GameOfLife) and (later.grid, later.generation) == (grid.evolve(3), 5)
    assert ck.Grid(game) == grid and np.array_equal(ck.history(game, 3)[3], later.board)
    assert ck.identify(game) == grid.identify()
    game.board = grid.evolve()
    assert game.grid == grid.evolve()
    for other, advice in [(GRIDS[0], "game.rule"), (GRIDS[1], "with_topology")]:
        with pytest.raises(ValueError, match=advice):
            game.board = other
    game.rule, game.board = "StarWars", np.ones((3, 3), bool)
    with pytest.raises(TypeError, match="4 states"):
        game.run_board()


@pytest.mark.parametrize(
    ("shape", "arguments"),
    [
        ((10, 5, 5), {}),
        ((10, 5, 5), {"rule": "B36/S23"}),
        ((10, 5, 5), {"rule": "/2/3"}),
        ((10, 5, 5), {"rule": "WireWorld"}),
        ((4, 1, 5, 5), {"rule": "B5/S4,5"}),
        ((4, 5, 5, 1), {"rule": "B5/S4,5", "batch": True}),
        ((4, 5, 5, 5), {"batch": True}),
    ],
)
def test_an_array_with_two_readings_is_refused_and_the_advice_works(shape, arguments):
    cells, rule = soups(*shape), arguments.get("rule")
    for call, thing in [(ck.evolve, cells), (ck.evolve, da.from_array(cells)), (ck.history, cells.tolist())]:
        with pytest.raises(ValueError, match="axes=") as refusal:
            call(thing, 2, **arguments)
    axes = tuple(map(int, re.search(r"axes=\((.*?), (.*?)\)", str(refusal.value)).groups()))
    assert [shape[axis] for axis in axes] == [5, 5] and ck.evolve(cells, 2, rule, axes=axes).shape == shape


def test_a_cube_can_say_that_it_is_one():
    cube = soups(4, 5, 6)
    assert np.array_equal(ck.evolve(cube, 1, axes="all"), ck.Grid(cube).evolve())
    assert np.array_equal(ck.history(cube, 1, rule="B5/S4,5")[1], ck.Grid(cube, rule="B5/S4,5").evolve())
    assert (ck.fates(cube).period.shape, ck.fates(cube, axes="all").period.shape) == ((4,), ())
    assert bytes(ck.draw(cube, axes="all")) == bytes(ck.draw(ck.Grid(cube)))
    for call, cells in [(ck.identify, cube), (ck.animate, cube[:, None]), (ck.fates, cube[..., None])]:
        with pytest.raises(ValueError, match="4 boards"):
            call(cells)


@pytest.mark.parametrize("convert", [list, np.array, lambda cells: np.array(cells, float), da.from_array])
def test_any_array_will_do(convert):
    cells, grid = convert(GLIDER), ck.Grid(GLIDER)
    assert bytes(ck.draw(cells)) == bytes(ck.draw(grid))
    assert bytes(ck.draw([cells, cells])) == bytes(ck.draw(convert([GLIDER, GLIDER]))) == bytes(ck.draw([grid, grid]))
    assert bytes(ck.animate(cells, 3, wrapped=False)) == bytes(grid.with_topology("box").create_gif(3))
    assert ck.identify(cells, topology="plane").name == "glider"
    assert ck.find_parent(cells, topology="plane").solutions[0].evolve() == grid.to_pattern()
    assert ck.find_parent(cells).result == ck.find_parent(grid).result
    assert cells in ck.load("glider") and cells in grid.placed((8, 8)) and cells not in ck.load("block")
    assert ck.find_spaceship((5, 5), 4, (1, 1), template=cells).solutions[0].match(grid)


def test_a_template_has_free_cells_and_brings_its_rule():
    rows, numbers = ["OO?", "O.?", "???"], np.array([[1, 1, np.nan], [1, 0, np.nan], [np.nan] * 3])
    expected = ck.find_still_life((3, 3), template=rows, all=True).solutions
    assert [found.population for found in expected] == [5, 6]
    for template in [numbers, np.ma.masked_invalid(numbers), np.array(rows), [list(row) for row in rows]]:
        assert ck.find_still_life((3, 3), template=template, all=True).solutions == expected
    dot = ck.Pattern([(0, 0)], "B3/S0")
    assert ck.find_still_life((1, 1), template=dot) and not ck.find_still_life((1, 1), template=dot, rule="Life")
    with pytest.raises(ValueError, match=r"\[0, 1\] is 2"):
        ck.find_still_life((3, 3), template=[[1, 2]])


@pytest.mark.parametrize(
    ("rule", "kernel"),
    [
        ("B2/S34H", [[1, 1, 0], [1, 0, 1], [0, 1, 1]]),
        ("B2/S3/C4V", [[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
        ("R2,C3,M1,S2..3,B3..3,NN", np.add.outer(abs(np.r_[-2:3]), abs(np.r_[-2:3])) <= 2),
        ("R4,C0,M0,S2..3,B3..3,NM", np.arange(81).reshape(9, 9) != 40),
    ],
)
@pytest.mark.parametrize("wrapped", [True, False])
def test_neighbour_counts_are_those_of_the_rule(rule, kernel, wrapped):
    states = np.random.RandomState(1).randint(ck.Rule(rule).states, size=(3, 70))
    padded = np.pad(states == 1, len(kernel) // 2, "wrap" if wrapped else "constant")
    expected = (np.lib.stride_tricks.sliding_window_view(padded, np.shape(kernel)) * kernel).sum(axis=(2, 3))
    assert np.array_equal(ck.Grid(states, wrapped, rule).neighbour_counts(), expected)


def test_a_period_has_no_limit_unless_one_is_given():
    glider = ck.load("glider")
    assert [glider.placed((8, 8)).period(limit) for limit in (None, 32, 31)] == [32, 32, -1]
    assert glider.placed((37, 41)).period() == 4 * 37 * 41
    assert glider.placed((8, 8), "box").period() == -1


@pytest.mark.parametrize(
    "rows",
    [
        ["--X-", "----"],
        ["..*.\n", "....\n"],
        ["0010", "0000"],
        ["..0.", "...."],
        "0,0,1,0\n0,0,0,0",
        "\n  . . O .\n  . . . .\n",
        "⬜⬜⬛⬜\n⬜⬜⬜⬜",
        "..O. ....",
        ["  * ", ""],
        "x = 4, y = 2\n2bo!",
    ],
)
def test_rows_may_be_any_drawing(rows):
    assert ck.Grid.from_rows(rows, False, "HighLife") == ck.Grid([[0, 0, 1, 0], [0] * 4], False, "HighLife")
    assert ck.Grid.from_rows(rows).topology == "torus"


def test_rows_keep_their_states():
    assert ck.Grid.from_rows("bo$2bo$3o!") == ck.Grid(GLIDER)
    assert ck.Grid.from_rows(["012", "330"], rule="WireWorld").rows() == [".O2", "33."]
    assert ck.Grid.from_rows(GRIDS[1].to_bytes().decode()) == GRIDS[1]
    assert ck.Grid.from_rows(GRIDS[2].rows(), rule="StarWars") == GRIDS[2]


@pytest.mark.parametrize("topology", ["tube", ck.Topology("strip", across=5), "plane"])
def test_the_advice_on_an_endless_topology_works(topology):
    with pytest.raises(ValueError, match="endless") as refusal:
        ck.evolve(GLIDER, topology=topology)
    advice = str(refusal.value).partition("use ")[2]
    assert eval(advice, {**vars(ck), "cells": GLIDER, "N": 5}).population == 5


def test_a_file_is_told_how_to_get_onto_a_tube():
    with pytest.raises(ValueError, match=r"pattern.with_topology\(Topology\('tube', across=N"):
        ck.load("glider", size=(8, 8), topology="tube")
