"""Warnings of what was probably not meant, and advice that works when it is followed."""

import re

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import UTM, ask, refusal, run, write_raster, write_text


def test_a_land_value_that_the_map_lacks_is_named():
    write_raster("map.tif", np.uint8([[41, 0, 43]]))
    assert (
        "no cell holds 34 or 50..59, which --land names"
        in run("label", "map.tif", "--land", "41,34,50..59").stderr
    )
    assert run("label", "map.tif", "--land", "41..43").stderr == ""
    assert "no cell holds 'G'" in run("label", "-", "--land", "#,G", stdin="#.#").stderr
    with pytest.warns(UserWarning, match="no cell holds 34, which land= names"):
        landbridge.label("map.tif", land=[41, 34])


@pytest.mark.parametrize("option", ["--gap", "--block"])
def test_symbols_have_no_ranges(option):
    assert "no ranges" in run("label", "-", "--land", "#", option, "A..Z", stdin="#AZ.M#").stderr


@pytest.mark.parametrize("options", [["--min-cells", 2], ["--gap", "0,5"]])
def test_the_advice_on_a_value_without_a_cost_works(options):
    args = (
        "bridge",
        write_text("map.txt", "1 1 0 1 5 1 1"),
        "--land",
        1,
        *options,
        "--route",
        "cost",
        "--cost",
    )
    table = "0=1,5=1" if "--min-cells" in options else "0=1"
    message = refusal(*args, table)
    assert "--block" not in message
    (value,) = re.findall(r"(\d)=inf", message)
    assert ask(*args, f"{table},{value}=2")["bridge"] is not None
    assert run(*args, f"{table},{value}=inf").stderr == ""


@pytest.mark.parametrize("option", ["--cost-map", "--regions"])
def test_no_advice_names_an_option_of_the_map_for_another_file(option):
    write_raster("map.tif", np.uint8([[1, 0, 1]]))
    write_raster("bands.tif", np.uint8([[[1, 0, 2]], [[3, 0, 4]]]))
    message = refusal("bridge", "map.tif", "--route", "cost", option, "bands.tif")
    assert re.search("bands.tif: its 2 bands differ.*gdal_translate -b 1", message)
    assert "--band" not in message


def test_cells_that_a_cost_blocks_count_as_blocked():
    args = "bridge", "-", "--land", 1, "--route", "cost", "--cost", "0=1,9=inf"
    assert "50.0% land, 25.0% blocked" in run(*args, stdin="1 0 1 9").stdout
    write_raster("map.tif", np.uint8([[1, 0, 1, 0]]))
    write_raster("costs.tif", np.float32([[np.nan, 1, 1, np.nan]]))
    assert "25.0% blocked" in run("bridge", "map.tif", "--route", "cost", "--cost-map", "costs.tif").stdout


def test_lengths_on_the_ground_count_square_cells():
    args = "network", "-", "--cell-size"
    row = "1 0 1 0 0 0 1 0 0 0 0 1"
    assert ask(*args, 0.1, "--max-length", "0.3m", stdin=row)["total_length"] == 4
    assert ask(*args, 30, "--route", "straight", "--min-length", "31m", stdin=row)["total_length"] == 7
    assert "not square" in refusal(*args, "10,40", "--max-length", "1km", stdin=row, status=2)
    assert "whole number" in refusal(
        *args, 30, "--route", "straight", "--min-length", 1.5, stdin=row, status=2
    )


def test_python_errors_name_pythons_arguments():
    with pytest.raises(ValueError, match=r'^route="cost" needs costs.* cost=') as raised:
        landbridge.label([[1, 0, 1]]).network(route="cost")
    assert "--" not in str(raised.value)
    with pytest.raises(ValueError, match=r"^--land\.txt: .* land="):
        landbridge.label(write_text("--land.txt", "#.#"))


def test_pythons_advice_on_reading_can_be_followed():
    with pytest.warns(UserWarning, match="header=True"):
        assert landbridge.label(write_text("map.txt", "0 1 2\n2 0 1")).shape == (2, 3)
    assert landbridge.label("map.txt", header=True).shape == (1, 3)
    assert landbridge.label(write_text("digits.txt", "12\n21"), format="symbols", land="1").count == 2


def test_costs_that_the_default_route_ignores_are_warned_of(recwarn):
    regions = landbridge.label([[1, 0, 1]], cost={0: 5})
    regions.network(route="path")
    assert not recwarn
    with pytest.warns(UserWarning, match='route="cost"') as warned:
        regions.network()
    assert warned[0].filename == __file__


@pytest.mark.parametrize(
    "transform",
    [
        UTM["transform"],
        UTM["transform"] * rasterio.Affine.rotation(20),
        rasterio.Affine(0.1, 0, 10, 0, -0.1, 50),
    ],
)
def test_a_transform_in_gdals_order_is_refused(transform):
    with pytest.raises(ValueError, match="from_gdal"):
        landbridge.label([[1]], transform=transform.to_gdal())
    area = landbridge.label([[1]], transform=transform[:6], crs=32633).table()["area"]
    assert area == pytest.approx(abs(transform.determinant))


def test_restore_says_why_its_budget_is_unspent():
    summary = run("restore", "-", "--land", 1, "--block", 9, "--budget", 10, stdin="1 0 1 9 1").stdout
    assert "90% of the budget is unspent. It leaves out 1 region" in summary
    assert "--block" in summary
    assert "unspent" not in run("restore", "-", "--budget", 10, stdin="1 0 1").stdout
