"""Named tables and their shapes, in CSV, GeoJSON and GeoPackage, read back with GDAL and GEOS."""

import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import geopandas
import landbridge
import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import rasterio
import shapely
from conftest import UTM, ask, refusal, run, write_raster, write_text
from osgeo_utils.samples import validate_gpkg
from rasterio import features
from scipy import ndimage

DETOUR = np.uint8([[1, 9, 1], [0, 9, 0], [0, 0, 0]])
LON_LAT = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.5, 0, 10, 0, -0.5, 60)}


def layers(path):
    return [name for name, _ in pyogrio.list_layers(path) if name != "layer_styles"]


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("label", ["regions"]),
        ("label --by-class", ["regions"]),
        ("bridge", ["bridges", "regions"]),
        ("nearest --max-length 2", ["bridges", "regions"]),
        ("network --route edge", ["bridges", "regions"]),
        ("breach", ["cells", "regions"]),
        ("plan", ["cells", "regions"]),
    ],
)
def test_a_geopackage_is_valid_and_holds_every_table(cover, command, names):
    cover[::7, ::5] = 0
    args = *command.split(), write_raster("map.tif", cover), "--land", 1
    run(*args, "-o", "out.gpkg")
    assert validate_gpkg.check("out.gpkg", abort_at_first_error=False, extra_checks=True) == []
    assert sorted(layers("out.gpkg")) == names
    for name in names:
        frame = pyogrio.read_dataframe("out.gpkg", layer=name)
        expected = pd.read_csv(io.StringIO(run(*args, "--table", name, "-o", "-").stdout))
        assert len(expected) > 0
        pd.testing.assert_frame_equal(
            pd.DataFrame(frame.drop(columns="geometry")), expected, check_dtype=False
        )
        assert frame.crs.to_epsg() == 32633


def test_the_index_answers_a_box_query(cover):
    run("label", write_raster("map.tif", cover), "--land", 1, "-o", "out.gpkg")
    whole, box = pyogrio.read_dataframe("out.gpkg"), (500310, 4648510, 501110, 4649510)
    expected = whole["id"][whole.intersects(shapely.box(*box))]
    assert 0 < len(expected) < len(whole)
    assert sorted(pyogrio.read_dataframe("out.gpkg", bbox=box)["id"]) == list(expected)
    with closing(sqlite3.connect("out.gpkg")) as database:
        index = database.execute(
            "SELECT minx, miny, maxx, maxy FROM rtree_regions_geom ORDER BY id"
        ).fetchall()
    np.testing.assert_allclose(index, whole.bounds, atol=1)
    assert pyogrio.read_info("out.gpkg")["total_bounds"] == tuple(whole.total_bounds)


def test_a_geopackage_is_the_same_on_every_run_and_holds_one_table_on_request(cover):
    write_raster("map.tif", cover)
    for threads in 1, 2:
        run(
            "network",
            "map.tif",
            "--land",
            1,
            "--table",
            "regions",
            "--threads",
            threads,
            "-o",
            f"{threads}.gpkg",
        )
    assert Path("1.gpkg").read_bytes() == Path("2.gpkg").read_bytes()
    assert layers("1.gpkg") == ["regions"]


@pytest.mark.parametrize(
    "crs", ["EPSG:4326", "ESRI:54009", "+proj=aea +lat_1=29.5 +lat_2=45.5 +datum=NAD83", None]
)
def test_a_geopackage_keeps_the_crs(crs):
    run("label", write_raster("map.tif", DETOUR, crs=crs, transform=LON_LAT["transform"]), "-o", "out.gpkg")
    assert validate_gpkg.check("out.gpkg", abort_at_first_error=False) == []
    written = pyogrio.read_dataframe("out.gpkg").crs
    if crs is None:
        assert written is None
    else:
        to_own = pyproj.Transformer.from_crs(written, crs, always_xy=True)
        assert to_own.transform(11, 59) == pytest.approx((11, 59), abs=1e-6)


@pytest.mark.parametrize(
    "transform", [UTM["transform"], rasterio.Affine(30, 0, 0, 0, 30, 0)], ids=["north", "south"]
)
@pytest.mark.parametrize("extension", ["gpkg", "geojson"])
def test_outlines_burn_back_and_run_anticlockwise(transform, extension):
    land = np.uint8(np.random.default_rng(1).random((30, 40)) < 0.55)
    run("label", write_raster("map.tif", land, transform=transform), "-c", 8, "-o", f"out.{extension}")
    frame = pyogrio.read_dataframe(f"out.{extension}")
    assert frame.is_valid.all()
    assert all(part.exterior.is_ccw for part in frame.explode().geometry)
    burnt = features.rasterize(zip(frame.geometry, frame["id"], strict=True), land.shape, transform=transform)
    np.testing.assert_array_equal(burnt, ndimage.label(land, np.ones((3, 3)))[0])


def test_lines_follow_their_courses():
    args = "bridge", write_raster("map.tif", DETOUR), "--block", 9
    corners = [UTM["transform"] * (col + 0.5, row + 0.5) for row, col in [(0, 0), (2, 0), (2, 2), (0, 2)]]
    assert run(*args, "-o", "out.geojson", "-o", "out.gpkg").stderr == ""
    for name in "out.geojson", "out.gpkg":
        lines = pyogrio.read_dataframe(name, layer=0)
        assert (list(lines.geometry[0].coords), lines["ground_length"][0]) == (corners, 180)
    assert run("bridge", write_raster("open.tif", np.uint8([[1, 0, 1]])), "-o", "open.geojson").stderr == ""


@pytest.mark.parametrize(
    "place", [UTM, {**UTM, "transform": rasterio.Affine(10, 0, 0, 0, -40, 0)}, LON_LAT], ids=str
)
@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("route", ["path", "straight", "euclidean", "edge", "ground", "cost"])
def test_ground_length_is_that_of_the_line(cover, place, connectivity, route):
    cost = {0: 1, 2: 5, 3: 2} if route == "cost" else None
    regions = landbridge.label(cover, land=1, connectivity=connectivity, cost=cost, **place)
    lines = regions.network(route=route).to_geopandas().dropna(subset="geometry")
    measure = pyproj.Geod(ellps="WGS84").geometry_length if place is LON_LAT else shapely.length
    # A geodesic between two turns is a little shorter than the steps along a parallel.
    np.testing.assert_allclose(lines["ground_length"], lines.geometry.map(measure).astype(float), rtol=1e-3)
    assert len(lines) > 20


def test_an_edge_line_runs_between_corners_and_a_shared_corner_has_none():
    write_raster("map.tif", np.uint8([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]]))
    run("network", "map.tif", "--route", "edge", "-o", "out.geojson")
    geometries = [feature["geometry"] for feature in json.loads(Path("out.geojson").read_text())["features"]]
    assert geometries == [None, {"type": "LineString", "coordinates": [[500060, 4649940], [500090, 4649940]]}]


@pytest.mark.parametrize("connectivity", [4, 8])
def test_groups_are_the_regions_of_the_map_afterwards(connectivity):
    land = np.random.default_rng(2).random((40, 50)) < 0.25
    regions = landbridge.label(land, connectivity=connectivity)
    plan = regions.plan(30)
    after = landbridge.label(land | plan.mask(), connectivity=connectivity).labels()
    of_region = ndimage.maximum(after, regions.labels(), regions.ids)
    np.testing.assert_array_equal(plan.table("regions")["group"], pd.factorize(of_region)[0] + 1)
    assert landbridge.label([[1, 0, 0, 1, 0, 1]]).network(max_length=1).table("regions")[
        "group"
    ].tolist() == [1, 2, 2]
    assert "group" not in regions.openings().table("regions")


def test_given_ids_and_names_are_in_every_table():
    write_raster("map.tif", np.ones((1, 7), np.uint8))
    boxes = [shapely.box(500000 + 30 * col, 4649970, 500030 + 30 * col, 4650000) for col in (6, 0, 2)]
    names = ["=cmd()", 'Forêt, "B"', "'); DROP TABLE regions; --"]
    geopandas.GeoDataFrame({"core": [70, 5, 900], "name": names}, geometry=boxes, crs=32633).to_file(
        "cores.gpkg"
    )
    args = "map.tif", "--regions", "cores.gpkg", "--id"

    assert list(ask("bridge", *args, "core")["bridge"].values())[:2] == [5, 900]
    run("nearest", *args, "core", "-o", "ids.csv")
    assert pd.read_csv("ids.csv")[["from_id", "to_id"]].values.tolist() == [[5, 900], [70, 900], [900, 5]]

    run("network", *args, "name", "-o", "names.csv", "-o", "names.gpkg")
    table = pd.read_csv("names.csv")
    assert list(table.columns[-3:]) == ["ground_length", "from_name", "to_name"]
    assert table["from_name"].tolist() == [names[1], "'=cmd()"]
    regions = pyogrio.read_dataframe("names.gpkg", layer="regions")
    assert (list(regions.columns[-3:-1]), regions["name"].tolist()) == (["name", "core"], names)


def test_a_cell_size_alone_gives_every_output_one_position():
    args = "plan", write_text("map.txt", "0 0 0\n1 0 1\n0 0 0\n0 0 0"), "--cell-size", 30
    run(*args, "-o", "out.tif", "-o", "out.asc", "-o", "out.geojson", "-o", "out.gpkg")
    for name in "out.geojson", "out.gpkg":
        cells = pyogrio.read_dataframe(name, layer=0)
        point = cells.geometry[0].coords[0]
        assert point == (cells["x"][0], cells["y"][0])
        for raster in "out.tif", "out.asc":
            with rasterio.open(raster) as written:
                assert next(written.sample([point]))[0] == 2


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("network --table sites -o out.csv", "it has bridges, regions"),
        ("network --table regions -o out.tif", "--table applies only"),
        ("network -o - --json", "standard output"),
        ("network --fill 1 -o out.csv", "--fill applies only"),
        ("label --fill 1 -o out.tif", "does not take --fill"),
        ("breach --fill 1 -o out.tif", "does not take --fill"),
        ("plan --regions cores.gpkg", "does not take --regions"),
        ("breach --regions cores.gpkg", "does not take --regions"),
        ("network --regions cores.gpkg --route straight", "does not work with --regions"),
    ],
)
def test_options_that_do_not_apply_are_refused_before_the_map_is_read(args, cause):
    assert cause in refusal(*args.split(), "missing.tif", status=2)
