"""One value of each kind that the first release could pickle.

Run with that release installed, this writes `data/release-0.1.pickle`.
"""

import pickle
from pathlib import Path

import conwaykit as ck

PICKLE = Path(__file__).parent / "data" / "release-0.1.pickle"


def values():
    game = ck.GameOfLife((4, 5), rule="HighLife")
    game.board[1, 1:4] = 1
    game.run_board(3)
    skewed = ck.Topology("torus", edges="top-bottom", shift=2)
    return {
        "grid": ck.Grid.random((5, 7), random_state=1, topology=skewed).evolve(2).with_about("A", "B", ("C",)),
        "cube": ck.Grid.random((3, 4, 5), wrapped=False, random_state=2, rule="B5/S4,5"),
        "pattern": ck.load("gosper-gun").evolve(2**70).with_about("Gun"),
        "tube": ck.load("glider").with_topology(ck.Topology("tube", across=9)).with_rule("B3/S2-i34q"),
        "rule": ck.Rule("B2-a/S12"),
        "topology": skewed,
        "rect": ck.Rect(-1, 2, 3, 4),
        "style": ck.Style(cell_size=3, window=(0, 0, 4, 4), live_colour="navy", lines=False),
        "fate": ck.load("glider").fate(),
        "trace": ck.load("blinker").trace(2),
        "report": ck.census((3, 4)),
        "answer": ck.smallest(rows=3),
        "outcome": ck.find_still_life((2, 2)),
        "game": game,
        "error": ck.TooLargeError("too large"),
        "function": ck.evolve,
    }


if __name__ == "__main__":
    PICKLE.write_bytes(pickle.dumps(values()))
