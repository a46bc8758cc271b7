"""A band's scale and offset."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from conftest import ask, labels_of, refusal, run, write_raster, write_text


def scaled(path, stored, scale=0.1, offset=0.0, **profile):
    write_raster(path, np.array(stored, np.uint8), **profile)
    with rasterio.open(path, "r+") as file:
        file.scales, file.offsets = [
            np.broadcast_to(number, file.count).tolist() for number in (scale, offset)
        ]
    return path


def test_costs_are_scaled():
    write_raster("map.tif", np.array([[1, 0, 1]], np.uint8))
    scaled("costs.tif", [[250] * 3], 0.01, 1)
    assert (
        ask("bridge", "map.tif", "--route", "cost", "--cost-map", "costs.tif")["bridge"]["length"] == 3.5 * 30
    )
    own = ask(
        "bridge", "costs.tif", "--regions", "map.tif", "--route", "cost", "--burn", write_line(), "--block", 9
    )
    assert own["bridge"] is None


def write_line():
    line = '{"type": "LineString", "coordinates": [[500045, 4650000], [500045, 4649000]]}'
    crs = ', "crs": {"type": "name", "properties": {"name": "EPSG:32633"}}}'
    return write_text("line.geojson", line[:-1] + crs) + "=9"


@pytest.mark.parametrize(("driver", "name"), [("GTiff", "a.tif"), ("VRT", "a.vrt"), ("AAIGrid", "a.asc")])
def test_options_name_scaled_values_but_for_nodata(driver, name):
    rasterio.shutil.copy(scaled("map.tif", [[3, 0, 7, 0, 9]], nodata=9), name, driver=driver)
    assert labels_of(name, "--land", "0.3").tolist() == [[1, 0, 0, 0, 0]]
    assert labels_of(name, "--land", "0.3..").tolist() == [[1, 0, 2, 0, 0]]
    assert labels_of(name, "--land", "0.3..", "--nodata", 7).tolist() == [[1, 0, 0, 0, 2]]
    info = ask("info", name)
    assert (info["min"], info["max"], info["nodata"], info["nodata_cells"]) == (0, 0.7, 9, 1)


def test_each_band_has_its_own_scale():
    scaled("map.tif", [[[4]], [[4]]], scale=[1, 0.5])
    assert [ask("info", "map.tif", "--band", band)["max"] for band in (1, 2)] == [4, 2]


def test_tiles_share_their_scale():
    east = rasterio.Affine(30, 0, 500030, 0, -30, 4650000)
    scaled("west.tif", [[4]])
    assert ask("info", "west.tif", scaled("east.tif", [[6]], transform=east))["max"] == 0.6
    assert "scale" in refusal("info", "west.tif", scaled("east.tif", [[6]], 0.5, transform=east))


def test_fill_keeps_the_scale_and_rounds_to_it():
    scaled("map.tif", [[30, 0, 30, 255]], 0.1, 1, nodata=255)
    run("bridge", "map.tif", "--land", 4, "--fill", 3.96, "-o", "out.tif", "-o", "out.npy")
    with rasterio.open("out.tif") as file:
        assert (file.scales, file.offsets, file.dtypes, file.nodata) == ((0.1,), (1,), ("uint8",), 255)
        assert file.read(1).tolist() == [[30, 30, 30, 255]]
    assert np.load("out.npy")[0, :3].tolist() == [4, 4, 4]
    assert "nodata" in refusal("bridge", "map.tif", "--land", 4, "--fill", 26.5, "-o", "bad.tif", status=2)
    assert "does not fit" in refusal(
        "bridge", "map.tif", "--land", 4, "--fill", 99, "-o", "bad.tif", status=2
    )
