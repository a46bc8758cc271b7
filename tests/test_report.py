"""The report, in a real browser. These tests are skipped unless chromium and chromedriver are on PATH."""

import base64
import csv
import io
import json
import os
import shutil
from pathlib import Path

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import ROOT, run, write_raster, write_text
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.slow

CAVE = ["network", ROOT / "examples" / "cave.txt", "--land", "."]
CAVE_SHAPE = (10, 26)
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in FLAGS.split():
        options.add_argument(flag)
    # Chromium refuses to run as root with its sandbox.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, *args, phone=False):
        """The report of a command, or without one, the report that is there."""
        if args:
            run(*args, "-o", "report.html", "--overwrite")
        screen = {"width": 360 if phone else 1280, "height": 1400, "deviceScaleFactor": 1, "mobile": phone}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get(Path("report.html").resolve().as_uri())
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: not self.all("[aria-busy]"))
        return self

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        """The text of each."""
        script = "return [...document.querySelectorAll(arguments[0])].map((found) => found.textContent)"
        return self.browser.execute_script(script, selector)

    def press(self, text):
        self.browser.find_element(By.XPATH, f"//button[starts-with(., '{text}')]").click()

    def column(self, name, rows="tr"):
        return self.all(f"tbody {rows} td:nth-child({self.all('th').index(name) + 1})")

    def details(self):
        return dict(zip(self.all("dt"), self.all("dd"), strict=True))

    def offset(self, cell, shape):
        """From the middle of the canvas to the centre of a square cell, while the whole map shows."""
        size = self.one("#map").size
        side = min(size["height"] / shape[0], size["width"] / shape[1])
        return [round((cell[axis] + 0.5 - shape[axis] / 2) * side) for axis in (1, 0)]

    def mouse(self, x=0, y=0):
        return ActionChains(self.browser, duration=0).move_to_element_with_offset(self.one("#map"), x, y)

    def point(self, cell, shape=CAVE_SHAPE):
        self.mouse(*self.offset(cell, shape)).perform()
        return self.details()

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def touch(self, kind, *offsets):
        box = self.one("#map").rect
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        points = [{"x": x + across, "y": y + down, "id": id} for id, (across, down) in enumerate(offsets)]
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def colour(self, x, y):
        """That of the canvas, at an offset from its middle, once it has been drawn."""
        script = "requestAnimationFrame(() => arguments[0](document.getElementById('map').toDataURL()))"
        image = Image.open(
            io.BytesIO(base64.b64decode(self.browser.execute_async_script(script).split(",")[1]))
        )
        return image.getpixel((image.width // 2 + x, image.height // 2 + y))[:3]

    def cell_pixels(self):
        """As the scale bar has it."""
        self.colour(0, 0)
        return self.one("#scale-bar").size["width"] / float(self.one("#scale-words").text.split()[0])


@pytest.fixture
def page(browser):
    """No page may log an error, or ask for anything but itself."""
    browser.get("about:blank")
    browser.get_log("performance")
    yield Page(browser)
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
    assert {url for url in urls if not url.startswith("data:")} == {Path("report.html").resolve().as_uri()}


def test_it_has_the_summary_the_command_and_the_tables(page):
    shutil.copy(CAVE[1], "a cave.txt")
    summary = run("network", "a cave.txt", "--land", ".", "-o", "bridges.csv").stdout
    page.open("network", "a cave.txt", "--threads", 2, "--land", ".")
    assert page.all("#summary") == [summary.removesuffix("\nWrote bridges.csv\n")]
    assert page.all("#command") == ["landbridge network 'a cave.txt' --land . -o report.html --overwrite"]
    assert page.all("#tabs button") == ["bridges (5)", "regions (6)"]
    assert page.all("#legend li")[:4] == ["group 1: 6 regions", "gap", "cell of a bridge", "bridge"]
    assert page.all("#omissions li") == []
    for name, *entries in zip(*csv.reader(io.StringIO(Path("bridges.csv").read_text())), strict=True):
        assert page.column(name) == entries


def test_pointing_shows_a_row_and_a_click_finds_it_in_its_table(page):
    page.open(*CAVE)
    room = page.offset((1, 1), CAVE_SHAPE)
    assert page.colour(*room) == (0, 158, 115)
    assert page.point((1, 2)).items() >= {"id": "1", "cells": "17"}.items()
    assert page.colour(*room) == pytest.approx((170, 195, 38), abs=3)
    assert page.point((2, 10)).items() >= {"from_id": "1", "to_id": "2", "length": "5"}.items()
    assert page.colour(*room) == (0, 158, 115)
    assert page.point((5, 10)) == {}
    page.mouse(*page.offset((8, 15), CAVE_SHAPE)).click().perform()
    assert page.column("id", "[aria-current=true]") == ["5"]
    assert page.point((5, 10))["id"] == "5"


def test_a_table_sorts_by_number_and_leads_to_the_map(page):
    page.open(*CAVE).press("regions")
    sizes = page.column("cells")
    page.press("cells")
    assert page.column("cells") == sorted(sizes, key=int, reverse=True) != sorted(sizes, reverse=True)
    page.press("cells")
    assert page.column("cells") == sorted(sizes, key=int)
    assert page.one("th[aria-sort]").get_attribute("aria-sort") == "ascending"
    page.press("show")
    page.one("#map").send_keys(Keys.ESCAPE, Keys.ENTER)
    assert page.details()["cells"] == min(sizes, key=int)


def test_empty_entries_sort_last_both_ways(page):
    page.open("nearest", write_text("map.txt", "1 0 0 0 0 1 0 1 0 0 1"), "--max-length", 2)
    for expected in ["2", "1", "1", ""], ["1", "1", "2", ""]:
        page.press("length")
        assert page.column("length") == expected


def test_the_mouse_pans_and_zooms_about_its_place(page):
    page.open(*CAVE)
    whole, room = page.cell_pixels(), page.offset((1, 2), CAVE_SHAPE)
    origin = ScrollOrigin.from_element(page.one("#map"), *room)
    ActionChains(page.browser).scroll_from_origin(origin, 0, -200).perform()
    WebDriverWait(page.browser, 20, 0.05).until(
        lambda _: page.cell_pixels() == pytest.approx(2 * whole, rel=0.02)
    )
    assert page.point((1, 2))["id"] == "1"
    page.mouse(*room).click_and_hold().move_by_offset(-room[0], -room[1]).release().perform()
    assert page.all("[aria-current=true]") == []
    assert page.colour(10, 10) != page.colour(10, -round(2 * whole))
    page.one("#map").send_keys(Keys.ENTER)
    assert page.details()["id"] == "1"
    page.press("All")
    assert page.cell_pixels() == whole


def test_the_keyboard_alone_does_everything(page):
    page.open(*CAVE).keys(Keys.TAB)
    assert page.one("#crosshair").is_displayed()
    whole = page.cell_pixels()
    page.keys("+")
    assert page.cell_pixels() == pytest.approx(2 * whole, rel=0.02)
    page.keys(
        "0", *[Keys.RIGHT] * round(3.5 * whole / 40), *[Keys.DOWN] * round(2.5 * whole / 40), Keys.ENTER
    )
    assert page.column("id", "[aria-current=true]") == ["5"]
    # Past the three buttons of the map, the two tabs and the search, to the first heading.
    page.keys(*[Keys.TAB] * 7, Keys.ENTER)
    assert page.column("id") == list("654321")
    page.keys(*[Keys.TAB] * (len(page.all("th button")) + 1), Keys.ENTER)
    assert (page.details()["id"], page.browser.switch_to.active_element.text) == ("5", "show")
    page.keys(Keys.TAB, Keys.ENTER)
    assert page.details()["id"] == "4"


def test_it_fits_a_phone_and_follows_fingers(page):
    page.open("rank", *CAVE[1:], "--dispersal", 3, phone=True)
    assert page.browser.execute_script("return [document.documentElement.scrollWidth, innerWidth]") == [
        360,
        360,
    ]
    assert page.one("#map").size["width"] > 320
    page.touch("touchStart", page.offset((1, 2), CAVE_SHAPE))
    page.touch("touchEnd")
    assert page.details()["id"] == "1"
    whole = page.cell_pixels()
    page.touch("touchStart", (-20, 0), (20, 0))
    page.touch("touchMove", (-60, 0), (60, 0))
    page.touch("touchEnd")
    assert page.cell_pixels() == pytest.approx(3 * whole, rel=0.03)
    assert page.details()["id"] == "1"


def test_names_stay_text(page):
    names = [
        "</script><script>document.title = 1</script>",
        "<img src=a.png><!--",
        "%%data%% &amp; \"'\u2028",
        "숲 🌲",
    ]

    def feature(left, name):
        ring = [[left, 0], [left + 2, 0], [left + 2, 2], [left, 2], [left, 0]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"name": name}, "geometry": shape}

    features = [feature(3 * place, name) for place, name in enumerate(names)]
    write_text("regions.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    file = write_text("<b>%%style%%&lt;.txt", ("0 " * 11 + "\n") * 2)
    page.open("rank", file, "--regions", "regions.geojson", "--id", "name", "--dispersal", 1)
    assert page.column("name") == names
    assert [page.point((1, 3 * place + 0.5), (2, 11))["name"] for place in range(4)] == names
    assert all(file in page.all(part)[0] for part in ("header p", "#summary", "#command"))
    assert names[1] in page.all("#summary")[0]
    assert (page.all("img, b"), len(page.all("script")), len(page.all("style"))) == ([], 2, 1)
    page.one("#search").send_keys("IMG")
    assert page.column("id") == ["2"]


def test_a_corridor_is_pointed_at_on_a_map_that_is_turned(page):
    values = np.uint8([[1, 0, 0, 0, 0, 1], [0] * 6, [0] * 6])
    page.open("corridors", write_raster("map.tif", values, transform=rasterio.Affine(0, 30, 5e5, 30, 0, 4e6)))
    assert [page.point((row, 0), (6, 3))["id"] for row in (5, 0)] == ["1", "2"]
    assert page.point((2.7, 0.3), (6, 3)).items() >= {"length": "4", "neck_cells": "1"}.items()
    assert page.point((3, 2), (6, 3)) == {}
    assert page.one("#scale-words").text.endswith(" m")


def test_past_20000_regions_it_says_what_it_leaves_out(page):
    values = np.zeros((300, 450), np.uint8)
    values[::2, ::3] = 1
    values[40:, 1::3] = values[40:, ::3]
    np.save("map.npy", values)
    page.open("label", "map.npy")
    [omission] = page.all("#omissions li")
    assert "22,500 regions, this page has the 20,000 rows of greatest area, and leaves out 2,500" in omission
    assert (len(page.all("tbody tr")), page.all("#page")) == (100, ["Rows 1 to 100 of 20,000"])
    page.press("Next")
    assert page.column("id")[0] == "101"
    page.press("id")
    assert page.column("id")[0] == "22500"
    page.one("#search").send_keys("12345")
    page.press("show")
    page.one("#map").send_keys(Keys.ESCAPE, Keys.ENTER)
    assert page.details()["id"] == "12345"
    page.one("#search").send_keys(*[Keys.BACKSPACE] * 5, "500")
    page.press("show")
    page.mouse(round(3 * page.cell_pixels()), 0).click().perform()
    assert page.all("#details") == ["This region is among those that the page leaves out."]


@pytest.mark.parametrize("shape", [(0, 0), (2, 3)])
def test_python_reports_on_a_map_with_nothing_in_it(page, shape):
    landbridge.label(np.zeros(shape, bool)).network().save("report.html")
    page.open().mouse().click().perform()
    assert page.all("#page") == ["No rows"]
    assert "Regions.network" in page.all("#command")[0]


def test_the_bytes_do_not_depend_on_threads():
    np.save("map.npy", np.random.default_rng(1).random((200, 300)) < 0.02)
    reports = []
    for threads in 1, 3:
        run("links", "map.npy", "--max-length", 9, f"--threads={threads}", "-o", "report.html", "--overwrite")
        reports.append(Path("report.html").read_bytes())
    assert reports[0] == reports[1]
