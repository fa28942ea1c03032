"""Tints, the palette of states and the 3-D view, judged by the pixels on the canvas."""

import conwaykit as ck
import numpy as np
from controls import click, download, keys, middle, press, shows, upload, wait_until
from playwright.sync_api import expect

DEAD, LIVE, ORANGE = [0xFB, 0xFC, 0xFD], [0x12, 0x34, 0x3B], [0xC9, 0x6A, 0x00]

PIXEL = """(canvas, [x, y]) =>
  [...canvas.getContext("2d").getImageData(canvas.width / 2 + x, canvas.height / 2 + y, 1, 1).data].slice(0, 3)"""
# The middle of all pixels that are clearly green, as only cubes are, from the middle of the canvas.
CUBES = """(canvas) => {
  const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const sums = [0, 0, 0];
  for (let at = 0; at < width * height; at++) {
    if (data[4 * at + 1] - data[4 * at] < 40) continue;
    [at % width - width / 2, Math.floor(at / width) - height / 2, 1].forEach((part, index) => sums[index] += part);
  }
  return sums[2] ? [sums[0] / sums[2], sums[1] / sums[2]] : [0, 0];
}"""


def colour(page, x, y):
    """Of a cell in a view that is centred on the origin at 16 pixels a cell."""
    return page.locator("#cells").evaluate(PIXEL, [16 * x, 16 * y])


def is_between(colour, one, other):
    return all(min(ends) < level < max(ends) for level, *ends in zip(colour, one, other, strict=True))


def test_ages_and_trails_colour_a_blinker_and_follow_a_pan(visit):
    page = visit()
    for x in (-1, 0, 1):
        click(page, x, 0)
    shows(page, population=3)
    page.mouse.move(0, 0)
    keys(page, "c")
    wait_until(page, lambda: colour(page, 0, 0) == ORANGE)
    keys(page, ".")
    wait_until(page, lambda: colour(page, 0, 1) == ORANGE)
    assert colour(page, 1, 0) == DEAD and is_between(colour(page, 0, 0), ORANGE, LIVE)
    keys(page, "c", ".")
    wait_until(page, lambda: colour(page, 1, 0) == LIVE)
    trail = colour(page, 0, 1)
    assert is_between(trail, ORANGE, DEAD) and colour(page, 1, 1) == DEAD
    with page.expect_response("**/api/frame"):
        keys(page, "ArrowRight")
    page.wait_for_timeout(200)
    assert (colour(page, -5, 1), colour(page, 0, 1)) == (trail, DEAD)
    keys(page, "c")
    wait_until(page, lambda: colour(page, -5, 1) == DEAD)


def test_each_state_is_drawn_from_the_palette(visit, tmp_path):
    page = visit("--rule", "WireWorld")
    press(page, "Draw state 3: wire")
    for x in range(4):
        click(page, x, 0)
    shows(page, population=4)
    keys(page, "Shift+K")
    click(page, 0, 0)
    keys(page, "k", "k")
    click(page, 1, 0)
    assert ck.load(download(page, "rle", tmp_path)).to_array().tolist() == [[2, 1, 3, 3]]
    click(page, 1, 0)
    shows(page, population=3)
    upload(page, "life.rle", "3o!")
    expect(page.locator("#palette")).to_be_hidden()


def test_a_cube_shows_in_its_corner_and_turns_with_the_grid(visit, tmp_path):
    cells = np.zeros((6, 7, 8), np.uint8)
    cells[0, 0, 7] = 1
    np.save(tmp_path / "corner.npy", cells)
    page = visit("corner.npy")

    def is_in_quarter(across, down):
        x, y = page.locator("#cubes").evaluate(CUBES)
        return x * across > 20 and y * down > 20

    press(page, "3-D view")
    wait_until(page, lambda: is_in_quarter(1, -1))
    x, y = middle(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 393, y, steps=3)
    page.mouse.up()
    wait_until(page, lambda: is_in_quarter(-1, -1))
    keys(page, "f")
    wait_until(page, lambda: is_in_quarter(1, -1))
    keys(page, ".")
    wait_until(page, lambda: page.locator("#cubes").evaluate(CUBES) == [0, 0])
    upload(page, "flat.rle", "3o!")
    shows(page, population=3)
    expect(page.locator("#cubes")).to_be_hidden()
    expect(page.get_by_role("button", name="3-D view")).to_be_hidden()
