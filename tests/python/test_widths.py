"""Every width that holds a period."""

import json
import pickle

import conwaykit as ck
import numpy as np
import pytest


def test_a_result_says_which_widths_it_holds():
    six = ck.widths(rows=3, period=6)
    assert [width for width in range(-8, 31) if width in six] == [8, 10, 16, 20, 24, 30]
    assert np.int64(16) in six
    assert 10**30 in six
    assert (six.result, six.smallest, str(six)) == ("found", 8, "period 6: every multiple of 8 or 10")
    assert [family.grid.fate().period for family in six.families] == [6, 6]
    assert pickle.loads(pickle.dumps(six)) == six


def test_a_width_may_stand_alone_in_a_box():
    three = ck.widths(4, 3, wrapped=False, rule="Seeds")
    assert [width for width in range(24) if width in three] == [6, 8, 15, 19, 23]


def test_the_attributes_are_the_command_s_json(cli):
    printed, found = json.loads(cli("widths", "--rows", 3, "--period", 4, "--json")), ck.widths(3, 4)
    assert [{key: getattr(family, key) for key in ("first", "step", "cells")} for family in found.families] == printed[
        "families"
    ]
    assert all(getattr(found, key) == printed[key] for key in printed.keys() - {"families"})


def test_a_table_is_drawn(tmp_path):
    table = ck.widths(2, rule="B012345678/S", chart=tmp_path / "chart.png")
    assert [entry.period for entry in table.periods] == list(range(2, 33))
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_what_is_unknown_is_not_taken_for_no():
    unknown = ck.widths(4, 7, timeout=0.05)
    assert (unknown.result, unknown.families) == ("unknown", [])
    with pytest.raises(ValueError, match="unknown"):
        _ = 14 in unknown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rows": 0}, "at least 1 row"),
        ({"period": 0}, "at least 1"),
        ({"topology": "klein"}, "a box or a torus"),
        ({"chart": "chart.rle"}, "extension"),
    ],
)
def test_bad_questions_are_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ck.widths(**{"rows": 3, "period": 2} | arguments)


def test_smallest_can_rule_out_every_width():
    never = ck.smallest(rows=3, period=9)
    assert (never.result, never.none_at_any_width) == ("none", True)
