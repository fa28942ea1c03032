"""What any front end writes reopens as the same thing, or the user is told what the format cannot hold."""

import contextlib
import json
import subprocess
import urllib.error
import urllib.request
import warnings
from urllib.parse import urlsplit

import conwaykit as ck
import numpy as np
import pytest

TABLE = "@RULE Maze\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n2,0,0,0,0,1\n"
# Each with the states that its cells may have. State 6 of a History rule is a wall.
RULES = {
    "B3/S23": 2,
    "B2-a/S12": 2,
    "B0123/S01": 2,
    "345/2/4": 4,
    "R2,C0,M1,S3..8,B4..6,NM": 2,
    "WireWorld": 4,
    "Maze": 3,
    "LifeHistory": 6,
    "B36/S23Super": 6,
}
GRIDS = ["", ":T8,8", ":P8,8", ":T8+3,8", ":K8*,8", ":C8,8", ":S8", ":T0,8", ":P8,0"]
FORMATS = ["rle", "mc", "npy", "cells", "lif", "life", "xy", "csv", "txt", "emoji", "json"]


def cases(seed):
    """An RLE text for each rule on each topology, with a format that holds everything and one that does not."""
    random = np.random.default_rng(seed)
    for rule, states in RULES.items():
        for grid in GRIDS:
            rows = "$".join("".join(".ABCDE"[state] for state in row) for row in random.integers(states, size=(5, 6)))
            text = f"#CXRLE Pos=-3,-2 Gen={random.choice([0, 8])}\nx = 6, y = 5, rule = {rule}{grid}\n{rows}!\n"
            for formats in FORMATS[:3], FORMATS[3:]:
                yield text + (TABLE if rule == "Maze" else ""), str(random.choice(formats))


@pytest.fixture
def python():
    def convert(text, format):
        cells = ck.loads(text)
        with warnings.catch_warnings(record=True) as caught, contextlib.suppress(ValueError):
            warnings.simplefilter("always")
            return cells.to_bytes(format), any("dropped" in str(warning.message) for warning in caught)

    return convert


@pytest.fixture
def shell(command, tmp_path):
    def convert(text, format):
        path = tmp_path / f"out.{format}"
        ran = subprocess.run([command, "convert", "-", path, "--json"], input=text.encode(), capture_output=True)
        assert ran.returncode in (0, 2)
        if ran.returncode == 0:
            return path.read_bytes(), any(note["kind"] == "dropped" for note in json.loads(ran.stdout)["notes"])

    return convert


@pytest.fixture
def explorer(command):
    with subprocess.Popen([command, "explore", "--no-open"], stdout=subprocess.PIPE, text=True) as server:
        address = urlsplit(server.stdout.readline().strip())
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def ask(route, body=None):
            url = address._replace(path=f"/api/{route}").geturl()
            with opener.open(urllib.request.Request(url, body, {"Content-Type": "application/json"})) as response:
                return response.read()

        def convert(text, format):
            try:
                ask("open", text.encode())
            except urllib.error.HTTPError:
                # It opens only what it can run, and a longer range has no meaning at a twisted edge.
                assert "R2," in text
                return None
            for choice in json.loads(ask("formats")):
                if choice["extension"] == format:
                    content = ask("save", json.dumps({"format": format}).encode())
                    return content, any(note["kind"] == "dropped" for note in choice["notes"])

        yield convert
        server.terminate()


@pytest.mark.filterwarnings("ignore:under a B0 rule")
@pytest.mark.parametrize(("seed", "front_end"), [(1, "python"), (2, "shell"), (3, "explorer")])
def test_a_file_reopens_as_the_same_thing_or_its_loss_is_told(seed, front_end, request):
    convert = request.getfixturevalue(front_end)
    for text, format in cases(seed):
        written = convert(text, format)
        if written is None:
            assert format not in FORMATS[:3] or "R2," in text, (text, format)
            continue
        content, is_told = written
        assert ck.loads(content).population == ck.loads(text).population, (text, format)
        assert not (is_told and format in FORMATS[:3]), (text, format)
        if not is_told:
            before, after = ck.loads(text, states=True), ck.loads(content, states=True)
            assert (after, after.generation) == (before, before.generation), (text, format)
