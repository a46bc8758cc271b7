"""The report's map, by mouse, finger and keyboard."""

import browsing
import numpy as np
import pytest
import rasterio
from browsing import CAVE, RANK
from conftest import write_raster, write_text
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By

pytestmark = pytest.mark.slow
browser, page = browsing.browser, browsing.page

INK = (28, 33, 40)


def test_pointing_names_a_row_and_a_click_finds_it_in_its_table(page):
    page.open(*CAVE)
    room = page.offset((1, 1))
    assert page.colour(*room) == (0, 158, 115)
    assert page.point((1, 2)) == "Region 1"
    assert page.colour(*room) == pytest.approx((170, 195, 38), abs=3)
    assert page.point((2, 10)) == "Bridge 1 – 2"
    assert page.colour(*room) == (0, 158, 115)
    assert page.point((9, 0)) == ""
    page.mouse(*page.offset((1, 2))).click().perform()
    assert page.names("[aria-current=true]") == ["1"]
    assert (page.chosen(), page.details()["Area"]) == ("Region 1", "17 cells")


def test_a_chosen_row_stays_in_the_panel_wherever_the_mouse_goes(page):
    page.open(*RANK, height=700)
    top = page.names()[0]
    page.one(".open tbody.live button").click()
    assert 0 <= page.boxes("#map")[0]["top"] < 100
    ActionChains(page.browser).move_by_offset(2, 0).perform()
    assert page.chosen() == f"Patch {top}"
    pointed = set()
    for x in range(-300, 301, 100):
        page.mouse(x, -100).perform()
        pointed.add(page.text("#tip"))
        assert page.chosen() == f"Patch {top}"
    assert pointed - {"", f"Patch {top}"}
    page.press("Clear")
    assert page.chosen() == ""


def test_a_chosen_corridor_leaves_its_neck_in_view(page):
    text = "...x...\n#.....#\n...x...\n...x..."
    page.open("corridors", write_text("map.txt", text), "--land", "#", "--block", "x", "--slack", 2)
    neck = (page.canvas() == INK).all(axis=-1)
    page.one(".open tbody.live button").click()
    assert page.chosen() == "Corridor 1 – 2"
    assert neck.sum() > 100
    assert (page.canvas()[neck] == INK).all()


@pytest.mark.parametrize("phone", [False, True])
def test_numbered_sites_are_all_in_view_and_can_be_chosen(page, phone):
    values = np.zeros((60, 80), np.uint8)
    values[0:51:2, 78:] = 1
    page.open("join", write_raster("map.tif", values), phone=phone)
    page.press("Whole map")
    page.canvas()
    badges = page.browser.find_elements(By.CSS_SELECTOR, "#labels .badge")
    [stage], boxes = page.boxes("#map"), page.boxes("#labels .badge")
    assert [badge.is_displayed() for badge in badges] == [True] * 10
    assert all(stage["top"] <= box["top"] and box["right"] <= stage["right"] for box in boxes)
    assert page.boxes("#zoom-in")[0]["bottom"] <= stage["top"]
    for badge in badges:
        page.mouse(on=badge).click().perform()
        assert page.chosen() == f"Site {badge.text}"


def test_the_wheel_scrolls_the_page_and_zooms_only_with_ctrl(page):
    page.open(*CAVE, height=900)
    whole, room = page.cell_pixels(), page.offset((1, 2))
    origin = ScrollOrigin.from_element(page.one("#map"), *room)
    zoom = ActionChains(page.browser).key_down(Keys.CONTROL).scroll_from_origin(origin, 0, -200)
    zoom.key_up(Keys.CONTROL).perform()
    page.wait(lambda: page.cell_pixels() == pytest.approx(2 * whole, rel=0.02))
    assert page.point((1, 2)) == "Region 1"
    before = page.evaluate("scrollY")
    ActionChains(page.browser).scroll_from_origin(origin, 0, 50).perform()
    page.wait(lambda: page.evaluate("scrollY") > before)
    assert page.cell_pixels() == pytest.approx(2 * whole, rel=0.02)


def test_a_drag_pans_and_chooses_nothing(page):
    page.open(*CAVE)
    whole, room = page.cell_pixels(), page.offset((1, 2))
    page.mouse(*room).click_and_hold().move_by_offset(-room[0], -room[1]).release().perform()
    assert page.chosen() == ""
    page.one("#map").send_keys("+", Keys.ENTER)
    assert page.chosen() == "Region 1"
    page.press("Whole map")
    assert (page.cell_pixels(), page.point((1, 2))) == (whole, "Region 1")


def test_one_finger_scrolls_the_page_and_two_move_the_map(page):
    page.open(*CAVE, phone=True, height=640)
    page.evaluate("document.getElementById('map').scrollIntoView({block: 'center'})")
    page.touch("touchStart", page.offset((1, 2)))
    page.touch("touchEnd")
    assert page.chosen() == "Region 1"
    whole, before = page.cell_pixels(), page.evaluate("scrollY")
    page.touch("touchStart", (-20, 0), (20, 0))
    page.touch("touchMove", (-60, -40), (60, -40))
    page.touch("touchEnd")
    assert page.cell_pixels() == pytest.approx(3 * whole, rel=0.03)
    assert page.evaluate("scrollY") == before
    page.touch("touchStart", (0, 60))
    for down in 30, 0, -30:
        page.touch("touchMove", (0, down))
    page.touch("touchEnd")
    page.wait(lambda: page.evaluate("scrollY") > before)
    assert page.chosen() == "Region 1"


def test_the_keyboard_alone_does_everything(page):
    page.open(*CAVE).keys(*[Keys.TAB] * 4)
    assert page.one("#crosshair").is_displayed()
    whole = page.cell_pixels()
    page.keys("+")
    assert page.cell_pixels() == pytest.approx(2 * whole, rel=0.02)
    page.keys(
        "0", *[Keys.RIGHT] * round(3.5 * whole / 40), *[Keys.DOWN] * round(2.5 * whole / 40), Keys.ENTER
    )
    assert page.names("[aria-current=true]") == ["5"]
    # Past Clear, the two tabs, the search and Previous.
    page.keys(*[Keys.TAB] * 6)
    assert page.browser.switch_to.active_element.text == "Next"
    page.keys(Keys.TAB, Keys.ENTER)
    assert page.names() == list("123456")
    page.keys(*[Keys.TAB] * (len(page.all(".open th")) + 1), Keys.ENTER)
    assert page.chosen() == "Region 2"


def test_a_corridor_is_pointed_at_on_a_map_that_is_turned(page):
    values = np.uint8([[1, 0, 0, 0, 0, 1], [0] * 6, [0] * 6])
    page.open("corridors", write_raster("map.tif", values, transform=rasterio.Affine(0, 30, 5e5, 30, 0, 4e6)))
    assert [page.point((row, 0), (6, 3)) for row in (5, 0)] == ["Patch 1", "Patch 2"]
    assert page.point((2.6, 0.4), (6, 3)) == "Corridor 1 – 2"
    assert page.point((3, 2), (6, 3)) == ""
    assert page.one("#scale-words").text.endswith(" m")


def test_it_opens_on_an_answer_that_fills_little_of_the_map(page):
    values = np.zeros((400, 600), np.uint8)
    values[50:60, 500:510] = values[50:60, 515:520] = 1
    np.save("map.npy", values)
    close = page.open("bridge", "map.npy").cell_pixels()
    assert page.all(".still h2") == ["The map, close up", "The whole map, with the close-up framed"]
    page.mouse().click().perform()
    assert page.chosen() == "Bridge 1 – 2"
    page.press("Whole map")
    assert close > 5 * page.cell_pixels()
