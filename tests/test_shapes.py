"""Shapes as GIS programs write them, and their cells as GDAL finds them."""

import re

import numpy as np
import pyogrio
import pytest
import shapely
from conftest import UTM, refusal, write_text
from rasterio import Affine
from scipy import ndimage
from shapely import LineString, Point, Polygon, box
from shapes import (
    FORMATS,
    POLYGONS,
    RING,
    SIZE,
    blank_map,
    burnt,
    frame,
    ids_of,
    on_map,
    write_geojson,
    write_shapes,
)

TRANSFORMS = [UTM["transform"], Affine(0.1, 0, 7, 0, 0.3, -2), Affine(8, 3, 100, 4, -9, 50)]


@pytest.fixture(autouse=True)
def _map(_in_a_folder_of_its_own):
    blank_map()


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("crs", [UTM["crs"], "EPSG:4326", "EPSG:3035"])
def test_holes_parts_and_null_shapes(name, crs):
    shapes = frame(POLYGONS, key=[70, 5, 30, 6, 9])
    shapes.to_crs(crs).to_file(name)
    found, warnings = ids_of(name, "--id", "KEY")
    np.testing.assert_array_equal(found, burnt(shapes.geometry, ids=list(shapes.key)))
    assert re.fullmatch(
        r"warning: .*shapes lose .*\nwarning: .*no cell: 2 features, first feature 2, whose key is 5\n",
        warnings,
    )


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "other", [box(8, 8, 25, 25), box(4, 4, 7, 7), box(2, 2, 20, 20)], ids=["across", "within", "the same"]
)
def test_parts_that_overlap_do_not_cancel(name, other):
    parts = [box(2, 2, 20, 20) - box(10, 10, 15, 15), other]
    found, _ = ids_of(write_shapes(name, [shapely.MultiPolygon(parts)]))
    np.testing.assert_array_equal(found, burnt([on_map(part) for part in parts], ids=[1, 1]))


@pytest.mark.filterwarnings("ignore:Measured")
@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "shape", [RING, LineString([(1.2, 1.3), (30.1, 9.6)]), Point(3.3, 4.4)], ids=lambda s: s.geom_type
)
@pytest.mark.parametrize(("letters", "more"), [("Z", " 7"), ("M", " 7"), ("ZM", " 7 8")])
def test_heights_and_measures_are_passed_over(name, shape, letters, more):
    flat = on_map(shape)
    text = re.sub(r"(\d)([,)])", rf"\1{more}\2", flat.wkt).replace(" ", f" {letters} ", 1)
    wkb = np.array([shapely.to_wkb(shapely.from_wkt(text), flavor="iso")], object)
    pyogrio.raw.write(name, wkb, [], [], geometry_type="Unknown", crs=UTM["crs"])
    expected = burnt([flat], all_touched=shape.geom_type == "LineString")
    np.testing.assert_array_equal(ids_of(name)[0], expected)


@pytest.mark.parametrize("transform", TRANSFORMS, ids=["north up", "south up", "sheared"])
@pytest.mark.parametrize("step", [1e-9, 0.5], ids=["anywhere", "on centres and sides"])
def test_polygons_hold_the_cells_that_gdal_gives_them(transform, step):
    rng = np.random.default_rng(1)
    corners = [rng.uniform(-10, 210, 2) + rng.uniform(-12, 12, (rng.integers(3, 9), 2)) for _ in range(300)]
    corners = [np.round(points / step) * step for points in corners]
    polygons = [shapely.MultiPoint(points).convex_hull for points in corners[:150]]
    polygons += [shapely.envelope(Polygon(points)) - Polygon(points).buffer(0) for points in corners[150:]]
    polygons = [on_map(polygon, transform) for polygon in polygons if polygon.area]
    blank_map((200, 200), transform=transform)
    found, _ = ids_of(write_geojson("shapes.json", polygons, UTM["crs"]))
    np.testing.assert_array_equal(found, burnt(polygons, (200, 200), transform))


@pytest.mark.parametrize("transform", TRANSFORMS, ids=["north up", "south up", "sheared"])
def test_lines_and_points_hold_the_cells_that_they_touch(transform):
    rng = np.random.default_rng(2)
    shapes = [LineString(rng.uniform(-20, 120, (4, 2))) for _ in range(15)]
    shapes = [
        on_map(shape, transform) for shape in [*shapes, shapely.MultiPoint(rng.uniform(-20, 120, (50, 2)))]
    ]
    blank_map((100, 100), transform=transform)
    found, _ = ids_of(write_geojson("shapes.json", shapes, UTM["crs"]))
    np.testing.assert_array_equal(found, burnt(shapes, (100, 100), transform, all_touched=True))


@pytest.mark.parametrize(
    "ends", [[(0, 0), (40, 40)], [(40, 0), (0, 40)], [(0, 7), (60, 7)], [(0, 0), (60, 20)]]
)
def test_nothing_slips_across_a_line(ends):
    found, _ = ids_of(write_shapes("line.gpkg", [LineString(ends)]))
    assert ndimage.label(found)[1] == 1
    assert ndimage.label(found == 0, np.ones((3, 3)))[1] == 2


def test_shapes_that_miss_the_map_give_both_extents():
    error = refusal(
        "label", "map.tif", "--clip", write_geojson("far.geojson", [box(1, 2, 3, 4)], "EPSG:4326")
    )
    rows, cols = SIZE
    assert f"500000,{4650000 - 30 * rows},{500000 + 30 * cols},4650000 in EPSG:32633" in error
    assert "1,2,3,4 in EPSG:4326" in error
    unnamed = write_text("metres.geojson", shapely.to_geojson(on_map(RING)))
    assert "not degrees" in refusal("label", "map.tif", "--clip", unnamed)
