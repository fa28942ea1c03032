"""Generations, Larger than Life and rule tables against bgolly, on one thread."""

from pathlib import Path

from dense import compare, ours
from harness import SCRATCH, best_in_turn, bgolly, conwaykit, figures, geometric_mean, golly_patterns, report, wanted
from plane import checked

# Files of Golly's Patterns folder, each with Golly's engine, the power of two to run it to and its population then.
TABLE = [
    ("WireWorld/primes.mc", "RuleLoader", 22, 62_037),
    ("Loops/Langtons-Loops.rle", "RuleLoader", 16, 29_872_498),
    ("Loops/Evoloop.rle", "RuleLoader", 13, 72_638),
    ("Generations/Delta.rle", "Generations", 12, 41_908),
]
ANTS = ("Turmites", "Patersons-Worms")
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
# Each rule with Golly's engine and the generations for which its soup is run.
SOUPS = [
    ("/2/3", "Generations", 100),
    (BOSCO, "Larger than Life", 200),
    ("R7,C3,M1,S30..58,B34..45,NN", "Larger than Life", 200),
    ("R5,C0,M1,S27..46,B27..36,NC", "Larger than Life", 200),
]
RANGE_50 = "R50,C0,M1,S2866..4889,B2866..3793,NM"


def against_golly(work: str, file: Path, algorithm: str, generations: int, population: int) -> float:
    """Whole processes. It gives the ratio."""

    def run() -> tuple[float, int]:
        seconds, result = conwaykit("run", file, "-g", generations, "--threads", 1)
        return seconds, result["population"]

    rules = f"{golly_patterns().parent / 'Rules'}/"
    command = ("-a", algorithm, "-s", rules, "-M", 4000, "-m", generations, "-i", generations, file)
    theirs = checked(work, lambda: bgolly(*command), population)
    times = best_in_turn({"conwaykit": checked(work, run, population), "bgolly": theirs})
    report(work, figures(times, "s"), times["bgolly"] / times["conwaykit"])
    return times["bgolly"] / times["conwaykit"]


def ants() -> None:
    ratios = []
    for file in sorted(file for folder in ANTS for file in (golly_patterns() / folder).glob("*.rle")):
        population = conwaykit("run", file, "-g", 2**20, "--engine", "hashlife")[1]["population"]
        ratios.append(against_golly(f"{file.name}, 2^20", file, "RuleLoader", 2**20, population))
    report("Geometric mean of turmites and worms", "", geometric_mean(ratios))


def main() -> None:
    ratios = [
        against_golly(f"{Path(name).name}, 2^{power}", golly_patterns() / name, algorithm, 2**power, population)
        for name, algorithm, power, population in TABLE
        if wanted(f"file {name}")
    ]
    if len(ratios) == len(TABLE):
        report("Geometric mean", "", geometric_mean(ratios))
    for rule, algorithm, generations in SOUPS:
        if wanted(f"soup {rule}"):
            file = SCRATCH / "states-soup.rle"
            conwaykit("convert", "random", file, "--rule", f"{rule}:T1024,1024", "--seed", 1)
            population = conwaykit("run", file, "-g", generations)[1]["population"]
            against_golly(f"1024² torus, {rule}, {generations} generations", file, algorithm, generations, population)
    for rule in ("/2/3", "345/2/4", "12345/45678/8"):
        if wanted(f"torus {rule}"):
            this = ours((2048, 2048), "--rule", rule, updates=1e10)
            compare(f"2048² torus, {rule}", this=this, Life=ours((2048, 2048), updates=3e10))
    if wanted("ants"):
        ants()
    for rule, updates in [("/2/3", 3e10), ("WireWorld", 3e9), (BOSCO, 3e9)]:
        if wanted(f"threads {rule}"):
            two, one = (ours((4096, 4096), "--rule", rule, updates=updates, threads=threads) for threads in (2, 1))
            compare(f"4096² torus, {rule}, two threads", two=two, one=one)
    if wanted("range"):
        long, short = (ours((1024, 1024), "--rule", rule, updates=5e8) for rule in (RANGE_50, BOSCO))
        compare("1024² torus, range 50", this=long, Bosco=short)


if __name__ == "__main__":
    main()
