import base64
import io
from xml.etree import ElementTree

import conwaykit as ck
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageSequence


def frames(content):
    return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(content)))]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_labels_are_text_and_columns_shape_the_sheet():
    things = [ck.load("block"), np.eye(3), ck.Grid.conway()]
    assert texts(bytes(ck.draw(things, labels=["<b>&", 2, "a\nb"], format="svg"))) == ["<b>&", "2", "a", "b"]
    (tall,), (wide,) = (frames(bytes(ck.draw(things, columns=columns))) for columns in (1, 3))
    assert tall.shape[0] > 2 * tall.shape[1] and wide.shape[1] > 2 * wide.shape[0]
    with pytest.raises(ValueError, match="a label for each"):
        ck.draw(things, labels=["one"])


def test_the_commands_give_each_oscillator_its_period(cli, tmp_path):
    cli("census", "--size", "4x4", "-o", "census.svg")
    cli("smallest", "--rows", 3, "-o", "riddle.svg")
    expected = [f"period {entry.period}" for entry in ck.census((4, 4)).periods[1:] for _ in entry.examples]
    assert texts((tmp_path / "census.svg").read_text()) == expected
    assert texts((tmp_path / "riddle.svg").read_text()) == ["period 2"] * 2


@pytest.mark.parametrize("name", [None, "glider.gif"])
def test_a_notebook_is_given_the_picture_with_or_without_a_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    glider = ck.load("glider")
    for picture in (glider.create_gif(4, name, hold=0), ck.animate(glider, 4, name, hold=0)):
        assert len(frames(base64.b64decode(picture._repr_mimebundle_()["image/gif"]))) == 4
    assert [path.name for path in tmp_path.iterdir()] == [name] * bool(name)
    assert base64.b64decode(ck.draw(glider)._repr_mimebundle_()["image/png"]) == glider.to_bytes("png")
    assert ck.draw(glider, "glider.svg")._repr_mimebundle_() == {"image/svg+xml": glider.to_bytes("svg").decode()}


def test_python_and_the_command_draw_alike(cli, tmp_path):
    start = ck.load("r-pentomino")
    cli("run", "r-pentomino", "-g", 1200, "--window", "ash", "--colour-by", "trail", "-o", "ash.png")
    (ash,) = frames(bytes(ck.draw(start, style=ck.Style(window="ash", colour_by="trail"), generations=1200)))
    assert np.array_equal(frames((tmp_path / "ash.png").read_bytes())[0], ash)
    assert len(np.unique(ash.reshape(-1, 3), axis=0)) > 2

    cli("animate", "r-pentomino", "--frames", 3, "--counter", "--colour-by", "age", "-o", "age.gif")
    counted = bytes(ck.animate(start, 3, counter=True, style=ck.Style(colour_by="age")))
    assert (
        (tmp_path / "age.gif").read_bytes() == counted != bytes(ck.animate(start, 3, style=ck.Style(colour_by="age")))
    )

    cli("run", "random", "--size", "4x5x6", "--seed", 1, "-g", 0, "--cubes", "-o", "cubes.png")
    cube = ck.Grid.random((4, 5, 6), random_state=1)
    assert (tmp_path / "cubes.png").read_bytes() == cube.to_bytes("png", ck.Style(cubes=True)) != cube.to_bytes("png")


def test_a_plot_takes_a_style_and_matplotlib_s_keywords():
    grid = ck.Grid([[1, 0, 0], [0, 0, 1]])
    ax = grid.plot(Figure().subplots(), ck.Style(live_colour="steelblue", dead_colour="000", lines=False), alpha=0.5)
    assert ax.images[0].to_rgba(grid.cells, bytes=True)[0, :2, :3].tolist() == [[70, 130, 180], [0, 0, 0]]
    assert ax.images[0].get_alpha() == 0.5 and not ax.collections

    ax = grid.plot(Figure().subplots(), cmap="viridis", extent=(0, 30, 0, 20))
    assert ax.images[0].get_cmap().name == "viridis"
    assert [line[0, 0] for line in ax.collections[1].get_segments()] == [10, 20]

    ax = grid.plot(Figure().subplots(), ck.Style(window=(-1, -1, 2, 1), cell_size=1), cmap="magma")
    assert ax.images[0].get_array().tolist() == [[1, 0]]
