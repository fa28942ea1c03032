import pickle

import conwaykit as ck
import pytest


def test_a_range_holds_just_the_rules_under_which_a_pattern_runs_alike() -> None:
    start = ck.load("toad")
    assert isinstance(start, ck.Pattern)
    rules, life = start.rule_range(), set(ck.Rule().transitions)
    every = ck.Rule("B12345678/S012345678").transitions
    assert len(every) == 101
    for changed in every:
        halves = ("".join(name[1:] for name in sorted(life ^ {changed}) if name[0] == half) for half in "BS")
        rule = ck.Rule("B{}/S{}".format(*halves))
        alike = all((start.with_rule(rule).evolve(n) ^ start.evolve(n)).population == 0 for n in (1, 2))
        assert (rule in rules) == alike, changed
    assert "Brian's Brain" not in rules
    assert pickle.loads(pickle.dumps(rules)) == rules
    assert start.identify().maximum_rule == str(rules.maximum)


def test_a_range_needs_an_isotropic_rule() -> None:
    with pytest.raises(ValueError, match="isotropic"):
        ck.Pattern([(0, 0)], rule="B2/S34H").rule_range()
    assert ck.Pattern([(0, 0)]).rule_range(1).count == 2**98


def test_found_rules_do_what_is_said_of_them() -> None:
    start = ck.Pattern([(0, 0), (1, 0), (2, 1)])
    found = ck.find_rules(start, "spaceship", size=(3, 4), limit=4)
    assert (found.result, found.complete) == ("found", True)
    for one in found.rules[::9]:
        for rule in (one.rule, one.maximum_rule):
            fate = start.with_rule(rule).fate(10)
            assert fate is not None
            assert (fate.transient, fate.period, fate.displacement) == (0, one.period, one.displacement)
    with pytest.raises(ValueError, match="near="):
        ck.find_rules(start, changes=1)


def test_identify_takes_every_rule_and_a_timeout() -> None:
    ship = ck.loads("x = 2, y = 2, rule = /2/3\n2A$2B!").identify()
    assert (ship.kind, ship.speed, ship.minimum_rule) == ("spaceship", "c orthogonal", None)
    seen = ck.identify(ck.Pattern([(0, 0), (1, 0), (3, 1)], rule="B2/S"), limit=10**9, timeout=0.01).seen
    assert seen is not None
    assert seen.timed_out or seen.has_exploded
