"""The page shows what the server holds, acts only on what is on show, and is never held up."""

import random
import re

import conwaykit as ck
import numpy as np
import pytest
from controls import click, download, fill, keys, paste, point_at, press, shows, upload, wait_until
from playwright.sync_api import expect

# None of this depends on the browser, and Firefox is slow to drive.
pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def saved(page, folder):
    return ck.load(download(page, "rle", folder))


def copied(page, key="Control+C"):
    page.evaluate("navigator.clipboard.writeText('')")
    keys(page, key)
    wait_until(page, lambda: page.evaluate("navigator.clipboard.readText()"))
    return ck.loads(page.evaluate("navigator.clipboard.readText()"))


def test_save_says_what_a_format_drops_and_offers_only_what_fits(visit, tmp_path):
    page = visit("glider", "--rule", "B36/S23", "--size", "9x9")
    press(page, "Save")
    page.locator("#other-format").select_option("csv")
    expect(page.locator("#save-notes")).to_contain_text("the rule (B36/S23)")
    page = visit("wireworld")
    assert ck.load(download(page, "npy", tmp_path)) == ck.load("wireworld")
    ck.load("gosper-gun").evolve(2**32).save(tmp_path / "vast.mc")
    page.locator("#file").set_input_files(tmp_path / "vast.mc")
    shows(page, generation="4,294,967,296")
    press(page, "Save")
    expect(page.locator("#save-mc")).to_be_checked()
    expect(page.locator("#save-rle")).to_be_disabled()


@pytest.mark.parametrize("name", ["glider", "bosco"])
def test_save_makes_a_page_that_runs_or_is_recorded(visit, context, tmp_path, name):
    page = context.new_page()
    page.goto(download(visit(name), "html", tmp_path).as_uri())
    expect(page).to_have_title(name)
    expect(page.locator("canvas")).to_be_visible()


@pytest.mark.parametrize(("header", "rule"), [("", "B36/S23"), ("x = 3, y = 1, rule = B3/S238\n", "B3/S238")])
def test_a_paste_brings_a_rule_only_if_it_names_one(visit, tmp_path, header, rule):
    page = visit("--rule", "B36/S23")
    point_at(page, 7, 4)
    paste(page, header + "3o!")
    shows(page, population=3, summary=f"{rule} · plane")
    assert saved(page, tmp_path).coordinates().tolist() == [[6, 4], [7, 4], [8, 4]]


def test_a_selection_in_a_cube_is_identified_in_three_dimensions(visit, tmp_path):
    cube, page = np.zeros((5, 9, 9), np.uint8), visit()
    cube[2, 4, 3:6] = 1
    ck.Grid(cube, rule="B5/S2,4,5").save(tmp_path / "cube.npy")
    page.locator("#file").set_input_files(tmp_path / "cube.npy")
    shows(page, population=3)
    keys(page, ".")
    shows(page, generation=1, population=1)
    keys(page, "Control+A", "i")
    expect(page.locator("#identity")).to_have_text(re.compile("Dies out after 1 .*The selection, from generation 1"))
    assert (copied(page).rule, copied(page).generation) == (ck.Rule("B5/S2,4,5"), 1)


def test_identify_ends_with_its_pattern_and_says_what_it_can(visit):
    page = visit("star-wars")
    with page.expect_response("**/api/identify") as answer:
        keys(page, "i")
        expect(page.locator("#notices")).to_contain_text("Identifying")
        page.get_by_role("tab", name="Patterns").click()
        page.locator("#gallery").get_by_role("button", name="bosco").click()
    assert answer.value.json() is None
    keys(page, "i")
    expect(page.locator("#identity")).to_contain_text("spaceship of period 12")
    page = visit("glider", "--size", "10x10")
    keys(page, "i")
    expect(page.locator("#identity")).to_contain_text("40, to come round to its place")
    fill(page, "World", topology="klein")
    press(page, "Apply")
    keys(page, "i")
    expect(page.locator("#no-objects")).to_contain_text("only on the plane, or on a torus or box")


@pytest.mark.parametrize("size", ["100000000x10", "1000000000x1"])
def test_a_grid_that_would_hold_the_page_is_refused(visit, size):
    page = visit("glider")
    fill(page, "World", topology="torus", size=size)
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("put the longest side last")
    press(page, "Step")
    shows(page, generation=1)


def test_no_key_changes_a_cell_in_the_cube_view(visit, tmp_path):
    page = visit("random", "--size", "6x6x6", "--seed", "1")
    before = ck.load(download(page, "npy", tmp_path))
    keys(page, "Control+A")
    expect(page.locator("#selection")).to_be_visible()
    keys(page, "u")
    page.locator("#name").click()
    keys(page, "Control+A", "ArrowLeft", "Delete", "r", "x", "Enter", "Enter", "Control+X")
    paste(page, "3o!")
    expect(page.locator("#notices")).to_contain_text("To paste")
    assert ck.load(download(page, "npy", tmp_path)) == before


def test_a_floating_selection_is_cut_without_what_lies_under_it(visit, tmp_path):
    page = visit()
    click(page, 0, 0)
    shows(page, population=1)
    paste(page, "obo!")
    shows(page, population=3)
    assert copied(page, "Control+X").population == 2
    shows(page, population=1)


def test_a_run_that_is_cut_and_pasted_back_keeps_its_name_and_its_start(visit):
    page = visit("acorn")
    keys(page, ".", ".", "Control+A")
    shows(page, generation=2)
    expect(page.locator("#selection")).to_be_visible()
    keys(page, "Control+X")
    shows(page, population=0, name="Untitled")
    keys(page, "Control+V")
    shows(page, population=ck.load("acorn").evolve(2).population, name="acorn", generation=2)
    press(page, "Reset")
    shows(page, population=7, generation=0)


def test_four_turns_at_an_edge_bring_the_cells_back(visit, tmp_path):
    page = visit()
    upload(page, "edge.rle", "#CXRLE Pos=-3,-4\nx = 5, y = 1, rule = B3/S23:T9,9\n2ob2o!")
    shows(page, population=4)
    before = saved(page, tmp_path)
    keys(page, "Control+A")
    expect(page.locator("#selection")).to_be_visible()
    keys(page, *"rrrr")
    assert saved(page, tmp_path) == before and "O" in before.rows()[0]


def test_what_is_drawn_after_an_empty_run_is_the_start(visit):
    page = visit()
    keys(page, ".", ".")
    shows(page, generation=2)
    click(page, 0, 0)
    shows(page, population=1)
    keys(page, ".")
    shows(page, population=0)
    press(page, "Reset")
    shows(page, population=1)


def test_a_dialog_leaves_nothing_behind(visit):
    page = visit("glider")
    press(page, "Paste")
    page.locator("#read-as").select_option("coordinates")
    page.locator("#paste-dialog").get_by_role("button", name="Cancel").click()
    keys(page, "Space")
    expect(page.locator("#generation")).not_to_have_text("0")
    upload(page, "rows.txt", "1 1\n1 0\n0 1\n")
    shows(page, population=4)
    press(page, "Paste")
    expect(page.locator("#read-as")).to_have_value("")
    page.locator("#read-as").select_option("coordinates")
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file…")
    chooser.value.set_files({"name": "rows.txt", "mimeType": "text/plain", "buffer": b"1 1\n1 0\n0 1\n"})
    shows(page, population=3)


def test_panning_draws_nothing_and_a_second_file_is_named(visit):
    page = visit()
    keys(page, "h", "Enter", "Enter")
    expect(page.locator("#notices")).to_contain_text("Pan tool changes no cell")
    shows(page, population=0)
    page.evaluate(DROP, [["a.rle", "3o!"], ["b.rle", "5o!"]])
    shows(page, population=3)
    expect(page.locator("#notices")).to_contain_text("has not opened b.rle")


def test_states_have_names_and_a_way_out(visit):
    page = visit("--rule", "WireWorld")
    expect(page.get_by_role("button", name="Draw state 3: wire")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#welcome strong")).to_have_css("color", "rgb(255, 255, 255)")
    click(page, 0, 0)
    shows(page, population=1)
    fill(page, "World", rule="B3/S23")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_have_text(
        "a cell has state 3, which the rule B3/S23 lacks: erase the cells in such states, or press Clear"
    )


def test_on_a_phone_notices_cover_nothing_and_buttons_fit_a_finger(visit):
    page = visit("glider")
    page.set_viewport_size({"width": 360, "height": 700})
    upload(page, "broken.rle", "x = 3, y = 3\nbo$2?")
    notice, stage = page.get_by_role("alert").bounding_box(), page.locator("#stage").bounding_box()
    assert notice["y"] >= stage["y"] + stage["height"]
    for button in page.locator(":is(header, main, footer) button:visible").all():
        box = button.bounding_box()
        assert min(box["width"], box["height"]) >= 40 and box["x"] + box["width"] <= 360


def test_the_page_agrees_with_the_server_whatever_is_lost(context, explore):
    page, address, dice, losses = context.new_page(), explore("acorn"), random.Random(1), []

    def carry(route):
        chance = dice.random()
        if chance > 0.3:
            return route.continue_()
        if chance > 0.15 and not route.request.url.endswith("/frame"):
            route.fetch()
        losses.append(route.request.url)
        return route.abort()

    page.route("**/api/*", carry)
    page.goto(address)
    shows(page, name="acorn", population=7)
    for name in ("glider", "pulsar", "diehard"):
        page.locator("#gallery").get_by_role("button", name=name, exact=True).click()
        keys(page, *"...]..]")
    witness = context.new_page()
    witness.goto(address)
    fields = "#name, #generation, #population, #speed-text"
    expect(witness.locator("#generation")).not_to_be_empty()
    page.bring_to_front()
    wait_until(page, lambda: page.locator(fields).all_inner_texts() == witness.locator(fields).all_inner_texts())
    assert len(losses) > 5
