"""`join` and `restore` from outside: every answer is opened, and labelled again by SciPy."""

import csv
import json
from pathlib import Path

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import ROOT, ask, refusal, run, write_raster, write_text
from scipy import ndimage

VALLEY = [ROOT / "examples" / "valley.tif", "--land", "41..43", "--block", "11"]

# How far an answer may be from the best that is known, and how wide its own stated gap may be.
TARGETS = {
    ("join", "real"): (0.005, 0.035),
    ("join", "published"): (0.01, 0.06),
    ("join", "generated"): (0.015, 0.16),
    ("join", "small"): (0.03, 0.2),
    ("restore", "real"): (0.005, 0.01),
    ("restore", "generated"): (0.04, 0.08),
    ("restore", "small"): (0.1, 0.2),
}
# These take too long in a debug build. `bench/run join restore` has them all.
SLOW_MAPS = ("newguinea", "globe", "zion", "1024", "alue", "diw", "gap3128", "taq0014", "--budget 2000")


def rows_of(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def relabel(mask, connectivity):
    return ndimage.label(mask, np.ones((3, 3)) if connectivity == 8 else None)


def check_case(case, folder):
    """Checks one reference case against its target, and says whether it equals the best known."""
    question, name, *options = case["command"].split()
    facts = ask(question, folder / name, *options, "-o", "after.npy", "--overwrite")
    after = np.load("after.npy")
    labels, group_count = relabel((after == 1) | (after == 2), facts["connectivity"])
    assert np.count_nonzero(after == 2) == facts["opened_cells"]
    if question == "join":
        answer, bound = facts["cost"], facts["cost_bound"]
        assert group_count == facts["group_count"]
        assert bound <= case["best"]
        assert case["bound"] <= answer <= (case["network_cells"] or answer)
        shortfall, gap = answer / case["best"] - 1, answer / bound - 1
    else:
        answer = facts["joined_cells"]
        bound = answer * (facts["area_bound"] / facts["joined_area"])
        assert answer in np.bincount(labels[after == 1])
        assert facts["opened_cells"] == facts["cost"] <= facts["budget"]
        assert answer <= case["bound"]
        assert bound >= case["best"] - 1e-6
        shortfall = (case["best"] - answer) / max(case["best"] - case["before"], 1)
        gap = (bound - answer) / max(answer - case["before"], 1)
    assert facts["optimal"] == (answer == bound)
    most_shortfall, widest_gap = TARGETS[question, case["kind"]]
    assert shortfall <= most_shortfall, case["command"]
    assert gap <= widest_gap, case["command"]
    return shortfall <= 0


@pytest.mark.slow
@pytest.mark.parametrize(("question", "kind"), TARGETS)
def test_reference_cases_meet_their_targets(reference, question, kind):
    folder = reference / "joins"
    cases = [
        case
        for case in json.loads((folder / "cases.json").read_text())
        if (case["command"].split()[0], case["kind"]) == (question, kind)
        and not any(name in case["command"] for name in SLOW_MAPS)
    ]
    are_best = [check_case(case, folder) for case in cases]
    assert are_best
    if kind == "small":
        assert np.mean(are_best) >= 0.95


def test_the_tables_describe_the_cells_of_the_raster():
    question = ["restore", *VALLEY, "--budget", "2ha"]
    facts = ask(*question, "-o", "sites.csv", "-o", "after.tif")
    run(*question, "--table", "cells", "-o", "cells.csv")
    run(*question, "--table", "regions", "-o", "regions.csv")
    sites, cells, regions = map(rows_of, ["sites.csv", "cells.csv", "regions.csv"])
    assert list(sites[0]) == ["id", "cells", "area", "cost", "region_count", "x", "y", "gain_area"]
    assert list(cells[0]) == ["row", "col", "x", "y", "site"]
    with rasterio.open("after.tif") as dataset:
        after = dataset.read(1)
        middles = [dataset.index(float(site["x"]), float(site["y"])) for site in sites]
    pieces, piece_count = relabel(after == 2, 4)
    assert piece_count == len(sites) == facts["site_count"] > 1
    assert facts["cost"] == 900 * len(cells) <= facts["budget"] == 20_000

    def largest(mask):
        return 900 * np.bincount(relabel(mask, 4)[0][after == 1]).max()

    joined = (after == 1) | (after == 2)
    assert largest(joined) == facts["joined_area"] == 900 * facts["joined_cells"]
    for site, middle in zip(sites, middles, strict=True):
        piece = pieces == pieces[middle]
        listed = [[int(cell["row"]), int(cell["col"])] for cell in cells if cell["site"] == site["id"]]
        assert listed == np.argwhere(piece).tolist()
        assert float(site["area"]) == float(site["cost"]) == 900 * int(site["cells"]) == 900 * len(listed)
        assert float(site["gain_area"]) == facts["joined_area"] - largest(joined & ~piece)
    gains = [float(site["gain_area"]) for site in sites]
    assert gains == sorted(gains, reverse=True)
    groups = [int(region["group"]) for region in regions]
    assert np.bincount(groups, [int(region["cells"]) for region in regions]).max() == facts["joined_cells"]


def test_sites_are_polygons():
    facts = ask("join", *VALLEY, "--min-cells", "50", "-o", "sites.geojson")
    features = json.loads(Path("sites.geojson").read_text())["features"]
    assert len(features) == facts["site_count"] > 0
    assert {feature["geometry"]["type"] for feature in features} <= {"Polygon", "MultiPolygon"}
    assert sum(feature["properties"]["cost"] for feature in features) == facts["cost"]


def test_a_cell_costs_its_value_whatever_its_size():
    write_raster("map.tif", np.array([[1, 3, 1], [2, 2, 2]], np.uint8))
    options = ["map.tif", "--land", "1", "--cost", "2=0.1,3=0.5"]
    join = ask("join", *options)
    assert (join["opened_cells"], join["cost"], join["cost_bound"], join["optimal"]) == (3, 0.3, 0.3, True)
    joined = [ask("restore", *options, "--budget", budget)["joined_cells"] for budget in (0.29, 0.3)]
    assert joined == [1, 2]


def test_an_area_buys_more_cells_near_a_pole():
    values = np.full((60, 7), 2, np.uint8)
    values[[0, -1]] = [1, 0, 0, 1, 0, 0, 1]
    write_raster("map.tif", values, crs="EPSG:4326", transform=rasterio.Affine(1, 0, 0, 0, -1, 80))
    options = ["map.tif", "--land", "1", "--block", "2", "--budget", "10000km2"]
    assert [ask("restore", *options, "--from", start)["opened_cells"] for start in ("0,0", "59,0")] == [4, 0]


def test_given_regions_that_touch_or_lie_in_pieces_are_joined_already():
    write_raster("ids.tif", np.array([[7, 9, 0, 0, 0, 7, 0, 4]], np.uint8))
    facts = ask("join", "ids.tif", "--regions", "ids.tif")
    assert (facts["region_count"], facts["cost"], facts["group_count"]) == (3, 1, 1)
    assert ask("restore", "ids.tif", "--regions", "ids.tif", "--budget", "0")["joined_cells"] == 3


@pytest.mark.parametrize("question", [["join"], ["restore", "--budget", "30"]], ids=lambda words: words[0])
def test_threads_change_no_byte(question):
    for threads in (1, 3):
        run(*question, *VALLEY, "--threads", threads, "--table", "cells", "-o", f"{threads}.csv")
    assert Path("1.csv").read_bytes() == Path("3.csv").read_bytes()


def test_plan_says_why_it_stopped_and_restore_goes_on():
    write_text("map.txt", "#.##..###\n")
    summary = run("plan", "map.txt", "--land", "#").stdout
    assert "stops after 1 of 10 steps" in summary
    assert "restore" in summary
    assert "restore" not in run("plan", "map.txt", "--land", "#", "--steps", "1").stdout
    summary = run("restore", "map.txt", "--land", "#", "--budget", "3").stdout
    assert "joins 3 regions into one of 6 cells" in summary
    assert "No other choice" in summary


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--budget"),
        ("--budget -1", "0 or more"),
        ("--budget inf", "finite"),
        ("--budget 5km", "5ha"),
        ("--budget 5ha", "--cell-size"),
        ("--budget 5ha --cell-size 30 --cost 0=1", "each cell costs its area"),
        ("--budget 5 --effort 0", "--effort"),
        ("--budget 5 --from 0,1", "gap cell"),
        ("--budget 5 --from 9,0", "outside the map"),
        ("--budget 5 --from 0.5,1", "a row and a column"),
    ],
)
def test_wrong_usage_is_explained(options, cause):
    write_text("map.txt", "1 0 1\n0 0 0\n")
    assert cause in refusal("restore", "map.txt", "--land", "1", *options.split(), status=2)


@pytest.mark.slow
def test_a_map_too_large_to_join_can_still_be_restored():
    values = np.zeros((10_001, 10_000), np.uint8)
    values[5, [5, 8]] = 1
    write_raster("map.tif", values, compress="packbits")
    assert "--clip" in refusal("join", "map.tif", "--land", "1")
    assert ask("restore", "map.tif", "--land", "1", "--budget", "2")["joined_cells"] == 2


def test_a_plan_does_not_make_the_same_join_twice():
    values = np.tile([1, 1, 0, 1, 1, 0, 1], (20, 1))
    assert landbridge.label(values).plan(20).table()["col"].tolist() == [2, 5]


def test_restore_says_why_its_budget_is_unspent():
    summary = run("restore", "-", "--land", 1, "--block", 9, "--budget", 10, stdin="1 0 1 9 1").stdout
    assert "90% of the budget is unspent. It leaves out 1 region" in summary
    assert "--block" in summary
    assert "unspent" not in run("restore", "-", "--budget", 10, stdin="1 0 1").stdout


@pytest.mark.parametrize("question", [["join"], ["restore", "--budget", 3]])
def test_the_summary_says_what_is_taken_from_each_value(question):
    write_raster("map.tif", np.uint8([[1, 82, 82, 11, 1]]))
    summary = run(question[0], "map.tif", "--land", 1, *question[1:]).stdout
    assert "0.18 ha from value 82, 0.09 ha from value 11" in summary


def test_restore_tells_regions_that_are_cut_off_from_those_that_are_far():
    write_raster("map.tif", np.uint8([[1, 0, 1, 1, 0, 1, 0, 1]]))
    write_raster("costs.tif", np.uint8([[1, 0, 1, 1, 1, 1, 99, 1]]), nodata=0)
    summary = run("restore", "map.tif", "--cost-map", "costs.tif", "--budget", 9).stdout
    assert "1 as too far away, and 1 as cut off by blocked cells or the nodata of the cost map" in summary
