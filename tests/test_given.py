"""Regions that are given, as shapes or as a raster of ids."""

import re

import numpy as np
import pandas as pd
import pytest
import rasterio
from conftest import ask, refusal, run, write_raster, write_text
from shapely import box
from shapes import blank_map, ids_of, write_shapes

# The first two touch.
RESERVES = [box(0, 0, 2, 2), box(2, 0, 4, 2), box(9, 0, 10, 2), box(20, 0, 22, 2)]


def table(command, shapes, *options):
    warnings = run(command, "map.tif", "--regions", shapes, *options, "-o", "out.csv", "--overwrite").stderr
    return pd.read_csv("out.csv", dtype={"name": str}), warnings


@pytest.mark.parametrize("kind", [int, float])
def test_whole_numbers_are_the_ids_in_their_order(kind):
    blank_map()
    write_shapes("reserves.gpkg", RESERVES, key=[kind(key) for key in (4_294_967_294, 7, 30, 7)])
    regions, warnings = table("label", "reserves.gpkg", "--id", "key")
    assert regions[["id", "cells"]].to_numpy().tolist() == [[7, 8], [30, 2], [4_294_967_294, 4]]
    assert ("name" in regions, warnings) == (False, "")
    bridges, _ = table("network", "reserves.gpkg", "--id", "key")
    assert bridges[["from_id", "to_id", "length"]].to_numpy().tolist() == [[7, 4_294_967_294, 0], [7, 30, 5]]


@pytest.mark.parametrize(
    ("values", "names", "warns"),
    [
        (["Zoë", "Ash", "=1", "Ash"], ["Zoë", "Ash", "'=1"], False),
        (["007", "12", "3", "12"], ["007", "12", "3"], True),
        ([2, 1, 0, 1], ["2", "1", "0"], True),
        ([2, 1.5, 3, 1.5], ["2", "1.5", "3"], True),
        ([4_294_967_295, 1, 2, 1], ["4294967295", "1", "2"], True),
    ],
)
def test_other_values_are_names_that_are_numbered_as_they_appear(values, names, warns):
    blank_map()
    regions, warnings = table("label", write_shapes("reserves.gpkg", RESERVES, key=values), "--id", "key")
    assert (list(regions["id"]), list(regions["name"]), list(regions["cells"])) == (
        [1, 2, 3],
        names,
        [4, 8, 2],
    )
    assert ("not on id" in warnings) == warns


@pytest.mark.parametrize("name", ["reserves.gpkg", "reserves.shp", "reserves.geojson"])
@pytest.mark.parametrize("values", [[1, 2, None, 4], ["a", "b", None, "d"]], ids=["numbers", "text"])
def test_a_null_is_an_error(name, values):
    write_shapes(name, RESERVES, key=values)
    assert f"{name}: feature 3: its 'key' is null" in refusal(
        "label", blank_map(), "--regions", name, "--id", "key"
    )


def test_features_keep_their_numbers_when_others_are_left_out():
    blank_map()
    hidden, speck = RESERVES[0], box(5.1, 0.1, 5.2, 0.2)
    regions, warnings = table(
        "label", write_shapes("reserves.shp", [hidden, RESERVES[0], speck, RESERVES[2]])
    )
    assert list(regions["id"]) == [2, 4]
    assert re.search("2 features.*feature 1", warnings)


@pytest.mark.parametrize("options", [[], ["--block", 5], ["--gap", "0,1"]], ids=str)
def test_their_cells_are_land_whatever_the_map_holds(options):
    write_raster("map.tif", np.uint8([[9, 5, 0, 1, 0, 9], [9, 9, 9, 9, 9, 9]]), nodata=9)
    reserves = write_shapes("reserves.gpkg", [box(0, 0, 2, 1), box(5, 0, 6, 1)])
    run("network", "map.tif", "--regions", reserves, *options, "-o", "out.tif")
    with rasterio.open("out.tif") as written:
        assert written.read(1, masked=True).tolist() == [[1, 1, 2, 2, 2, 1], [None] * 6]
    assert ask("network", "map.tif", "--regions", reserves, "--block", 1)["bridge_count"] == 0


@pytest.mark.parametrize(("dtype", "nodata"), [("uint8", 255), ("int32", -9999), ("float32", np.nan)])
@pytest.mark.parametrize("driver", ["GTiff", "AAIGrid"])
def test_a_raster_of_ids(cover, dtype, nodata, driver):
    blank_map(cover.shape)
    write_raster(
        "ids",
        np.where(cover == 3, nodata, 50 * cover.astype(int)).astype(dtype),
        nodata=nodata,
        driver=driver,
    )
    expected = np.where(cover == 3, 0, 50 * cover)
    np.testing.assert_array_equal(ids_of("ids")[0], expected)
    corner = write_shapes("corner.gpkg", [box(5, 7, 40, 30) - box(5, 7, 20, 20)])
    expected[7:20, 5:20] = 0
    found, warnings = ids_of("ids", "--clip", corner)
    np.testing.assert_array_equal(found, expected[7:30, 5:40])
    assert warnings == ""


def test_a_raster_of_ids_on_other_cells_is_sampled():
    blank_map((2, 5))
    write_raster(
        "ids.tif", np.uint8([[4, 9]]), nodata=9, transform=rasterio.Affine(60, 0, 500030, 0, -60, 4650000)
    )
    found, warnings = ids_of("ids.tif")
    assert (found.tolist(), "not on the map's cells" in warnings) == ([[0, 4, 4, 0, 0]] * 2, True)
    assert "no grid of the map's size" in refusal(
        "label", "map.tif", "--regions", write_text("ids.txt", "1 2")
    )


def test_weights_come_from_a_field():
    blank_map()
    write_shapes(
        "reserves.gpkg",
        RESERVES,
        key=[3, 1, 2, 1],
        worth=[5, 2, 0.5, 2],
        area=[4, 4, 2, 3],
        name=list("abcd"),
    )
    rank = (
        "rank",
        "map.tif",
        "--regions",
        "reserves.gpkg",
        "--id",
        "key",
        "--dispersal",
        "1km",
        "--index",
        "iic",
    )
    # All three are linked directly, which is a reach of one half.
    assert ask(*rank, "--weight", "worth")["numerator"] == pytest.approx((7.5**2 + 25 + 4 + 0.25) / 2)
    assert "the id 1 differ" in refusal(*rank, "--weight", "area")
    assert "feature 1: its 'name' is 'a'" in refusal(*rank, "--weight", "name")


@pytest.mark.parametrize("value", [-1, 2.5, 2**32 - 1])
def test_a_raster_with_a_value_that_is_no_id_is_refused(value):
    ids = write_raster("ids.tif", np.float64([[1, 0], [value, 0]]))
    assert f"ids.tif: the cell at row 1, column 0 holds {value}" in refusal(
        "label", blank_map((2, 2)), "--regions", ids
    )


def test_a_clip_cuts_regions_too():
    blank_map()
    area = write_shapes("area.gpkg", [box(1, 0, 10, 2) - box(3, 0, 4, 1)])
    found, warnings = ids_of(write_shapes("reserves.gpkg", RESERVES), "--clip", area)
    assert found.tolist() == [[1, 2, 0, 0, 0, 0, 0, 0, 3], [1, 2, 2, 0, 0, 0, 0, 0, 3]]
    assert re.search("1 feature.*feature 4", warnings)


def test_a_map_of_symbols_needs_no_land():
    cave = write_text("cave.txt", "..#..\n.....\n")
    ends = write_text("ends.txt", "7 0 0 0 9\n0 0 0 0 0\n")
    assert ask("bridge", cave, "--regions", ends, "--block", "#")["bridge"]["length"] == 5


@pytest.mark.parametrize(
    "arguments",
    [
        "label --land 1",
        "label --min-cells 2",
        "label --min-area 1ha",
        "label --by-class",
        "network --route straight",
        "breach",
        "plan",
    ],
)
def test_what_does_not_go_with_given_regions(arguments):
    reserves = write_shapes("reserves.gpkg", RESERVES)
    assert "--regions" in refusal(*arguments.split(), blank_map(), "--regions", reserves, status=2)


def test_an_id_field_needs_shapes():
    assert "--regions" in refusal("label", blank_map(), "--id", "key", status=2)
    assert "leave out --id" in refusal("label", "map.tif", "--regions", "map.tif", "--id", "key", status=2)
