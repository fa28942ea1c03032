"""Spaceships of any length: verdicts against qfind's and against the search in a box, and sharing the work."""

import json
import os
import pickle
import random

import conwaykit as ck
import pytest

LETTERS = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""]
ORTHOGONAL = ["c/1", "2c/2", "c/2", "2c/3", "c/3", "2c/4", "c/4", "3c/6"]
DIAGONAL = ["c/2d", "c/3d", "c/4d", "2c/4d", "2c/6d"]
SYMMETRIES = ["C1", "mirror", "gutter", "glide"]


def test_verdicts_are_those_of_qfind(root):
    for row in map(json.loads, (root / "crates/conwaykit/tests/data/ships.jsonl").read_text().splitlines()):
        if row["cost"] != "benchmark":
            given = {key: row[key] for key in ("period", "rule", "width", "symmetry")}
            assert ck.find_spaceship(shift=(0, -row["shift"]), **given).result == row["result"], row


def calm_rule(dice):
    """An isotropic rule in which few cells are born, so that small ships are common."""

    def transitions(chances):
        for count, letters in enumerate(LETTERS):
            chosen = [letter for letter in letters or [""] if dice.random() < chances[min(count, 4)]]
            yield f"{count}{''.join(chosen)}" if chosen else ""

    births = dice.choice([(0, 0, 0, 0.8, 0.3), (0, 0, 0.4, 0.4, 0.3), (0, 0, 0.6, 0.2, 0.2)])
    return f"B{''.join(transitions(births))}/S{''.join(transitions((0.3, 0.3, 0.6, 0.6, 0.3)))}"


def shape(ship):
    """The width, the symmetries and the box of a ship that travels up, or up and left, from the engine alone."""
    fate = ship.fate()
    period, slant, shift = fate.period, int(fate.displacement[0] != 0), -fate.displacement[1]
    cells = [[(int(x), int(y)) for x, y in ship.evolve(t).coordinates()] for t in range(period)]
    # Each cell as how far it is across the line of travel, and twice how far along it.
    phases = [{(x - slant * y, y + (x if slant else y)) for x, y in phase} for phase in cells]
    across = {place for phase in phases for place, _ in phase}
    axis = min(across) + max(across)
    mirrored, glided = ({(axis - place, along - by) for place, along in phases[0]} for by in (0, shift))
    has = {
        "C1": True,
        "mirror": mirrored == phases[0],
        "gutter": mirrored == phases[0] and axis % 2 == 0 and axis // 2 not in across,
        "glide": period % 2 == 0 and glided == phases[period // 2],
    }
    xs, ys = zip(*(cell for phase in cells for cell in phase), strict=True)
    box = max(ys) - min(ys) + 1, max(xs) - min(xs) + 1
    return max(across) - min(across) + 1, {name for name in has if has[name]}, box


def test_a_box_holds_no_ship_that_the_strip_misses_and_holds_any_that_it_finds():
    dice, met = random.Random(1), set()
    for _ in range(int(os.environ.get("CONWAYKIT_TEST_RULES", "120"))):
        rule = calm_rule(dice)
        for speed in ORTHOGONAL + DIAGONAL:
            asked = {"speed": speed, "rule": rule, "threads": 1}
            boxed = ck.find_spaceship((5, 5), all=True, method="backtrack", **asked).solutions
            for width, symmetry in {(width, one) for width, has, _ in map(shape, boxed[:20]) for one in has}:
                assert ck.find_spaceship(width=width, symmetry=symmetry, **asked), (asked, width, symmetry)
                met.add((speed in DIAGONAL, symmetry))
            for symmetry, most in zip(SYMMETRIES, [4, dice.choice([5, 6]), 7, dice.choice([4, 5])], strict=True):
                if found := ck.find_spaceship(width=most, symmetry=symmetry, **asked):
                    width, has, box = shape(found.solutions[0])
                    assert found.width == width <= most and symmetry in has, (asked, symmetry)
                    assert box[0] * box[1] > 30 or ck.find_spaceship(box, **asked), (asked, symmetry)
    assert {symmetry for _, symmetry in met} == set(SYMMETRIES) and {diagonal for diagonal, _ in met} == {False, True}


@pytest.mark.parametrize(("symmetry", "width"), [("C1", 4), ("glide", 4), ("mirror", 11), ("gutter", 11)])
def test_gliders_have_each_diagonal_symmetry(symmetry, width):
    found = ck.find_spaceship(speed="c/4d", symmetry=symmetry)
    own_width, has, _ = shape(found.solutions[0])
    assert found.width == own_width == width and symmetry in has


def test_the_outcome_is_that_of_the_command(cli):
    found = ck.find_spaceship(speed="c/3", width=range(10, 16), symmetry="mirror", threads=1)
    line = "find spaceship --speed c/3 --width 10..15 --symmetry mirror --threads 1 --json"
    printed = json.loads(cli(*line.split()))
    assert all(getattr(found, key) == printed[key] for key in ("result", "cells", "width", "symmetry", "apgcode"))
    assert found.ships == [(found.population, found.width, "mirror", found.solutions[0].fate().apgcode)]
    assert found.settled[0] == (10, "mirror") and pickle.loads(pickle.dumps(found)) == found


def test_a_search_that_stops_carries_on_from_its_checkpoint(tmp_path):
    asked = {"speed": "c/5", "width": 15, "symmetry": "mirror", "checkpoint": tmp_path / "saved.json"}
    stopped = ck.find_spaceship(timeout=1e-6, **asked)
    assert (stopped.result, stopped.width) == ("unknown", 15) and stopped.partial and stopped.depth
    assert ck.find_spaceship(memory=20 << 20, **asked).result == "none"


def test_shards_and_dask_give_the_same_verdicts(tmp_path):
    from distributed import Client

    with Client(processes=False, n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        for width, verdict in (13, "none"), (15, "found"):
            asked = {"speed": "2c/5", "width": (11, width), "symmetry": "gutter"}
            assert ck.find_spaceship(client=client, **asked).result == verdict
            paths = [tmp_path / f"{width}-{index}.json" for index in (1, 2, 3)]
            for index, path in enumerate(paths, 1):
                ck.find_spaceship(shard=(index, 3), checkpoint=path, **asked)
            assert ck.merge_ships(paths).result == verdict
        assert ck.find_spaceship(speed="c/7", width=19, symmetry="mirror", client=client, timeout=1e-6).partial


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ({}, TypeError, "either a speed"),
        ({"speed": "c/4", "period": 4}, TypeError, "either a speed"),
        ({"speed": 0.25}, TypeError, "such as '2c/5'"),
        ({"speed": "c/4", "size": (5, 5), "width": 5}, ValueError, "has no size"),
        ({"speed": "c/4", "minimal": True}, ValueError, "needs a size"),
        ({"speed": "c/4", "topology": "torus"}, ValueError, "on the plane"),
        ({"speed": "c/4", "width": range(3, 9, 2)}, ValueError, "step"),
        ({"speed": "c/4", "rule": "B03/S23"}, ValueError, "B0"),
        ({"period": 6, "shift": (2, 1)}, ValueError, "oblique"),
        ({"speed": "c/4", "wide": 5}, TypeError, "wide"),
    ],
)
def test_bad_arguments_are_refused(given, error, cause):
    with pytest.raises(error, match=cause):
        ck.find_spaceship(**given)
