"""Files of shapes, as GIS programs write them and as people download them."""

import gzip
import io
import json
import re
import shutil
import sqlite3
import struct
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from cases import assert_case_holds, cases_of
from conftest import refusal, run, write_text
from shapely import LineString, Point, box
from shapes import (
    FORMATS,
    POLYGONS,
    RING,
    blank_map,
    burnt,
    frame,
    ids_of,
    on_map,
    write_shapes,
)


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


@pytest.mark.parametrize(
    ("names", "encoding", "language_driver", "warning"),
    [
        (["Süd", "Söd"], "UTF-8", 0, ""),
        (["Süd", "Лес"], "UTF-8", 0x57, ""),
        (["Лес", "b"], "cp1251", 0xC9, ""),
        (["Süd", "Söd"], "cp1252", 0x57, ""),
        (["Süd", "Söd"], "cp1252", 0, "windows-1252"),
        (["Forêt", "Étang"], "cp1252", 0, "windows-1252"),
        (["Cañón", "São João"], "cp1252", 0, "windows-1252"),
        (["Сосновый", "Заповедник"], "cp1251", 0, "windows-1251"),
    ],
)
def test_a_shapefile_with_no_code_page(names, encoding, language_driver, warning):
    frame(strips(2), name=names).to_file("shapes.shp", encoding=encoding)
    Path("shapes.cpg").unlink(missing_ok=True)
    table = bytearray(Path("shapes.dbf").read_bytes())
    table[29] = language_driver
    Path("shapes.dbf").write_bytes(table)
    found, warnings = names_in("shapes.shp")
    assert (found, bool(warnings), warning in warnings) == (names, bool(warning), True)


def test_names_that_are_not_in_their_stated_encoding_never_merge():
    frame(strips(2), name=["Süd", "Söd"]).to_file("shapes.shp", encoding="cp1252")
    write_text("shapes.cpg", "UTF-8")
    write_shapes("shapes.gpkg", strips(2), name=["Sxxd", "Syyd"])
    content = Path("shapes.gpkg").read_bytes()
    Path("shapes.gpkg").write_bytes(content.replace(b"Sxxd", b"S\xfcdx").replace(b"Syyd", b"S\xf6dx"))
    collection = frame(strips(2), name=["Süd", "Söd"]).to_crs(4326).__geo_interface__
    Path("shapes.geojson").write_text(json.dumps(collection, ensure_ascii=False), "cp1252")
    for name in "shapes.shp", "shapes.gpkg", "shapes.geojson":
        assert "'name' is not UTF-8" in refusal("label", "map.tif", "--regions", name, "--id", "name")
        assert ids_of(name)[0].max() == 2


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
        (struct.pack("<BII4d", 1, 8, 2, 0, 0, 1, 1), "whole arcs"),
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


@pytest.mark.parametrize("damaged", [*FORMATS, "shapes.shx", "shapes.dbf"])
def test_a_file_that_is_cut_short_is_refused(damaged):
    name = damaged if damaged in FORMATS else "shapes.shp"
    write_shapes(name, POLYGONS, key=range(5))
    content = Path(damaged).read_bytes()
    Path(damaged).write_bytes(content[: len(content) * 4 // 5])
    assert refusal("label", "map.tif", "--regions", name).startswith(f"error: {name}: ")


@pytest.mark.parametrize("records", [2, 4])
def test_a_table_of_another_length_is_warned_of(records):
    write_shapes("shapes.shp", strips(3))
    shutil.copy(write_shapes("other.shp", strips(records)).replace("shp", "dbf"), "shapes.dbf")
    found, warnings = ids_of("shapes.shp")
    assert found.max() == 3
    assert f"3 shapes, but its .dbf file has {records} records" in warnings


@pytest.mark.parametrize("part", ["shp", "shx"])
@pytest.mark.parametrize("words", [0, 54, 9999])
def test_a_wrong_length_in_a_header(part, words):
    write_shapes("shapes.shp", strips(3))
    content = bytearray(Path(f"shapes.{part}").read_bytes())
    content[24:28] = struct.pack(">I", words)
    Path(f"shapes.{part}").write_bytes(content)
    assert ids_of("shapes.shp")[0].max() == 3


def test_an_index_that_is_cut_between_entries_is_refused():
    write_shapes("shapes.shp", strips(3))
    Path("shapes.shx").write_bytes(Path("shapes.shx").read_bytes()[:-8])
    assert ".shx file is cut short" in refusal("label", "map.tif", "--regions", "shapes.shp")


def test_geojson_with_a_byte_order_mark_and_a_bare_geometry():
    shape = frame([RING]).to_crs(4326).geometry[0]
    Path("ring.txt").write_text(shapely.to_geojson(shape), "utf-8-sig")
    np.testing.assert_array_equal(ids_of("ring.txt")[0], burnt([on_map(RING)]))


@cases_of("shape_files")
def test_a_sample_file(case):
    assert_case_holds(case)


@pytest.mark.parametrize("name", ["a.gml", "a.mif", "a.tab", "a.fgb", "a.sqlite", "a.gdb", "a.dxf"])
@pytest.mark.parametrize("option", ["--regions", "--clip"])
def test_other_formats_are_named_with_their_conversion(name, option):
    drivers = {"a.sqlite": "SQLite", "a.gdb": "OpenFileGDB", "a.mif": "MapInfo File", "a.tab": "MapInfo File"}
    frame(strips(1)).to_file(name, driver=drivers.get(name))
    assert re.search(f"this is .*: ogr2ogr shapes.gpkg {name}$", refusal("label", "map.tif", option, name))


@pytest.mark.parametrize("way", [1, -1])
def test_arcs_hold_the_cells_of_their_circle(way):
    centre = on_map(Point(20.2, 20.1))
    angles = way * np.radians([10, 30, 270, 300, 10])
    on_circle = np.c_[centre.x + 500 * np.cos(angles), centre.y + 500 * np.sin(angles)]
    whole = [on_circle[0], 2 * shapely.get_coordinates(centre)[0] - on_circle[0], on_circle[0]]
    for points in on_circle, np.array(whole):
        wkb = struct.pack("<BIIBII", 1, 10, 1, 1, 8, len(points)) + points.tobytes()
        np.testing.assert_array_equal(ids_of(with_geometry(wkb))[0], burnt([centre.buffer(500, 999)]))
        Path("shapes.gpkg").unlink()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize("packing", ["", ".gz", ".zip"])
@pytest.mark.parametrize("name", ["shapes.kml", "shapes.gpkg", "shapes.geojson", "shapes.geojsonl"])
def test_a_file_reads_alike_packed_or_not(name, packing):
    shapes = frame([RING, POLYGONS[2], POLYGONS[4]], site=["Süd", "b", "c"], key=[70, 5, 30])
    shapes.to_crs(4326).to_file(name, driver="KML" if "kml" in name else None)
    content = Path(name).read_bytes()
    packed = {
        "": content,
        ".gz": gzip.compress(content),
        ".zip": zipped({name.replace("jsonl", "json"): content}),
    }
    Path(name + packing).write_bytes(packed[packing])
    np.testing.assert_array_equal(
        ids_of(name + packing, "--id", "key")[0], burnt(shapes.geometry, ids=[70, 5, 30])
    )
    names, warnings = names_in(name + packing, "site")
    assert (names, warnings.count("warning"), "where they overlap" in warnings) == (
        ["Süd", "b", "c"],
        1,
        True,
    )


def test_a_layer_over_numbered_archives_is_read_whole():
    def archive(row):
        write_shapes("parks-polygons.shp", strips(3)[row : row + 1], name=[f"park {row}"])
        write_shapes("parks-points.shp", [Point(20.5, row + 0.5)])
        return zipped({part.name: part.read_bytes() for part in Path().glob("parks-*")})

    parts = {f"parks_{row}.zip": archive(row) for row in (2, 0, 1)}
    Path("parks.zip").write_bytes(zipped({**parts, "sources.csv": "a,b", "manual.pdf": ""}))
    names, warnings = names_in("parks.zip")
    assert (names, "not its layer 'parks-points'" in warnings) == (["park 0", "park 1", "park 2"], True)
    assert list(ids_of("parks.zip:parks-points")[0][:3, 20]) == [1, 2, 3]
    Path("years.zip").write_bytes(zipped({"2010.zip": archive(0), "2020.zip": archive(1)}))
    assert "'2020/parks-polygons'" in refusal("label", "map.tif", "--regions", "years.zip")


def test_kml_as_google_earth_and_arcgis_write_it():
    def coordinates(shape, comma=","):
        points = shapely.get_coordinates(frame([shape]).to_crs(4326).geometry[0])
        return "<coordinates>" + "\n".join(f"{x}{comma}{y}{comma}0" for x, y in points) + "</coordinates>"

    line, point = LineString([(1.2, 1.3), (30.1, 9.6)]), Point(3.3, 24.4)
    text = f"""<?xml version="1.0" encoding="ISO-8859-1"?><kml xmlns="http://earth.google.com/kml/2.1">
    <Document xsi:schemaLocation="x"><Folder><name>Roads</name><Placemark><name>Süd</name>
    <description><![CDATA[{"<br>" * 200}]]></description><LineString>{coordinates(line, ", ")}</LineString>
    </Placemark></Folder><Folder><name>Nests</name><Placemark><name>7</name><MultiGeometry><Point>
    {coordinates(point)}</Point></MultiGeometry></Placemark></Folder></Document></kml>"""
    link = "<kml><NetworkLink><Link><href>layers/a.kml</href></Link></NetworkLink></kml>"
    Path("places.kmz").write_bytes(zipped({"doc.kml": link, "layers/a.kml": text.encode("latin-1")}))
    expected = burnt([on_map(line), on_map(point)], all_touched=True)
    np.testing.assert_array_equal(ids_of("places.kmz")[0], expected)
    assert names_in("places.kmz") == (["Süd", "7"], "")
    np.testing.assert_array_equal(ids_of("places.kmz:nests")[0], expected == 2)
    assert "links to other files" in refusal("label", "map.tif", "--regions", write_text("link.kml", link))


@pytest.mark.parametrize(
    "options",
    [
        {"index": False},
        {"index_label": "X"},
        {"sep": ";", "decimal": ",", "encoding": "cp1252"},
        {"sep": "\t", "encoding": "utf-16"},
        {"sep": " ", "quoting": 2, "index": False, "lineterminator": "\r"},
    ],
    ids=str,
)
@pytest.mark.parametrize("axes", [("x", "y"), ("Longitude", "Latitude"), ("POINT_X", "POINT_Y")])
def test_a_table_of_points(options, axes):
    points = frame([Point(3.5, 4.5), Point(20.5, 9.5)]).geometry
    placed = points.to_crs(4326) if "Latitude" in axes else points
    table = {"name": ["Forêt, Süd", "b"], axes[0]: placed.x, axes[1]: placed.y, "key": [7, 3]}
    pd.DataFrame(table).to_csv("points.csv", **options)
    np.testing.assert_array_equal(ids_of("points.csv", "--id", "key")[0], burnt(points, ids=[7, 3]))
    assert names_in("points.csv")[0] == ["Forêt, Süd", "b"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,50o,1", "line 3: the coordinate '50o'"),
        ("a,,1", "line 3: the coordinate ''"),
        ("a,b,1,2", "but this row has 4"),
    ],
)
def test_a_bad_row_of_points_is_named(row, cause):
    assert cause in refusal(
        "label", "map.tif", "--regions", write_text("points.csv", f"name,x,y\nb,1,2\n{row}")
    )


@pytest.mark.parametrize(
    "empty",
    [
        {"type": "Point", "coordinates": [np.nan] * 2},
        {"type": "Polygon", "coordinates": [[]]},
        {"type": "LineString", "coordinates": None},
        {},
    ],
    ids=str,
)
def test_geojson_with_an_empty_geometry_and_nan(empty):
    collection = (
        frame(strips(2), name=['a "NaN" \\', "Infinity"], size=[1, -np.inf]).to_crs(4326).__geo_interface__
    )
    collection["features"][1]["geometry"] = empty
    names, warnings = names_in(write_text("shapes.geojson", json.dumps(collection)))
    assert (names, "whose name is 'Infinity'" in warnings) == (['a "NaN" \\'], True)


@pytest.mark.parametrize("name", ["shapes.gpkg", "shapes.gpkg:shapes", "shapes.shp", "shapes.geojson"])
def test_features_are_chosen_by_a_field(name):
    fields = {"kind": ["road", "rail", "road", "a, b"], "lanes": [2.0, 1.0, 4.0, None], "name": list("wxyz")}
    write_shapes(name.split(":")[0], strips(4), **fields)
    assert list(ids_of(f"{name}:kind=road")[0][:4, 0]) == [1, 0, 2, 0]
    assert names_in(f"{name}:LANES=1,4") == (["x", "y"], "")
    assert names_in(f"{name}:kind=a, b") == (["z"], "")
    assert "no feature has 'rial'" in names_in(f"{name}:kind=road,rial")[1]
    assert "They have 'a, b', 'rail', 'road'" in refusal("label", "map.tif", "--clip", f"{name}:kind=path")
    assert (
        "18 cells"
        in run("label", "map.tif", "--burn", f"{name}:kind=rail,road=7", "--burn", f"{name}:lanes=2=0").stdout
    )


def test_a_header_as_numpy_writes_it_makes_points_but_a_grids_does_not():
    np.savetxt("points.txt", [[7, 500045, 4649985]], header="id x y")
    assert ids_of("points.txt", "--id", "id")[0][0, 1] == 7
    grid = pd.DataFrame(np.eye(26, dtype=int), columns=list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    blank_map(grid.shape)
    for text in (
        grid.to_csv(index=False),
        "Sites by x and y\n" + grid.to_csv(index=False, header=False, sep=" "),
    ):
        np.testing.assert_array_equal(ids_of(write_text("ids.txt", text))[0], grid)
