"""The soup search against apgsearch's stated rate, on two threads, on other rules and starts, and its memory."""

import json
import time
from collections.abc import Callable
from functools import partial

import conwaykit as ck
import numpy as np
from harness import SCRATCH, best_in_turn, check, conwaykit, figure, figures, peak_megabytes, report, timed, wanted
from numpy.typing import ArrayLike
from peers import compiled

# apgsearch 5.2 runs this many soups a second for each Gcell/s of the yardstick at 2048².
APGSEARCH_A_GCELL = 86
SOUPS = 50_000


def seconds_a_soup(soups: int, threads: int, *more: str, cpu: str | None = None) -> float:
    seconds, found = conwaykit("soups", "-n", soups, "--seed", "k_test", "--threads", threads, *more, cpu=cpu)
    check("soups", found["soups"], soups)
    return seconds / soups


def against_apgsearch() -> None:
    counts = conwaykit("soups", "-n", 20_000, "--seed", "k_test")[1]["counts"]
    check("the blocks and beehives that apgsearch counts", (counts["xs4_33"], counts["xs6_696"]), (135_426, 71_519))
    program = compiled("yardstick", "-mavx2")

    def apgsearch() -> float:
        return 1 / (APGSEARCH_A_GCELL * float(json.loads(timed(program, 2048, 50_000)[1])["gcells_per_second"]))

    times = best_in_turn(
        {
            "apgsearch": apgsearch,
            "one": lambda: seconds_a_soup(SOUPS, 1),
            "avx2": lambda: seconds_a_soup(SOUPS, 1, cpu="avx2"),
            "two": lambda: seconds_a_soup(2 * SOUPS, 2),
        }
    )
    rate = {name: figure(1 / seconds) for name, seconds in times.items()}
    measured = f"conwaykit {rate['one']}, apgsearch's stated rate {rate['apgsearch']} soups a second"
    report("Life, C1, one thread", measured, times["apgsearch"] / times["one"])
    measured = f"conwaykit {rate['avx2']}, apgsearch's stated rate {rate['apgsearch']} soups a second"
    report("The same with `CONWAYKIT_CPU=avx2`", measured, times["apgsearch"] / times["avx2"])
    report("Life, C1, two threads", f"two {rate['two']}, one {rate['one']} soups a second", times["one"] / times["two"])


def against_life(work: str, seconds: Callable[[], float]) -> None:
    times = best_in_turn({"this": seconds, "Life": partial(seconds_a_soup, SOUPS, 1)})
    report(
        work, figures({name: 1 / each for name, each in times.items()}, "soups a second"), times["Life"] / times["this"]
    )


def other_soups() -> None:
    for option, value, soups in [
        ("--symmetry", "D8_1", SOUPS),
        ("--rule", "B36/S23", SOUPS),
        ("--rule", "B3/S2-i34q", 10_000),
        ("--size", "64x64", 2000),
        ("--rule", "23/3/3", 2000),
    ]:
        against_life(f"{value}, one thread", partial(seconds_a_soup, soups, 1, option, value))


def given_starts() -> None:
    """The very soups that the search of Life makes for itself."""
    patterns = [ck.Pattern.soup(f"k_test{number}") for number in range(SOUPS)]
    boards = np.array([pattern.to_array((0, 0, 16, 16)) for pattern in patterns])
    (SCRATCH / "starts.rle").write_bytes(b"".join(pattern.to_bytes("rle") for pattern in patterns))
    np.save(SCRATCH / "starts.npy", boards)
    counts = ck.soups(SOUPS, "k_test").counts

    def from_file(name: str) -> float:
        seconds, found = conwaykit("soups", "--from", SCRATCH / name, "--threads", 1)
        check(name, found["counts"], counts)
        return seconds / SOUPS

    def from_python(starts: ArrayLike | list[ck.Pattern]) -> float:
        haul = ck.soups(starts=starts, threads=1)
        check("starts", haul.counts, counts)
        return haul.seconds / SOUPS

    def identify_each() -> float:
        started = time.perf_counter()
        for pattern in patterns[:2000]:
            pattern.identify(threads=1)
        return (time.perf_counter() - started) / 2000

    against_life("Starts from a file of RLEs", partial(from_file, "starts.rle"))
    against_life("Starts from a `.npy` file", partial(from_file, "starts.npy"))
    against_life("Starts from an array, in Python", partial(from_python, boards))
    against_life("Starts from a list of patterns, in Python", partial(from_python, patterns))
    report("`identify` on one soup, in Python", f"{figure(1000 * best_in_turn({'each': identify_each})['each'])} ms")


def memory() -> None:
    report("Ten million soups, memory", f"{peak_megabytes('soups', '-n', 10**7, '--threads', 2):.0f} MB")


if __name__ == "__main__":
    for name, benchmark in [
        ("apgsearch", against_apgsearch),
        ("others", other_soups),
        ("starts", given_starts),
        ("memory", memory),
    ]:
        if wanted(name):
            benchmark()
