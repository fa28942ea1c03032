"""The page of results says what the stored censuses and the engines do."""

import runpy
from pathlib import Path

import conwaykit as ck
import pytest


def test_the_page_has_every_table(root):
    page = (root / "docs/results.md").read_text()
    for name, lines in runpy.run_path(str(Path(__file__).with_name("results_page.py")))["tables"]().items():
        assert lines and ("\n".join(lines) in page or all(f" {line}" in page for line in lines)), name


@pytest.mark.parametrize(("side", "record"), [(6, 91), (7, 224)])
def test_a_stored_census_has_every_state_and_the_published_record(root, side, record):
    report = ck.merge_census([root / f"results/{side}x{side}.json"])
    assert sum(of.states for of in report.periods) == sum(report.transients) == 2 ** (side * side)
    fate = report.record_starts["longest_run_to_still"].fate()
    assert (report.longest_run_to_still, fate.transient, fate.period) == (record, record - 1, 1)
