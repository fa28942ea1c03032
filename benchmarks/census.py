"""The census against a plain enumeration, and a sample of the 7x7 census."""

from harness import best_in_turn, check, conwaykit, figures, peak_megabytes, report, timed, wanted
from peers import compiled


def against_enumeration() -> None:
    program = compiled("enumeration")

    def plain() -> float:
        seconds, output = timed(program)
        found = conwaykit("census", "--size", "5x5")[1]
        check(
            "5x5",
            [found[key] for key in ("die_out", "gardens_of_eden", "longest_transient")],
            [*map(int, output.split())],
        )
        return seconds

    def six() -> float:
        seconds, found = conwaykit("census", "--size", "6x6", "--threads", 2)
        check("6x6", found["longest_run_to_still"], 91)
        return seconds

    times = best_in_turn(
        {"plain": plain, "five": lambda: conwaykit("census", "--size", "5x5", "--threads", 2)[0], "six": six}
    )
    baseline = f"the enumeration of 5×5 {times['plain']:.2f} s"
    report("5×5 torus, whole process", f"{times['five']:.3f} s, {baseline}", times["plain"] / times["five"])
    report("6×6 torus, states a second", f"{times['six']:.2f} s, {baseline}", 2**11 * times["plain"] / times["six"])
    used = peak_megabytes("census", "--size", "6x6", "--threads", 2)
    report("6×6 torus, memory", f"{used:.0f} MB")


def other_kinds() -> None:
    """A box has 30 times as many classes as a torus, and under the last rule a quarter of all states are on cycles."""

    def run(gardens: int, *options: str) -> float:
        seconds, found = conwaykit("census", "--size", "5x6", *options, "--threads", 1)
        check(f"5x6 {options}", found["gardens_of_eden"], gardens)
        return seconds

    kinds = {
        "Life": lambda: run(892_791_540),
        "in a box": lambda: run(984_068_821, "--topology", "box"),
        "B1357/S1357": lambda: run(3 << 28, "--rule", "B1357/S1357"),
    }
    report("5×6, one thread", figures(best_in_turn(kinds), "s"))


def sample_of_seven() -> None:
    """Any shard is a fair sample, since the census shuffles its work."""
    count, shards = 20_000, (1, 7_001, 14_001)
    seconds = [
        conwaykit("census", "--size", "7x7", "--shard", f"{shard}/{count}", "--threads", 1)[0] for shard in shards
    ]
    hours = ", ".join(f"{count * one / 3600:.1f}" for one in seconds)
    report(f"7×7 torus, projected from 3 of {count:,} shards", f"{hours} core-hours")


if __name__ == "__main__":
    for name, benchmark in [("enumeration", against_enumeration), ("5x6", other_kinds), ("7x7", sample_of_seven)]:
        if wanted(name):
            benchmark()
