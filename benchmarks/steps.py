"""Work that looks at the cells after every step: traces, animations and periods."""

from functools import partial

from harness import SCRATCH, best_in_turn, check, conwaykit, figures, report, wanted

TRACE = ("--trace", SCRATCH / "trace.csv")
GIF = ("--window", "-100,-100,200,200", "--cell-size", 1, "-o", SCRATCH / "steps.gif")
SOUP = ("random", "--seed", 1, "--size", "512x512", "--topology", "plane")
ON_THE_PLANE: dict[str, tuple[object, ...]] = {
    "Trace of a gun to 100,000 in steps of 200": ("run", "gosper-gun", "-g", 100_000, "--step", 200, *TRACE),
    "Trace of the acorn to 20,000 in steps of 1": ("run", "acorn", "-g", 20_000, "--step", 1, *TRACE),
    "Trace of a 512² soup to 2,000 in steps of 2": ("run", *SOUP, "-g", 2000, "--step", 2, *TRACE),
    "GIF of a gun, 200 frames 500 apart": ("animate", "gosper-gun", "--frames", 200, "--step", 500, *GIF),
    "GIF of a 512² soup, 300 frames 4 apart": ("animate", *SOUP, "--frames", 300, "--step", 4, *GIF),
    "Period of a gun, to the limit": ("period", "gosper-gun"),
    "Period of the R-pentomino, to the limit": ("period", "r-pentomino"),
    "Period of a 512² soup, to 5,000": ("period", *SOUP, "--limit", 5000),
}


def trace_of_a_grid() -> None:
    command = ("run", "random", "--size", "2048x2048", "--seed", 1, "-g", 1000)
    populations = set()

    def seconds(*more: object) -> float:
        taken, found = conwaykit(*command, *more)
        populations.add(found["population"])
        return taken

    times = best_in_turn({"traced": partial(seconds, "--step", 1, *TRACE), "plain": seconds})
    check("populations", len(populations), 1)
    report("Trace of a 2048² torus to 1,000 in steps of 1", figures(times, "s"), times["plain"] / times["traced"])


def auto_against_the_better_engine(work: str, command: tuple[object, ...]) -> None:
    answers = []

    def seconds(engine: str) -> float:
        taken, found = conwaykit(*command, "--engine", engine, "--threads", 1)
        answers.append([found.get(key) for key in ("population", "result", "period", "frames")])
        check(work, answers[-1], answers[0])
        return taken

    times = best_in_turn({engine: partial(seconds, engine) for engine in ("auto", "tiles", "hashlife")})
    report(work, figures(times, "s"), min(times["tiles"], times["hashlife"]) / times["auto"])


if __name__ == "__main__":
    if wanted("Trace of a torus"):
        trace_of_a_grid()
    for name, arguments in ON_THE_PLANE.items():
        if wanted(name):
            auto_against_the_better_engine(name, arguments)
