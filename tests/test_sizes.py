"""Areas and lengths on the ground."""

import landbridge
import numpy as np
import pyproj
import pytest
import rasterio
from conftest import UTM, ask, refusal, write_raster


def test_longitude_and_latitude_are_measured_on_the_ellipsoid():
    transform = rasterio.Affine(0.001, 0, 10, 0, -0.001, 60)
    regions = landbridge.label([[1, 0, 0, 1]], transform=transform, crs=4326)
    geod = pyproj.Geod(ellps="WGS84")
    area, perimeter = geod.polygon_area_perimeter([10, 10, 10.001, 10.001], [60, 59.999, 59.999, 60])
    assert (regions.table()["area"][0], regions.table()["perimeter"][0]) == pytest.approx((area, perimeter))
    assert regions.bridge(route="euclidean").length == pytest.approx(
        geod.inv(10.0005, 59.9995, 10.0035, 59.9995)[2]
    )


def test_width_and_height_are_kept_apart():
    assert (
        landbridge.label([[1, 0, 0, 0, 1], [0] * 5, [1, 0, 0, 0, 0]], cell_size=(10, 40))
        .bridge(route="euclidean")
        .length
        == 40
    )


def test_a_cell_size_is_not_rounded():
    side = 31.530298224786595
    write_raster("map.tif", np.uint8([[1]]), transform=rasterio.Affine(side, 0, 0, 0, -side, 0))
    assert ask("info", "map.tif")["cell_size"] == [side, side]
    assert landbridge.label("map.tif", land=1).table()["area"][0] == side * side


def test_lengths_on_the_ground_count_square_cells():
    args = "network", "-", "--cell-size"
    row = "1 0 1 0 0 0 1 0 0 0 0 1"
    assert ask(*args, 0.1, "--max-length", "0.3m", stdin=row)["total_length"] == 4
    assert ask(*args, 30, "--route", "straight", "--min-length", "31m", stdin=row)["total_length"] == 7
    assert "not square" in refusal(
        *args, "10,40", "--route", "path", "--max-length", "1km", stdin=row, status=2
    )
    assert "whole number" in refusal(
        *args, 30, "--route", "straight", "--min-length", 1.5, stdin=row, status=2
    )


@pytest.mark.parametrize(
    "transform",
    [
        UTM["transform"],
        UTM["transform"] * rasterio.Affine.rotation(20),
        rasterio.Affine(0.1, 0, 10, 0, -0.1, 50),
    ],
)
def test_a_transform_in_gdals_order_is_refused(transform):
    with pytest.raises(ValueError, match="from_gdal"):
        landbridge.label([[1]], transform=transform.to_gdal())
    area = landbridge.label([[1]], transform=transform[:6], crs=32633).table()["area"]
    assert area == pytest.approx(abs(transform.determinant))
