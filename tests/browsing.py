"""A report in a real browser. Tests that use it are skipped unless chromium and chromedriver are on PATH."""

import base64
import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, run
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

CAVE = ["network", ROOT / "examples" / "cave.txt", "--land", "."]
CAVE_SHAPE = (10, 26)
VALLEY = [ROOT / "examples" / "valley.tif", "--land", 41, "--min-area", "5ha"]
RANK = ["rank", *VALLEY, "--dispersal", "500m"]
PAPER_INCHES = {"A4": (8.27, 11.69), "Letter": (8.5, 11)}
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --disable-smooth-scrolling"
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


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, *args, phone=False, height=2400, script=True):
        """The report of a command, or without one, the report that is there."""
        if args:
            run(*args, "-o", "report.html", "--overwrite")
        screen = {"width": 360 if phone else 1280, "height": height, "deviceScaleFactor": 1, "mobile": phone}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not script})
        self.browser.get(Path("report.html").resolve().as_uri())
        self.wait(lambda: self.all(".ready") or not script)
        return self

    def wait(self, condition):
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: condition())

    def evaluate(self, expression, *args):
        return self.browser.execute_script(f"return {expression}", *args)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        """The text of each, with plain spaces."""
        texts = self.evaluate(
            "[...document.querySelectorAll(arguments[0])].map((a) => a.textContent)", selector
        )
        return [text.replace("\xa0", " ").strip() for text in texts]

    def text(self, selector):
        return " ".join(self.all(selector))

    def boxes(self, selector):
        """Where each is on the screen."""
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.evaluate(f"{found}.map((a) => a.getBoundingClientRect().toJSON())", selector)

    def press(self, text):
        buttons = self.browser.find_elements(By.XPATH, f"//button[starts-with(., '{text}')]")
        next(button for button in buttons if button.is_displayed()).click()

    def column(self, heading, rows="tr"):
        return self.all(f".open tbody.live {rows} td:nth-child({self.all('.open th').index(heading) + 1})")

    def names(self, rows="tr"):
        return self.all(f".open tbody.live {rows} td:first-child")

    def search(self, text):
        self.one("#search").clear()
        self.one("#search").send_keys(text)
        return self.names()

    def chosen(self):
        return self.text("#details h3")

    def details(self):
        return dict(zip(self.all("#details dt"), self.all("#details dd"), strict=True))

    def offset(self, cell, shape=CAVE_SHAPE):
        """From the middle of the canvas to the centre of a square cell, while the whole map shows."""
        size = self.one("#map").size
        side = min(size["height"] / shape[0], size["width"] / shape[1])
        return [round((cell[axis] + 0.5 - shape[axis] / 2) * side) for axis in (1, 0)]

    def mouse(self, x=0, y=0, on=None):
        return ActionChains(self.browser, duration=0).move_to_element_with_offset(
            on or self.one("#map"), x, y
        )

    def point(self, cell, shape=CAVE_SHAPE):
        """The name of what is there."""
        self.mouse(*self.offset(cell, shape)).perform()
        return self.text("#tip")

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def touch(self, kind, *offsets):
        [box] = self.boxes("#map")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        points = [{"x": x + across, "y": y + down, "id": id} for id, (across, down) in enumerate(offsets)]
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def canvas(self):
        """Its pixels, once it has been drawn."""
        script = "requestAnimationFrame(() => arguments[0](document.getElementById('map').toDataURL()))"
        png = base64.b64decode(self.browser.execute_async_script(script).split(",")[1])
        return np.asarray(Image.open(io.BytesIO(png)))[..., :3].astype(int)

    def colour(self, x, y):
        """That of the canvas, at an offset from its middle."""
        pixels = self.canvas()
        return tuple(pixels[len(pixels) // 2 + y, pixels.shape[1] // 2 + x])

    def cell_pixels(self):
        """As the scale bar has it."""
        self.canvas()
        return self.one("#scale-bar").size["width"] / float(self.one("#scale-words").text.split()[0])

    def print(self, paper="A4"):
        """The text and the pixels of each page, as a browser prints them when its backgrounds are off."""
        if not shutil.which("pdftoppm"):
            pytest.skip("pdftoppm is not on PATH")
        width, height = PAPER_INCHES[paper]
        pdf = self.browser.execute_cdp_cmd("Page.printToPDF", {"paperWidth": width, "paperHeight": height})
        Path("report.pdf").write_bytes(base64.b64decode(pdf["data"]))
        subprocess.run(["pdftotext", "-layout", "report.pdf"], check=True)
        subprocess.run(["pdftoppm", "-r", "150", "report.pdf", "page"], check=True)
        texts = Path("report.txt").read_text().split("\f")[:-1]
        return texts, [np.asarray(Image.open(path)).astype(int) for path in sorted(Path().glob("page-*.ppm"))]
