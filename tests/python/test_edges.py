"""Edges for each axis, frozen cells and chance, against SciPy and through every way in."""

import itertools
import pickle

import conwaykit as ck
import dask.array as da
import numpy as np
import pytest
from scipy import ndimage

PADDING = {
    "wrap": {"mode": "wrap"},
    "reflect": {"mode": "symmetric"},
    "dead": {"constant_values": 0},
    "live": {"constant_values": 1},
    "grow": {"constant_values": 0},
}
CHANCES = [{"noise": 0.004}, {"noise": 0.2}, {"update": 0.5}, {"update": 0.8, "noise": 0.01}]


def soup(shape, seed=0, density=0.5):
    return (np.random.default_rng(seed).random(shape) < density).astype(np.uint8)


def padded(cells, edges, reach=1):
    for axis, edge in enumerate(edges):
        cells = np.pad(cells, [(reach * (axis == other),) * 2 for other in range(cells.ndim)], **PADDING[edge])
    return cells.astype(int)


def counts_by_scipy(cells, edges, reach=1):
    totals = ndimage.correlate(padded(cells, edges, reach), np.ones((2 * reach + 1,) * cells.ndim, int))
    return totals[(slice(reach, -reach),) * cells.ndim] - cells


def by_scipy(cells, steps, edges, born=(3,), survive=(2, 3), frozen=None, reach=1):
    margins = [(steps * reach * (edge == "grow"),) * 2 for edge in edges]
    frozen = np.pad(np.zeros_like(cells) if frozen is None else frozen, margins)
    cells = np.pad(cells, margins)
    for _ in range(steps):
        counts = counts_by_scipy(cells, edges, reach)
        cells = np.where(frozen, cells, np.where(cells, np.isin(counts, survive), np.isin(counts, born)))
    return cells


def all_edges(axes):
    return [edges for edges in itertools.product(PADDING, repeat=axes) if not {"live", "grow"} <= set(edges)]


@pytest.mark.parametrize("shape", [(40,), (9, 140), (5, 4, 6)])
def test_every_mix_of_edges_matches_scipy(shape):
    random, most = np.random.default_rng(1), 3 ** len(shape)
    for seed, edges in enumerate(all_edges(len(shape))):
        born, survive = (np.flatnonzero(random.random(most) < 0.4) for _ in range(2))
        born = born[born > 0] if "grow" in edges else born
        rule = ck.Rule.from_tables(np.isin(range(most), survive), np.isin(range(most), born))
        cells, frozen, steps = soup(shape, seed), soup(shape, seed + 1, 0.2 * (seed % 2)), 1 + seed % 3 * 3
        found = ck.evolve(cells, steps, rule, topology=edges, frozen=frozen, axes="all")
        assert np.array_equal(found, by_scipy(cells, steps, edges, born, survive, frozen)), edges
        assert np.array_equal(ck.neighbour_counts(cells, rule, "all", topology=edges), counts_by_scipy(cells, edges))


def test_a_range_beyond_the_grid_reflects_as_in_scipy():
    cells, rule = soup((3, 20)), "R4,C0,M0,S30..50,B35..45,NM"
    assert np.array_equal(
        ck.neighbour_counts(cells, rule, topology="reflect") + cells,
        ndimage.correlate(cells.astype(int), np.ones((9, 9), int), mode="reflect"),
    )
    for edges in all_edges(2):
        expected = by_scipy(cells, 2, edges, range(35, 46), range(30, 51), reach=4)
        assert np.array_equal(ck.evolve(cells, 2, rule, topology=edges), expected), edges


@pytest.mark.parametrize("shape", [(5,), (3, 3), (3, 7), (3, 1, 5)])
def test_random_kernels_edges_and_masks_match_scipy(shape):
    random, reach = np.random.default_rng(2), max(shape) // 2
    for seed, edges in enumerate(all_edges(len(shape))):
        kernel, born, survive = random.integers(-1, 4, shape), random.integers(1, 12, 5), random.integers(0, 12, 6)
        kernel.flat[0] = 1
        rule, size = ck.Rule.from_kernel(kernel, born=born, survive=survive), (4, 9, 70)[-len(shape) :]
        cells, frozen = soup(size, seed, 0.3), soup(size, seed + 1, 0.2 * (seed % 2))
        found = ck.evolve(cells, 2, rule, topology=edges, frozen=frozen, axes="all")
        cells, frozen = (
            np.pad(each, [(2 * reach * (edge == "grow"),) * 2 for edge in edges]) for each in (cells, frozen)
        )
        for _ in range(2):
            counts = ndimage.correlate(padded(cells, edges, reach), kernel)[(slice(reach, -reach),) * len(shape)]
            cells = np.where(frozen, cells, np.where(cells, np.isin(counts, survive), np.isin(counts, born)))
        assert np.array_equal(found, cells), edges


def test_a_row_under_wolfram_s_rules():
    row, frozen, chance = soup(300), soup(300, 1, 0.1), {"update": 0.5, "noise": 0.05, "seed": 1}
    updated = ck.evolve(0 * row, 1, "W255", update=0.5, seed=1)
    flipped = ck.evolve(0 * row, 1, "W0", noise=0.05, seed=1)
    for edge in "wrap", "dead", "live", "reflect":
        wide = padded(row, [edge])
        stepped = wide[:-2] ^ (row | wide[2:])
        expected = np.where(frozen, row, np.where(updated, stepped, row) ^ flipped)
        assert np.array_equal(ck.evolve(row, 1, "W30", topology=edge, frozen=frozen, **chance), expected)
    assert ck.evolve([1], 3, "W30", topology="grow").tolist() == [1, 1, 0, 1, 1, 1, 1]


@pytest.mark.parametrize(("axes", "population"), [(3, 112), (4, 848), (6, 35_936)])
def test_a_flat_glider_grows(axes, population):
    glider = ck.load("glider").to_array().reshape((1,) * (axes - 2) + (3, 3))
    later = ck.evolve(glider, 6, axes="all", topology="grow")
    assert (later.shape, later.sum()) == ((13,) * (axes - 2) + (15, 15), population)
    assert ck.populations(glider, 6, axes="all", topology="grow")[-1] == population


def test_growing_on_two_axes_is_the_plane():
    start = ck.load("r-pentomino").to_grid().with_topology("grow")
    later = start.evolve(300).evolve(803)
    assert later.size == (2209, 2209)
    assert later.to_pattern() == start.to_pattern().evolve(1103)


@pytest.mark.parametrize("chance", CHANCES)
@pytest.mark.parametrize("rule", ["B3/S23", "BriansBrain", "WireWorld"])
def test_every_way_in_meets_the_same_chances(chance, rule):
    cells, edges = soup((40, 70)), ("wrap", "reflect")
    conditions = {"frozen": soup((40, 70), 1, 0.1), "seed": 7, **chance}
    keywords = {"rule": rule, "topology": edges, **conditions}
    frames = ck.history(cells, 20, **keywords)
    assert np.array_equal(ck.evolve(cells, 20, **keywords), frames[20])
    assert np.array_equal(ck.populations(cells, 20, **keywords), (frames > 0).sum(axis=(1, 2)))
    assert np.array_equal(ck.evolve(da.from_array(cells, (13, 30)), 20, **keywords).compute(), frames[20])
    assert not np.array_equal(ck.evolve(cells, 20, **keywords | {"seed": 8}), frames[20])

    plain, kept = ck.Grid(cells, rule=rule, topology=edges), ck.Grid(cells, **keywords)
    assert plain.evolve(7, **conditions).evolve(13, **conditions) == ck.Grid(frames[20], rule=rule, topology=edges)
    assert pickle.loads(pickle.dumps(kept.evolve(7))).evolve(13) == ck.Grid(frames[20], **keywords)
    assert np.array_equal(ck.history([kept.evolve(7)] * 2, 13), [frames[7:]] * 2)
    assert [sample.population for sample in kept.trace(20)] == (frames > 0).sum(axis=(1, 2)).tolist()
    assert bytes(ck.animate(cells, 5, **keywords)) == bytes(kept.create_gif(5)) != bytes(plain.create_gif(5))
    for game in ck.GameOfLife(cells, **keywords), ck.GameOfLife(kept):
        game.run_board(7)
        game.run_board(13)
        assert np.array_equal(game.board, frames[20])


def test_a_cell_updates_and_then_flips_unless_it_is_frozen():
    dead, frozen = np.zeros((500, 500), bool), soup((500, 500)) == 1
    always_born = ck.Rule.from_tables([True] * 9, [True] * 9)
    for update, noise in (0.3, 0), (1, 0.002), (0.3, 0.1), (0, 1), (0.001, 0):
        later = ck.evolve(dead, 1, always_born, update=update, noise=noise, frozen=frozen, seed=1)
        share = update * (1 - noise) + (1 - update) * noise
        assert not later[frozen].any()
        assert later[~frozen].mean() == pytest.approx(share, abs=5 * np.sqrt(share * (1 - share) / 125_000))
    assert not np.array_equal(ck.evolve(dead, noise=0.1), ck.evolve(dead, noise=0.1))


@pytest.mark.parametrize("edges", [("live", "dead"), ("grow", "wrap"), ("reflect", "grow")])
@pytest.mark.parametrize("chance", [{}, {"update": 0.6}, {"noise": 0.005}])
def test_the_grids_of_a_stack_in_any_chunks(edges, chance):
    if "noise" in chance and "grow" in edges:
        edges = ("wrap", "wrap")
    boards = soup((18, 5, 21))
    for frozen in soup((18, 21), 1, 0.2), soup((18, 5, 21), 2, 0.2):
        keywords = {"axes": (0, 2), "topology": edges, "frozen": frozen, "seed": 3, **chance}
        later = ck.evolve(boards, 9, **keywords)
        assert np.array_equal(ck.evolve(da.from_array(boards, (10, 2, 12)), 9, **keywords).compute(), later)
        assert np.array_equal(ck.history(boards, 10, 3, **keywords)[-1], later)
        if not chance:
            own = frozen if frozen.ndim == 2 else frozen[:, 4]
            assert np.array_equal(later[:, 4], by_scipy(boards[:, 4], 9, edges, frozen=own))
    same = ck.evolve(np.zeros((2, 30, 30), int), noise=0.3, seed=1, batch=True)
    assert not np.array_equal(*same)


def test_a_game_grows_with_its_frozen_cells():
    cells, frozen = soup((5, 6)), soup((5, 6), 1, 0.3)
    game = ck.GameOfLife(cells, topology="grow", frozen=frozen)
    game.run_board(2)
    game.run_board(3)
    assert np.array_equal(game.board, by_scipy(cells, 5, ["grow"] * 2, frozen=frozen))
    assert game.grid == ck.Grid(cells, topology="grow", frozen=frozen).evolve(5)


def test_a_game_takes_only_a_board_that_would_run_as_its_own():
    game = ck.GameOfLife((6, 6), topology=("wrap", "dead"), noise=0.1)
    game.board = game.grid.evolve(2)
    for other in ck.Grid(game.board), game.grid.with_conditions(update=0.5):
        with pytest.raises(ValueError, match="the game"):
            game.board = other


def test_grids_are_values():
    cells = soup((4, 5))
    cylinder = ck.Grid(cells, topology=["wrap", "dead"])
    assert (cylinder.topology, cylinder.wrapped) == (("wrap", "dead"), False)
    assert ck.Grid(cells, topology=("wrap", "wrap")) == ck.Grid(cells, True, topology="wrap") == ck.Grid(cells)
    assert ck.Grid(cells, frozen=False, noise=0, seed=4) == ck.Grid(cells)
    grids = [cylinder, cylinder.with_topology("dead,wrap"), ck.Grid(cylinder, frozen=cells)]
    grids += [ck.Grid(cylinder, noise=0.5, seed=seed) for seed in (1, 2)]
    assert len(set(grids)) == len(grids)
    assert pickle.loads(pickle.dumps(grids)) == grids
    assert ck.loads(cylinder.to_bytes("npy")) == cylinder
    with pytest.warns(UserWarning, match="frozen cells"):
        grids[2].to_bytes("npy")
    for edges in all_edges(2):
        assert np.array_equal(ck.Grid(cells, topology=edges).padded_cells, padded(cells, edges))


@pytest.mark.parametrize("edges", [("wrap", "dead"), ("reflect", "wrap"), ("dead", "reflect"), "reflect"])
def test_a_census_counts_the_cycles_that_fates_finds(edges):
    boards = np.array(list(itertools.product((0, 1), repeat=12))).reshape(-1, 3, 4)
    periods, states = np.unique(ck.fates(boards, topology=edges).period, return_counts=True)
    report = ck.census((3, 4), topology=edges)
    assert [(each.period, each.states) for each in report.periods] == list(zip(periods, states, strict=True))


def test_frozen_cells_have_cycles():
    boards, frozen = soup((40, 6, 6)), soup((6, 6), 1, 0.2)
    fates = [ck.Grid(board, frozen=frozen).fate() for board in boards]
    assert ck.fates(boards, frozen=frozen).transient.tolist() == [fate.transient for fate in fates]
    glider = ck.load("glider").placed((8, 8))
    assert ck.Grid(glider, frozen=glider).identify().kind != "spaceship"


NOISY, CELLS = ck.Grid(soup((6, 6)), noise=0.1), soup((6, 6))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (NOISY.fate, "noise"),
        (NOISY.period, "noise"),
        (lambda: NOISY.period(5), "noise"),
        (NOISY.identify, "noise"),
        (NOISY.objects, "noise"),
        (NOISY.to_pattern, "noise"),
        (lambda: NOISY.placed((9, 9)), "noise"),
        (lambda: ck.find_parent(NOISY), "noise"),
        (lambda: ck.fates([NOISY] * 99), "noise"),
        (lambda: ck.fates(CELLS, update=0.5), "update"),
        (lambda: ck.fates(CELLS, topology="grow"), "grow"),
        (lambda: ck.history([NOISY, ck.Grid(CELLS)], 1), "different"),
        (lambda: ck.history([NOISY, NOISY.evolve()], 1), "generation"),
        (lambda: ck.find_parent(CELLS, topology="live"), "live"),
        (lambda: ck.widths(rows=3, period=2, topology="reflect"), "reflect"),
        (lambda: ck.load("glider").evolve(noise=0.1), "finite grid"),
        (lambda: ck.evolve(CELLS, noise=float("nan")), "probability"),
        (lambda: ck.evolve(CELLS, update=-1), "probability"),
        (lambda: ck.evolve(CELLS, noise=0.1, seed=-1), "seed"),
        (lambda: ck.evolve(CELLS, frozen=CELLS[1:]), "shape"),
        (lambda: ck.evolve(CELLS, frozen=2 * CELLS), "frozen must be"),
        (lambda: ck.evolve(CELLS, topology=("wrap",) * 3), "3 edges"),
        (lambda: ck.evolve(CELLS, topology=("torus", "box")), "wrap, dead"),
        (lambda: ck.evolve(CELLS, wrapped=True, topology=("wrap", "dead")), "contradicts"),
        (lambda: ck.evolve(CELLS, noise=0.1, topology="grow"), "noise"),
        (lambda: ck.evolve(CELLS, 1, "B0/S", topology="grow"), "born"),
        (lambda: ck.evolve(CELLS, 1, ["B3/S", "B0/S"], topology="grow"), "born"),
        (lambda: ck.evolve(CELLS, 10**30, topology="grow"), "memory"),
        (lambda: ck.evolve(da.from_array(CELLS), noise=0.1, topology="grow"), "noise"),
    ],
)
def test_what_cannot_take_them_refuses_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
