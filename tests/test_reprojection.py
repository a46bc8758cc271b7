"""Shapes land where pyproj puts them, or are refused."""

import re

import numpy as np
import pyproj
import pytest
import shapely
from conftest import refusal, write_text
from rasterio import Affine
from shapely import LineString, Point, Polygon, box
from shapes import blank_map, burnt, ids_of, write_geojson

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# Each with a longitude and a latitude in its area.
PLACES = {
    "EPSG:5070": (-82.3, 33.5),
    "EPSG:27582": (2.4, 47.1),
    "EPSG:31463": (9.3, 50.1),
    "EPSG:3310": (-120.5, 37.2),
    "EPSG:2263": (-73.9, 40.7),
    "EPSG:26712": (-112.9, 37.3),
    "EPSG:4267": (-100.2, 41.1),
    "EPSG:3978": (-97.1, 55.3),
    "EPSG:31982": (-51.2, -12.3),
    "EPSG:3035": (6.6, 46.5),
    "EPSG:25832": (9.3, 50.1),
    "EPSG:23030": (-3.7, 40.4),
    "EPSG:27700": (-2.1, 53.4),
    "EPSG:2154": (2.4, 47.1),
    "EPSG:27572": (2.4, 47.1),
    "EPSG:4807": (2.4, 47.1),
    "EPSG:21781": (6.6, 46.5),
    "EPSG:2056": (6.6, 46.5),
    "EPSG:28992": (5.4, 52.2),
    "EPSG:31370": (4.4, 50.8),
    "EPSG:31467": (9.3, 50.1),
    "EPSG:31282": (13.6, 47.6),
    "EPSG:5514": (15.2, 49.8),
    "EPSG:2180": (22.9, 53.2),
    "EPSG:3577": (146.3, -33.2),
    "EPSG:2193": (172.5, -43.3),
    "EPSG:2048": (18.6, -33.7),
    "EPSG:32755": (145.2, -6.3),
    "EPSG:3375": (101.9, 3.8),
    "EPSG:29873": (116.8, 5.4),
    "EPSG:3413": (-48.2, 68.1),
    "EPSG:3857": (22.9, 53.2),
    "EPSG:6933": (22.9, 53.2),
    "EPSG:8857": (22.9, 53.2),
    "ESRI:54009": (22.9, 53.2),
    "ESRI:54017": (22.9, 53.2),
    "ESRI:54052": (22.9, 53.2),
    "ESRI:102022": (22.9, -3.2),
    "+proj=sinu +R=6371007.181": (22.9, 53.2),
    "+proj=tmerc +lon_0=16.5 +x_0=500000 +ellps=bessel +towgs84=598,73,418,0.2,0.04,-2.4,6.7": (16.1, 45.5),
}


def project(source, target, geometry):
    transformer = pyproj.Transformer.from_crs(source, target, always_xy=True)
    return shapely.transform(geometry, transformer.transform, interleaved=False)


def without_codes(wkt):
    return re.sub(r",(AUTHORITY|ID)\[[^\]]*\]", "", wkt)


def assert_lands(point, crs, expected, map_crs):
    """The map has nine cells of about a metre, and the point must land in the middle one."""
    size = 1e-5 if pyproj.CRS(map_crs).is_geographic else 1
    transform = Affine(size, 0, expected.x - 1.5 * size, 0, -size, expected.y + 1.5 * size)
    blank_map((3, 3), crs=map_crs, transform=transform)
    found, warnings = ids_of(write_geojson("point.geojson", [point], crs))
    assert found[1, 1] == 1, crs
    assert "no shift" not in warnings


@pytest.mark.parametrize("name", PLACES)
def test_shapes_in_each_spelling_of_a_crs(name):
    crs = pyproj.CRS(name)
    point = project(4326, crs, Point(PLACES[name]))
    spellings = [crs.to_wkt("WKT2_2019")]
    if name != "EPSG:8857":
        spellings += [crs.to_wkt("WKT1_GDAL"), without_codes(crs.to_wkt("WKT1_GDAL"))]
    if not name.startswith("+"):
        spellings += [name, crs.to_wkt("WKT1_ESRI")]
    for spelling in spellings:
        assert_lands(point, spelling, project(crs, 4326, point), 4326)


@pytest.mark.parametrize("name", PLACES)
def test_a_map_in_each_crs(name):
    point = Point(PLACES[name])
    assert_lands(point, "urn:ogc:def:crs:OGC:1.3:CRS84", project(4326, name, point), name)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("EPSG:27700", "EPSG:3035"),
        ("EPSG:21781", "EPSG:2154"),
        ("EPSG:27700+5701", "EPSG:3857"),
        ("EPSG:5513", "EPSG:3035"),
    ],
)
def test_between_two_datums(source, target):
    point = project(4326, source, Point(PLACES.get(source.partition("+")[0], (15.2, 49.8))))
    assert_lands(point, pyproj.CRS(source).to_wkt("WKT1_GDAL"), project(source, target, point), target)


def test_edited_parameters_count_for_more_than_their_code():
    edited = pyproj.CRS(32633).to_wkt("WKT1_GDAL").replace('"central_meridian",15', '"central_meridian",16')
    point = Point(500000, 4650000)
    assert_lands(point, edited, project(without_codes(edited), 32633, point), 32633)


@pytest.mark.parametrize(
    ("crs", "words"),
    [
        ("EPSG:4087", "plate carrée"),
        (pyproj.CRS("ESRI:54001").to_wkt("WKT1_ESRI"), "plate carrée"),
        (without_codes(pyproj.CRS(5513).to_wkt("WKT1_GDAL")), "point west"),
        (pyproj.CRS(3857).to_wkt("WKT1_ESRI").replace('Meridian",0', 'Meridian",9'), "pseudo-Mercator"),
        (pyproj.CRS("ESRI:54012").to_wkt("WKT1_ESRI"), "not supported"),
        *((pyproj.CRS(code).to_wkt("WKT1_ESRI"), "leaves out") for code in (9311, 8044, 8045)),
        *((f"EPSG:{code}", "withdrawn") for code in (31700, 4317, 31276)),
        (pyproj.CRS(32662).to_wkt(), "plate carrée"),
    ],
    ids=range(12),
)
def test_what_might_be_wrong_is_refused(crs, words):
    error = refusal("label", blank_map(), "--clip", write_geojson("area.geojson", [box(0, 0, 1e7, 1e7)], crs))
    assert re.search(f"area.geojson: it cannot be reprojected.*{words}.*ogr2ogr", error)


def test_a_datum_with_no_known_shift_is_warned_of():
    crs = pyproj.CRS("+proj=utm +zone=33 +ellps=bessel").to_wkt("WKT1_GDAL")
    blank_map()
    assert "no shift is known" in ids_of(write_geojson("area.geojson", [box(4e5, 4e6, 6e5, 5e6)], crs))[1]


def test_the_far_side_of_the_earth_stays_there():
    antipode, world = box(-170, -5, -160, 5), box(-180, -90, 180, 90)
    blank_map(transform=Affine(1000, 0, 480000, 0, -1000, 20000))
    assert (
        ids_of(write_geojson("world.geojson", [world, antipode], "EPSG:4326"))[0].tolist() == [[1] * 60] * 40
    )


@pytest.mark.parametrize(
    "shape", [box(-120, 30, -90, 41), LineString([(-120, 41), (-70, 38)])], ids=["box", "line"]
)
def test_a_long_edge_stays_straight_although_its_ends_are_far_from_the_map(shape):
    transform = Affine(10000, 0, -1e6, 0, -10000, 2.3e6)
    blank_map(crs="EPSG:5070", transform=transform)
    expected = burnt([project(4326, 5070, shape)], transform=transform, all_touched=shape.area == 0)
    assert 0 < expected.sum() < expected.size
    np.testing.assert_array_equal(ids_of(write_geojson("long.geojson", [shape], "EPSG:4326"))[0], expected)


def test_an_edge_around_the_world_follows_its_parallel():
    transform = Affine(10000, 0, -1e6, 0, -10000, 2.3e6)
    blank_map(crs="EPSG:5070", transform=transform)
    expected = burnt([project(4326, 5070, box(-130, 41, -80, 60).segmentize(0.1))], transform=transform)
    found, _ = ids_of(write_geojson("north.geojson", [box(-180, 41, 180, 90)], "EPSG:4326"))
    np.testing.assert_array_equal(found, expected)


def test_a_projected_map_across_the_date_line():
    halves = [box(179.2, -17, 180, -16.3), box(-180, -17, -179.4, -16.3), box(-10, -20, 10, 20)]
    transform = Affine(4000, 0, 700000, 0, -4000, 8220000)
    blank_map(crs="EPSG:32760", transform=transform)
    expected = burnt([project(4326, 32760, half) for half in halves[:2]], transform=transform)
    np.testing.assert_array_equal(ids_of(write_geojson("fiji.geojson", halves, "EPSG:4326"))[0], expected)


@pytest.mark.parametrize("west", [-180, 0])
def test_a_map_of_longitudes_goes_round(west):
    transform = Affine(1, 0, west, 0, -1, 90)
    blank_map((180, 360), crs="EPSG:4326", transform=transform)
    ring = box(170.2, -20.2, 190.2, -5.2) - box(183.2, -15.2, 186.2, -10.2)
    shapes = [ring, box(-20.2, 30.2, 15.2, 40.2), LineString([(175.3, 2.5), (185.3, 2.5)])]
    turns = [[shapely.affinity.translate(shape, turn) for shape in shapes] for turn in (-360, 0, 360)]
    expected = sum(burnt(turn, (180, 360), transform) for turn in turns)
    np.testing.assert_array_equal(ids_of(write_geojson("a.geojson", shapes, "EPSG:4326"))[0], expected)
    pacific = [project(4326, 3832, shape) for shape in (ring, shapes[2])]
    found, _ = ids_of(write_geojson("b.geojson", pacific, "EPSG:3832"))
    np.testing.assert_array_equal(found > 0, (expected == 1) | (expected == 3))


def test_a_polygon_around_a_pole():
    blank_map((180, 360), crs="EPSG:4326", transform=Affine(1, 0, -180, 0, -1, 90))
    cap = project(4326, 3031, Polygon([(lon + 0.3, -70.2) for lon in range(0, 360, 5)]))
    found, _ = ids_of(write_geojson("cap.geojson", [cap], "EPSG:3031"))
    assert (found[160:].all(), found[:160].any()) == (True, False)


def test_world_shapes_on_a_world_map():
    transform = Affine(4e5, 0, -1.82e7, 0, -4e5, 9.2e6)
    shapes = [box(-180, -90, 180, -62), box(150, 50, 180, 70), box(-180, 50, -165, 70)]
    shapes = [shape.segmentize(2) for shape in shapes]
    blank_map((46, 91), crs="ESRI:54009", transform=transform)
    expected = burnt([project(4326, "ESRI:54009", shape) for shape in shapes], (46, 91), transform)
    np.testing.assert_array_equal(ids_of(write_geojson("world.geojson", shapes, "EPSG:4326"))[0], expected)
    across = write_geojson("across.geojson", [box(170, 0, 190, 10)], "EPSG:4326")
    assert "feature 1: it crosses the seam" in refusal("label", "map.tif", "--regions", across)


@pytest.mark.parametrize(
    ("keywords", "crs"),
    [
        ("Projection UTM\nZone 12\nDatum NAD27\nUnits METERS\nXshift 0.0\nParameters", "EPSG:26712"),
        (
            "Projection ALBERS\nDatum NAD83\nUnits METERS\nParameters\n29 30 0.0 /* 1st\n45 30 0.0\n"
            "-96 0 0.0\n23 0 0.0\n0.0\n0.0",
            "EPSG:5070",
        ),
        ("Projection GEOGRAPHIC\nDatum NAD27\nUnits DD\nParameters", "EPSG:4267"),
    ],
    ids=["utm", "albers", "geographic"],
)
def test_the_prj_file_of_arcinfo(keywords, crs):
    point = Point(PLACES[crs])
    assert_lands(project(4326, crs, point), keywords, project(crs, 4326, project(4326, crs, point)), 4326)


def test_a_map_with_no_place_takes_shapes_as_columns_and_rows():
    shapes = write_geojson("shapes.geojson", [box(1, 0, 3, 1)], "EPSG:4326")
    found, warnings = ids_of(shapes, map=write_text("cave.txt", "#..#\n#..#\n"))
    assert found.tolist() == [[0, 1, 1, 0], [0, 0, 0, 0]]
    assert "since the map has no CRS" in warnings
