"""Shapes as GIS programs write them, and their cells as GDAL finds them."""

import re
import shutil
import sqlite3
import struct
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from conftest import UTM, refusal, run, write_text
from rasterio import Affine
from scipy import ndimage
from shapely import LineString, MultiPolygon, Point, Polygon, box
from shapes import SIZE, blank_map, burnt, frame, ids_of, on_map, write_geojson, write_shapes

RING = Point(15, 15).buffer(12) - Point(15, 15).buffer(5)
POLYGONS = [
    RING,
    None,
    MultiPolygon([box(20, 5, 45.3, 12.2), box(50, 30, 70, 50)]),
    Polygon(),
    box(13, 13, 17, 17),
]
FORMATS = ["shapes.gpkg", "shapes.shp", "shapes.shp.zip", "shapes.geojson"]
TRANSFORMS = [UTM["transform"], Affine(0.1, 0, 7, 0, 0.3, -2), Affine(8, 3, 100, 4, -9, 50)]


@pytest.fixture(autouse=True)
def _map(_in_a_folder_of_its_own):
    blank_map()


def names_in(shapes, field="name"):
    warnings = run(
        "label", "map.tif", "--regions", shapes, "--id", field, "-o", "out.csv", "--overwrite"
    ).stderr
    return list(pd.read_csv("out.csv", dtype=str)["name"]), warnings


def strips(count):
    return [box(0, row, 9, row + 1) for row in range(count)]


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("crs", [UTM["crs"], "EPSG:4326", "EPSG:3035"])
def test_holes_parts_and_null_shapes(name, crs):
    shapes = frame(POLYGONS, key=[70, 5, 30, 6, 9])
    shapes.to_crs(crs).to_file(name)
    found, warnings = ids_of(name, "--id", "KEY")
    np.testing.assert_array_equal(found, burnt(shapes.geometry, ids=list(shapes.key)))
    assert re.fullmatch(r"warning: .*no cell: 2 features, first feature 2, whose key is 5\n", warnings)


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


@pytest.mark.parametrize(
    ("name", "encoding", "code_page"),
    [
        ("Forêt", "UTF-8", "utf8"),
        ("Forêt", "UTF-8", "65001"),
        ("Forêt", "cp1252", "ANSI 1252"),
        ("Łąka", "ISO-8859-2", "88592"),
        ("Łąka", "cp1250", "1250\r\n"),
        ("Лес", "cp1251", "CP1251"),
        ("森林", "cp936", "936"),
    ],
)
def test_the_code_page_of_a_shapefile(name, encoding, code_page):
    frame(strips(2), name=[name, "b"]).to_file("shapes.shp", encoding=encoding)
    Path("shapes.cpg").unlink(missing_ok=True)
    write_text("shapes.CPG", code_page)
    assert names_in("shapes.shp") == ([name, "b"], "")


def test_a_shapefile_with_no_code_page():
    frame(strips(1), name=["Лес"]).to_file("shapes.shp", encoding="cp1251")
    Path("shapes.cpg").unlink(missing_ok=True)
    table = bytearray(Path("shapes.dbf").read_bytes())
    for language_driver, name, warns in (0xC9, "Лес", False), (0, "Ëåñ", True):
        table[29] = language_driver
        Path("shapes.dbf").write_bytes(table)
        names, warnings = names_in("shapes.shp")
        assert (names, "Windows-1252" in warnings) == ([name], warns)


def test_a_deleted_record_takes_its_shape_with_it():
    dates = pd.to_datetime(["2020-01-02", None, None]).date
    frame(strips(3), key=[4, 5, 6], day=dates).to_file("shapes.shp")
    table = bytearray(Path("shapes.dbf").read_bytes())
    header, record = struct.unpack_from("<HH", table, 8)
    table[header + record] = ord("*")
    Path("shapes.dbf").write_bytes(table)
    assert list(ids_of("shapes.shp", "--id", "key")[0][:3, 0]) == [4, 0, 6]


def test_a_shapefile_needs_only_its_shapes():
    write_shapes("shapes.shp", POLYGONS)
    expected, _ = ids_of("shapes.dbf")
    Path("shapes.shp").rename("OLD.SHP")
    found, warnings = ids_of("OLD.SHP")
    np.testing.assert_array_equal(found, expected)
    assert "OLD.SHP is taken to be in the map's coordinates, since it has no CRS" in warnings


def test_the_layers_of_an_archive():
    with zipfile.ZipFile("parks.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, count in ("north", 1), ("south", 2):
            write_shapes(f"{name}.shp", strips(count))
            for part in Path().glob(f"{name}.*"):
                archive.write(part, f"parks/{part.stem}{part.suffix.upper()}")
        archive.writestr("__MACOSX/parks/._north.shp", "an icon")
    assert re.search(
        "several layers.*parks.zip:north.*'north', 'south'\n",
        refusal("label", "map.tif", "--clip", "parks.zip"),
    )
    assert ids_of("parks.zip:south")[0].max() == 2


def test_the_layers_and_fields_of_a_geopackage():
    frame(strips(1)).to_file("a b?.gpkg", layer="roads")
    frame(strips(3), name=["Forêt", "b", "c"]).to_file("a b?.gpkg", layer='the "réserves"')
    reserves = 'a b?.gpkg:the "réserves"'
    assert names_in(reserves) == (["Forêt", "b", "c"], "")
    assert ids_of(reserves, "--id", "fid")[0].max() == 3
    for shapes, field, words in [
        ("a b?.gpkg", "name", "several layers.*'roads', 'the \"réserves\"'"),
        ("a b?.gpkg:rivers", "name", "no layer 'rivers'. It has 'roads', "),
        (reserves, "title", "no field 'title'. It has 'fid', 'name'"),
    ]:
        assert re.search(f"a b.*{words}", refusal("label", "map.tif", "--regions", shapes, "--id", field))


def test_a_geopackage_is_left_as_it_was_found_and_read_with_its_latest_edits():
    write_shapes("shapes.gpkg", strips(2), key=[1, 2])
    editor = sqlite3.connect("shapes.gpkg", isolation_level=None)
    editor.execute("PRAGMA journal_mode=WAL")
    editor.execute("DELETE FROM shapes WHERE key = 2")
    assert ids_of("shapes.gpkg")[0].max() == 1
    editor.close()
    assert ids_of("shapes.gpkg")[0].max() == 1
    assert [path.name for path in Path().glob("shapes*")] == ["shapes.gpkg"]


def with_geometry(wkb):
    frame(strips(1)).to_file("shapes.gpkg", SPATIAL_INDEX="NO")
    database = sqlite3.connect("shapes.gpkg", isolation_level=None)
    database.execute("UPDATE shapes SET geom = ?", [b"GP\0\0" + struct.pack(">i", 32633) + wkb])
    database.close()
    return "shapes.gpkg"


def test_lines_in_the_types_that_are_meant_for_curves():
    square = on_map(box(2, 3, 9, 8))
    pieces = [LineString(square.exterior.coords[:3]), LineString(square.exterior.coords[2:])]
    lines = b"".join(shapely.to_wkb(piece, byte_order=0) for piece in pieces)
    wkb = b"".join(struct.pack("<BII", 1, kind, count) for kind, count in [(12, 1), (10, 1), (9, 2)]) + lines
    np.testing.assert_array_equal(ids_of(with_geometry(wkb))[0], burnt([square]))


@pytest.mark.parametrize(
    ("wkb", "words"),
    [
        (struct.pack("<BII6d", 1, 8, 3, 0, 0, 1, 1, 2, 0), "arcs.*CONVERT_TO_LINEAR"),
        (struct.pack("<BII", 1, 2, 2**32 - 1), "cut short"),
        (struct.pack("<BII", 1, 7, 1) * 9999, "nested too deeply"),
        (struct.pack("<BI2d", 1, 1, np.inf, 0), "vertex at"),
    ],
    ids=["arc", "count", "depth", "infinity"],
)
def test_a_bad_geometry_is_named(wkb, words):
    assert re.search(
        f"shapes.gpkg: feature 1: .*{words}", refusal("label", "map.tif", "--regions", with_geometry(wkb))
    )


@pytest.mark.parametrize("damaged", [*FORMATS, "shapes.shx", "shapes.dbf", "shapes.prj"])
def test_a_file_that_is_cut_short_is_refused(damaged):
    name = damaged if damaged in FORMATS else "shapes.shp"
    write_shapes(name, POLYGONS, key=range(5))
    content = Path(damaged).read_bytes()
    Path(damaged).write_bytes(content[: len(content) * 4 // 5])
    assert refusal("label", "map.tif", "--regions", name).startswith(f"error: {name}: ")


def test_a_table_of_another_shapefile_is_refused():
    write_shapes("shapes.shp", strips(3))
    shutil.copy(write_shapes("other.shp", strips(2)).replace("shp", "dbf"), "shapes.dbf")
    assert "3 shapes, but its .dbf file has 2 records" in refusal("label", "map.tif", "--clip", "shapes.shp")


def test_geojson_with_a_byte_order_mark_and_a_bare_geometry():
    shape = frame([RING]).to_crs(4326).geometry[0]
    Path("ring.txt").write_text(shapely.to_geojson(shape), "utf-8-sig")
    np.testing.assert_array_equal(ids_of("ring.txt")[0], burnt([on_map(RING)]))


def test_other_formats_get_advice():
    assert "ogr2ogr" in refusal("label", "map.tif", "--regions", write_text("parks.kml", "<kml/>"))


def test_shapes_that_miss_the_map_give_both_extents():
    error = refusal(
        "label", "map.tif", "--clip", write_geojson("far.geojson", [box(1, 2, 3, 4)], "EPSG:4326")
    )
    rows, cols = SIZE
    assert f"500000,{4650000 - 30 * rows},{500000 + 30 * cols},4650000 in EPSG:32633" in error
    assert "1,2,3,4 in EPSG:4326" in error
    unnamed = write_text("metres.geojson", shapely.to_geojson(on_map(RING)))
    assert "not degrees" in refusal("label", "map.tif", "--clip", unnamed)
