"""The examples in docstrings, the README, the manual and the notebooks all run."""

import doctest
import itertools
import os
import re
import subprocess
from pathlib import Path

import conwaykit as ck
import nbclient
import nbformat
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def test_docstrings():
    names, runner = {**vars(ck), "np": np, "itertools": itertools}, doctest.DocTestRunner()
    tests = doctest.DocTestFinder(recurse=False).find(ck, globs=names)
    for name in ck.__all__:
        tests += doctest.DocTestFinder().find(names[name], name, module=False, globs=names)
    failed, attempted = np.sum([runner.run(test) for test in tests], axis=0)
    sources = (path.read_text() for path in Path(ck.__file__).parent.rglob("*.py"))
    assert (failed, attempted) == (0, sum(source.count(">>> ") for source in sources))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, command, tmp_path, monkeypatch):
    """In a console block `$` starts a command, and the lines after it, if any, are its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(command).parent), prepend=os.pathsep)
    for example in "".join(blocks(page, "console")).split("$ ")[1:]:
        line, expected = example.split("\n", 1)
        output = subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout
        assert not expected or doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(session).failed == 0
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_command_reference_names_every_option(cli):
    reference = (ROOT / "docs/commands.md").read_text()
    commands = re.findall(r"^  ([a-z]+) ", cli("--help").split("Commands:")[1].split("Options:")[0], re.MULTILINE)
    for words in [[name] for name in commands if name != "help"] + [["find", "spaceship"], ["find", "parent"]]:
        for name in [words[0], *re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", cli(*words, "--help"), re.MULTILINE)]:
            assert f"`{name}" in reference or f" {name}" in reference, name


@pytest.mark.parametrize("name", ["riddle", "numpy", "collisions", "puzzles"])
def test_notebooks(name, tmp_path):
    notebook = nbformat.read(ROOT / "examples" / f"{name}.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=120)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_a_board_is_redrawn_in_place_in_a_kernel(tmp_path):
    source = "import conwaykit as ck\ngame = ck.GameOfLife((3, 3))\ngame.board[1] = 1\ngame.run_board(3, delay=0)"
    notebook = nbclient.execute(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), cwd=tmp_path)
    assert [output.data["text/plain"] for output in notebook.cells[0].outputs] == ["\n".join(["⬜⬛⬜"] * 3)]
