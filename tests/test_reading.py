"""Each format, as other programs write it."""

import gzip
import json
import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
import rasterio.shutil
from cases import assert_case_holds, cases_of
from conftest import COMMAND, DATA, UTM, ask, labels_of, refusal, run, write_raster, write_text
from PIL import Image
from scipy import ndimage

GEOTIFFS = json.loads((DATA / "geotiff" / "answers.json").read_text())


def assert_reads_as(path, land, *options):
    np.testing.assert_array_equal(labels_of(path, *options), ndimage.label(land)[0])


@pytest.mark.parametrize("case", GEOTIFFS, ids=lambda case: case["file"])
def test_geotiff_encodings(case):
    path, options = DATA / "geotiff" / case["file"], case["options"].split()
    if case["file"] == "bits1_fax4.tif":
        assert "gdal_translate" in refusal("label", path, *options)
        return
    found = ask("breach", path, *options, "-o", "breach.tif")
    assert (found["region_count"], found["land_cells"]) == (case["regions"], case["land_cells"])
    assert ask("info", path)["nodata_cells"] == case["nodata_cells"]
    with rasterio.open("breach.tif") as written, rasterio.open(path) as original:
        assert written.read(1).sum() == case["breach_sum"]
        assert (written.read_masks(1) == 0).sum() == case["nodata_cells"]
        assert written.transform.to_gdal() == pytest.approx(case["gdal_transform"], rel=1e-15)
        assert written.crs == original.crs


@pytest.mark.parametrize("path", sorted((DATA / "typed").iterdir()), ids=lambda path: path.name)
def test_one_grid_in_many_forms(path):
    assert_reads_as(path, np.loadtxt(DATA / "typed" / "clean.txt"))


@pytest.mark.parametrize(
    "profile",
    [
        {"dtype": "float32", "nbits": 16},
        {"dtype": "uint16", "nbits": 12},
        {"dtype": "uint64", "tiled": True, "blockxsize": 16, "blockysize": 48},
        {"dtype": "int16", "compress": "lerc_deflate"},
    ],
    ids=str,
)
def test_rarer_geotiffs(cover, profile):
    assert_reads_as(
        write_raster("map.tif", cover.astype(profile["dtype"]), **profile), cover == 2, "--land", 2
    )


@pytest.mark.parametrize(
    "profile",
    [{}, {"compress": "deflate", "predictor": 2, "endianness": "big"}, {"compress": "lzw"}],
    ids=str,
)
def test_one_long_strip(cover, profile):
    values = np.tile(cover, (45, 40)).astype(np.uint16)
    write_raster("map.tif", values, blockysize=len(values), **profile)
    assert_reads_as("map.tif", values == 2, "--land", 2)


def test_bands(cover):
    write_raster("differ.tif", [cover, cover[::-1]])
    assert "--band" in refusal("label", "differ.tif")
    assert "no band 3" in refusal("label", "differ.tif", "--band", 3, status=2)
    assert_reads_as("differ.tif", cover[::-1], "--band", 2)
    assert_reads_as(write_raster("same.tif", [cover] * 3), cover)
    write_raster("alpha.tif", [cover, (cover != 3) * np.uint8(255)], alpha="yes")
    assert ask("info", "alpha.tif")["nodata_cells"] == (cover == 3).sum()
    assert_reads_as("alpha.tif", (cover == 1) | (cover == 2))


@pytest.mark.parametrize("name", ["map.png", "map.pnm"])
@pytest.mark.parametrize("mode", ["1", "L", "I;16", "RGB"])
def test_images(cover, name, mode):
    values = {"1": cover == 2, "I;16": cover.astype(np.uint16) * 300}.get(mode, cover)
    Image.fromarray(values).convert(mode).save(name)
    # In PBM, black is 1.
    land = {"1": 0 if name == "map.pnm" else 1, "I;16": 600}.get(mode, 2)
    assert_reads_as(name, cover == 2, "--land", land)


def test_png_palettes_and_transparency(cover):
    indexed = Image.fromarray(cover).convert("P")
    indexed.putpalette([200, 0, 0, 0, 0, 0, 9, 9, 9, 0, 0, 200])
    indexed.save("indexed.png", bits=2, transparency=3)
    Image.fromarray(cover).save("keyed.png", transparency=3)
    Image.fromarray(cover.astype(np.uint16) * 300).save("wide.png", transparency=900)
    Image.fromarray(np.dstack([cover, cover * (cover != 3), cover, (cover != 3) * np.uint8(7)])).save(
        "alpha.png"
    )
    for name in "indexed.png", "keyed.png", "wide.png", "alpha.png":
        assert_reads_as(name, (cover == 1) | (cover == 2))
        assert ask("info", name)["nodata_cells"] == (cover == 3).sum()
    indexed.convert("RGB").save("colour.png")
    assert "--band" in refusal("label", "colour.png")


def png(width, height, rows, interlaced=False):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced)
    data = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def test_an_interlaced_png(cover):
    passes = [
        (0, 0, 8, 8),
        (0, 4, 8, 8),
        (4, 0, 8, 4),
        (0, 2, 4, 4),
        (2, 0, 4, 2),
        (0, 1, 2, 2),
        (1, 0, 2, 1),
    ]
    rows = [row.tolist() for top, left, down, across in passes for row in cover[top::down, left::across]]
    Path("map.png").write_bytes(png(*cover.shape[::-1], rows, interlaced=True))
    assert_reads_as("map.png", cover)


@pytest.mark.parametrize("dtype", ["?", "i1", ">u2", "<i4", ">i8", "f2", ">f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy(cover, dtype, order):
    values = np.tile(cover, (62, 3))
    np.save("map.npy", values.astype(dtype, order=order))
    assert_reads_as("map.npy", values)


def test_what_pandas_writes(cover):
    frame = pd.DataFrame(cover)
    for text in [
        frame.to_csv(),
        frame.to_csv(index=False),
        frame.to_csv(sep="\t", index_label="row"),
        frame.add_prefix("V").astype(float).to_csv(sep=";", decimal=","),
        frame.astype(bool).to_csv(quoting=1),
        frame.to_string(),
        np.array2string(cover, threshold=10**6),
        np.array_repr(cover[:9, :40]),
    ]:
        assert_reads_as(write_text("map.txt", text), cover[:9, :40] if text.startswith("array") else cover)


def test_esri_ascii():
    header = "NCOLS 3\nnRows 2\nXLLCENTER 105\nyllcenter 220\ndx 10\ndy 40\nnodata_value -1\n"
    write_text("map.asc", header + "1 0\n1 -1 0\n2")
    write_text("map.prj", pyproj.CRS(2263).to_wkt("WKT1_ESRI"))
    run("label", "map.asc", "-o", "labels.tif", "-o", "labels.csv")
    with rasterio.open("labels.tif") as written:
        assert written.read(1, masked=True).tolist() == [[1, 0, 2], [None, 0, 2]]
        assert written.transform == rasterio.Affine(10, 0, 100, 0, -40, 280)
        assert written.crs.to_epsg() == 2263
    assert pd.read_csv("labels.csv")["area"][0] == pytest.approx(400 * (1200 / 3937) ** 2)


def test_the_format_is_told_by_content(cover):
    assert_reads_as(write_raster("map.png", cover), cover)
    with open("map.png", "rb") as stream:
        assert (
            json.loads(subprocess.check_output([COMMAND, "info", "-", "--json"], stdin=stream))["format"]
            == "geotiff"
        )


def test_values_compare_in_the_rasters_own_type():
    write_raster(
        "floats.tif", np.float32([[0.1, 0.2, 0.30000001, -3.4028235e38, np.nan]]), nodata=-3.40282e38
    )
    assert labels_of("floats.tif", "--land", "0.1,0.3").tolist() == [[1, 0, 2, 0, 0]]
    assert labels_of("floats.tif", "--land", "..0.2").tolist() == [[1, 1, 0, 0, 0]]
    np.save("wide.npy", np.uint64([[2**64 - 1, 2**64 - 2, 2**53 + 1, 2**53]]))
    assert labels_of("wide.npy", "--land", f"{2**64 - 1},{2**53 + 1}").tolist() == [[1, 0, 2, 0]]


@pytest.mark.parametrize("code", [2263, 2227, 6539, 27700, 2314, 10622])
def test_the_unit_of_a_bare_epsg_code(code):
    write_raster("map.tif", np.uint8([[1]]), crs=f"EPSG:{code}", geotiff_version="1.1")
    metres = pyproj.CRS(code).axis_info[0].unit_conversion_factor
    assert ask("info", "map.tif")["cell_size"] == pytest.approx([30 * metres] * 2, rel=1e-12)


def test_doubtful_units_are_warned_of():
    write_raster(
        "bare.tif", np.uint8([[1, 0]]), crs=None, transform=rasterio.Affine(0.01, 0, 10, 0, -0.01, 50)
    )
    assert "may be degrees" in run("label", "bare.tif").stderr
    assert "past a pole" in refusal("label", write_raster("wrong.tif", np.uint8([[1]]), crs="EPSG:4326"))


def test_info(cover):
    found = ask("info", write_raster("map.tif", cover, nodata=3))
    assert found["values"] == [{"value": value, "cells": (cover == value).sum()} for value in range(3)]
    assert (found["min"], found["max"], found["nodata"], found["crs"]) == (0, 2, 3, UTM["crs"])
    assert run("info", "-", "--land", 2, "--show", "-o", "map.png", stdin="1 2 0").stdout.startswith(
        ". A .\n"
    )
    assert Image.open("map.png").format == "PNG"
    np.save("many.npy", np.arange(-5, 4995, dtype=np.float32).reshape(50, 100) / 10)
    found = ask("info", "many.npy")
    assert (found["values"], found["min"], found["max"], found["type"]) == (None, -0.5, 499.4, "float32")


@pytest.mark.parametrize("name", ["map.tif", "map.png", "map.pgm", "map.npy", "map.asc"])
def test_a_file_cut_short_is_refused(cover, name):
    if name == "map.npy":
        np.save(name, cover)
    else:
        write_raster(
            name, cover, driver={"tif": "GTiff", "png": "PNG", "pgm": "PNM", "asc": "AAIGrid"}[name[4:]]
        )
    whole = Path(name).read_bytes()
    for share in 0.001, 0.3, 0.9:
        Path(name).write_bytes(whole[: max(12, int(share * len(whole)))])
        assert name in refusal("label", name)


def test_a_header_that_claims_too_much_is_refused():
    Path("map.png").write_bytes(png(10**6, 10**6, [[0]]))
    Path("map.pgm").write_bytes(b"P5 1000000 1000000 255 \0")
    write_text("map.asc", "ncols 1000000\nnrows 1000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n0")
    with open("map.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "|u1", "fortran_order": False, "shape": (10**6, 10**6)}
        )
    for name in "map.png", "map.pgm", "map.asc", "map.npy":
        assert "claims 1000000 x 1000000 cells" in refusal("label", name)


@pytest.mark.parametrize("nodata", [-3.4e38, -9999.9, 1e20, 99999999, float(np.finfo(np.float32).min)])
@pytest.mark.parametrize("digits", [{}, {"significant_digits": 6}])
def test_nodata_of_32_bit_floats_in_esri_ascii(nodata, digits):
    write_raster("map.asc", np.float32([[1, nodata, 1, 0]]), driver="AAIGrid", nodata=nodata, **digits)
    assert labels_of("map.asc").tolist() == [[1, 0, 2, 0]]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_part_of_a_data_frame(cover, separator):
    pd.DataFrame(cover).iloc[5:40:2, 7:].to_csv("map.csv", sep=separator)
    assert np.array_equal(labels_of("map.csv"), ndimage.label(cover[5:40:2, 7:])[0])


def test_lerc_with_infinities_is_refused_with_a_way_out():
    write_raster("map.tif", np.float32([[1, -np.inf, 1]]), nodata=-np.inf, compress="lerc")
    assert "gdal_translate" in refusal("label", "map.tif")


@pytest.mark.parametrize(
    ("driver", "name", "kind"),
    [
        ("HFA", "map.img", "ERDAS"),
        ("netCDF", "map.nc", "NetCDF"),
        ("ENVI", "map.dat", "ENVI"),
        ("EHdr", "map.bil", "ESRI binary"),
        ("RRASTER", "map.grd", "R's raster"),
        ("RST", "map.rst", "Idrisi"),
        ("SAGA", "map.sdat", "SAGA"),
        ("GSAG", "map.grd", "Surfer"),
        ("GPKG", "map.gpkg", "a raster in it"),
        ("XYZ", "map.txt", "XYZ"),
    ],
)
def test_another_programs_raster_is_named(cover, driver, name, kind):
    rasterio.shutil.copy(write_raster("map.tif", cover + 1), name, driver=driver)
    message = refusal("label", name)
    assert kind in message
    assert "gdal_translate" in message
    assert name in message.split("gdal_translate")[1]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("north: 2\nsouth: 0\neast: 2\nwest: 0\nrows: 2\ncols: 2\n1 0\n0 1", "GRASS"),
        ("ENVI\nsamples = 2\nlines = 2", "ENVI"),
        ('DatasetHeader Begin\n\tVersion = "6.0"', "ER Mapper"),
        ("[BaseMap]\nType=Map\n\n[Ilwis]\nType=BaseMap", "ILWIS"),
        ("!\n! A surface\n@GRID FILE, GRID, 4\n20, 0.0, , 7, 1", "ZMap"),
        ("x,y,cover\n5,5,1\n15,5,0", "XYZ"),
        ('{ "compressionlevel":-1,\n "height":1,\n "layers":[{"data":[1, 0]}]}', "Tiled"),
        ('{"__header__": {"fileType": "LDtk Project JSON"}}', "LDtk"),
    ],
)
def test_another_programs_text_is_named(text, kind):
    assert kind in refusal("label", "-", stdin=text)


def test_a_folder_is_named():
    Path("grid").mkdir()
    assert "this is a folder" in refusal("label", "grid")
    Path("grid/hdr.adf").touch()
    assert "gdal_translate grid" in refusal("label", "grid")


def test_a_map_of_three_columns_is_no_list_of_points(cover):
    for values in cover[:, :3], cover[:24:3, :6:2], np.arange(30).reshape(10, 3):
        np.savetxt("map.txt", values, fmt="%d")
        assert_reads_as("map.txt", values, "--header", "no")


def test_a_judges_input_as_it_is_pasted():
    pasted = "\xa0\n3\xa0\n1\xa00\xa00\n\u200b\n0 0\u202f0\xa0\n0\u30000 1\n\xa0"
    assert run("judge", "2146", stdin=pasted).stdout == "3\n"


@pytest.mark.parametrize("above", ["", "예제 입력 1 복사\n", "Sample Input 1\n\n"])
@pytest.mark.parametrize("below", ["", "\n3\n", "\n예제 출력 1 복사\n3\n"])
def test_a_judges_input_with_the_sites_heading_and_answer(above, below):
    assert run("judge", "2146", stdin=f"{above}3\n1 0 0\n0 0 0\n0 0 1{below}").stdout == "3\n"


def test_an_answer_that_could_be_more_rows_is_named_as_a_cause():
    assert "answer was pasted" in refusal("judge", "16946", stdin="2 2\n00\n00\n00\n00\n")


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space as Linux does")
def test_a_lack_of_memory_is_an_error_in_python():
    with gzip.open("map.txt.gz", "wb", compresslevel=1) as file:
        file.write(b"0\n" * 20_000_000)
    program = """
import landbridge, resource
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for room in 20, 90, 300:
    resource.setrlimit(resource.RLIMIT_AS, (used + room * 10**6, -1))
    try:
        landbridge.label("map.txt.gz")
    except MemoryError:
        print(room)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["20", "90", "300"]


@pytest.mark.parametrize(
    ("text", "rows", "warning"),
    [
        ("Our land cover\n1 2 3\n0 1 0\n1 1 0", 2, "line 1 is skipped as a title"),
        ("west middle east\n1 0 1\n0 1 0\n1 1 0", 3, "line 1, .*, is read as the header"),
        ("Plot 7, 2020\n10,20,30\n0,1,0\n1,1,0", 3, "line 1, .*, is read as the header"),
    ],
)
def test_a_header_that_may_be_a_title_is_never_chosen_in_silence(text, rows, warning):
    result = run("label", "-", "--header", "yes", stdin=text)
    assert f"{rows} rows of 3 cells" in result.stdout
    assert re.search(warning, result.stderr)
    assert "--header yes" not in result.stderr


@pytest.mark.parametrize("mark", "\t,;")
@pytest.mark.parametrize("empty_columns", [1, 2])
def test_symbols_further_right_on_a_spreadsheet(mark, empty_columns):
    text = "".join(mark * empty_columns + mark.join(row) + "\n" for row in ["#.#", "..."])
    result = run("bridge", "-", "--land", "#", stdin=text)
    assert "2 rows of 3 cells" in result.stdout
    assert "empty columns" in result.stderr


def test_tabs_that_become_cells_are_warned_of():
    assert "tabs are read as cells" in run("label", "-", "--land", "#", stdin="#\t\t#\n.\t.#\n").stderr


@cases_of("reading")
def test_a_sample_file(case):
    assert_case_holds(case)
