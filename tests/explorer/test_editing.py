"""The pointer, the keys, the selection and the camera."""

import conwaykit as ck
from controls import click, download, keys, low_level_input, middle, paste, point_at, press, shows
from playwright.sync_api import expect


def cells(page, folder):
    return ck.load(download(page, "rle", folder))


def at(*places):
    return ck.Pattern(places)


def test_a_paste_lands_at_the_pointer_with_any_tool_and_after_panning(visit, tmp_path):
    page = visit()
    click(page, 0, 0)
    shows(page, population=1)
    keys(page, "h")
    point_at(page, 4, 3)
    keys(page, "ArrowRight")
    shows(page, position="x 9 y 3")
    paste(page, "3o!")
    shows(page, population=4)
    assert cells(page, tmp_path) == at((0, 0), (8, 3), (9, 3), (10, 3))


def test_zooming_out_and_back_keeps_the_place_and_any_cell_can_be_reached(visit):
    page, far = visit(), 10**9 + 7
    point_at(page, 0, 0)
    keys(page, "g")
    page.locator("#go-x").fill(f"{far:,}")
    page.locator("#go-y").fill("-5")
    keys(page, "Enter", *"-" * 40, *"+" * 40)
    across, down = middle(page)
    page.mouse.move(across + 1, down)
    shows(page, zoom="16:1", position=f"x {far:,} y -5")
    keys(page, "o")
    shows(page, position="x 0 y 0")


def test_a_reset_brings_the_start_into_view(visit):
    page = visit("acorn")
    shows(page, zoom="16:1")
    keys(page, ".", *"-" * 12)
    shows(page, generation=1, zoom="1:8")
    press(page, "Reset")
    shows(page, generation=0, zoom="16:1")


def test_a_pasted_blinker_can_be_drawn_on_and_is_identified_whole(visit):
    page = visit()
    paste(page, "3o!")
    expect(page.locator("#selection")).to_be_visible()
    keys(page, ".", "i")
    expect(page.locator("#identity")).to_contain_text("xp2_7")
    keys(page, "Control+A", "o", "e")
    expect(page.locator("#selection")).to_be_visible()
    click(page, 0, 0)
    shows(page, population=2)


def test_undo_covers_a_lifted_block_and_takes_a_held_key_as_one_step(visit, tmp_path):
    page = visit()
    click(page, 0, 0)
    click(page, 1, 0)
    keys(page, "s")
    point_at(page, 0, 0)
    keys(page, "Enter", "Enter")
    expect(page.locator("#selection")).to_be_visible()
    keys(page, "ArrowRight")
    shows(page, population=1)
    keys(page, "Control+Z")
    shows(page, population=2)
    keys(page, "Control+Y")
    shows(page, population=1)
    for _ in range(4):
        page.keyboard.down("ArrowDown")
    page.keyboard.up("ArrowDown")
    assert cells(page, tmp_path) == at((1, 0), (1, 4))
    press(page, "Undo")
    assert cells(page, tmp_path) == at((1, 0))


def test_going_back_past_an_edit_says_so(visit):
    page = visit()
    click(page, 0, 0)
    shows(page, population=1)
    for action in ("Step back", "Reset"):
        press(page, "Step")
        shows(page, generation=1, population=0)
        click(page, 2, 2)
        shows(page, population=1)
        press(page, action)
        shows(page, generation=0, population=1)
        expect(page.locator("#notices")).to_contain_text("Undo brings")
        page.reload()
        shows(page, generation=0)
    press(page, "Undo")
    shows(page, generation=1, population=1)


def test_a_pinch_draws_nothing(visit, tmp_path):
    page = visit()
    shows(page, zoom="16:1")
    (x, y), screen = middle(page), low_level_input(page)

    def touch(kind, *offsets):
        fingers = [{"x": x + offset, "y": y, "id": index} for index, offset in enumerate(offsets)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    touch("touchStart", -40)
    touch("touchStart", -40, 40)
    touch("touchMove", -90, 90)
    expect(page.locator("#zoom")).not_to_have_text("16:1")
    touch("touchEnd")
    assert cells(page, tmp_path).population == 0


def test_a_tap_draws_a_cell(visit):
    page = visit()
    shows(page, zoom="16:1")
    (x, y), screen = middle(page), low_level_input(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    shows(page, population=1)


def test_the_cells_are_copied_after_text_has_been_selected(visit):
    page = visit("glider")
    page.locator("#summary").select_text()
    keys(page, "h")
    page.mouse.click(*middle(page))
    keys(page, "Control+C")
    expect(page.locator("#notices")).to_contain_text("Copied")
    assert "3o!" in page.evaluate("navigator.clipboard.readText()")


def test_the_keys_alone_draw_select_and_erase(visit, tmp_path):
    page = visit()
    shows(page, zoom="16:1")
    keys(page, "Enter", "Enter", "ArrowRight", "Enter", "ArrowRight", "Enter", "ArrowDown", "Enter")
    shows(page, population=4)
    keys(page, "e", "Enter", "Shift+ArrowUp", "Shift+ArrowLeft")
    shows(page, population=3, selection_size="2 × 2")
    keys(page, "Delete")
    assert cells(page, tmp_path) == at((0, 0))
    page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {key: 'я', code: 'KeyZ', ctrlKey: true}))")
    shows(page, population=3)


def test_space_plays_a_pattern_that_was_chosen_with_the_keys(visit):
    page = visit()
    page.locator("#pattern-filter").fill("Gosper gun")
    keys(page, "Tab", "Enter")
    shows(page, population=36)
    expect(page.locator("#cells")).to_have_css("outline-style", "solid")
    keys(page, "Space")
    expect(page.locator("#generation")).not_to_have_text("0")
