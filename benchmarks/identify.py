"""The time to identify a pattern, to split a field of objects, and to find a part in it."""

import random

from harness import SCRATCH, best_in_turn, check, conwaykit, report, wanted

# A pattern, the key of its answer, and the published value.
VERDICTS = [
    ("r-pentomino", "lifespan", 1103),
    ("acorn", "lifespan", 5206),
    ("gosper-gun", "period", 30),
    ("switch-engine", "period", 288),
]
SHAPES = {
    "xs4_33": [(0, 0), (1, 0), (0, 1), (1, 1)],
    "xp2_7": [(0, 1), (1, 1), (2, 1)],
    "xs6_696": [(1, 0), (2, 0), (0, 1), (3, 1), (1, 2), (2, 2)],
    "xq4_153": [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
}


def least_seconds(*command: object) -> float:
    return best_in_turn({"command": lambda: conwaykit(*command)[0]})["command"]


def verdicts() -> None:
    for name, key, value in VERDICTS:
        check(name, conwaykit("identify", name)[1][key], value)
        report(f"`identify {name}`, whole process", f"{least_seconds('identify', name):.3f} s")


def fields() -> None:
    """Objects ten cells apart, chosen at random."""
    for count in (100_000, 1_000_000):
        codes = random.Random(1).choices(list(SHAPES), k=count)
        path = SCRATCH / "field.lif"
        with path.open("w") as file:
            file.write("#Life 1.06\n")
            for index, code in enumerate(codes):
                file.writelines(f"{index % 1000 * 10 + x} {index // 1000 * 10 + y}\n" for x, y in SHAPES[code])
        check("objects", conwaykit("objects", path)[1]["counts"], {code: codes.count(code) for code in SHAPES})
        report(f"`objects` on {count:,} objects, whole process", f"{least_seconds('objects', path):.2f} s")
        command = ("match", path, "glider", "--orientations", "--phases")
        check("match", len(conwaykit(*command)[1]["matches"]), codes.count("xq4_153"))
        report("`match` for any glider among them", f"{least_seconds(*command):.2f} s")


if __name__ == "__main__":
    for row, benchmark in [("verdicts", verdicts), ("fields", fields)]:
        if wanted(row):
            benchmark()
