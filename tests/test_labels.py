"""Which cells are land, and which regions they form."""

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import run, write_raster


def test_regions_wrap_only_round_the_earth():
    assert landbridge.label([[1, 0, 1]], transform=(120, 0, -180, 0, -10, 5), crs=4326).count == 1
    assert landbridge.label([[1, 0, 1]], transform=(100, 0, -180, 0, -10, 5), crs=4326).count == 2
    assert landbridge.label([[0] * 63 + [1], [1] + [0] * 63], connectivity=8).count == 2


def test_classes_compare_exactly():
    values = [[1.0, np.nextafter(1, 2), 1.5, 0.0, -0.0]]
    assert landbridge.label(values, land="0..", by_class=True).labels().tolist() == [[1, 2, 3, 4, 4]]


def test_nodata_is_not_lost_in_the_output():
    landbridge.label([[1, np.nan, 0, 2]], block=2, cell_size=1).save("out.tif")
    with rasterio.open("out.tif") as written:
        assert written.read(1, masked=True).tolist() == [[1, None, 0, 0]]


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
