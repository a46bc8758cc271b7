"""Clipping a map, and burning shapes into it."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
from conftest import UTM, ask, labels_of, refusal, run, write_raster, write_text
from scipy import ndimage
from shapely import LineString, Point, box
from shapes import burnt, on_map, write_geojson, write_shapes

PARK = Point(31, 40).buffer(22) - box(25, 30, 33, 38)


def window_of(inside):
    return ndimage.find_objects(inside.astype(int))[0]


@pytest.mark.parametrize(
    "options", [[], ["--block", 2], ["--nodata-as", "gap"], ["--nodata-as", "gap", "--gap", 0]], ids=str
)
def test_the_rest_of_a_clips_window_is_blocked_and_masked(cover, options):
    write_raster("map.tif", cover, nodata=3, tiled=True, blockxsize=16, blockysize=16)
    inside = burnt([on_map(PARK)], cover.shape) == 1
    window = window_of(inside)
    clip = "--clip", write_shapes("park.gpkg", [PARK])
    drawing = run("label", "map.tif", *clip, "--land", 1, *options, "-o", "out.tif", "-o", "out.asc").stdout
    masked = ~inside | ((cover == 3) & ("gap" not in options))
    for name in "out.tif", "out.asc":
        with rasterio.open(name) as written:
            found = written.read(1, masked=True)
            assert written.transform == UTM["transform"] * rasterio.Affine.translation(
                window[1].start, window[0].start
            )
        np.testing.assert_array_equal(found.filled(0), ndimage.label((inside & (cover == 1))[window])[0])
        np.testing.assert_array_equal(found.mask, masked[window])
    assert f"{100 * np.mean(cover[inside] == 1):.1f}% land" in drawing


def test_no_bridge_leaves_the_clip():
    write_raster("map.tif", np.uint8([[1, 9, 1], [0, 9, 0], [0, 0, 0]]), nodata=9)
    notched = write_shapes("u.gpkg", [box(0, 0, 3, 3) - box(1, 0, 2, 2)])
    assert ask("bridge", "map.tif", "--nodata-as", "gap")["bridge"]["length"] == 1
    assert ask("bridge", "map.tif", "--nodata-as", "gap", "--clip", notched)["bridge"]["length"] == 5


@pytest.mark.parametrize("options", [[], ["--block", 2], ["--nodata-as", "gap"]], ids=str)
def test_the_area_of_a_map_leaves_out_blocked_nodata_and_what_is_clipped_away(cover, options):
    write_raster("map.tif", cover, nodata=3)
    clip = "--clip", write_shapes("park.gpkg", [PARK])
    found = ask("rank", "map.tif", *clip, "--land", 1, "--dispersal", "100m", *options)
    inside = cover[burnt([on_map(PARK)], cover.shape) == 1]
    area = 900 * (inside.size if "gap" in options else np.sum(inside != 3))
    assert found["value"] == pytest.approx(found["numerator"] / float(area) ** 2)


def test_info_counts_only_what_is_inside(cover):
    write_raster("map.tif", cover, nodata=3)
    found = ask("info", "map.tif", "--clip", write_shapes("park.shp", [PARK]))
    counts = np.bincount(cover[burnt([on_map(PARK)], cover.shape) == 1])
    assert [*(row["cells"] for row in found["values"]), found["nodata_cells"]] == list(counts)


@pytest.mark.parametrize("driver", ["GTiff", "AAIGrid", "PNG"])
def test_a_box_may_be_negative_and_reach_beyond_the_map(cover, driver):
    write_raster("map", cover, driver=driver, transform=rasterio.Affine(10, 0, -500, 0, -10, 100))
    found = labels_of("map", "--land", 1, "--clip", "-384,-2e4,-106,-16")
    np.testing.assert_array_equal(found, ndimage.label(cover[12:, 12:39] == 1)[0])


def test_a_clip_decodes_only_its_own_blocks(cover):
    write_raster("map.tif", cover, tiled=True, blockxsize=16, blockysize=16, compress="deflate")
    with rasterio.open("map.tif") as dataset:
        places = [f"{col}_{row}" for row in range(5) for col in range(5) if (col, row) != (2, 1)]
        starts = [int(dataset.get_tag_item(f"BLOCK_OFFSET_{place}", "TIFF", 1)) for place in places]
    content = bytearray(Path("map.tif").read_bytes())
    for start in starts:
        content[start : start + 4] = b"\xff" * 4
    Path("map.tif").write_bytes(content)
    refusal("label", "map.tif")
    found = labels_of("map.tif", "--clip", write_shapes("county.gpkg", [box(33, 17, 48, 30)]))
    np.testing.assert_array_equal(found, ndimage.label(cover[17:30, 33:48])[0])


@pytest.mark.parametrize("place", [UTM, {"crs": None, "transform": None}], ids=["placed", "not placed"])
def test_a_cost_map_is_clipped_with_its_map(place):
    write_raster("map.tif", np.uint8([[1, 0, 0, 0], [0, 1, 0, 1]]))
    costs = write_raster("costs.tif", np.uint8([[1, 2, 3, 4], [5, 6, 7, 8]]), **place)
    clip = write_shapes("part.gpkg", [box(1, 1, 4, 2)])
    result = run("network", "map.tif", "--clip", clip, "--route", "cost", "--cost-map", costs, "--json")
    assert ('"total_length":210.0' in result.stdout, result.stderr) == (True, "")


@pytest.mark.parametrize(
    ("clip", "status", "words"),
    [
        ("1,2,3", 2, "XMIN,YMIN,XMAX,YMAX"),
        ("3,2,1,4", 2, "XMIN,YMIN,XMAX,YMAX"),
        ("1,2,3,4", 1, "misses the map"),
        ("500001,4649990,500002,4649991", 1, "no cell's centre"),
        ("road.gpkg", 1, "road.gpkg: it holds no polygon"),
        ("absent.shp", 1, "absent.shp: No such file"),
    ],
)
def test_a_clip_that_keeps_nothing_is_refused(cover, clip, status, words):
    write_shapes("road.gpkg", [LineString([(0, 0), (9, 9)])])
    assert words in refusal("label", write_raster("map.tif", cover), "--clip", clip, status=status)


def test_later_burns_win_and_fill_nodata_but_not_what_is_clipped_away(cover):
    write_raster("map.tif", cover, nodata=3, mask=cover != 2)
    planting, road = box(10, 10, 50, 45), LineString([(0.3, 60.2), (73.1, 5.4)])
    burns = (
        "--burn",
        f"{write_shapes('a=b.gpkg', [planting])}=1",
        "--burn",
        f"{write_shapes('road.shp', [road])}=-300.5",
    )
    expected = np.ma.masked_array(cover.astype(float), cover >= 2)
    expected[burnt([on_map(planting)], cover.shape) == 1] = 1
    expected[burnt([on_map(road)], cover.shape, all_touched=True) == 1] = -300.5
    inside = burnt([on_map(PARK)], cover.shape) == 1
    expected[~inside] = np.ma.masked
    run(
        "network",
        "map.tif",
        *burns,
        "--clip",
        write_shapes("park.gpkg", [PARK]),
        "--land",
        0,
        "--max-length",
        0,
        "--fill",
        7,
        "-o",
        "after.tif",
    )
    with rasterio.open("after.tif") as after:
        np.testing.assert_array_equal(
            after.read(1, masked=True).filled(99), expected[window_of(inside)].filled(99)
        )


@pytest.mark.parametrize("symbol", ["#", "=", "é"])
def test_a_symbol_is_burnt_into_a_map_of_symbols(symbol):
    wall = write_geojson("wall.geojson", [box(2, 0, 3, 2)], "EPSG:4326")
    cave = write_text("cave.txt", "....#\n#....\n")
    assert labels_of(cave, "--land", ".", "--burn", f"{wall}={symbol}").tolist() == [
        [1, 1, 0, 2, 0],
        [0, 1, 0, 2, 2],
    ]
    assert "is a symbol" in refusal("label", cave, "--land", ".", "--burn", f"{wall}=wall", status=2)


def test_a_map_with_only_a_cell_size_has_the_same_coordinates_going_in_and_coming_out():
    cave = write_text("cave.txt", "..#..\n##..#\n..#.#\n"), "--cell-size", "2,3"
    expected = labels_of(*cave, "--land", ".", "-o", "rooms.gpkg")
    np.testing.assert_array_equal(labels_of(*cave, "--regions", "rooms.gpkg"), expected)
    run("label", *cave, "--land", ".", "--clip", "4,0,10,6", "-o", "part.gpkg")
    assert np.argwhere(labels_of(*cave, "--regions", "part.gpkg")).tolist() == [[1, 2], [1, 3], [2, 3]]


def test_a_burn_that_changes_nothing_is_warned_of(cover):
    speck = write_shapes("speck.gpkg", [box(1.1, 1.1, 1.2, 1.2)])
    assert "changes nothing" in run("label", write_raster("map.tif", cover), "--burn", f"{speck}=1").stderr
    assert "road.gpkg=23" in refusal("label", "map.tif", "--burn", speck, status=2)


@pytest.mark.parametrize("option", ["--clip={}", "--burn={}=1", "--regions={}"])
def test_no_output_replaces_shapes_or_a_part_of_them(cover, option):
    write_raster("map.tif", cover)
    for shapes, output in ("park.gpkg:park", "park.gpkg"), ("park.shp", "park.asc"):
        write_shapes(shapes.partition(":")[0], [PARK])
        before = {path: path.read_bytes() for path in Path().iterdir()}
        command = "label", "map.tif", option.format(shapes), "-o", output, "--overwrite"
        # The grid can share the shapefile's .prj, which has its CRS.
        assert "Wrote" in run(*command).stdout if output == "park.asc" else "input" in refusal(*command)
        assert {path: path.read_bytes() for path in before} == before
