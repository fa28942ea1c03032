import pickle

import conwaykit as ck
import numpy as np
import pytest


def test_the_algebra_is_that_of_sets_and_arrays():
    first, second = (np.random.RandomState(seed).randint(2, size=(40, 70)) for seed in (1, 2))
    a, b, area = ck.Pattern.from_array(first, x=-9), ck.Pattern.from_array(second, x=-9), (-9, 0, 70, 40)
    for pattern, cells in [
        (a | b, first | second),
        (a & b, first & second),
        (a - b, first > second),
        (a ^ b, first ^ second),
    ]:
        assert np.array_equal(pattern.to_array(area), cells)
    for pattern, cells in [
        (a.rotate(), np.rot90(first, -1)),
        (a.reflect(), first[:, ::-1]),
        (a.reflect("diagonal"), first.T),
    ]:
        assert np.array_equal(pattern, cells)
    assert a.crop((0, 0, 5, 5)) == ck.Pattern.from_array(first[:5, 9:14])
    assert ck.Pattern(a.coordinates()) == a == ck.Pattern.from_grid(ck.Grid(first)).shift(26, 20)
    assert ((-9 + 3, 7) in a) == bool(first[7, 3])
    assert ck.Pattern().to_array().shape == (0, 0)


def test_a_vast_pattern_is_pickled_and_drawn_but_not_expanded():
    gun = ck.load("gosper-gun").evolve(10**12)
    copy = pickle.loads(pickle.dumps(gun))
    assert (copy, copy.generation, hash(copy)) == (gun, 10**12, hash(gun))
    assert gun._repr_png_().startswith(b"\x89PNG") and str(gun.population) in repr(gun)
    for expand in [gun.to_array, gun.to_grid, gun.coordinates, gun.to_bytes]:
        with pytest.raises(ck.TooLargeError):
            expand()


def test_fates_and_traces():
    assert ck.load("xq4_153").fate() == ck.Fate(0, 4, (1, -1), "spaceship", "xq4_153")
    assert ck.load("gosper-gun").fate(1000) is None
    assert [sample.population for sample in ck.load("diehard").trace(130, 129)] == [7, 2, 0]


def test_files_keep_their_words_and_warn_of_losses(tmp_path):
    grid = ck.load("glider", rule="B36/S23:T8+1,6").evolve(5).with_about("One", "Two", ("Three",))
    grid.save(tmp_path / "a.rle.gz")
    back = ck.load(tmp_path / "a.rle.gz")
    assert (back, back.about, back.generation) == (grid, grid.about, 5)
    with pytest.warns(UserWarning, match="the rule"):
        grid.save(tmp_path / "a.csv")
    grid.save(tmp_path / "a.npy")
    assert np.array_equal(np.load(tmp_path / "a.npy"), grid.cells)


@pytest.mark.parametrize("dtype", [bool, np.int8, ">i4", np.uint64, np.float16, np.float32])
def test_numpy_s_own_files_are_read(tmp_path, dtype):
    cells = np.random.RandomState(1).randint(2, size=(3, 4, 70)).astype(dtype)
    for array in [cells, np.asfortranarray(cells)]:
        np.save(tmp_path / "a.npy", array)
        assert ck.load(tmp_path / "a.npy") == ck.Grid(cells)


def test_a_bad_file_names_its_line(tmp_path):
    (tmp_path / "bad.rle").write_text("x = 1, y = 1\n?")
    with pytest.raises(ValueError, match=r"bad\.rle:2:"):
        ck.load(tmp_path / "bad.rle")
    with pytest.raises(FileNotFoundError):
        ck.load(tmp_path / "missing.rle")


def test_a_search_takes_constraints(tmp_path):
    ship = ck.find_spaceship((5, 7), 4, (2, 0), minimal=True)
    assert (ship.solutions[0].fate().apgcode, ship.complete, len(ship.cells)) == ("xq4_6frc", True, 5)
    assert ck.find_still_life((4, 4), population=(9, None), symmetry="D8").result == "none"
    (tmp_path / "middle.txt").write_text("?.?\n???\n???")
    for template in [["?.?", "???", "???"], "?.? ??? ???", tmp_path / "middle.txt"]:
        assert ck.find_oscillator((3, 3), template=template).cells == ["...", "OOO", "..."]
    assert ck.find_oscillator((20, 20), 19, timeout=0.05).result == "unknown"
    with pytest.raises(ValueError, match="period"):
        ck.find_oscillator((4, 4), 0)
    for shift in (1, 1, 1), (1, 1):
        with pytest.raises(ValueError, match="2-D"):
            ck.find_spaceship((4, 4, 4), 4, shift)
    assert ck.find_oscillator((5, 5), 20, topology="torus").solutions[0].fate().period == 20
