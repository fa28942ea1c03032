"""The widget in a real JupyterLab."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from controls import click, download, fill, keys, press, shows, upload
from playwright.sync_api import expect

# Says whether the kernel stops using the processor within ten seconds.
IS_IDLE = """
def is_idle():
    for _ in range(30):
        before = time.process_time()
        time.sleep(0.3)
        if time.process_time() - before < 0.03:
            return True
    return False
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A JupyterLab of the test's own: its folder, its address and its token."""
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    settings = folder / "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"fetchNews": "false", "checkForUpdates": False}))
    places = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_RUNTIME_DIR": "runtime", "IPYTHONDIR": "ipython"}
    places |= {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "workspaces"}
    environment = {**os.environ, "JUPYTER_TOKEN": token, **{key: str(folder / name) for key, name in places.items()}}
    words = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    words += ["--LabApp.extension_manager=readonly", "--log-level=ERROR"]
    with subprocess.Popen(words, cwd=folder, env=environment) as server:
        try:
            while not (notes := [path.read_text() for path in folder.glob("runtime/jpserver-*.json")]) or not notes[0]:
                assert server.poll() is None
                time.sleep(0.1)
            yield folder, json.loads(notes[0])["url"], token
        finally:
            server.terminate()


class Notebook:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def run(self, index):
        self.cell(index).locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        return self.cell(index).locator(".jp-OutputArea")

    def widget(self, index):
        self.run(index)
        frame = self.cell(index).locator("iframe")
        frame.scroll_into_view_if_needed(timeout=60_000)
        return Widget(self.page, frame.content_frame)


class Widget:
    """A widget's frame, with what the controls need of the page round it."""

    def __init__(self, page, frame):
        self.locator, self.get_by_role = frame.locator, frame.get_by_role
        self.context, self.wait_for_timeout = page.context, page.wait_for_timeout
        self.mouse, self.keyboard, self.expect_download = page.mouse, page.keyboard, page.expect_download


@pytest.fixture
def notebook(lab, context):
    def open_notebook(*sources):
        (folder, address, token), name = lab, secrets.token_hex(4)
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")
        page = context.new_page()
        page.set_viewport_size({"width": 1400, "height": 2000})
        page.goto(f"{address}doc/workspaces/{name}/tree/{name}.ipynb?token={token}")
        expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible(timeout=90_000)
        return Notebook(page, folder)

    return open_notebook


def test_widgets_live_side_by_side_and_share_their_cells_with_python(notebook, tmp_path):
    book = notebook(
        f"import time\nimport conwaykit as ck\n{IS_IDLE}\nfirst = ck.explore(height=420)\nfirst",
        "second = ck.explore('glider', height=420)\nsecond",
        "first.universe.coordinates().tolist(), second.universe.generation",
        "second.universe = ck.Grid.random((200, 200), random_state=1).with_about('From Python')",
        "second.close()\nis_idle()",
    )
    first, second = book.widget(0), book.widget(1)
    shows(second, name="glider", population=5)
    click(first, 0, 0)
    click(first, 2, -1)
    shows(first, population=2)
    second.locator("#name").click()
    keys(second, ".", ".")
    shows(second, generation=2)
    expect(book.run(2)).to_contain_text("([[2, -1], [0, 0]], 2)")
    # The notebook has the focus, so this key is no widget's.
    keys(first, ".")
    book.run(3)
    shows(second, name="From Python", summary="B3/S23 · 200×200 torus")
    shows(first, generation=0)
    upload(first, "blinker.rle", "3o!")
    shows(first, population=3)
    assert "3o!" in download(first, "rle", tmp_path).read_text()
    press(second, "Play")
    fill(second, "Soups", soups_count=10**10)
    press(second, "Search")
    expect(second.locator("#rare-finds .card").first).to_be_visible()
    expect(book.run(4)).to_contain_text("True")
    expect(book.cell(1).locator("iframe")).to_have_count(0)
    press(first, "Step")
    shows(first, generation=1)


def test_a_widget_that_must_poll_works_and_stops_when_its_output_is_cleared(notebook):
    book = notebook(
        f"import time\nimport conwaykit as ck, conwaykit._notebook.widget\n{IS_IDLE}\n"
        "conwaykit._notebook.widget._needs_polling = lambda: True\nwidget = ck.explore('r-pentomino')\nwidget",
        "is_idle(), widget.universe.generation > 0",
    )
    widget = book.widget(0)
    fill(widget, "Inspect")
    press(widget, "Identify")
    expect(widget.locator("#identity")).to_contain_text("1,103 generations")
    press(widget, "Play")
    fill(widget, "Soups", soups_count=10**10)
    press(widget, "Search")
    expect(widget.locator("#rare-finds .card").first).to_be_visible()
    book.cell(0).locator(".cm-content").click(button="right")
    book.page.get_by_role("menuitem", name="Clear Cell Output").click()
    expect(book.run(1)).to_contain_text("(True, True)")


# Loses a fifth of the messages each way, for as long as `losing` is true.
LOSSY = """
import random, conwaykit as ck
widget, dice, losing = ck.explore(height=420), random.Random(1), True
send, receive = widget.send, widget._receive
def lossy(carry):
    return lambda *message: None if losing and dice.random() < 0.2 else carry(*message)
widget.send = lossy(send)
widget.on_msg(receive, remove=True)
widget.on_msg(lossy(receive))
widget
"""


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_widget_catches_up_after_lost_messages_and_a_busy_kernel(notebook):
    book = notebook(
        LOSSY,
        "widget.universe.population, widget.universe.generation",
        "widget.universe = 'pulsar'",
        "losing = False",
        "import os, time\nprint('asleep')\nwhile not os.path.exists('wake'): time.sleep(0.05)",
        "widget.universe.generation",
    )
    widget = book.widget(0)
    for x, y in [(0, 0), (1, 0), (2, 0), (5, 5), (5, 6), (6, 5)]:
        click(widget, x, y)
    keys(widget, *"...")
    shows(widget, generation=3, population=7)
    expect(book.run(1)).to_contain_text("(7, 3)")
    book.run(2)
    shows(widget, name="pulsar", generation=0)
    book.run(3)
    press(widget, "Step")
    shows(widget, generation=1)
    expect(book.run(4)).to_contain_text("asleep")
    book.page.wait_for_timeout(4500)
    notice = book.cell(0).get_by_text("waiting for the kernel")
    expect(notice).to_be_hidden()
    widget.locator("#name").click()
    keys(widget, *"....")
    expect(notice).to_be_visible()
    result = book.run(5)
    (book.folder / "wake").touch()
    expect(result).to_have_text(re.compile(r":\s*5$"))


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_widget_follows_the_notebook_through_reruns_themes_and_a_restart(notebook):
    book = notebook(
        "import threading, conwaykit as ck\n"
        "widgets = globals().get('widgets', []) + [ck.explore('acorn')]\nwidgets[-1]",
        "[thread.name for thread in threading.enumerate()].count('conwaykit explorer'), widgets[0].universe.generation",
        "ck.Grid.random((9, 9)).evolve(10, progress=True);",
    )
    widget = book.widget(0)
    press(widget, "Step")
    shows(widget, generation=1)
    widget = book.widget(0)
    shows(widget, generation=0)
    expect(book.run(1)).to_contain_text("(1, 1)")
    expect(book.run(2)).to_contain_text("done")
    assert book.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    for menu in ("Settings", "Theme"):
        book.page.get_by_text(menu, exact=True).click()
    book.page.get_by_text("JupyterLab Dark", exact=True).click()
    expect(widget.locator("html")).to_have_attribute("data-theme", "dark")
    book.page.get_by_role("button", name="Restart the kernel", exact=True).click()
    book.page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(book.cell(0)).to_contain_text("has been restarted")
