"""`prioritize`: which parcels or squares to plant or to protect."""

import itertools
import json
import pickle
import shlex
from pathlib import Path

import landbridge
import numpy as np
import pandas
import pyogrio
import pytest
import rasterio
import shapely
import xarray
from conftest import ask, refusal, run, write_raster, write_text
from habitat import equivalent_area, patchy
from shapes import SIZE, frame, write_shapes

ROAD = shapely.LineString([(30.5, -1), (30.5, 41)])
BOXES = [shapely.box(x, y, x + 5, y + 4) for x, y in [(2, 3), (5, 5), (20, 8), (28, 20), (33, 20), (50, 30)]]
PRICES = [3, 2.5, 0, 4, 1, 6]


def woods(**place):
    return write_raster("map.tif", patchy(1, SIZE).astype(np.uint8), **place)


def parcels(prices=PRICES):
    return write_shapes("parcels.gpkg", BOXES, owner=list("ABCDEF"), price=prices)


@pytest.mark.parametrize("protect", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_gains_and_the_plan_are_those_of_trying_every_choice(seed, protect):
    rng = np.random.default_rng(seed)
    land, connectivity = patchy(seed, (12, 16)), (4, 8)[seed % 2]
    # Each id lies in several pieces, which touch others.
    ids = np.kron(rng.integers(1, 7, (6, 8)) * (rng.random((6, 8)) < 0.5), np.ones((2, 2), int))
    quality = rng.choice([0.5, 1, 2], land.shape)
    eligible = ids * (land == protect)
    present = set(np.unique(eligible)) - {0}

    def area_with(chosen):
        after = (land & (eligible == 0)) | np.isin(eligible, list(chosen))
        return equivalent_area(after, connectivity, 1.5, quality)

    regions = landbridge.label(land, connectivity=connectivity)
    plan = regions.prioritize(1.5, ids, budget=2, protect=protect, weight_map=quality)
    table = plan.table()
    chosen = set(table["id"][table["chosen"] == 1])
    assert plan.optimal
    assert set(table["id"]) == present
    assert plan.equivalent_area_before == pytest.approx(area_with([]))
    assert plan.equivalent_area_after == pytest.approx(area_with(chosen))
    assert plan.equivalent_area_after == pytest.approx(
        max(map(area_with, itertools.combinations(present, 2)))
    )
    for one, gain, gain_in_plan in zip(table["id"], table["gain"], table["gain_in_plan"], strict=True):
        more, fewer = (present, present - {one}) if protect else ({one}, [])
        assert gain == pytest.approx(area_with(more) - area_with(fewer))
        in_plan = area_with(chosen) - area_with(chosen - {one}) if one in chosen else np.nan
        assert gain_in_plan == pytest.approx(in_plan, nan_ok=True)
    assert (plan.mask() == np.isin(eligible, list(present - chosen if protect else chosen))).all()
    gains = dict(zip(table["id"], table["gain"], strict=True))
    raster = np.vectorize(lambda one: gains.get(one, np.nan))(eligible)
    assert plan.to_xarray().values == pytest.approx(raster, rel=1e-6, nan_ok=True)
    assert pickle.loads(pickle.dumps(plan)).cost == 2


LON_LAT = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.001, 0, 10, 0, -0.001, 60)}


@pytest.mark.parametrize("protect", [[], ["--protect"]], ids=["plant", "protect"])
@pytest.mark.parametrize(
    ("options", "place"),
    [
        ("", {}),
        ("-c 8 --route euclidean", {}),
        ("--route straight", {}),
        ("--block 2", {}),
        ("--block 2 --route path -c 8", {}),
        ("--cost 0..1=2,2=40", {}),
        ("", LON_LAT),
        ("--block 2", LON_LAT),
    ],
)
def test_the_area_afterwards_is_what_rank_gives_on_the_filled_map(options, place, protect):
    cover = patchy(1, SIZE).astype(np.uint8)
    cover[:30, 30] = 2
    write_raster("map.tif", cover, **place)
    species = ["--land", 1, "--dispersal", "90m", *options.split()]
    fill = ["--fill", 0 if protect else 1, "-o", "after.tif"]
    plan = ask(
        "prioritize", "map.tif", *species, "--sites", "3ha", "--min-site", 0, "--budget", 5, *protect, *fill
    )
    assert plan["chosen_count"] == 5
    assert plan["equivalent_area_after"] == pytest.approx(
        ask("rank", "after.tif", *species)["equivalent_area"]
    )


def test_parcels_keep_their_names_fields_and_outlines():
    options = [woods(), "--dispersal", "90m", "--candidates", parcels(), "--candidate-id", "owner"]
    options += ["--price", "price", "--budget", 5]
    plan = ask("prioritize", *options, "-o", "plan.gpkg", "-o", "plan.csv")
    table = pyogrio.read_dataframe("plan.gpkg", layer="candidates")
    assert ",".join(table.columns) == "id,cells,area,price,gain,chosen,gain_in_plan,x,y,name,owner,geometry"
    assert dict(zip(table["name"], table["price"], strict=True)) == dict(zip("ABCDEF", PRICES, strict=True))
    assert table.area.tolist() == table["area"].tolist()
    assert all(shapely.contains_xy(table.geometry, table["x"], table["y"]))
    assert table.equals(table.sort_values(["chosen", "gain"], ascending=False))
    assert table["price"][table["chosen"] == 1].sum() == plan["cost"] <= 5
    assert "C" in set(table["name"][table["chosen"] == 1])
    run("prioritize", *options, "--threads", 1, "-o", "again.csv")
    assert Path("again.csv").read_bytes() == Path("plan.csv").read_bytes()
    in_python = landbridge.label("map.tif").prioritize(
        "90m", frame(BOXES, cost=PRICES), price="cost", budget=5
    )
    assert in_python.equivalent_area_after == plan["equivalent_area_after"]


def test_a_chain_of_stepping_stones_beats_the_best_single_sites():
    write_text("map.txt", " ".join("1" * 20 + "0" * 5 + "1" * 20 + "01" * 3))
    options = ["prioritize", "map.txt", "--dispersal", 20, "--max-length", 1, "--sites", 1]
    run(*options, "-o", "alone.csv")
    run(*options, "--budget", 2, "-o", "plan.csv")
    assert set(pandas.read_csv("alone.csv")["id"][:2]) == {46, 48}
    assert set(pandas.read_csv("plan.csv")["id"][:2]) == {22, 24}


def test_squares_are_numbered_over_the_whole_map_and_need_half_their_cells():
    cover = np.array([[1, 1, 0, 1, 0], [1, 1, 1, 1, 0], [0, 0, 3, 3, 0]])
    regions = landbridge.label(cover, land=1, cell_size=10)

    def ids(**options):
        return sorted(regions.prioritize("20m", sites="380m2", **options).table()["id"])

    assert ids() == [3, 4, 5]
    assert ids(only=0) == [3, 4]
    assert ids(min_site="100m2") == [2, 3, 4, 5, 6]
    assert ids(only=xarray.DataArray(cover.T == 3, dims=["x", "y"])) == [5]
    assert regions.prioritize("20m", sites="380m2", budget="0.05ha").cost == 400


def test_blocked_values_make_crossings():
    write_raster("map.tif", np.ones(SIZE, np.uint8))
    options = [
        "map.tif",
        "--burn",
        f"{write_shapes('road.gpkg', [ROAD])}=2",
        "--block",
        2,
        "--dispersal",
        "90m",
    ]
    summary = run(
        "prioritize", *options, "--sites", "1ha", "--only", 2, "--budget", 1, "-o", "plan.html"
    ).stdout
    assert "The candidates are 14 crossings" in summary
    # The two sides have 108 and 104.4 ha, and √(108² + 104.4²) is 150.21.
    assert "Building 1 crossing, 0.27 ha, raises the connected area by 62.46 ha" in summary
    assert "This takes 0.27 ha from value 2." in summary
    assert "The chosen one is crossing " in Path("plan.html").read_text()


def test_given_regions_are_joined_by_what_is_planted():
    reserves = write_shapes("reserves.gpkg", [shapely.box(0, 0, 10, 5), shapely.box(15, 0, 25, 5)])
    fields = write_shapes("fields.gpkg", [shapely.box(8, 0, 17, 1), shapely.box(40, 30, 43, 33)])
    options = ["--regions", reserves, "--dispersal", "1m", "--candidates", fields, "--budget", 1]
    assert ask("prioritize", woods(), *options)["equivalent_area_after"] == pytest.approx(105 * 900)


def test_a_budget_that_buys_nothing_says_so():
    options = ["prioritize", woods(), "--dispersal", "90m", "--candidates", parcels([2, 3, 4, 5, 6, 7])]
    options += ["--price", "price", "--budget", 1]
    assert (
        "buys nothing, since the cheapest parcel takes 2"
        in run(*options, "-o", "a.png", "-o", "a.html").stdout
    )
    plan = ask(*options)
    assert (plan["chosen_count"], plan["cost"]) == (0, 0)
    assert plan["equivalent_area_after"] == plan["equivalent_area_before"]


@pytest.mark.parametrize(("price", "shown"), [(None, "null"), (-1, "-1")])
def test_a_price_must_be_a_number_of_0_or_more(price, shown):
    options = ["--dispersal", "90m", "--candidates", parcels([1, price, 1, 1, 1, 1]), "--price", "price"]
    assert f"parcels.gpkg: feature 2: its 'price' is {shown}" in refusal("prioritize", woods(), *options)


def test_a_parcel_with_nothing_to_plant_is_left_out_and_needs_no_price():
    cover = np.zeros(SIZE, np.uint8)
    cover[28:, 48:] = 1
    options = ["--dispersal", "90m", "--candidates", parcels([1, 1, 1, 1, 1, None]), "--price", "price"]
    result = run("prioritize", write_raster("map.tif", cover), *options, "--json")
    assert "left out for having no eligible cell: 1, first 6" in result.stderr
    assert json.loads(result.stdout)["candidate_count"] == 5


@pytest.mark.parametrize(
    ("options", "status", "says"),
    [
        ("", 2, "say what to choose among"),
        ("--sites 1ha --candidates parcels.gpkg", 2, "leave one out"),
        ("--sites 0", 2, "above 0"),
        ("--sites 1ha --price price", 2, "--price names a field"),
        ("--sites 1ha --budget 2.5", 2, "whole number of candidates"),
        ("--sites 1ha --budget inf", 2, "finite"),
        ("--sites 1ha --only 7", 1, "no cell outside the land has a value of --only"),
        ("--sites 1ha --min-site 2ha", 1, "every square has too few eligible cells"),
        ("--candidates parcels.gpkg --price price --budget 5ha", 2, "each candidate costs its area"),
        ("--candidates parcels.gpkg --price cost", 1, "cost"),
        ("--candidates parcels.gpkg -o parcels.gpkg --overwrite", 1, "this is an input"),
    ],
)
def test_refusals(options, status, says):
    parcels()
    assert says in refusal("prioritize", woods(), "--dispersal", "90m", *options.split(), status=status)


def test_too_many_candidates_are_refused():
    regions = landbridge.label(np.eye(1100))
    with pytest.raises(ValueError, match="the limit is 1,000,000"):
        regions.prioritize(3, sites=1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["small", "real"])
def test_the_reference_cases(reference, kind):
    folder = reference / "parcels"
    cases = json.loads((folder / "cases.json").read_text())
    # `bench/run prioritize` has the larger ones.
    cases = [
        case
        for case in cases
        if case["kind"] == kind and case["candidates"] <= 1000 and "zion" not in case["command"]
    ]
    assert cases
    for case in cases:
        plan = ask(*shlex.split(case["command"]), cwd=folder)
        assert plan["candidate_count"] == case["candidates"]
        assert plan["equivalent_area_before"] == pytest.approx(case["before"])
        share = (plan["equivalent_area_after"] - case["before"]) / (case["best"] - case["before"])
        assert share >= 0.98
        if kind == "small":
            assert plan["optimal"]
            assert share == pytest.approx(1)
