"""Rules of many states and long range, against plain NumPy."""

import io
import pickle

import conwaykit as ck
import dask.array as da
import numpy as np
import pytest
from PIL import Image


def star_wars(cells):
    count = sum(np.roll(cells == 1, (y, x), (-2, -1)).astype(int) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x)
    lives = np.where(cells == 0, count == 2, (cells == 1) & np.isin(count, (3, 4, 5)))
    return np.where(lives, 1, np.where(cells == 0, 0, (cells + 1) % 4))


def cyclic(block):
    wanted = (block[1, 1] + 1) % 5
    return wanted if wanted in (block[0, 1], block[1, 0], block[1, 2], block[2, 1]) else block[1, 1]


SOUPS = np.random.RandomState(1).randint(4, size=(30, 12, 17))


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
def test_arrays_hold_state_numbers(dtype):
    soups, expected = SOUPS.astype(dtype), star_wars(star_wars(SOUPS))
    later = ck.evolve(soups, 2, "StarWars", batch=True)
    assert later.dtype == dtype and (later == expected).all()
    assert (ck.evolve(soups[0], 2, "345/2/4") == expected[0]).all()
    assert (ck.history(soups, 2, axes=(1, 2), rule="345/2/4")[:, 2] == expected).all()


def test_booleans_give_way_to_bytes():
    start, expected = SOUPS[0] == 1, star_wars((SOUPS[0] == 1).astype(int))
    assert (ck.evolve(start, 1, "StarWars") == expected).all()
    assert (ck.history(start, 1, rule="StarWars")[1] == expected).all()
    with pytest.raises(TypeError, match="4 states"):
        ck.history(start, 1, rule="StarWars", out=np.empty((2, 12, 17), bool))


@pytest.mark.parametrize("bad", [4, -1, 260, 1.5])
def test_a_cell_that_is_no_state_is_named(bad):
    with pytest.raises(ValueError, match=r"cell at \[0, 1\]"):
        ck.Grid([[0, bad]], rule="StarWars")


def test_grids_and_patterns_keep_their_states():
    grid = ck.Grid(SOUPS[0], rule="StarWars")
    assert grid.states.dtype == np.uint8 and (grid.evolve().states == star_wars(SOUPS[0])).all()
    assert (grid.cells == (SOUPS[0] != 0)).all() and grid.population == np.count_nonzero(SOUPS[0])
    assert (ck.history(grid, 1)[1] == grid.evolve()[:]).all()
    assert (ck.Pattern.from_array(SOUPS[0], "StarWars").to_array() == SOUPS[0]).all()
    fate = grid.fate()
    assert ck.fates([grid, grid], limit=10**6).period.tolist() == [fate.period] * 2


def test_a_function_makes_a_rule():
    rule = ck.Rule.from_function(cyclic, states=5, neighbours=4)
    cells = np.random.RandomState(2).randint(5, size=(9, 9))
    blocks = ck.neighbourhoods(np.pad(cells, 1, "wrap"))
    assert ck.evolve(cells, 1, rule).tolist() == [[cyclic(block) for block in row] for row in blocks]
    assert (str(rule), rule.states) == ("cyclic", 5)
    assert ck.Rule.from_function(lambda block: block.sum() - block[1, 1] == 3 or block.sum() == 3) == ck.Rule("Life")
    with pytest.raises(ZeroDivisionError):
        ck.Rule.from_function(lambda block: 1 // 0)
    dice = np.random.default_rng(1)
    with pytest.raises(ValueError, match="gives both"):
        ck.Rule.from_function(lambda block: block[1, 1] and dice.random() < 0.99)


def test_digits_that_may_be_one_count_are_refused_on_three_axes():
    with pytest.raises(ValueError, match="one count or two"):
        ck.Grid(np.zeros((3, 3, 3)), rule="B10/S10")
    assert str(ck.Grid(np.zeros((3, 3, 3)), rule="B10,/S10").rule) == "B10-10/S10-10"


def test_everything_pickles_with_its_rule():
    rules = [ck.Rule.from_function(cyclic, 5, 4), ck.Rule("LifeHistory", states=True), ck.Rule("WireWorld")]
    kernels = ["R2,C4,S2-3,5,B3", "R3,C4,S2-3,B3,N#", "R2,C4,S2,B3,N@891891H", "R1,C4,S6-20,B9,NW1212a2121,0a21"]
    for rule in [*rules, *map(ck.Rule, kernels)]:
        grid = ck.Grid(SOUPS[0], rule=rule).with_generation(9)
        for thing in (rule, grid, grid.to_pattern()):
            assert pickle.loads(pickle.dumps(thing)) == thing
        assert ck.loads(grid.to_bytes(), states=True) == grid == ck.loads(grid.to_bytes(), rule=rule)


def test_a_table_is_read_afresh_from_its_folder(tmp_path):
    for result in (1, 2):
        table = f"@RULE Dot\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n10000{result}"
        (tmp_path / "Dot.rule").write_text(table)
        assert ck.loads("x = 1, y = 1, rule = Dot\nA!", rules=tmp_path).evolve().to_array().tolist() == [[result]]
        assert ck.Rule("Dot", rules=[tmp_path]) == ck.Rule(tmp_path / "Dot.rule") == ck.Rule(table)


@pytest.mark.parametrize("rule", ["StarWars", "R3,C4,M1,S8..20,B9..13,NC"])
def test_dask_chunks_see_as_far_as_the_rule_does(rule):
    cells = np.random.RandomState(3).randint(4, size=(40, 50))
    assert (ck.evolve(da.from_array(cells, chunks=(20, 13)), 7, rule).compute() == ck.evolve(cells, 7, rule)).all()


def test_pictures_are_in_colour():
    wire = ck.Grid([[0, 1, 2, 3]], rule="WireWorld")
    image = Image.open(io.BytesIO(wire.to_bytes("png", ck.Style(cell_size=1)))).convert("RGB")
    assert np.asarray(image).tolist() == [[[24, 24, 32], [60, 150, 255], [255, 255, 255], [235, 140, 30]]]
    assert repr(wire) == "⬜⬛🟥🟧"
    shown = wire.plot().images[-1]
    assert shown.to_rgba(shown.get_array(), bytes=True)[..., :3].tolist() == np.asarray(image).tolist()
