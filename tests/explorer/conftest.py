import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

# Only a failing test waits this long, and the machine may be busy.
expect.set_options(timeout=20_000)


@pytest.fixture
def explore(command, tmp_path):
    """Starts a server of the test's own, and gives its address."""
    servers = []

    def start(*arguments):
        words = [command, "explore", "--no-open", *arguments]
        servers.append(
            subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        return servers[-1].stdout.readline().strip()

    yield start
    for server in servers:
        server.terminate()
        server.communicate()


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, explore):
    context, errors = browser.new_context(viewport={"width": 1280, "height": 720}, has_touch=True), []
    context.grant_permissions(["clipboard-read", "clipboard-write"])

    def open_page(*arguments):
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto(explore(*arguments))
        expect(page.locator("#generation")).to_have_text("0")
        return page

    yield open_page
    context.close()
    assert not errors
