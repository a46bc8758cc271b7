"""Real inputs, with answers that were computed independently."""

import json

import landbridge
import numpy as np
import pandas as pd
import pytest
import rasterio
from conftest import ask, run


def assert_holds(found, expected, tolerance, where):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, tolerance, f"{where}: {key}")
    elif isinstance(expected, list):
        for found_item, item in zip(found, expected, strict=True):
            assert_holds(found_item, item, tolerance, where)
    else:
        assert found == (
            pytest.approx(expected, rel=tolerance) if isinstance(expected, float) else expected
        ), where


def test_the_judges_cases(reference):
    cases = sorted((reference / "judge").glob("*/*.in"))
    assert {case.parent.name for case in cases} == {"2146", "17472", "16946"}
    for case in cases:
        answer = run("judge", case.parent.name, stdin=case.read_text()).stdout
        assert answer.split() == case.with_suffix(".out").read_text().split(), case


@pytest.mark.parametrize("answers", ["answers.json", "corrected/answers.json"])
def test_the_answers_for_real_rasters(reference, tmp_path, answers):
    rows = json.loads((reference / answers).read_text())
    assert rows
    for row in rows:
        found = ask(
            *row["command"].split(), "-o", tmp_path / "out.csv", "--overwrite", cwd=reference / "rasters"
        )
        assert_holds(found, row["json"], row["tolerance"], row["command"])
        assert_holds(pd.read_csv("out.csv").sum(), row.get("csv_sums", {}), row["tolerance"], row["command"])


def test_every_patch_agrees_with_fragstats(reference):
    expected = pd.read_csv(reference / "fragstats" / "augusta_nlcd_patches.csv").sort_values("PID")
    options = reference / "rasters" / "augusta_nlcd.tif", "--by-class", "-c", 8
    run("label", *options, "-o", "patches.csv")
    run("nearest", *options, "--route", "euclidean", "-o", "nearest.csv")
    patches, nearest = pd.read_csv("patches.csv"), pd.read_csv("nearest.csv")
    assert len(expected) == 17141
    for found, column in [
        (patches["id"], "PID"),
        (nearest["from_id"], "PID"),
        (patches["value"], "TYPE"),
        (patches["area"] / 1e4, "AREA"),
        (patches["perimeter"], "PERIM"),
        (nearest["length"], "ENN"),
    ]:
        np.testing.assert_allclose(found, expected[column], rtol=0, atol=5.1e-5)


def test_new_guineas_networks(reference):
    forest = reference / "rasters" / "newguinea_landcover2015.tif", "--land", 2, "-c", 8
    lines = ask("network", *forest, "--min-cells", 12, "--route", "euclidean")
    assert (lines["bridge_count"], round(lines["total_length"], 3)) == (1380, 3_805_452.488)
    corridors = ask("network", *forest, "--squeeze", "--cost", "1=4,3=2,5=20,6=3,7=3,9=10")
    assert round(corridors["total_length"], 2) == 18_401_965.47


def test_the_globe(reference):
    regions = landbridge.label(reference / "rasters" / "globe_land_30s.tif", connectivity=8)
    assert (regions.count, regions.sizes.sum(), regions.sizes.max()) == (18_655, 309_568_712, 128_505_787)
    assert regions.network(route="euclidean").group_count == 1


def test_a_path_an_array_and_the_command_agree(reference):
    path = reference / "rasters" / "augusta_nlcd.tif"
    forest = {"land": "41..43", "connectivity": 8, "min_area": "5ha"}
    with rasterio.open(path) as dataset:
        place = {"transform": dataset.transform, "crs": dataset.crs}
        from_array = landbridge.label(dataset.read(1, masked=True), **place, **forest)
    for command, options, question in [
        ("label", [], lambda regions: regions),
        ("network", ["--route", "euclidean"], lambda regions: regions.network(route="euclidean")),
        ("nearest", [], lambda regions: regions.nearest()),
        ("plan", [], lambda regions: regions.plan()),
    ]:
        run(command, path, "--land", "41..43", "-c", 8, "--min-area", "5ha", *options, "-o", f"{command}.csv")
        expected = pd.read_csv(f"{command}.csv")
        for regions in landbridge.label(path, **forest), from_array:
            found = pd.DataFrame(question(regions).table())
            pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-14)
