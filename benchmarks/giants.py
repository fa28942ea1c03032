"""HashLife on two threads, streams that pass each other, and tubes. Every time is that of a whole process."""

import random
from pathlib import Path

from harness import SCRATCH, best_in_turn, conwaykit, figures, geometric_mean, golly_patterns, report, wanted
from plane import TABLE, golly, ours

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def threads() -> None:
    ratios = []
    for name, power, population in TABLE:
        if name.startswith("HashLife/"):
            work = (golly_patterns() / name, 2**power, population, "hashlife")
            times = best_in_turn({"two": ours(*work, 2), "one": ours(*work)})
            ratios.append(times["one"] / times["two"])
            report(f"{Path(name).name}, 2^{power}, two threads", figures(times, "s"), ratios[-1])
    report("Geometric mean of two threads", "", geometric_mean(ratios))


def long_lived() -> None:
    work = (golly_patterns() / "HashLife/logarithmic-width.mc", 2**26, 4768)
    times = best_in_turn({"hashlife": ours(*work, "hashlife"), "bgolly": golly(*work, "HashLife")})
    report("logarithmic-width.mc, 2^26", figures(times, "s"), times["bgolly"] / times["hashlife"])


def streams() -> None:
    """Gliders at random intervals, on two lanes that are 40 cells apart."""
    dice, file, count = random.Random(1), SCRATCH / "streams.lif", 1000
    lines = ["#Life 1.06"]
    for sign in (1, -1):
        place = -20 * count
        for _ in range(count):
            place += dice.randrange(20, 60)
            lines += [f"{sign * (place + x)} {sign * (place + y + 20)}" for x, y in GLIDER]
    file.write_text("\n".join(lines))
    times = best_in_turn({engine: ours(file, 2**17, 10 * count, engine) for engine in ("stream", "auto", "hashlife")})
    report(f"Two streams of {count:,} gliders, 2^17", figures(times, "s"), times["hashlife"] / times["stream"])


def band(suffix: str) -> None:
    command = ("run", "r-pentomino", "--rule", f"B3/S23{suffix}", "-g", 2**40)
    seconds = best_in_turn({"run": lambda: conwaykit(*command)[0]})["run"]
    report(f"The R-pentomino on `{suffix}`, 2^40", f"{seconds:.3f} s")


def bands() -> None:
    band(":T0,20")
    band(":P0,20")


if __name__ == "__main__":
    for label, benchmark in [("threads", threads), ("long-lived", long_lived), ("streams", streams), ("bands", bands)]:
        if wanted(label):
            benchmark()
