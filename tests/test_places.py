"""Summaries give the latitude and longitude of the places that they name."""

import re

import numpy as np
import pytest
import rasterio
from conftest import UTM, run, write_raster
from pyproj import Transformer

VALUES = np.uint8([[1, 1, 0, 1, 0, 0, 1]] * 2)
PLACES = {
    "utm": UTM,
    "swiss": {"crs": "EPSG:2056", "transform": rasterio.Affine(25, 0, 2540000, 0, -25, 1155000)},
    "past 180": {"crs": "EPSG:4326", "transform": rasterio.Affine(0.01, 0, 200, 0, -0.01, -17)},
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "question", [["bridge"], ["plan", "--steps", 1], ["restore", "--budget", 3], ["corridors"]]
)
def test_a_row_and_a_column_come_with_their_degrees(question, place):
    crs, transform = PLACES[place]["crs"], PLACES[place]["transform"]
    summary = run(question[0], write_raster("map.tif", VALUES, **PLACES[place]), *question[1:]).stdout
    places = re.findall(r"(\d+)\D+(\d+) \D*?(-?\d+\.\d{5})\D+?(-?\d+\.\d{5})", summary)
    assert places
    for row, col, *degrees in places:
        x, y = transform * (int(col) + 0.5, int(row) + 0.5)
        longitude, latitude = Transformer.from_crs(crs, 4326, always_xy=True).transform(x, y)
        assert list(map(float, degrees)) == pytest.approx([latitude, (longitude + 180) % 360 - 180], abs=2e-5)


def test_a_map_with_no_crs_has_only_rows_and_columns():
    np.save("map.npy", VALUES)
    assert "  step     gain  largest region  row  column\n" in run("plan", "map.npy", "--steps", 1).stdout
