"""`compare`: two maps, or one with and without its burns."""

import pickle
import re

import landbridge
import numpy as np
import pandas
import pyogrio
import pytest
import rasterio
import shapely
from conftest import ask, refusal, run, write_raster, write_text
from habitat import equivalent_area, labelled, patchy, reachable
from shapes import SIZE, blank_map, write_shapes

ROAD = shapely.LineString([(30.5, -1), (30.5, 41)])


@pytest.mark.parametrize("seed", range(6))
def test_every_column_and_the_raster_follow_their_definitions(seed):
    rng = np.random.default_rng(seed)
    before, connectivity = patchy(seed), (4, 8)[seed % 2]
    after = before ^ (rng.random(before.shape) < 0.08)
    quality = rng.choice([0, 0.5, 2], before.shape) if seed > 2 else None
    worth = 1.0 if quality is None else quality
    old, new = (labelled(land, connectivity) for land in (before, after))
    was, now = (reachable(land, connectivity, 2, worth) for land in (before, after))

    def summed(image):
        return np.bincount(old.ravel(), image.ravel())[1:]

    overlaps = np.unique(np.c_[old[before & after], new[before & after]], axis=0)
    expected = {
        "lost_area": summed(before & ~after),
        "pieces": np.bincount(overlaps[:, 0], minlength=old.max() + 1)[1:],
        "reachable_before": summed(was) / summed(before),
        "reachable_after": summed(now) / summed(before),
        "loss": 100 * summed(worth * (was - now)) / (worth * was).sum(),
    }
    first, second = (landbridge.label(land, connectivity=connectivity) for land in (before, after))
    change = first.compare(second, 2, weight_map=quality)
    for column, entries in expected.items():
        assert change.table()[column] == pytest.approx(entries, abs=1e-9), column
    raster = np.where(before | after, now - was, np.nan)
    assert change.to_xarray().values == pytest.approx(raster, abs=1e-4, nan_ok=True)
    assert change.equivalent_area_after == pytest.approx(equivalent_area(after, connectivity, 2, worth))
    assert (change.area_before, change.area_after) == (before.sum(), after.sum())
    assert pickle.loads(pickle.dumps(change)).table("regions_after")["cells"].sum() == after.sum()


@pytest.mark.parametrize("options", ["", "--block 2", "--block 2 --route path", "--cost 0=1,2=40"])
def test_the_two_sides_are_what_rank_gives_without_the_burn_and_with_it(options):
    write_raster("map.tif", patchy(1, SIZE).astype(np.uint8))
    options = ["map.tif", "--land", 1, "--dispersal", "90m", *options.split()]
    burn = ["--burn", f"{write_shapes('road.gpkg', [ROAD])}=2"]
    change = ask("compare", *options, *burn, "-o", "change.gpkg")
    for side, ranking in {"before": ask("rank", *options), "after": ask("rank", *options, *burn)}.items():
        assert change[f"equivalent_area_{side}"] == pytest.approx(ranking["equivalent_area"], rel=1e-13)
        assert change[f"group_count_{side}"] == ranking["group_count"]
    assert change["equivalent_area_after"] < change["equivalent_area_before"]
    layers = {name for name, _ in pyogrio.list_layers("change.gpkg")}
    assert layers >= {"regions", "regions_after", "bridges", "bridges_after"}


def test_a_road_cuts_a_given_region_in_two():
    reserves = write_shapes(
        "reserves.gpkg", [shapely.box(20, 10, 41, 20), shapely.box(2, 2, 4, 4)], code=[7, 9]
    )
    options = ["--regions", reserves, "--id", "code", "--block", 2, "--dispersal", "1m"]
    burn = ["--burn", f"{write_shapes('road.gpkg', [ROAD])}=2"]
    change = ask("compare", blank_map(), *options, *burn, "-o", "change.csv")
    assert change["region_count_after"] == 3
    assert change["equivalent_area_after"] == pytest.approx(900 * np.sqrt(2 * 100**2 + 4**2))
    assert pandas.read_csv("change.csv")[["id", "pieces", "lost_area"]].values.tolist() == [
        [7, 2, 9000],
        [9, 1, 0],
    ]


def test_the_summary_parts_lost_land_from_lost_connection():
    write_text("before.txt", "1 1 1 1 1 1 1")
    write_text("after.txt", "1 1 1 2 1 1 1")
    summary = run("compare", "before.txt", "--after", "after.txt", "--block", 2, "--dispersal", 5).stdout
    # Six cells in one piece would be worth 6, and in two are worth the root of 18.
    assert "takes 1 cell of land, and lowers the equivalent connected area by 2.757 cells (39.39%)" in summary
    assert "lost land costs 1 cell, and lost connection costs 1.757 cells" in summary
    assert "cuts 1 region into pieces" in summary


@pytest.mark.parametrize(
    ("before", "after"), [("0 0", "1 0"), ("1 0", "0 0"), ("0 0", "0 0"), ("1 0", "1 0")]
)
def test_a_map_may_have_no_land_or_no_change(before, after):
    options = [write_text("a.txt", before), "--after", write_text("b.txt", after), "--dispersal", 1]
    change = ask("compare", *options)
    assert [change["equivalent_area_before"], change["equivalent_area_after"]] == [
        before.count("1"),
        after.count("1"),
    ]
    assert not re.search("NaN|inf", run("compare", *options, "-o", "a.png", "-o", "a.html").stdout)


def test_maps_that_cannot_be_compared_are_refused():
    land = patchy(0).astype(np.uint8)
    options = ["compare", write_raster("a.tif", land), "--dispersal", "90m"]
    moved = write_raster("moved.tif", land, transform=rasterio.Affine(30, 0, 500300, 0, -30, 4650000))
    assert "nothing to compare" in refusal(*options, status=2)
    assert "moved.tif: it does not lie on the cells of a.tif" in refusal(*options, "--after", moved)
    assert "23 x 31 cells, not 24 x 31" in refusal(*options, "--after", write_raster("b.tif", land[1:]))
    assert "this is an input" in refusal(
        *options, "--after", write_raster("c.tif", land), "-o", "c.tif", "--overwrite"
    )
    with pytest.raises(ValueError, match="same connectivity="):
        landbridge.label(land).compare(landbridge.label(land, connectivity=8), 1)


def test_restoptrs_published_loss_on_mount_kaala(reference):
    dates = [reference / "rasters" / f"kaala_{year}.tif" for year in (1976, 2021)]
    change = ask("compare", dates[0], "--after", dates[1], "--land", 1, "--dispersal", "100m")
    assert (change["area_before"] - change["area_after"]) / 1e4 == pytest.approx(165.03, abs=0.005)
