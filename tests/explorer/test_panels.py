"""Files, the panels, and what the page says."""

import os
import re
import stat
import subprocess
import sys

import conwaykit as ck
import pytest
from controls import download, fill, hold_back, keys, low_level_input, middle, paste, press, shows, upload, wait_until
from playwright.sync_api import expect

# Makes the next request to a route last until it is aborted, and keeps its signal.
STALL = """(route) => {
  const prompt = window.fetch;
  window.fetch = (path, request) => {
    if (window.stalled || !path.includes(route)) return prompt(path, request);
    window.stalled = request.signal;
    return new Promise((_, reject) => request.signal.addEventListener("abort", reject));
  };
}"""


def test_an_empty_page_takes_all_of_a_paste_and_loses_the_name_with_the_cells(visit):
    page = visit()
    paste(page, "#CXRLE Gen=12\n#N Long line\n#O Ada\nx = 400, y = 1\n400o!")
    shows(page, name="Long line", generation=12, zoom="2:1")
    keys(page, "Delete")
    shows(page, name="Untitled", population=0)
    keys(page, "Control+Z")
    shows(page, name="Long line")


@pytest.mark.parametrize("route", ["open", "identify"])
def test_a_newer_request_outdates_a_slow_one(visit, route):
    page = visit("glider")
    page.evaluate(STALL, route)
    upload(page, "slow.rle", "o!") if route == "open" else keys(page, "i")
    wait_until(page, lambda: page.evaluate("window.stalled?.aborted === false"))
    upload(page, "quick.rle", "3o!")
    shows(page, name="quick.rle")
    keys(page, "i")
    wait_until(page, lambda: page.evaluate("window.stalled.aborted"))
    expect(page.locator("#identity")).to_contain_text("xp2_7")


def test_downloads_keep_their_names(visit, tmp_path):
    page = visit()
    for name in ("25P3H1V0.1", "ग्लाइडर"):
        upload(page, f"{name}.rle", "3o!")
        shows(page, name=f"{name}.rle")
        assert download(page, "mc", tmp_path).name == f"{name}.mc"


def test_a_dropped_folder_is_named_as_one(visit, tmp_path):
    page = visit()
    (x, y), screen = middle(page), low_level_input(page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        screen.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": data})
    expect(page.get_by_role("alert")).to_contain_text("folder")


def test_a_world_of_three_axes_lives_is_saved_and_can_be_left(visit, tmp_path):
    page = visit()
    fill(page, "World", rule="B5/S4,5", size="8x8x8", seed=1)
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("choose Torus")
    fill(page, "World", topology="torus")
    press(page, "Fill at random")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("#slices")).to_be_visible()
    saved = ck.load(download(page, "json", tmp_path), rule="B5/S4,5")
    assert saved.size == (8, 8, 8) and saved.evolve(3).population > 10
    expect(page.locator("#save-rle")).to_be_disabled()
    press(page, "Clear")
    shows(page, population=0, name="Untitled")
    fill(page, "World", rule="B3/S23", topology="plane")
    press(page, "Apply")
    shows(page, summary="B3/S23 · plane")


def test_a_late_answer_does_not_move_the_slice_slider(visit):
    page = visit("--size", "9x4x4")
    slider = page.locator("#slices input")
    first, second = hold_back(page, "command"), hold_back(page, "command")
    for _ in range(3):
        slider.press("ArrowRight")
    wait_until(page, lambda: first or second)
    (first + second)[0].continue_()
    wait_until(page, lambda: first and second)
    expect(slider).to_have_value("7")


def test_bad_settings_are_explained_and_a_success_clears_the_error(visit):
    page = visit("glider")
    fill(page, "World", rule="B9/S23")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("B9/S23 counts.*B3/S23"))
    for field, value in (("seed", -1), ("density", "")):
        fill(page, "World", **{field: value})
        page.locator("#cells").press("Shift+R")
        expect(page.get_by_role("alert")).to_contain_text(f"The {field}")
    keys(page, "i")
    press(page, "Copy the apgcode")
    expect(page.locator("#notices")).to_have_text("Copied the apgcode.")
    assert page.evaluate("navigator.clipboard.readText()") == "xq4_153"


def test_inspect_says_what_happens(visit):
    page = visit("r-pentomino")
    keys(page, "i")
    expect(page.locator("#identity")).to_contain_text("1,103 generations into 8 blocks", timeout=60_000)


def test_the_riddle_follows_the_rule_and_outlasts_a_refusal(visit):
    page, rule = visit("--rule", "B3678/S34678"), "B3678/S34678"
    fill(page, "Riddle")
    press(page, "Run census")
    expect(page.locator("#verdict")).to_contain_text(f"The answer for {rule} is 1")
    expect(page.locator("#oscillators-heading")).to_contain_text("3×1")
    expect(page.locator("#shares")).to_contain_text("%")
    expect(page.locator("#reason")).to_be_hidden()
    page.locator("#oscillator-cards button").first.click()
    shows(page, summary=f"{rule} · 3×1 torus")
    for is_running in (False, True):
        fill(page, "Riddle", rows=9, columns=9)
        press(page, "Run census")
        expect(page.get_by_role("alert")).to_contain_text("fewer rows")
        if not is_running:
            expect(page.locator("#verdict")).to_be_hidden()
            fill(page, "Riddle", rows=8, columns=8)
            press(page, "Run census")
            expect(page.locator("#census-estimate")).to_contain_text("years", timeout=60_000)
    page.locator("#census-cancel").click()
    expect(page.locator("#census-running")).to_be_hidden(timeout=60_000)


def test_a_narrow_page_fits_and_shows_every_step_of_a_long_run(visit):
    page = visit()
    page.set_viewport_size({"width": 320, "height": 640})
    upload(page, "old.rle", f"#CXRLE Gen={10**30}\nx = 3, y = 1\n3o!")
    shows(page, population=3)
    press(page, "Step")
    expect(page.locator("#generation")).to_contain_text("000,001")
    beyond = "all => all.filter(each => each.getBoundingClientRect().right > 320).map(each => each.outerHTML)"
    assert page.locator("body *:visible").evaluate_all(beyond) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the browser is played by xdg-open")
def test_the_token_reaches_the_browser_in_a_private_file(command, tmp_path):
    os.mkfifo(tmp_path / "opened")
    (tmp_path / "xdg-open").write_text(f'#!/bin/sh\necho "$@" > "{tmp_path}/opened"\n')
    (tmp_path / "xdg-open").chmod(0o700)
    environment = {**os.environ, "PATH": str(tmp_path), "TMPDIR": str(tmp_path)}
    with subprocess.Popen([command, "explore"], env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            opened = subprocess.check_output(["cat", tmp_path / "opened"], text=True, timeout=30).strip()
            (file,) = tmp_path.glob("*.html")
            assert opened == str(file) and address in file.read_text()
            assert stat.S_IMODE(file.stat().st_mode) == 0o600
        finally:
            server.terminate()


def test_a_chosen_member_keeps_its_marks_and_a_loss_is_shown_before_saving(visit, tmp_path):
    page = visit()
    page.keyboard.press("v")
    page.locator("#paste-text").fill("x = 1, y = 1\no!\nx = 5, y = 1, rule = LifeHistory\nD.ACA!")
    page.locator("#read-member").fill("2")
    press(page, "Replace everything")
    shows(page, population=3, summary="LifeHistory · plane")
    press(page, "Step")
    shows(page, generation=1)
    assert ck.load(download(page, "rle", tmp_path), states=True).to_array().tolist()[1] == [4, 0, 2, 3, 2]
    page.keyboard.press("Control+s")
    expect(page.locator("#save-notes")).to_be_hidden()
    page.locator("#other-format").select_option("csv")
    expect(page.locator("#save-notes")).to_contain_text("the marks of LifeHistory")
