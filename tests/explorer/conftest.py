import subprocess

import pytest
from controls import FIREFOX_DOWNLOADS
from playwright.sync_api import expect, sync_playwright

# Only a failing test waits this long, and the machine may be busy.
expect.set_options(timeout=20_000)

# Let a test use the clipboard, and keep the list of downloads from taking the focus.
FIREFOX_PREFERENCES = {"dom.events.testing.asyncClipboard": True, "browser.download.alwaysOpenPanel": False}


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


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, program):
    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=program("chromium", "chromium-browser", "google-chrome"))
        else:
            # The channel makes Playwright drive an ordinary Firefox, over WebDriver BiDi.
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=program("firefox-esr", "firefox"),
                downloads_path=FIREFOX_DOWNLOADS.name,
                firefox_user_prefs=FIREFOX_PREFERENCES,
            )


@pytest.fixture
def context(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, has_touch=True)
    if browser.browser_type.name == "chromium":
        context.grant_permissions(["clipboard-read", "clipboard-write"])
    yield context
    context.close()


@pytest.fixture
def visit(context, explore):
    errors = []

    def open_page(*arguments):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(explore(*arguments))
        expect(page.locator("#generation")).to_have_text("0")
        return page

    yield open_page
    assert not errors
