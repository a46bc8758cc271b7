"""Messages name options as their front end does, and only where giving them would help."""

import re

import landbridge
import numpy as np
import pytest
from conftest import refusal, write_raster, write_text


@pytest.mark.parametrize("option", ["--cost-map", "--regions"])
def test_no_advice_names_an_option_of_the_map_for_another_file(option):
    write_raster("map.tif", np.uint8([[1, 0, 1]]))
    write_raster("bands.tif", np.uint8([[[1, 0, 2]], [[3, 0, 4]]]))
    message = refusal("bridge", "map.tif", "--route", "cost", option, "bands.tif")
    assert re.search("bands.tif: its 2 bands differ.*gdal_translate -b 1", message)
    assert "--band" not in message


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
