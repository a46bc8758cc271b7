"""Nodata, however a raster or its side files declare it, is what GDAL takes it to be."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from cases import assert_case_holds, cases_of
from conftest import DATA, ask, labels_of, refusal, run, write_raster, write_text
from scipy import ndimage

HEADER = "ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n"


def assert_masked_as_by_gdal(path, band=1):
    with rasterio.open(path) as dataset:
        values = dataset.read(band, masked=True)
    assert 0 < values.mask.sum() == ask("info", path, "--band", band)["nodata_cells"]
    np.testing.assert_array_equal(labels_of(path, "--band", band), ndimage.label(values.filled(0))[0])


def write_auxiliary(path, content):
    write_text(f"{path}.aux.xml", f"<PAMDataset>{content}</PAMDataset>")


def band_nodata(band, value):
    return f'<PAMRasterBand band="{band}"><NoDataValue>{value}</NoDataValue></PAMRasterBand>'


@pytest.mark.parametrize(
    ("dtype", "declared", "stored"),
    [("f8", -3.4e38, np.float32(-3.4e38)), ("f8", -9999.9, np.float32(-9999.9)), ("f4", -9999.0, -9999.001)],
)
def test_a_header_that_differs_in_its_last_digits(cover, dtype, declared, stored):
    values = np.where(cover == 3, float(stored), cover).astype(dtype)
    assert_masked_as_by_gdal(write_raster("map.tif", values, nodata=declared))


@pytest.mark.parametrize("nodata", [-9999, 0.1, -3.4e38])
def test_16_bit_floats(cover, nodata):
    values = np.where(cover == 3, float(nodata), cover).astype(np.float32)
    write_raster("map.tif", values, nbits=16, nodata=nodata)
    with np.errstate(over="ignore"):
        np.save("map.npy", values.astype(np.float16))
    assert ask("info", "map.tif")["nodata_cells"] == (cover == 3).sum()
    assert ask("info", "map.npy", f"--nodata={nodata}")["nodata_cells"] == (cover == 3).sum()


def test_each_band_has_its_own_value(cover):
    write_raster("map.tif", [cover, cover, cover])
    write_auxiliary("map.tif", band_nodata(3, 1) + band_nodata(2, 3))
    assert ask("info", "map.tif", "--band", 1)["nodata_cells"] == 0
    assert_masked_as_by_gdal("map.tif", 2)
    assert_masked_as_by_gdal("map.tif", 3)


def test_each_band_has_its_own_mask(cover):
    write_raster("map.tif", [cover, cover])
    write_raster("map.tif.msk", np.uint8([cover != 1, cover != 3]) * 255)
    with rasterio.open("map.tif.msk", "r+") as mask:
        mask.update_tags(INTERNAL_MASK_FLAGS_1=0, INTERNAL_MASK_FLAGS_2=0)
    assert_masked_as_by_gdal("map.tif", 1)
    assert_masked_as_by_gdal("map.tif", 2)


def test_a_colour_that_is_nodata(cover):
    with rasterio.open(write_raster("map.tif", [cover, cover[::-1]]), "r+") as dataset:
        dataset.update_tags(NODATA_VALUES="3 1")
    assert_masked_as_by_gdal("map.tif")


@pytest.mark.parametrize(("name", "driver"), [("map.asc", "AAIGrid"), ("map.png", "PNG"), ("map.pgm", "PNM")])
def test_a_mask_beside_any_format(cover, name, driver):
    write_raster(name, cover, driver=driver, mask=cover != 3)
    assert Path(f"{name}.msk").exists()
    assert_masked_as_by_gdal(name)


def test_sparse_tiles_whose_nodata_is_in_a_side_file(cover):
    cover[:32] = 0
    write_raster("map.tif", cover, tiled=True, blockxsize=16, blockysize=16, sparse_ok=True)
    write_auxiliary("map.tif", band_nodata(1, 200))
    assert_masked_as_by_gdal("map.tif")


def test_naming_nan_leaves_the_files_own_value():
    write_raster("map.tif", np.float32([[1, -9999, 1, np.nan, 1]]), nodata=-9999)
    assert labels_of("map.tif", "--nodata", "nan").tolist() == [[1, 0, 2, 0, 3]]


@pytest.mark.parametrize("word", ["nan", "-1.#INF", "1.#QNAN", "-1.#IND00", "None", "NA", "-9999,5"])
def test_words_for_nodata_in_esri_ascii(word):
    write_text("map.asc", f"{HEADER}NODATA_value {word}\n1 {word} 1 0")
    assert labels_of("map.asc").tolist() == [[1, 0, 2, 0]]


def test_an_esri_grid_that_declares_no_nodata_has_the_usual_one():
    assert labels_of(write_text("map.asc", HEADER + "1 -9999.0 1 0")).tolist() == [[1, 0, 2, 0]]
    assert labels_of("map.asc", "--nodata", 5).tolist() == [[1, 1, 1, 0]]
    write_auxiliary("map.asc", band_nodata(1, 1))
    assert labels_of("map.asc").tolist() == [[0, 1, 0, 0]]


@pytest.mark.parametrize("declared", ["nodata", "side file", "colour", "mask", "mask file"])
@pytest.mark.parametrize("as_vrt", [False, True])
def test_alpha_gives_way_to_any_other_word_on_nodata(cover, declared, as_vrt):
    years = [cover, cover[::-1], cover, cover[:, ::-1]]
    profile = {"nodata": {"nodata": 3}}.get(declared, {"mask": cover != 3} if "mask" in declared else {})
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=declared == "mask"):
        write_raster("map.tif", years, photometric="rgb", alpha="yes", **profile)
    if declared == "side file":
        write_auxiliary("map.tif", band_nodata(1, 3))
    if declared == "colour":
        with rasterio.open("map.tif", "r+") as dataset:
            dataset.update_tags(NODATA_VALUES=" ".join(str(year[0, 0]) for year in years))
    if as_vrt:
        rasterio.shutil.copy("map.tif", "map.vrt", driver="VRT")
    assert_masked_as_by_gdal("map.vrt" if as_vrt else "map.tif")


@pytest.mark.parametrize("content", ["empty", "text", "another size"])
def test_a_mask_that_cannot_be_read_is_an_error(cover, content):
    write_raster("map.tif", cover)
    other = Path(write_raster("other.tif", cover[1:])).read_bytes()
    Path("map.tif.msk").write_bytes({"empty": b"", "text": b"0 0 0"}.get(content, other))
    assert "its mask map.tif.msk cannot be used" in refusal("label", "map.tif")


def test_nodata_that_is_no_number_is_warned_of(cover):
    content = Path(write_raster("map.tif", cover.astype(np.int16), nodata=1234)).read_bytes()
    Path("map.tif").write_bytes(content.replace(b"1234\0", b"None\0"))
    assert "'None' is not a number" in run("label", "map.tif").stderr


@pytest.mark.parametrize("extension", ["tif.aux.xml", "tfw", "prj"])
@pytest.mark.parametrize("content", [b"", b"<a>\xff", b"\0\1\2", b"0 0 0 0 0 0"])
def test_an_odd_side_file_is_warned_of(extension, content):
    shutil.copy(DATA / "geotiff" / "geo_none.tif", "map.tif")
    expected = run("label", "map.tif").stdout
    Path(f"map.{extension}").write_bytes(content)
    result = run("label", "map.tif")
    assert result.stdout == expected
    assert f"map.{extension}" in result.stderr


def test_the_sound_parts_of_a_side_file_are_used(cover):
    write_auxiliary(write_raster("map.tif", cover), "<GeoTransform>1,2</GeoTransform>" + band_nodata(1, 3))
    assert "not six numbers" in run("label", "map.tif").stderr
    assert ask("info", "map.tif")["nodata_cells"] == (cover == 3).sum()


def test_the_crs_that_arcgis_keeps():
    run("label", DATA / "awkward" / "pam_esri.tif", "-o", "labels.tif")
    with rasterio.open("labels.tif") as written:
        assert written.crs.to_epsg() == 2227


@pytest.mark.parametrize(("name", "driver"), [("map.asc", "AAIGrid"), ("map.tif", "GTiff")])
def test_gzip_with_the_side_files_of_what_it_holds(cover, name, driver):
    content = Path(write_raster(name, cover, driver=driver, nodata=3)).read_bytes()
    expected = ask("info", name)
    Path(name).unlink()
    # Two members, as programs that compress in parallel write.
    packed = gzip.compress(content[:99]) + gzip.compress(content[99:])
    Path(f"{name}.gz").write_bytes(packed)
    assert ask("info", f"{name}.gz") == expected
    assert expected["unit"] == "m"
    Path(f"{name}.gz").write_bytes(packed[:-20])
    assert "cut short" in run("label", f"{name}.gz", status=1).stderr


@cases_of("nodata")
def test_a_sample_file(case):
    assert_case_holds(case)
