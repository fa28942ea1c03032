"""What a user does on the page."""

import shutil
import tempfile
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

# Firefox tells the driver too little of a download for it to be followed, so the file is waited for here.
FIREFOX_DOWNLOADS = tempfile.TemporaryDirectory()


def is_firefox(page):
    return page.context.browser.browser_type.name == "firefox"


def low_level_input(page):
    """Sends touches and drags, which the driver can do only in Chromium."""
    if is_firefox(page):
        pytest.skip("the driver has no way to send this input to Firefox")
    return page.context.new_cdp_session(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def is_downloaded(folder):
    """Until a file is whole, it is empty or has a partial one beside it."""
    files = list(folder.iterdir())
    return len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size > 0


def download(page, kind, folder):
    press(page, "Save")
    expect(page.locator("#save-dialog")).to_be_visible()
    if kind in ("rle", "mc", "png", "gif", "html"):
        page.locator(f"input[value={kind}]").check()
    else:
        page.locator("#other-format").select_option(kind)
    if is_firefox(page):
        press(page, "Download")
        arrivals = Path(FIREFOX_DOWNLOADS.name)
        wait_until(page, lambda: is_downloaded(arrivals))
        return Path(shutil.move(file := next(arrivals.iterdir()), folder / file.name))
    with page.expect_download() as started:
        press(page, "Download")
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


def upload(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content.encode()})


def fill(page, panel, **fields):
    page.get_by_role("tab", name=panel).click()
    for name, value in fields.items():
        field = page.locator(f"#{name.replace('_', '-')}")
        if name in ("topology", "soups_symmetry", "ships_symmetry"):
            field.select_option(value)
        else:
            # In Firefox, `fill` would add to a number and not replace it.
            field.evaluate("field => { field.value = '' }")
            field.fill(str(value))


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    keys(page, "Control+V")


def shows(page, **texts):
    for name, text in texts.items():
        expect(page.locator(f"#{name.replace('_', '-')}")).to_have_text(str(text))


def middle(page):
    box = page.locator("#cells").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def point_at(page, x, y):
    """Moves the mouse to a cell of a view that is centred on the origin at 16 pixels a cell."""
    shows(page, zoom="16:1")
    across, down = middle(page)
    page.mouse.move(across + 16 * x, down + 16 * y)
    shows(page, position=f"x {x} y {y}")


def click(page, x, y):
    point_at(page, x, y)
    page.mouse.down()
    page.mouse.up()


def hold_back(page, route):
    """Keeps the next request to a route from the server, and gives the list in which it will wait."""
    held = []
    page.route(f"**/api/{route}*", lambda request: held.append(request), times=1)
    return held


def wait_until(page, condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(10)
