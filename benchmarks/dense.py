"""Finite grids against the yardstick, NumPy and bgolly."""

import json
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from harness import SCRATCH, best_in_turn, bgolly, check, conwaykit, figures, peak_megabytes, report, timed, wanted
from peers import compiled, numpy_life, soup

ISOTROPIC = "B2in3-q4cz5y6k/S1e2-n3-k4itw5ar7c"
# A grid of a million cells or more is not watched for a cycle in so few generations, so every one is computed.
MOST_GENERATIONS = 100_000


def ours(
    size: tuple[int, ...], *options: object, updates: float = 6e10, threads: int = 1, cpu: str | None = None
) -> Callable[[], float]:
    """Times conwaykit in seconds for 10^9 cell updates, after checking it against the portable kernel."""
    generations = min(MOST_GENERATIONS, round(updates / math.prod(size)))
    sized = () if ":" in str(options) else ("--size", "x".join(map(str, size)))
    command = ("run", "random", *sized, "--seed", 1, *options)
    short = (*command, "-g", min(generations, 70))
    check(str(size), conwaykit(*short)[1]["population"], conwaykit(*short, cpu="portable")[1]["population"])
    expected = conwaykit(*command, "-g", generations)[1]["population"]

    def run() -> float:
        result = conwaykit(*command, "-g", generations, "--threads", threads, cpu=cpu)[1]
        check(str(size), result["population"], expected)
        return float(result["seconds"]) * 1e9 / (math.prod(size) * generations)

    return run


def compare(work: str, **contenders: Callable[[], float]) -> None:
    times = best_in_turn(contenders)
    first, second, *_ = times.values()
    report(work, figures({name: 1 / cost for name, cost in times.items()}, "Gcell/s"), second / first)


def against_yardstick(side: int, work: str, flag: str, cpu: str | None = None) -> None:
    """Both contenders get the same instructions."""
    program = compiled("yardstick", flag)

    def yardstick() -> float:
        output = timed(program, side, round(6e10 / side**2))[1]
        return 1 / float(json.loads(output)["gcells_per_second"])

    compare(f"{side}², {work}", conwaykit=ours((side, side), cpu=cpu), yardstick=yardstick)


def two_threads() -> None:
    one, two = (ours((16384, 16384), updates=2.7e11, threads=threads) for threads in (1, 2))

    def two_processes() -> float:
        """What the machine gives two runs that share nothing, until the slower has finished."""
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(lambda _: one(), range(2))) / 2

    compare("16384², two threads", **{"two": two, "one": one, "two processes": two_processes})


def against_numpy(size: tuple[int, ...], birth: tuple[int, int], survival: tuple[int, int]) -> None:
    rule, cells, name = f"B{birth[0]}-{birth[1]}/S{survival[0]}-{survival[1]}", soup(size), "x".join(map(str, size))
    expected = conwaykit("run", "random", "--size", name, "--seed", 1, "--rule", rule, "-g", 50)[1]["population"]

    def numpy() -> float:
        start = time.perf_counter()
        population = numpy_life(cells, 50, birth, survival).sum()
        seconds = time.perf_counter() - start
        check(name, expected, population)
        return seconds * 1e9 / (50 * cells.size)

    compare(f"{name}, one thread", conwaykit=ours(size, "--rule", rule, updates=1e10), NumPy=numpy)


def against_bgolly(rule: str) -> None:
    file = SCRATCH / "torus.rle"
    conwaykit("convert", "random", file, "--size", "1024x1024", "--seed", 1, "--rule", rule)
    expected = conwaykit("run", file, "-g", 1000)[1]["population"]

    def golly() -> float:
        seconds, population = bgolly("-m", 1000, "-i", 1000, file)
        check(rule, expected, population)
        return seconds

    times = best_in_turn({"conwaykit": lambda: conwaykit("run", file, "-g", 1000)[0], "bgolly": golly})
    report(
        f"1024², {rule}, 1,000 generations, whole process", figures(times, "s"), times["bgolly"] / times["conwaykit"]
    )


def memory(side: int) -> None:
    file = SCRATCH / "large.npy"
    used = peak_megabytes("run", "random", "--size", f"{side}x{side}", "--seed", 1, "-g", 10, "-o", file)
    file.unlink()
    report(f"Memory: {side}², generated, run and saved", f"{used:.0f} MB")


def main() -> None:
    for side in (1024, 2048, 16384):
        if wanted(f"yardstick {side} avx2"):
            against_yardstick(side, "both held to AVX2", "-mavx2", cpu="avx2")
        if wanted(f"yardstick {side} native"):
            against_yardstick(side, "both built for this CPU", "-march=native")
    if wanted("threads"):
        two_threads()
    others: list[tuple[str, int, tuple[str, ...]]] = [
        ("shape 2000²", 2000, ()),
        ("shape 4099²", 4099, ()),
        ("shape 2048² box", 2048, ("--topology", "box")),
        ("rule B36/S23", 2048, ("--rule", "B36/S23")),
        ("rule B1357/S02468", 2048, ("--rule", "B1357/S02468")),
        ("rule B0124/S03578", 2048, ("--rule", "B0124/S03578")),
        ("rule B13/S012V", 2048, ("--rule", "B13/S012V")),
        ("rule B2/S34H", 2048, ("--rule", "B2/S34H")),
        ("rule isotropic", 2048, ("--rule", ISOTROPIC)),
        ("topology klein", 2048, ("--topology", "klein")),
        ("topology cross", 2048, ("--topology", "cross")),
        ("topology sphere", 2048, ("--topology", "sphere")),
        ("topology shifted torus", 2048, ("--rule", "B3/S23:T2048+5,2048")),
    ]
    for work, side, options in others:
        if wanted(work):
            compare(work, this=ours((side, side), *options), plain=ours((2048, 2048)))
    if wanted("numpy"):
        against_numpy((128, 128, 128), (5, 7), (6, 12))
        against_numpy((32, 32, 32, 32), (14, 25), (20, 40))
    for rule in ("B3/S23", ISOTROPIC):
        if wanted(f"bgolly {rule}"):
            against_bgolly(rule)
    for side in (16384, 65536):
        if wanted(f"memory {side}"):
            memory(side)


if __name__ == "__main__":
    main()
