"""The tables of docs/results.md, which this prints when it is run, and the picture of the records, which it draws."""

from pathlib import Path

import conwaykit as ck

ROOT = Path(__file__).resolve().parents[2]
SIDES = range(1, 8)
# For each number of rows, the longest period that is decided within a second or so.
PERIODS = {3: 12, 4: 4, 5: 3}
RECORDS = ("longest_transient", "longest_run", "longest_run_to_still")


def census(side):
    stored = ROOT / "results" / f"{side}x{side}.json"
    return ck.merge_census([stored]) if stored.exists() else ck.census((side, side))


def row(*cells):
    return "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else cell for cell in cells) + " |"


def share(states, of):
    return f"{100 * states / of:.3g}%" if states * 10**6 > of else f"1 in {round(of / states):,}"


def tables():
    reports = {f"{side}×{side}": census(side) for side in SIDES}
    return {
        "periods": [
            row(name, of.period, of.cycles, of.classes, of.states, share(of.states, report.states))
            for name, report in reports.items()
            for of in report.periods
        ],
        "records": [
            row(name, *(getattr(report, key) for key in RECORDS), share(report.die_out, report.states))
            for name, report in reports.items()
        ],
        "widths": [
            row(rows, period, ck.widths(rows=rows, period=period).summary)
            for rows, longest in PERIODS.items()
            for period in range(2, longest + 1)
        ],
    }


def draw_records():
    reports = [census(side) for side in SIDES[2:]]
    starts = [report.record_starts["longest_run_to_still"] for report in reports]
    labels = [f"{report.longest_run_to_still} states" for report in reports]
    ck.draw(starts, ROOT / "docs/pictures/records.png", labels=labels, columns=len(starts))


if __name__ == "__main__":
    draw_records()
    for name, lines in tables().items():
        print(f"\n{name}:", *lines, sep="\n")
