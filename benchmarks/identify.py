"""The time to identify a pattern, to split a field of objects, to find a part in it, and to find rules."""

import json
import os
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import CONWAYKIT, SCRATCH, best_in_turn, check, conwaykit, figures, report, timed, wanted

# A pattern, the key of its answer, and the published value.
VERDICTS = [
    ("r-pentomino", "lifespan", 1103),
    ("acorn", "lifespan", 5206),
    ("gosper-gun", "period", 30),
    ("switch-engine", "period", 288),
]
# The cells, the side of the box, the longest period, and the number of solutions that EnumPattEvo finds.
RULE_SEARCHES = [("obo!", 5, 10_000, 527), ("3o!", 5, 10_000, 51_154)]
LIFEWIKI_VERDICTS = [("period59gun", "gun", 59), ("3enginecordershipgun", "gun", 690), ("c5diagonalrake", "rake", 450)]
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


def rules() -> None:
    """Searches of every rule. ENUMPATTEVO may give the path of that program, built for its INT rules."""
    peer, path = os.environ.get("ENUMPATTEVO"), SCRATCH / "start.rle"
    for cells, side, limit, count in RULE_SEARCHES:
        path.write_text(f"x = 0, y = 0\n{cells}\n")
        command = ("find", "rule", path, "--size", f"{side}x{side}", "--limit", limit, "--threads", 1)
        check(cells, len(conwaykit(*command)[1]["rules"]), count)
        contenders = {"conwaykit": partial(first_of, conwaykit, *command)}
        if peer:
            words = (peer, "-p", cells, "-b", side, side, "-g", limit, "-f", SCRATCH / "solutions.txt")
            contenders["EnumPattEvo"] = partial(first_of, timed, *words)
        times = best_in_turn(contenders)
        work = f"`find rule` for `{cells}` within {side}×{side}, up to period {limit:,}"
        report(work, figures(times, "s"), times["EnumPattEvo"] / times["conwaykit"] if peer else None)


def first_of(run: Callable[..., tuple[float, object]], *words: object) -> float:
    return run(*words)[0]


def lifewiki() -> None:
    """LIFEWIKI gives a folder of LifeWiki's RLE files."""
    folder = os.environ.get("LIFEWIKI")
    if not folder:
        return
    for name, kind, period in LIFEWIKI_VERDICTS:
        seconds, found = conwaykit("identify", Path(folder, f"{name}.rle"), "--threads", 1)
        check(name, (found["kind"], found["period"]), (kind, period))
        report(f"`identify` on LifeWiki's `{name}`", f"{seconds:.2f} s")
    answers = [
        json.loads(timed(CONWAYKIT, "identify", path, "--json", "--timeout", 1.8, statuses=(0, 2, 3))[1] or "{}")
        for path in sorted(Path(folder).glob("*.rle"))
    ]
    proved = sum(answer.get("result") == "found" for answer in answers)
    observed = sum(bool((answer.get("seen") or {}).get("growth")) for answer in answers)
    report(f"LifeWiki's {len(answers):,} files, in 2 s each", f"{proved:,} verdicts, {observed:,} observed growths")


if __name__ == "__main__":
    for row, benchmark in [("verdicts", verdicts), ("fields", fields), ("rules", rules), ("lifewiki", lifewiki)]:
        if wanted(row):
            benchmark()
