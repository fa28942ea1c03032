import conwaykit as ck
import numpy as np
from controls import download, fill, press, upload, wait_until
from PIL import Image, ImageSequence
from playwright.sync_api import expect

PIXELS_OF = """(canvas, ink) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((_, at) => at % 4 === 0 && ink.every((level, channel) => data[at + channel] === level)).length;
}"""


def test_a_blinker_is_drawn_stepped_and_taken_back(visit, tmp_path):
    page = visit("--size", "5x5")
    box = page.locator("#cells").bounding_box()
    cell = float(page.locator("#zoom").inner_text().split(":")[0])
    for offset in (-1, 0, 1):
        page.mouse.click(box["x"] + box["width"] / 2 + offset * cell, box["y"] + box["height"] / 2)
    expect(page.locator("#population")).to_have_text("3")
    assert page.locator("[hidden]:visible").count() == 0
    drawn = ck.load(download(page, "rle", tmp_path))
    assert drawn.rows()[2] == ".OOO."
    press(page, "Step")
    expect(page.locator("#generation")).to_have_text("1")
    assert ck.load(download(page, "mc", tmp_path)) == drawn.evolve() != drawn
    press(page, "Step back")
    expect(page.locator("#generation")).to_have_text("0")
    assert ck.load(download(page, "rle", tmp_path)) == drawn


def test_a_pasted_glider_is_turned_and_identified(visit):
    page = visit()
    press(page, "Paste")
    page.locator("#paste-text").fill("x = 3, y = 3\nbo$2bo$3o!")
    press(page, "Insert")
    press(page, "Rotate")
    page.get_by_role("tab", name="Inspect").click()
    press(page, "Identify")
    expect(page.locator("#identity")).to_contain_text("xq4_153")
    press(page, "Undo")
    press(page, "Undo")
    expect(page.locator("#population")).to_have_text("0")


def test_the_riddle_is_solved_and_its_oscillator_loaded(visit):
    page = visit()
    page.get_by_role("tab", name="Riddle").click()
    press(page, "Run census")
    expect(page.locator("#verdict")).to_contain_text("4")
    expect(page.locator("#reason")).to_be_visible()
    page.locator("#oscillator-cards button").click()
    expect(page.locator("#population")).to_have_text("6")
    fill(page, "Riddle", rows=8, columns=8)
    press(page, "Run census")
    page.locator("#census-cancel").click()
    expect(page.locator("#census-running")).to_be_hidden()


def test_a_gif_is_downloaded(visit, tmp_path):
    with Image.open(download(visit("conway"), "gif", tmp_path)) as gif:
        frames = [np.array(frame.convert("L")) for frame in ImageSequence.Iterator(gif)]
    cell = frames[0].shape[0] // 21
    shown = [ck.Grid(frame[cell // 2 :: cell, cell // 2 :: cell][:21, :15] < 128, wrapped=False) for frame in frames]
    assert shown == [ck.Grid.conway().evolve(n) for n in range(60)]


def test_a_broken_file_leaves_the_pattern(visit):
    page = visit("glider")
    upload(page, "broken.rle", "x = 3, y = 3\nbo$2?")
    expect(page.locator("#notices")).to_contain_text("broken.rle: line 2")
    expect(page.locator("#population")).to_have_text("5")


def test_markup_in_names_and_comments_stays_text(visit):
    page, markup = visit(), "<img src=x id=injected>"
    upload(page, f"{markup}.rle", f"#C {markup}\n3o!")
    expect(page.locator("#name")).to_have_text(f"{markup}.rle")
    page.get_by_role("tab", name="Inspect").click()
    expect(page.locator("#comments")).to_contain_text(markup)
    assert page.locator("#injected").count() == 0


def test_playing_pausing_and_reloading_lose_nothing(visit):
    page = visit()
    page.locator("#gallery").get_by_role("button", name="acorn").click()
    expect(page.locator("#population")).to_have_text("7")
    press(page, "Play")
    expect(page.locator("#population")).not_to_have_text("7")
    press(page, "Pause")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    generation = page.locator("#generation").inner_text()
    page.reload()
    expect(page.locator("#generation")).to_have_text(generation)
    expect(page.locator("#population")).to_have_text(str(ck.load("acorn").evolve(int(generation)).population))


def test_a_seeded_soup_in_three_dimensions_has_a_slider(visit):
    page = visit()
    page.get_by_role("tab", name="World").click()
    page.locator("#topology").select_option("torus")
    page.locator("#size").fill("6x8x9")
    page.locator("#seed").fill("7")
    press(page, "Fill at random")
    expect(page.locator("#population")).to_have_text(
        str(ck.Grid.random((6, 8, 9), random_state=7, density=0.2).population)
    )
    expect(page.locator("#slices input")).to_have_attribute("max", "5")


def test_states_are_painted_in_their_colours_and_keep_them(visit, tmp_path):
    page = visit("wireworld")
    press(page, "Step")
    expect(page.locator("#generation")).to_have_text("1")
    assert ck.load(download(page, "rle", tmp_path)) == ck.load("wireworld").evolve()
    for ink in [[24, 24, 32], [60, 150, 255], [235, 140, 30]]:
        wait_until(page, lambda ink=ink: page.locator("#cells").evaluate(PIXELS_OF, ink) > 50)
