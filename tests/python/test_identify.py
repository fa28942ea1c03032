import pickle

import conwaykit as ck
import pytest


def test_identify_names_the_ash_and_keeps_the_file_s_words() -> None:
    found = ck.identify(ck.load("r-pentomino"))
    assert (found.result, found.kind, found.lifespan, found.counts["xq4_153"]) == ("found", "ash", 1103, 6)
    assert found.about.name == "r-pentomino"
    assert str(found).startswith("Settles after 1,103 generations into 8 blocks")
    assert pickle.loads(pickle.dumps(found)) == found


def test_an_oscillator_has_a_rotor_within_its_envelope() -> None:
    found = ck.Pattern([(0, 0), (1, 0), (2, 0)]).identify()
    assert (found.name, found.heat, found.displacement) == ("blinker", 4, (0, 0))
    assert found.envelope is not None
    assert found.rotor is not None
    assert found.envelope - found.rotor == ck.Pattern([(1, 0)])


def test_what_is_not_proved_is_unknown() -> None:
    found = ck.load("acorn").identify(limit=100)
    assert (found.result, found.kind) == ("unknown", None)
    assert found.seen is not None
    assert found.seen.generations == 100


def test_objects_and_matches_agree_on_where_the_gliders_are() -> None:
    ash, glider = ck.load("r-pentomino").evolve(1200), ck.load("glider")
    objects = ash.objects()
    assert (len(objects), objects.unsettled) == (25, 0)
    places = {(match.x, match.y) for match in ash.match(glider, orientations=True, phases=True)}
    assert places == {(one.x, one.y) for one in objects if one.name == "glider"}
    assert len(places) == 6


def test_a_part_or_a_cell_can_be_in_a_pattern() -> None:
    gun = ck.load("gosper-gun")
    assert isinstance(gun, ck.Pattern)
    assert ck.load("block") in gun
    assert ck.load("pond") not in gun
    assert (0, 4) in gun
    with pytest.raises(ValueError, match="no live cells"):
        gun.match(ck.Pattern())
    with pytest.raises(TypeError, match="Grid or a Pattern"):
        ck.identify("glider")  # type: ignore[type-var]


def test_results_have_the_types_that_they_declare() -> None:
    glider = ck.load("glider")
    assert glider.fate() == ck.Fate(0, 4, (1, 1), "spaceship", "xq4_153")
    assert glider.objects()[0] == ("xq4_153", "glider", "spaceship", 0, 0, 3, 3, 4, (1, 1))
    on_torus = glider.placed((4, 8, 12)).with_rule("B/S0-26").identify()
    assert (on_torus.kind, on_torus.displacement, on_torus.split) == ("still-life", (0, 0, 0), False)


def test_the_marks_of_a_history_rule_change_no_verdict() -> None:
    marked = ck.loads("x = 5, y = 3, rule = LifeHistory\nBC2BD$2BA$3A!", states=True)
    assert marked.identify().name == "glider"
    assert marked.fate() == ck.load("glider").fate()
    assert marked.evolve(40).objects().counts == {"xq4_153": 1}
