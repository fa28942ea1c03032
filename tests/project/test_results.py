"""The page of results says what the stored censuses and the engines do."""

import runpy
import shutil
from pathlib import Path

import conwaykit as ck
import pytest


def test_the_page_has_every_table(root):
    page = (root / "docs/results.md").read_text()
    for name, lines in runpy.run_path(str(Path(__file__).with_name("results_page.py")))["tables"]().items():
        assert lines and ("\n".join(lines) in page or all(f" {line}" in page for line in lines)), name


def test_the_stored_6x6_census_has_every_state_and_the_published_record(root):
    report = ck.merge_census([root / "results/6x6.json"])
    assert sum(of.states for of in report.periods) == sum(report.transients) == 2**36
    fate = report.record_starts["longest_run_to_still"].fate()
    assert (report.longest_run_to_still, fate.transient, fate.period) == (91, 90, 1)


@pytest.mark.filterwarnings("ignore:this census will take")
def test_the_stored_7x7_census_is_carried_on(root, tmp_path):
    path, fractions = shutil.copy(root / "results/7x7.json", tmp_path), []

    def stop(fraction, _):
        if fraction:
            fractions.append(fraction)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ck.census((7, 7), checkpoint=path, progress=stop)
    assert fractions[0] > 0.2
