"""Each row of the table in docs/python.md that replaces another library's call does so."""

import re

import cc3d
import cv2
import landbridge
import numpy as np
import pytest
import scipy.ndimage
import skimage.measure
from conftest import ROOT

SECTION = (ROOT / "docs" / "python.md").read_text().split("## From other libraries")[1]
ROWS = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", SECTION, re.MULTILINE)


def in_scan_order(labels):
    """Other libraries may number the same regions in another order."""
    values, firsts = np.unique(labels, return_index=True)
    numbers = np.zeros(values.max() + 1, int)
    numbers[values[1:][np.argsort(firsts[1:])]] = np.arange(1, len(values))
    return numbers[labels]


def bounds(table):
    return np.stack([table[f"{end}_{axis}"] for end in ("min", "max") for axis in ("row", "col")], axis=1)


def agree_as_labels(theirs, ours):
    np.testing.assert_array_equal(in_scan_order(theirs), ours)


def agree_as_stats(theirs, ours):
    left, top, width, height, area = theirs[2][1:].T
    expected = np.stack([top, left, top + height - 1, left + width - 1, area], axis=1)
    assert sorted(expected.tolist()) == sorted(np.c_[bounds(ours), ours["cells"]].tolist())


COMPARISONS = {
    "scipy.ndimage.label": lambda theirs, ours: np.testing.assert_array_equal(theirs[0], ours),
    "scipy.ndimage.find_objects": lambda theirs, ours: np.testing.assert_array_equal(
        [(rows.start, cols.start, rows.stop - 1, cols.stop - 1) for rows, cols in theirs], bounds(ours)
    ),
    "skimage.measure.label": np.testing.assert_array_equal,
    "skimage.measure.regionprops_table": lambda theirs, ours: np.testing.assert_array_equal(
        np.stack(list(theirs.values()), axis=1), np.c_[ours["cells"], bounds(ours) + np.array([0, 0, 1, 1])]
    ),
    "np.bincount": np.testing.assert_array_equal,
    "cv2.connectedComponents": lambda theirs, ours: agree_as_labels(theirs[1], ours),
    "cv2.connectedComponentsWithStats": agree_as_stats,
    "cc3d.connected_components": agree_as_labels,
    "cc3d.dust": np.testing.assert_array_equal,
}


def test_the_table_is_found():
    assert {theirs.split("(")[0] for theirs, _ in ROWS} == set(COMPARISONS)


@pytest.mark.parametrize(("theirs", "ours"), ROWS)
def test_a_row(theirs, ours):
    image = np.random.default_rng(1).choice(np.uint8([0, 0, 0, 1, 2]), (40, 50))
    names = {
        "np": np,
        "scipy": scipy,
        "skimage": skimage,
        "cv2": cv2,
        "cc3d": cc3d,
        "label": landbridge.label,
    }
    names |= {"image": image, "labels": scipy.ndimage.label(image)[0], "n": 3}
    COMPARISONS[theirs.split("(")[0]](eval(theirs, names), eval(ours, names))
