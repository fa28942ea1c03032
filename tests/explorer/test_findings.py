"""Objects by name, soup searches and the chart of widths."""

import conwaykit as ck
import pytest
from controls import download, fill, keys, middle, point_at, press, shows, upload
from playwright.sync_api import expect

# None of this depends on the browser, and Firefox is slow to drive.
pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


def test_a_listed_object_is_gone_to_in_the_generation_that_has_it(visit):
    page, ash = visit("r-pentomino"), ck.load("r-pentomino").evolve(1103).objects()
    keys(page, "i")
    expect(page.locator("#inventory-cards button")).to_have_count(len(ash.counts))
    gliders = [found for found in ash.objects if found.name == "glider"]
    for number, glider in enumerate(gliders[:2], 1):
        page.locator("#inventory-cards").get_by_role("button", name="glider × 6").click()
        shows(page, generation="1,103", object_label=f"glider, {number} of 6")
        page.mouse.move(*middle(page))
        shows(page, position=f"x {glider.x + 1} y {glider.y + 1}", object_label="glider · spaceship of period 4")
    press(page, "Undo")
    shows(page, generation=0)


@pytest.mark.parametrize("far_blocks", [0, 3000])
def test_the_object_under_the_pointer_is_named(visit, far_blocks):
    page = visit()
    blocks = [(1000 + 4 * block + x, y) for block in range(far_blocks) for x in (0, 1) for y in (0, 1)]
    near = ck.Pattern([(0, 0), (1, 0), (2, 0), (-8, 0), (-7, 0), (-8, 1), (-7, 1), (8, 8)])
    upload(page, "near.rle", (near | ck.Pattern(blocks)).to_bytes().decode())
    shows(page, name="near.rle")
    expect(page.locator("#zoom")).to_have_text("1:16" if far_blocks else "16:1")
    keys(page, *("+" * 13 if far_blocks else ""), "o")
    point_at(page, 1, 0)
    shows(page, object_label="blinker · oscillator of period 2")
    point_at(page, -7, 1)
    shows(page, object_label="block · still life")
    with page.expect_response("**/api/object") as answer:
        point_at(page, 8, 8)
    assert answer.value.json() is None
    expect(page.locator("#object-label")).to_be_hidden()


def test_a_search_finds_what_the_library_does_and_opens_it(visit, tmp_path):
    page, haul = visit("--rule", "B38/S23"), ck.soups(30, seed="<i>", symmetry="C2_1", rule="B38/S23")
    fill(page, "Soups", soups_count=30, soups_seed="<i>", soups_symmetry="C2_1")
    press(page, "Search")
    summary = f"30 soupsThey left {sum(haul.counts.values()):,} objects of {len(haul.counts)} kinds under B38/S23."
    shows(page, soup_results_summary=summary)
    page.reload()
    shows(page, soup_results_summary=summary)
    rarest = list(haul.counts)[-1]
    page.locator("#rare-finds .card").first.click()
    assert ck.load(download(page, "rle", tmp_path)) == ck.load(rarest, rule="B38/S23")
    assert download(page, "apgcode", tmp_path).read_text().strip() == rarest
    page.locator("#rare-finds").get_by_text("In its soup").first.click()
    soup = haul.samples[rarest][0]
    shows(page, name=soup, generation=f"{ck.Pattern.soup(soup, 'B38/S23').identify().lifespan:,}")
    expect(page.locator("#object-label")).to_be_visible()
    page.locator("#longest-lived button").first.click()
    assert ck.load(download(page, "rle", tmp_path)) == ck.Pattern.soup(haul.longest_lived[0].soup, "B38/S23")
    assert page.locator("#other-format [value=apgcode]").count() == 0
    assert "<svg" in download(page, "svg", tmp_path).read_text()


def test_a_long_search_shows_its_finds_and_progress_until_it_is_cancelled(visit):
    page = visit()
    fill(page, "Soups", soups_count=10**10)
    press(page, "Search")
    expect(page.locator("#rare-finds .card").first).to_be_visible()
    expect(page.locator("#soups-progress[value]")).to_be_visible()
    page.locator("#soups-cancel").click()
    expect(page.locator("#soup-results-summary")).to_contain_text("cancelled")
    fill(page, "World", rule="WireWorld")
    press(page, "Apply")
    fill(page, "Soups")
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("needs a two-state rule")
    expect(page.locator("#soup-results")).to_be_hidden()


def test_the_chart_of_widths_is_the_library_s_and_leads_to_a_grid(visit, tmp_path):
    page, widths = visit("--rule", "B36/S23"), ck.widths(rows=3, period=4, rule="B36/S23")
    fill(page, "Riddle")
    press(page, "Run census")
    row = page.locator("#chart").get_by_role("button", name="Period 4:")
    row.click()
    marks = row.locator("i").evaluate_all("marks => marks.map(mark => mark.className === 'held')")
    assert marks == [columns in widths for columns in range(1, 41)]
    grid = ck.load(download(page, "rle", tmp_path))
    assert (grid.size, grid.fate().period) == ((3, widths.smallest), 4)


@pytest.mark.parametrize("world", ["wireworld", "random --size 4x4x4 --seed 1", "glider --size 8x8 --topology klein"])
def test_cells_that_cannot_be_split_are_still_identified(visit, world):
    page = visit(*world.split())
    keys(page, "i")
    expect(page.locator("#identity")).to_contain_text("from generation 0")
    expect(page.locator("#inventory")).to_be_hidden()


def test_a_ship_of_the_speed_asked_for_is_opened_and_a_long_search_can_be_cancelled(visit, tmp_path):
    page = visit()
    fill(page, "Ships", ships_speed="2c/4")
    press(page, "Search")
    shows(page, name="xq4_6frc", ship_results_summary="Found a ship of speed 2c/4 at width 5 with symmetry glide.")
    assert ck.load(download(page, "rle", tmp_path)).fate().apgcode == "xq4_6frc"
    fill(page, "Ships", ships_speed="c/3", ships_width=9, ships_symmetry="mirror")
    press(page, "Search")
    shows(page, ship_results_summary="None at width 9, of any length.")
    fill(page, "Ships", ships_speed="c/7", ships_width=19)
    press(page, "Search")
    expect(page.locator("#ships-activity")).to_contain_text("width 19")
    page.locator("#ships-cancel").click()
    expect(page.locator("#ship-results-summary")).to_contain_text("Unknown")
