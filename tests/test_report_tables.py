"""The report's tables: their order, their search, and what stays in view."""

import browsing
import numpy as np
import pytest
from browsing import RANK
from conftest import write_text
from selenium.webdriver import Keys
from shapely import box
from shapes import blank_map, write_shapes

pytestmark = pytest.mark.slow
browser, page = browsing.browser, browsing.page


def test_a_table_sorts_by_number_and_leads_to_the_map(page):
    sizes = [1200, 30, 200, 4]
    np.save("map.npy", np.arange(1200) < np.array([[size * (1 - gap)] for size in sizes for gap in (0, 1)]))
    page.open("label", "map.npy")
    assert page.column("Area cells") == ["1,200", "200", "30", "4"]
    page.press("Area")
    page.press("Area")
    assert page.column("Area cells") == ["4", "30", "200", "1,200"]
    assert page.one("th[aria-sort]").get_attribute("aria-sort") == "ascending"
    page.one(".open tbody.live button").click()
    page.one("#map").send_keys(Keys.ESCAPE, Keys.ENTER)
    assert page.chosen() == "Region 4"


def test_empty_entries_sort_last_both_ways(page):
    page.open("nearest", write_text("map.txt", "1 0 0 0 0 1 0 1 0 0 1"), "--max-length", 2)
    for expected in ["2", "1", "1", ""], ["1", "1", "2", ""]:
        page.press("Length")
        assert page.column("Length cells") == expected
    assert page.names()[-1] == "1 – none"


def test_the_order_the_page_and_the_search_survive_a_change_of_tab(page):
    page.open(*RANK).press("Area")
    page.press("Next")
    second_page = page.names()
    page.press("Links")
    page.press("Patches")
    assert page.names() == second_page
    assert page.search("15") == ["15"]
    page.press("Links")
    assert len(page.names()) > 1
    assert all("15" in name.split() for name in page.names())
    page.press("Patches (1 of 29)")
    assert page.names() == ["15"]


def test_search_ignores_accents_and_capitals(page):
    names = ["Südhang", "Łąka Øst", "Nordhang 12", "Straße"]
    write_shapes("reserves.gpkg", [box(5 * place, 0, 5 * place + 3, 3) for place in range(4)], name=names)
    page.open("label", blank_map(), "--regions", "reserves.gpkg", "--id", "name")
    queries = {"Sudhang": [0], "su\u0308d": [0], "laka ost": [1], "HANG": [0, 2], "12": [2], "strasse": [3]}
    for query, places in queries.items():
        assert [name.split(maxsplit=1)[1] for name in page.search(query)] == [
            names[place] for place in places
        ]
    assert (page.search("West"), page.all("#page")) == ([], ["No row matches."])


@pytest.mark.parametrize("phone", [False, True])
def test_the_name_and_the_key_value_stay_in_view(page, phone):
    page.open(*RANK, phone=phone)
    width = 360 if phone else 1280
    assert page.evaluate("[document.documentElement.scrollWidth, innerWidth]")[0] <= width
    cue = "getComputedStyle(document.querySelector('.open .listing'), '::after').content"
    page.canvas()
    assert ("more columns" in page.evaluate(cue)) == phone
    page.evaluate("document.querySelector('.open .scroller').scrollLeft = 2000")
    name, key, *_, last = page.boxes(".open tbody.live tr:first-child td")
    assert 0 <= name["left"] < name["right"] <= key["left"] + 1 < key["right"] <= last["left"] < width
    page.one(".open tbody.live button").click()
    assert (
        page.evaluate("document.querySelector('aside').scrollHeight") <= page.one("aside").size["height"] + 1
    )
    assert next(iter(page.details())) == "Importance (dPC)"


def test_past_20000_rows_it_says_what_it_leaves_out(page):
    values = np.zeros((300, 450), np.uint8)
    values[::2, ::3] = 1
    values[40:, 1::3] = values[40:, ::3]
    np.save("map.npy", values)
    page.open("label", "map.npy")
    assert page.all(".omission") == [
        "Of the 22,500 rows, this page has the first 20,000, and leaves out 2,500."
    ]
    assert (page.names()[0], page.all("#page")) == ("3001", ["Rows 1 to 15 of 20,000."])
    page.press("Next")
    assert page.names()[0] == "3016"
    assert page.search("10,456") == page.search("region 10456") == ["10456"]
    assert page.search("501") == []
    assert "2,500 rows that this page leaves out were not searched" in page.text("#page")
    page.search("500")
    page.one(".open tbody.live button").click()
    page.mouse(round(3 * page.cell_pixels()), 0).click().perform()
    assert page.chosen() == "Region left out of this page"
