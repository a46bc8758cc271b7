"""`links`, `rank` and `corridors`: published answers, and maps that are small enough to check by eye."""

import io
import json
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rasterio
from conftest import COMMAND, ask, needs_posix, refusal, run, write_raster, write_text

GRAPHAB = "--land", 1, "--cell-size", "13.998903636200005,13.999781617000233"
STRAIT = [[1, 0, 0, 9, 0, 0, 1], [1, 0, 0, 0, 0, 0, 1], [1, 0, 0, 9, 0, 0, 1]]


def table_of(*args, **options):
    return pd.read_csv(io.StringIO(run(*args, "-o", "-", **options).stdout))


def stepping_stone():
    return write_raster("stone.tif", np.array([[1, 1, 0, 1, 0, 1, 1]], np.uint8))


def strait():
    return write_raster("strait.tif", np.array(STRAIT, np.uint8)), "--land", 1, "--block", 9


@pytest.mark.slow
@pytest.mark.parametrize("answers", ["graphs.json", "corrected/graphs.json"])
def test_the_answers_for_real_graphs(reference, answers):
    rows = json.loads((reference / answers).read_text())
    assert {row["command"].split()[0] for row in rows} >= {"links", "rank", "corridors"}
    for row in rows:
        command, folder = row["command"].split(), reference / "rasters"
        facts = ask(*command, cwd=folder)
        found = {key: facts[key] for key in row["json"]}
        assert found == pytest.approx(row["json"], rel=row["tolerance"]), row["command"]
        for key, options in ("csv_sums", []), ("bridges_sums", ["--table", "bridges"]):
            if sums := row.get(key):
                table = table_of(*command, *options, cwd=folder)
                found = {product: table.eval(product).sum() for product in sums}
                assert found == pytest.approx(sums, rel=row["tolerance"]), row["command"]


def test_graphabs_distances_come_out_of_its_map(reference):
    expected = pd.read_csv(reference / "graphs" / "graphab_links.csv")
    found = table_of("links", reference / "rasters" / "graphab_source.tif", *GRAPHAB, "--route", "edge")
    assert len(expected) == 11_476
    expected[["ID1", "ID2"]] = np.sort(expected[["ID1", "ID2"]])
    expected = expected.sort_values(["ID1", "ID2"])
    np.testing.assert_allclose(found[["from_id", "to_id", "length"]], expected, rtol=1e-9)


def test_graphabs_indices_come_out_of_its_map(reference):
    expected = pd.read_csv(reference / "graphs" / "graphab_patches.csv").sort_values("Id")
    rank = "rank", reference / "rasters" / "graphab_source.tif", *GRAPHAB, "--dispersal", 1000
    pc = ask(*rank, "--probability", 0.05, "--max-length", 1000, "-o", "patches.csv")
    assert (pc["value"], pc["group_count"]) == (pytest.approx(9.581715576493942e-5, rel=1e-9), 19)
    assert ask(*rank, "--index", "iic")["value"] == pytest.approx(1.6148035259804173e-4, rel=1e-9)
    found = pd.read_csv("patches.csv")
    assert len(expected) == 152
    np.testing.assert_allclose(found["area"], expected["Area"], rtol=1e-9)
    parts = ["dPCintra", "dPCflux", "dPCconnector"]
    np.testing.assert_allclose(found[parts] / 100, expected[parts], rtol=1e-8, atol=1e-13)


@pytest.mark.parametrize("route", ["path", "straight", "euclidean", "edge", "cost"])
def test_links_hold_the_network_on_any_threads(cover, route):
    costs = ["--cost", "0=0,2=1,3=5"] if route == "cost" else []
    options = write_raster("map.tif", cover), "--land", 1, "--route", route, *costs
    links, network = table_of("links", *options, "--threads", 1), table_of("network", *options)
    assert links.equals(table_of("links", *options, "--threads", 3))
    assert links.equals(links.sort_values(["from_id", "to_id"]))
    assert len(links) > len(network)
    both = network.merge(links, on=["from_id", "to_id"], how="left")
    np.testing.assert_allclose(both["length_x"], both["length_y"], rtol=1e-12)


@pytest.mark.parametrize("route", ["path", "edge"])
def test_too_many_links_are_refused_with_the_option_to_try(route):
    dots = np.zeros((300, 300), np.uint8)
    dots[::2, ::2] = 1
    path = write_raster("dots.tif", dots)
    assert "--max-length" in refusal("links", path, "--route", route)
    assert ask("links", path, "--route", route, "--max-length", "30m")["bridge_count"] == 2 * 150 * 149
    assert "--dispersal" in refusal("rank", path, "--route", route, "--index", "iic", "--dispersal", "99km")


def test_a_stepping_stone_by_pc():
    rank = "rank", stepping_stone(), "--dispersal", "30m", "--max-length", 60
    facts = ask(*rank, "-o", "regions.csv", "-o", "dpc.tif")
    assert dict(list(facts.items())[-12:]) == {
        "route": "edge",
        "length_unit": "m",
        "index": "pc",
        "dispersal": 30,
        "probability": 0.5,
        "max_length": 60,
        "cutoff": 0,
        "bridge_count": 2,
        "group_count": 1,
        "numerator": pytest.approx(15 * 900**2),
        "equivalent_area": pytest.approx(15**0.5 * 900),
        "value": pytest.approx(15 / 49),
    }
    regions = pd.read_csv("regions.csv").iloc[:, -5:]
    assert list(regions) == ["group", "dPC", "dPCintra", "dPCflux", "dPCconnector"]
    np.testing.assert_allclose(regions.iloc[:, 1:] * 15 / 100, [[8, 4, 4, 0], [7, 1, 4, 2], [8, 4, 4, 0]])
    links = table_of(*rank, "--table", "bridges").iloc[:, -2:]
    assert list(links) == ["probability", "dPC"]
    np.testing.assert_allclose(links, [[0.5, 100 * 4 / 15]] * 2)
    with rasterio.open("dpc.tif") as dataset:
        image = dataset.read(1, masked=True)
    assert image.dtype == np.float32
    np.testing.assert_allclose(
        image.filled(-1)[0], np.r_[regions["dPC"], -1][[0, 0, 3, 1, 3, 2, 2]], rtol=1e-6
    )
    summary = run(*rank).stdout
    assert "equivalent connected area is 0.3486 ha" in summary
    assert "stepping stone is region 2" in summary


def test_a_stepping_stone_by_iic():
    rank = "rank", stepping_stone(), "--index", "iic", "--route", "path", "--dispersal", "30m"
    facts = ask(*rank)
    assert (facts["max_length"], facts["probability"]) == (1, None)
    assert facts["numerator"] == pytest.approx((9 + 4 + 8 / 3) * 900**2)
    assert list(table_of(*rank))[-4:] == ["dIIC", "dIICintra", "dIICflux", "dIICconnector"]
    assert table_of(*rank, "--table", "bridges")["probability"].isna().all()


def test_limits_are_inclusive_and_links_end_at_one_per_cent():
    rank = "rank", stepping_stone(), "--dispersal", 30
    assert ask(*rank, "--probability", 0.1)["max_length"] == pytest.approx(60)
    numerators = [ask(*rank, "--cutoff", cutoff)["numerator"] / 900**2 for cutoff in (0.25, 0.26, 0.5, 1)]
    assert numerators == pytest.approx([15, 13, 13, 9])
    assert [ask(*rank[:-1], dispersal)["group_count"] for dispersal in (30, 29.9)] == [1, 3]


def test_the_summary_names_the_length_that_made_the_groups():
    summary = run("rank", "-", "--dispersal", 2, "--max-length", 1, stdin="1 0 0 1 0 1").stdout
    assert "Within the greatest length of 1 cell, the regions form 2 groups." in summary


def test_the_index_is_a_share_of_the_map_without_its_blocked_nodata():
    path = write_raster("map.tif", np.array([[1, 1, 0, 0, 9, 9]], np.uint8), nodata=9)
    for options, cells in ([], 4), (["--nodata-as", "gap"], 6), (["--block", 0], 6):
        assert ask("rank", path, "--land", 1, "--dispersal", "30m", *options)["value"] == (2 / cells) ** 2


@pytest.mark.parametrize(("row", "totals"), [("000", []), ("111", [100]), ("1011", [20, 80])])
@pytest.mark.parametrize("index", ["pc", "iic"])
def test_maps_with_nothing_to_connect(row, totals, index):
    rank = "rank", write_text("map.txt", f"{row}\n{'0' * len(row)}\n"), "--dispersal", 0.01, "--index", index
    assert list(table_of(*rank)[f"d{index.upper()}"]) == totals
    assert ask(*rank)["value"] is not None
    assert "NaN" not in run(*rank).stdout


def test_given_regions_with_names_and_weights():
    def core(name, west, east, **weights):
        ring = [[500000 + 30 * x, 4650000 - 30 * y] for x, y in [(west, 0), (east, 0), (east, 1), (west, 1)]]
        geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        return {"type": "Feature", "geometry": geometry, "properties": {"name": name, **weights}}

    cores = [
        core("Ash", 0, 1, pairs=3, none=0),
        core("Elm", 1, 2, pairs=0, none=0),
        core("Oak", 3, 4, pairs=1, none=0),
    ]
    crs = {"type": "name", "properties": {"name": "EPSG:32633"}}
    write_text("cores.geojson", json.dumps({"type": "FeatureCollection", "crs": crs, "features": cores}))
    given = stepping_stone(), "--regions", "cores.geojson", "--id", "name"
    facts = ask("rank", *given, "--dispersal", 30, "--weight", "pairs")
    assert (facts["numerator"], facts["value"]) == (pytest.approx(9 + 1 + 3), None)
    assert (
        "stepping stone is region 2 (Elm)"
        in run("rank", *given, "--dispersal", 30, "--weight", "pairs").stdout
    )
    assert "every weight is 0" in refusal("rank", *given, "--dispersal", 30, "--weight", "none")
    corridors = table_of("corridors", *given, "--route", "path")
    corridors = corridors[["from_name", "to_name", "length", "cells", "neck_cells"]]
    assert corridors.values.tolist() == [["Ash", "Elm", 0, 0, 0], ["Elm", "Oak", 1, 1, 1]]


@pytest.mark.slow
@needs_posix
@pytest.mark.parametrize(
    ("question", "side", "spacing", "words"),
    [
        ("rank --dispersal 1km --max-length 30", 400, 2, "ranking 40,000 regions may take .* --min-area"),
        (
            "prioritize --dispersal 30m --sites 1ha",
            400,
            2,
            "scoring .* candidates among 40,000 regions may take",
        ),
        ("join", 3000, 500, "the search may take .* --clip"),
        ("restore --budget 900 --effort 9", 1000, 20, "the search may take .* --effort"),
        ("compare --after dots.tif --dispersal 9km --max-length 30", 800, 2, "comparing .* --min-area"),
        ("links --route path", 1000, 20, "links of 2,500 regions may take .* --max-length"),
        ("corridors --between links", 1000, 20, "links of 2,500 regions may take .* --max-length"),
        ("rank --dispersal 9km --route ground", 1000, 20, "links of 2,500 regions may take .* --min-area"),
    ],
)
def test_a_long_job_says_so_before_it_starts_and_can_be_interrupted(question, side, spacing, words):
    dots = np.zeros((side, side), np.uint8)
    dots[::spacing, ::spacing] = 1
    name, *options = question.split()
    command = [COMMAND, name, write_raster("dots.tif", dots), *options]
    with subprocess.Popen([*command, "-o", "out.csv"], stderr=subprocess.PIPE, text=True) as process:
        warning = process.stderr.readline()
        process.send_signal(signal.SIGINT)
    assert re.search(words, warning)
    assert process.returncode in (130, -signal.SIGINT)
    assert not Path("out.csv").exists()


def test_a_corridor_through_a_strait():
    corridors = "corridors", *strait(), "--route", "path", "--slack", "30m"
    facts = ask(*corridors, "-o", "corridors.csv", "-o", "detours.tif", "-o", "outline.geojson")
    assert list(facts.items())[-3:] == [("bridge_count", 1), ("corridor_cells", 13), ("group_count", 1)]
    assert pd.read_csv("corridors.csv").to_dict("records") == [
        {"from_id": 1, "to_id": 2, "length": 5, "cells": 13, "area": 13 * 900, "neck_cells": 1}
    ]
    with rasterio.open("detours.tif") as dataset:
        detours = dataset.read(1, masked=True)
    beside = [-1, 1, 1, -1, 1, 1, -1]
    assert detours.dtype == np.float32
    assert detours.filled(-1).tolist() == [beside, [-1, 0, 0, 0, 0, 0, -1], beside]
    (neck,) = table_of(*corridors, "--table", "necks").to_dict("records")
    assert list(neck) == ["from_id", "to_id", "row", "col", "x", "y"]
    assert (neck["row"], neck["x"], neck["y"]) == (1, 500015 + 30 * neck["col"], 4650000 - 45)
    (feature,) = json.loads(Path("outline.geojson").read_text())["features"]
    assert "Polygon" in feature["geometry"]["type"]


def test_slack_as_a_share_of_the_bridge():
    slacks = [], ["--slack", "19%"], ["--slack", "20%"], ["--slack", 0]
    corridors = "corridors", *strait(), "--route", "path"
    assert [ask(*corridors, *slack)["corridor_cells"] for slack in slacks] == [5, 5, 13, 5]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("rank", "--dispersal"),
        ("rank --dispersal 0", "--dispersal"),
        ("rank --dispersal inf", "--dispersal"),
        ("rank --dispersal 9 --route ground", "--dispersal"),
        ("rank --dispersal 9 --probability 1", "--probability"),
        ("rank --dispersal 9 --probability nan", "--probability"),
        ("rank --dispersal 9 --cutoff -1", "--cutoff"),
        ("rank --dispersal 9 --index iic --cutoff 0.1", "--cutoff"),
        ("rank --dispersal 9 --index iic --max-length 9", "--max-length"),
        ("rank --dispersal 9 --weight area", "--regions"),
        ("rank --dispersal 9 --fill 1 -o out.tif", "--fill"),
        ("corridors --route edge", "--route path"),
        ("corridors --slack=-5%", "--slack"),
        ("corridors --slack inf", "--slack"),
        ("corridors --slack 9", "--slack"),
    ],
)
def test_wrong_usage_names_the_option(options, named):
    command, *flags = options.split()
    assert named in refusal(command, stepping_stone(), *flags, status=2)
