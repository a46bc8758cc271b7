"""Sizes on projected maps, against pyproj's ellipsoid; and maps that go right round the Earth."""

import csv
import json

import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from conftest import ask, labels_of, refusal, run, write_raster

GEOD = pyproj.Geod(ellps="WGS84")
MOLLWEIDE = "ESRI:54009"


def two_cells(crs, lon, lat, size=100.0, shape=(3, 3), second=(0, 2)):
    """Writes a map with two cells of land, and gives their true distance and the area of the first."""
    to_degrees = pyproj.Transformer.from_crs(crs, pyproj.CRS(crs).geodetic_crs, always_xy=True).transform
    x, y = to_degrees(lon, lat, direction="INVERSE")
    transform = rasterio.Affine(size, 0, x, 0, -size, y)
    values = np.zeros(shape, np.uint8)
    values[0, 0] = values[second] = 1
    write_raster("map.tif", values, crs=crs, transform=transform)
    ends = [to_degrees(*transform * (col + 0.5, row + 0.5)) for row, col in [(0, 0), second]]
    cell = shapely.segmentize(shapely.box(x, y - size, x + size, y), size / 8)
    area, _ = GEOD.geometry_area_perimeter(shapely.transform(cell, to_degrees, interleaved=False))
    return GEOD.inv(*ends[0], *ends[1])[2], abs(area)


def table(*command):
    return list(csv.DictReader(run(*command, "-o", "-").stdout.splitlines()))


@pytest.mark.parametrize("second", [(0, 2), (2, 0), (2, 2)])
@pytest.mark.parametrize(
    ("crs", "lat", "tolerance"),
    [
        ("EPSG:3857", 46.5, 1e-6),
        ("EPSG:3395", -60, 1e-6),
        ("EPSG:3832", 30, 1e-6),
        ("EPSG:6933", 70, 1e-6),
        ("EPSG:6933", 0, 1e-6),
        ("ESRI:54017", 55, 1e-6),
        ("ESRI:54003", 50, 1e-6),
        ("ESRI:54016", 10, 1e-6),
        ("EPSG:4087", 60, 0.01),
    ],
)
def test_a_cylindrical_projection_is_measured_on_the_ellipsoid(crs, lat, tolerance, second):
    distance, area = two_cells(crs, 7, lat, second=second)
    assert ask("bridge", "map.tif", "--route", "euclidean")["bridge"]["length"] == pytest.approx(
        distance, tolerance
    )
    assert float(table("label", "map.tif")[0]["area"]) == pytest.approx(area, 10 * tolerance)


@pytest.mark.parametrize(
    ("crs", "lon", "lat"),
    [
        ("EPSG:3857", 7, 2),
        ("EPSG:6933", 7, 30),
        ("EPSG:3035", -9, 39),
        ("EPSG:3413", -45, 80),
        ("EPSG:5514", 15, 50),
    ],
)
def test_a_projection_that_is_nearly_true_is_taken_at_face_value(crs, lon, lat):
    two_cells(crs, lon, lat)
    assert ask("bridge", "map.tif", "--route", "euclidean")["bridge"]["length"] == 200


@pytest.mark.parametrize("second", [(0, 2), (2, 0), (2, 2)])
@pytest.mark.parametrize(
    ("crs", "lon", "lat"),
    [(MOLLWEIDE, 150, 60), ("ESRI:54008", -100, 45), ("ESRI:54030", 20, 65), ("EPSG:3413", 0, 45)],
)
def test_a_small_part_of_a_distorted_map_has_its_true_cells(crs, lon, lat, second):
    distance, area = two_cells(crs, lon, lat, second=second)
    bridge = ask("bridge", "map.tif", "--route", "ground")["bridge"]
    assert float(table("bridge", "map.tif", "--route", "ground")[0]["ground_length"]) >= bridge["length"]
    assert float(table("bridge", "map.tif", "-c", "8")[0]["ground_length"]) == pytest.approx(distance, 0.05)
    assert float(table("label", "map.tif")[0]["area"]) == pytest.approx(area, 0.01)


def world(crs):
    values = np.zeros((90, 180), np.uint8)
    values[20, 120] = values[20, 122] = 1
    return write_raster("map.tif", values, crs=crs, transform=rasterio.Affine(2e5, 0, -18e6, 0, -2e5, 9e6))


@pytest.mark.parametrize("crs", [MOLLWEIDE, "ESRI:54008", "ESRI:54012", "ESRI:54052"])
def test_an_equal_area_world_map_has_areas_but_no_lengths(crs):
    world(crs)
    region = table("label", "map.tif")[0]
    assert (float(region["area"]), region["perimeter"]) == (4e10, "")
    (bridge,) = table("network", "map.tif", "--route", "path")
    assert (bridge["length"], bridge["ground_length"]) == ("1", "")
    assert ask("restore", "map.tif", "--budget", "40000km2")["joined_area"] == 8e10
    for question in (
        ["rank", "--dispersal", "300km"],
        ["network", "--route", "path", "--max-length", "300km"],
    ):
        assert "--clip" in refusal(question[0], "map.tif", *question[1:], status=2)
    assert ask("bridge", "map.tif", "--route", "edge", "--cell-size", "200km")["bridge"]["length"] == 2e5


def test_a_clip_makes_lengths_true():
    world(MOLLWEIDE)
    (bridge,) = table("network", "map.tif", "--route", "path", "--clip", "6e6,4.8e6,6.6e6,5e6")
    to_degrees = pyproj.Transformer.from_crs(MOLLWEIDE, 4326, always_xy=True).transform
    distance = GEOD.inv(*to_degrees(6.1e6, 4.9e6), *to_degrees(6.5e6, 4.9e6))[2]
    assert float(bridge["ground_length"]) == pytest.approx(distance, 0.05)


@pytest.mark.parametrize("crs", ["ESRI:54030", "ESRI:54077"])
def test_a_world_map_that_keeps_nothing_has_only_cells(crs):
    world(crs)
    region = table("label", "map.tif")[0]
    assert (region["cells"], region["area"], region["perimeter"]) == ("1", "", "")
    assert "km" not in run("label", "map.tif").stdout
    for question in (["label", "--min-area", "5ha"], ["restore", "--budget", "3"]):
        assert "--cell-size" in refusal(question[0], "map.tif", *question[1:], status=2)


WORLDS = [
    ("EPSG:4326", rasterio.Affine(10, 0, -180, 0, -10, 20)),
    ("EPSG:4326", rasterio.Affine(10, 0, 0, 0, -10, 20)),
    ("EPSG:3857", rasterio.Affine(20037508.34 / 18, 0, -20037508.34, 0, -1e6, 2e6)),
    ("EPSG:6933", rasterio.Affine(17367530.45 / 18, 0, -17367530.45, 0, -1e6, 2e6)),
]


@pytest.mark.parametrize(("crs", "transform"), WORLDS)
def test_land_that_meets_across_the_seam_is_one_region(crs, transform):
    values = np.zeros((4, 36), np.uint8)
    values[0, [0, 35]] = values[2, 0] = values[3, 35] = 1
    write_raster("map.tif", values, crs=crs, transform=transform)
    assert labels_of("map.tif")[values == 1].tolist() == [1, 1, 2, 3]
    assert labels_of("map.tif", "-c", 8)[values == 1].tolist() == [1, 1, 2, 2]
    assert ask("label", "map.tif", "--min-cells", 2)["land_cells"] == 2
    write_raster("part.tif", values[:, :35] | values[:, 1:], crs=crs, transform=transform)
    assert ask("label", "part.tif", "-c", 8)["region_count"] == 4


@pytest.mark.parametrize(("crs", "transform"), WORLDS)
def test_a_line_across_the_seam_is_drawn_the_short_way(crs, transform):
    values = np.zeros((4, 36), np.uint8)
    values[1, [1, 34]] = 1
    write_raster("map.tif", values, crs=crs, transform=transform)
    run("bridge", "map.tif", "--route", "euclidean", "-o", "bridge.geojson")
    with open("bridge.geojson") as file:
        line = shapely.geometry.shape(json.load(file)["features"][0]["geometry"])
    assert line.length == pytest.approx(3 * transform.a)
