"""The plane against bgolly and lifelib, and the reading of large files. Every time is that of a whole process."""

import gzip
import sys
from collections.abc import Callable
from pathlib import Path

from harness import (
    SCRATCH,
    best_in_turn,
    bgolly,
    check,
    conwaykit,
    figures,
    geometric_mean,
    golly_patterns,
    peak_megabytes,
    report,
    timed,
    wanted,
)

# Files of Golly's Patterns folder, each with the power of two to run it to and its population then.
TABLE = [
    ("HashLife/metacatacryst.mc", 30, 6_493_591_742),
    ("HashLife/metapixel-galaxy.mc.gz", 20, 6_835_194),
    ("HashLife/gotts-dots.mc", 36, 107_922_840_411),
    ("HashLife/linear-propagator-p237228340.mc.gz", 24, 290_273),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 20, 106_639),
    ("Life/Methuselahs/lidka-predecessor.rle", 16, 1_623),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 24, 36_550),
    ("Life/Miscellaneous/twinprimes.rle", 18, 1_130_855),
    ("Life/Breeders/breeder.lif", 40, 1_574_122_161_887_697_318_401),
]
LIFELIB = """
import sys, lifelib
print(lifelib.load_rules("b3s23").lifetree(memory=4000, n_layers=1).load(sys.argv[1])[int(sys.argv[2])].population)
"""
Timer = Callable[[], float]


def checked(name: object, run: Callable[[], tuple[float, int]], population: int) -> Timer:
    def timer() -> float:
        seconds, found = run()
        check(str(name), found, population)
        return seconds

    return timer


def ours(file: Path, generations: int, population: int, engine: str, threads: int = 1) -> Timer:
    def run() -> tuple[float, int]:
        seconds, result = conwaykit("run", file, "-g", generations, "--engine", engine, "--threads", threads)
        return seconds, result["population"]

    return checked(file, run, population)


def golly(file: Path, generations: int, population: int, algorithm: str) -> Timer:
    return checked(
        file, lambda: bgolly("-a", algorithm, "-M", 4000, "-m", generations, "-i", generations, file), population
    )


def lifelib(file: Path, generations: int, population: int) -> Timer:
    if file.suffix == ".gz":
        packed, file = file, SCRATCH / file.stem
        file.write_bytes(gzip.decompress(packed.read_bytes()))

    def run() -> tuple[float, int]:
        seconds, output = timed(sys.executable, "-c", LIFELIB, file, generations)
        return seconds, int(output.split()[-1])

    timed(sys.executable, "-c", "import lifelib; lifelib.load_rules('b3s23')")  # It compiles on first use.
    return checked(file, run, population)


def hashlife_table() -> None:
    ratios, to_golly, of_auto = [], [], []
    for name, power, population in (row for row in TABLE if wanted(f"hashlife {row[0]}")):
        work = (golly_patterns() / name, 2**power, population)
        contenders = {
            "hashlife": ours(*work, "hashlife"),
            "auto": ours(*work, "auto"),
            "bgolly": golly(*work, "HashLife"),
        }
        if not name.endswith(".lif"):  # lifelib cannot read it.
            contenders["lifelib"] = lifelib(*work)
        if power <= 16:
            contenders["tiles"] = ours(*work, "tiles")
        times = best_in_turn(contenders)
        ratios.append(min(times["bgolly"], times.get("lifelib", times["bgolly"])) / times["hashlife"])
        to_golly.append(times["bgolly"] / times["hashlife"])
        of_auto.append(times["auto"] / min(times["hashlife"], times.get("tiles", times["hashlife"])))
        report(f"{Path(name).name}, 2^{power}", figures(times, "s"), ratios[-1])
    if ratios:
        report("Geometric mean against the faster peer", "", geometric_mean(ratios))
        report("The worst row against bgolly", "", min(to_golly))
        report("auto on its worst row", f"{max(of_auto):.2f} of the better engine's time")


def plane_soup(side: int, rule: str = "B3/S23") -> Path:
    file = SCRATCH / "soup.rle"
    conwaykit("convert", "random", file, "--size", f"{side}x{side}", "--topology", "plane", "--seed", 1, "--rule", rule)
    return file


def soup_against_quicklife(rule: str) -> None:
    file = plane_soup(1024, rule)
    work = (file, 10_000, bgolly("-m", 10_000, "-i", 10_000, file)[1])
    times = best_in_turn(
        {"tiles": ours(*work, "tiles"), "auto": ours(*work, "auto"), "QuickLife": golly(*work, "QuickLife")}
    )
    report(
        f"1024² soup, {rule}, to 10,000",
        figures(times, "s"),
        times["QuickLife"] / max(times["tiles"], times["auto"]),
    )


def soups() -> None:
    for rule in ("B3/S23", "B3/S2-i34q"):
        if wanted(f"soup {rule}"):
            soup_against_quicklife(rule)
    if wanted("soup threads"):
        file = plane_soup(4096)
        work = (file, 10_000, bgolly("-m", 10_000, "-i", 10_000, file)[1])
        times = best_in_turn(
            {"two": ours(*work, "tiles", 2), "one": ours(*work, "tiles"), "auto on two": ours(*work, "auto", 2)}
        )
        report("4096² soup to 10,000, two threads", figures(times, "s"), times["one"] / times["two"])


def reading() -> None:
    for side in (3700, 11_700):
        file = plane_soup(side)
        work = (file, 0, conwaykit("run", file, "-g", 0)[1]["population"])
        times = best_in_turn(
            {
                "conwaykit": ours(*work, "auto"),
                "bgolly": checked(file, lambda: bgolly("-m", 0, SCRATCH / "soup.rle"), work[2]),
            }
        )
        report(
            f"Reading {file.stat().st_size / 1e6:.0f} MB of RLE",
            figures(times, "s"),
            times["bgolly"] / times["conwaykit"],
        )
        file.unlink()


def memory_bound() -> None:
    name, power, _ = TABLE[0]
    used = peak_megabytes("run", golly_patterns() / name, "-g", 2**power, "--memory", "50M")
    report(f"{Path(name).name} with --memory 50M", f"{used:.0f} MB")


if __name__ == "__main__":
    hashlife_table()
    soups()
    for label, benchmark in [("reading", reading), ("memory", memory_bound)]:
        if wanted(label):
            benchmark()
