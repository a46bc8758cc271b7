"""The report on paper, and in a browser that runs no script."""

import re

import browsing
import numpy as np
import pytest
from browsing import PAPER_INCHES, RANK
from conftest import write_raster
from scipy import ndimage

pytestmark = pytest.mark.slow
browser, page = browsing.browser, browsing.page

GREEN, INK, DARKEST_BLUE = (0, 158, 115), (28, 33, 40), (21, 35, 94)


def boxes_of(pixels, colour, tolerance=12):
    """The rows and columns of each piece of a page that has a colour."""
    return ndimage.find_objects(ndimage.label(np.abs(pixels - colour).max(axis=-1) <= tolerance)[0])


def size(span):
    return span.stop - span.start


@pytest.mark.parametrize("paper", PAPER_INCHES)
def test_the_first_page_has_the_answer_the_map_and_its_legend_in_colour(page, paper):
    page.open(*RANK)
    top = list(zip(page.names(), page.column("Importance (dPC) %"), page.column("Area ha"), strict=True))
    # What the reader did on the screen changes nothing on paper.
    page.press("Area")
    page.search("4")
    page.press("Links")
    page.press("+")
    texts, pictures = page.print(paper)
    for words in "The question", "The most important is patch", "Importance of a patch":
        assert words in texts[0]
    *_, (ramp_rows, ramp_cols) = boxes_of(pictures[0], DARKEST_BLUE, 8)
    ramp = pictures[0][ramp_rows.start + 3, : ramp_cols.stop]
    assert len(np.unique(ramp, axis=0)) > 100
    assert not any(
        size(rows) > 30 for picture in pictures[1:] for rows, _ in boxes_of(picture, DARKEST_BLUE, 2)
    )
    rows = re.findall(r"(?m)^ *(\d+) +(\d+\.\d\d) +([\d.,]+) ", "".join(texts))
    assert rows[:15] == top
    assert not re.search("Previous|Find an id|Whole map", "".join(texts))


@pytest.mark.parametrize("paper", PAPER_INCHES)
@pytest.mark.parametrize("shape", [(200, 320), (300, 90)])
def test_the_map_is_whole_and_its_scale_bar_is_true(page, paper, shape):
    texts, pictures = page.open("label", write_raster("map.tif", np.ones(shape, np.uint8))).print(paper)
    rows, cols = max(boxes_of(pictures[0], GREEN), key=lambda box: size(box[0]))
    assert size(cols) / size(rows) == pytest.approx(shape[1] / shape[0], rel=0.02)
    bar = max(size(cols) for _, cols in boxes_of(pictures[0][rows.stop + 3 : rows.stop + 60], INK, 60))
    [(number, unit)] = re.findall(r"(?m)^ *(\d+) (k?m)$", texts[0])
    metres = int(number) * (1000 if unit == "km" else 1)
    assert bar / size(cols) * shape[1] * 30 == pytest.approx(metres, rel=0.03)


def test_with_no_script_it_has_the_map_the_legend_and_the_first_rows(page):
    page.open(*RANK, script=False, phone=True)
    for selector in ".still img", ".still .legend", ".still .scale", ".sheet tbody":
        assert page.one(selector).is_displayed()
    assert page.one(".still img").size["width"] > 320
    assert not any(page.one(selector).is_displayed() for selector in ("#map", "#search"))
    assert len(page.all(".sheet:first-of-type tbody tr")) == 15
