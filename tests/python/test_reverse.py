"""Ancestors, still lifes like a picture, stators, and templates of several generations."""

import conwaykit as ck
import numpy as np
import pytest

LONG = 600


def soups(shape, steps, **more):
    return ck.evolve(np.random.RandomState(1).randint(2, size=shape), steps, axes=(-2, -1), **more)


def test_reverse_gives_each_board_its_own_steps():
    boards, steps = soups((2, 3, 14, 12), 9).astype(np.uint8), np.array([1, 2, 3])
    found = ck.reverse(boards, steps, LONG)
    assert (found.cells.shape, found.cells.dtype, found.wrong.tolist()) == (boards.shape, np.uint8, [[0] * 3] * 2)
    for column, each in enumerate(steps):
        assert np.array_equal(ck.evolve(found.cells[:, column], each, axes=(1, 2)), boards[:, column])
    assert ck.reverse(boards[:0]).cells.shape == (0, 3, 14, 12)
    with pytest.raises(ValueError, match="steps has the shape"):
        ck.reverse(boards, [1, 2])


def test_reverse_counts_what_it_gets_wrong_among_the_cells_that_matter():
    noise = np.ma.masked_array(soups((3, 20, 20), 0), mask=np.broadcast_to(np.eye(20), (3, 20, 20)))
    found = ck.reverse(noise, 4, 0.05, rule="B36/S23", wrapped=False)
    ends = ck.evolve(found.cells, 4, rule="B36/S23", wrapped=False, axes=(1, 2))
    assert found.wrong.tolist() == (ends != noise).sum(axis=(1, 2)).tolist()
    assert found.wrong.min() > 0


def test_a_target_s_free_cells_may_be_masked_or_nan_or_drawn():
    rows = ["O???", "????", "????", "????"]
    array = np.where(np.array([list(row) for row in rows]) == "O", 1, np.nan)
    for target in rows, array, np.ma.masked_invalid(array):
        assert ck.find_parent(target, minimal=True).population == 3
    found = ck.find_parent(["???", "?O?", "???"], steps=2, topology="plane")
    assert (0, 0) in found.solutions[0].evolve(2)


def test_none_says_whether_the_child_is_an_orphan():
    pair = ck.Pattern([(0, 0), (1, 0)])
    assert ck.find_parent(pair, rule="B8/S").orphan is True
    none = ck.find_parent(pair, margin=0)
    assert (none.result, none.orphan, none.wrong) == ("none", False, None)
    assert ck.find_parent(pair, rule="B8/S", closest=True, timeout=LONG).wrong == 1


def test_a_still_life_like_an_array_has_its_shape_and_says_how_far_it_is():
    picture = np.zeros((30, 40), bool)
    picture[5:20, 10:30] = True
    found = ck.find_still_life(like=picture, timeout=0.2)
    cells = np.array(found.solutions[0], bool)
    assert np.array_equal(ck.evolve(cells), cells)
    assert found.wrong == (cells != picture).sum()
    with pytest.raises(ValueError, match="give the size"):
        ck.find_still_life()


def test_a_stator_keeps_the_rotor_where_it_is():
    blinker = ck.Pattern([(40, -7), (41, -7), (42, -7)])
    found = ck.find_stator(blinker | ck.load("block").shift(47, -7), timeout=LONG)
    assert (found.solutions, found.complete) == ([blinker], True)


def test_a_template_of_several_generations_may_be_text_or_an_array():
    array = np.full((2, 3, 3), np.nan)
    array[1] = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    words = [[["*"] * 3] * 3, [["0", "0", "0"], ["a", "a", "a"], ["0", "0", "0"]]]
    blocks = [["???"] * 3, ["...", "OOO", "..."]]
    for template in array, words, blocks, [*blocks[0], "", *blocks[1]], "* * *\n* * *\n* * *\n\n0 0 0\n1 1 1\n0 0 0":
        assert ck.find_oscillator((3, 3), 2, template=template).cells == [".O."] * 3
