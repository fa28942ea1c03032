"""Deciding every width at once, for the longest periods that take only seconds."""

from harness import best_in_turn, check, conwaykit, figure, peak_megabytes, report, wanted

CASES = [
    ("torus", 3, 12, "11 and up"),
    ("torus", 3, 16, "23 and up"),
    ("torus", 4, 3, "13 and up"),
    ("torus", 4, 5, "5, and 10 and up"),
    ("torus", 5, 2, "4 and up"),
    ("torus", 5, 3, "5 and up"),
    ("box", 4, 8, "8, and 11 and up"),
]


def decide(name: str, arguments: tuple[object, ...], expected: str) -> None:
    def once() -> float:
        seconds, found = conwaykit(*arguments)
        check(name, found["summary"], expected)
        return seconds

    seconds = best_in_turn({"widths": once})["widths"]
    report(name, f"{figure(seconds)} s, {peak_megabytes(*arguments):.0f} MB")


if __name__ == "__main__":
    for topology, rows, period, expected in CASES:
        name = f"{topology} of {rows} rows, period {period}"
        if wanted(name):
            decide(
                name, ("widths", "--topology", topology, "--rows", rows, "--period", period, "--threads", 2), expected
            )
