"""The soup search against apgsearch's stated rate, on two threads, under other rules, and its memory."""

import json
from functools import partial

from harness import best_in_turn, check, conwaykit, figure, peak_megabytes, report, timed, wanted
from peers import compiled

# apgsearch 5.2 runs this many soups a second for each Gcell/s of the yardstick at 2048².
APGSEARCH_A_GCELL = 86
SOUPS = 50_000


def seconds_a_soup(soups: int, threads: int, *more: str) -> float:
    seconds, found = conwaykit("soups", "-n", soups, "--seed", "k_test", "--threads", threads, *more)
    check("soups", found["soups"], soups)
    return seconds / soups


def against_apgsearch() -> None:
    counts = conwaykit("soups", "-n", 20_000, "--seed", "k_test")[1]["counts"]
    check("the blocks and beehives that apgsearch counts", (counts["xs4_33"], counts["xs6_696"]), (135_426, 71_519))
    program = compiled("yardstick", "-mavx2")

    def apgsearch() -> float:
        return 1 / (APGSEARCH_A_GCELL * float(json.loads(timed(program, 2048, 50_000)[1])["gcells_per_second"]))

    times = best_in_turn(
        {"apgsearch": apgsearch, "one": lambda: seconds_a_soup(SOUPS, 1), "two": lambda: seconds_a_soup(2 * SOUPS, 2)}
    )
    rate = {name: figure(1 / seconds) for name, seconds in times.items()}
    measured = f"conwaykit {rate['one']}, apgsearch's stated rate {rate['apgsearch']} soups a second"
    report("Life, C1, one thread", measured, times["apgsearch"] / times["one"])
    report("Life, C1, two threads", f"two {rate['two']}, one {rate['one']} soups a second", times["one"] / times["two"])


def other_soups() -> None:
    for more in ("--symmetry", "D8_1"), ("--rule", "B36/S23"), ("--rule", "B3/S2-i34q"):
        seconds = best_in_turn({"soups": partial(seconds_a_soup, 10_000, 1, *more)})["soups"]
        report(f"{more[1]}, one thread", f"{figure(1 / seconds)} soups a second")


def memory() -> None:
    report("Ten million soups, memory", f"{peak_megabytes('soups', '-n', 10**7, '--threads', 2):.0f} MB")


if __name__ == "__main__":
    for name, benchmark in [("apgsearch", against_apgsearch), ("others", other_soups), ("memory", memory)]:
        if wanted(name):
            benchmark()
