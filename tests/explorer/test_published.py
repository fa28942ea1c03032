"""The page that `save` and `animate` write, read from its pixels as a reader sees it."""

import base64
import io
import json
import random
import re

import conwaykit as ck
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

# The red of the middle pixel of each cell in a window that lies in the middle of the canvas.
REDS = """([columns, rows, side]) => {
  const canvas = document.getElementById("cells");
  const [left, top] = [canvas.width - columns * side, canvas.height - rows * side].map((rest) => Math.floor(rest / 2));
  const { data } = canvas.getContext("2d").getImageData(left, top, columns * side, rows * side);
  const middle = (cell) => cell * side + (side >> 1);
  const redAt = (at) => (data[at + 3] ? data[at] : -1);
  const red = (x, y) => redAt(4 * (middle(y) * columns * side + middle(x)));
  return Array.from({ length: rows }, (_, y) => Array.from({ length: columns }, (_, x) => red(x, y)).join()).join();
}"""
CLEAR = -1
STEP = "count => { for (let done = 0; done < count; done++) document.getElementById('step').click(); }"


@pytest.fixture
def page(context):
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request))
    yield page
    assert not problems


@pytest.fixture
def show(page, tmp_path):
    def show(content, fragment=""):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        path.write_bytes(bytes(content))
        page.goto(path.as_uri() + fragment)
        expect(page.locator("#status")).to_contain_text(re.compile("generation|frame"))

    return show


def reds(page, shape, side):
    return np.array(page.evaluate(REDS, [shape[1], shape[0], side]).split(","), int).reshape(shape)


def reds_in_a_picture(thing, window):
    picture = thing.to_bytes("png", ck.Style(cell_size=1, window=window))
    return np.array(Image.open(io.BytesIO(picture)).convert("RGB"))[..., 0]


def status(page):
    return expect(page.locator("#status"))


def random_map(dice, births=0.25, fills=False):
    bits = [dice.random() < births for _ in range(512)]
    bits[0] = fills
    return "MAP" + base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")


def random_table(dice, states, neighbours):
    answers = {}

    def next_state(block):
        return answers.setdefault(np.asarray(block).tobytes(), dice.randrange(states) if np.any(block) else 0)

    return ck.Rule.from_function(next_state, states=states, neighbours=neighbours)


def soup(dice, rule, suffix, shape):
    rule = rule if isinstance(rule, ck.Rule) else ck.Rule(rule, states=True)
    states = np.random.default_rng(dice.getrandbits(32)).integers(rule.states, size=shape)
    rows = ("".join(".ABCDEFGHIJKLMNOPQRSTUVWX"[state] for state in row) for row in states)
    return ck.loads(f"x = 0, y = 0, rule = 23/3/25{suffix}\n{'$'.join(rows)}!").with_rule(rule)


def cases(dice):
    """Soups on each topology. Under the last three sorts of rule, empty space comes alive."""
    sorts = {
        "map": lambda: random_map(dice),
        "generations": lambda: f"{random_map(dice)}/5",
        "table": lambda: random_table(dice, 3, 8),
        "cross": lambda: random_table(dice, 6, 4),
        "history": lambda: "B36/S23History",
        "weights": lambda: "R1,C3,S3-5,B4,NW121202103",
        "flashing": lambda: "B0123/S012",
        "alive": lambda: "B017/S1458",
        "either": lambda: random_map(dice, 0.5, fills=True),
    }
    grids = ":T37,33 map|:P37,33 either|:T37+5,33 generations|:T37,33-4 map|:K37*,33 table|:K37,34*+1 cross"
    others = ":C37,33 history|:S33 map|:T1,2 either| flashing| weights|:T0,33 map|:T37,0 alive|:P0,33 flashing"
    for case in f"{grids}|{others}|:P37,0 generations|:T0,1 either".split("|"):
        suffix, sort = case.split(" ")
        shape = {":T1,2": (2, 1), ":T0,1": (1, 30), ":S33": (33, 33)}.get(suffix, (33, 37))
        yield soup(dice, sorts[sort](), suffix, shape)
    for edges, sort in [("reflect,live", "table"), ("live,dead", "map"), ("wrap,reflect", "generations")]:
        yield ck.Grid(soup(dice, sorts[sort](), ":T37,33", (33, 37)), topology=edges)


def test_the_cells_are_the_engines_under_random_rules_on_every_topology(page, show):
    dice, window = random.Random(1), (-45, -45, 125, 125)
    stride = 1 if page.context.browser.browser_type.name == "chromium" else 5
    for number, cells in enumerate(list(cases(dice))[::stride]):
        start = cells.evolve(number % 2)
        show(start.to_bytes("html", ck.Style(cell_size=2, window=window)))
        for done, steps in [(1, 1), (24, 23)]:
            page.evaluate(STEP, steps)
            later = start.evolve(done)
            status(page).to_have_text(f"generation {later.generation}, {later.population:,} alive")
            expected = reds_in_a_picture(later, window)
            seen = reds(page, expected.shape, 2)
            # A picture has the colour of dead cells beyond the walls too.
            assert np.array_equal(np.where(seen == CLEAR, expected[0, 0], seen), expected), (start.rule, start.topology)


def middle_of(page):
    box = page.locator("#cells").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_reader_draws_steps_resets_and_zooms_by_mouse_and_keys(page, show):
    show(ck.Grid(np.zeros((9, 9), int)).to_bytes("html", ck.Style(cell_size=20)))
    x, y = middle_of(page)
    page.mouse.move(x - 20, y)
    page.mouse.down()
    page.mouse.move(x + 20, y)
    page.mouse.up()
    status(page).to_have_text("generation 0, 3 alive")
    assert np.argwhere(reds(page, (9, 9), 20) == 0).tolist() == [[4, 3], [4, 4], [4, 5]]
    for key in ["n", "+", "ArrowLeft", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    status(page).to_have_text("generation 1, 4 alive")
    assert np.argwhere(reds(page, (9, 9), 40) == 0).tolist() == [[3, 4], [4, 3], [4, 4], [5, 4]]
    page.get_by_role("button", name="Play").click()
    status(page).to_have_text(re.compile("generation [3-9]"))
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    status(page).to_have_text("generation 0, 0 alive")

    page.keyboard.press("t")
    page.mouse.click(x, y)
    status(page).to_have_text("generation 0, 1 alive")
    assert np.argwhere(reds(page, (9, 9), 20) > 128).tolist() == [[4, 4]]


def test_a_finger_draws_and_two_zoom_without_drawing(page, show):
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("only Chromium's driver can send touches")
    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme="dark")
    show(ck.Grid(np.zeros((3, 3), int)).to_bytes("html", ck.Style(cell_size=20)))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    x, y = middle_of(page)
    page.touchscreen.tap(x - 20, y - 20)
    status(page).to_have_text("generation 0, 1 alive")
    driver = page.context.new_cdp_session(page)
    for kind, offsets in [("Start", [-20]), ("Start", [-20, 20]), ("Move", [-42, 42]), ("End", [])]:
        points = [{"x": x + offset, "y": y, "id": finger} for finger, offset in enumerate(offsets)]
        driver.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert np.argwhere(reds(page, (3, 3), 42) > 128).tolist() == [[0, 0]]


def test_recorded_frames_follow_the_slider_both_ways(page, show):
    start = ck.Grid(np.random.default_rng(1).integers(2, size=(40, 50)), rule="R2,C2,S6-11,B7-9,NM")
    show(ck.animate(start, 30, step=3, format="html", style=ck.Style(cell_size=7)))
    for frame in [17, 29, 20, 2]:
        page.locator("#frame").evaluate("(slider, at) => { slider.value = at; slider.oninput(); }", frame)
        status(page).to_have_text(f"generation {3 * frame}")
        assert np.array_equal(reds(page, (40, 50), 7) == 0, np.array(start.evolve(3 * frame)))
    for key, generation in [("ArrowLeft", 3), ("r", 0), ("ArrowLeft", 87), ("n", 0)]:
        page.keyboard.press(key)
        status(page).to_have_text(f"generation {generation}")


def test_text_stays_text_in_a_small_page_that_runs_in_a_frame(page, show):
    words = "</title></script><!-- script --><img src=x onerror=alert(1)> &amp; é"
    glider = ck.load("glider").with_about(words, words, (words,))
    assert all(len(glider.with_rule(rule).to_bytes("html")) < 40_000 for rule in ["Life", "WireWorld", "23/3/256"])
    for picture in ck.draw(glider, format="html"), ck.animate(glider, 3, labels=[words], format="html"):
        show(picture)
        expect(page).to_have_title(words)
        assert page.locator("#comments").text_content() == f"{words}\n{words}"
        assert page.locator("img").count() == 0
    assert json.loads(page.locator("#settings").text_content())["recording"]["labels"][0]["text"] == words

    page.goto("about:blank")
    page.set_content(ck.draw(glider, format="html")._repr_mimebundle_()["text/html"])
    inner = page.frame_locator("iframe")
    expect(inner.locator("#status")).to_have_text("generation 0, 5 alive")
    inner.get_by_role("button", name="Step").click()
    expect(inner.locator("#status")).to_have_text("generation 1, 5 alive")
