"""Outputs, read back with GDAL; and that they appear whole or not at all."""

import json
import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import landbridge
import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import rasterio
from conftest import COMMAND, UTM, ask, capped, needs_posix, refusal, run, write_raster, write_text
from scipy import ndimage

PROJECTIONS = [
    "EPSG:32633",
    "EPSG:2263",
    "ESRI:54009",
    "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=NAD83",
    "+proj=lcc +lat_0=40 +lon_0=10 +lat_1=35 +lat_2=55 +x_0=1000 +y_0=2000 +datum=WGS84 +units=us-ft",
    "+proj=lcc +lat_0=40 +lat_1=40 +lon_0=10 +k_0=0.999 +ellps=GRS80",
    "+proj=laea +lat_0=50 +lon_0=11 +x_0=4321000 +y_0=3210000 +ellps=GRS80",
    "+proj=tmerc +lat_0=1 +lon_0=16.5 +k=0.9999 +x_0=500000 +ellps=bessel +towgs84=598,73,418",
    "+proj=utm +zone=12 +south +ellps=GRS80",
    "+proj=sinu +lon_0=5 +R=6371007.181",
    "+proj=moll +lon_0=30 +datum=WGS84",
    "+proj=cea +lat_ts=5.5 +lon_0=140.8 +ellps=WGS84",
    "+proj=merc +lat_ts=20 +lon_0=3 +datum=WGS84",
    "+proj=stere +lat_0=90 +lat_ts=71 +lon_0=-39 +datum=WGS84",
]


def lon_lat(crs, point):
    return pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*point)


def test_rasters_hold_the_same_answer_in_the_same_place(cover):
    values = np.tile(cover, (5, 5))
    names = ["out.tif", "out.asc", "out.npy", "out.txt"]
    run("label", write_raster("map.tif", values), "--land", 1, *(f"-o{name}" for name in names))
    expected = ndimage.label(values == 1)[0]
    np.testing.assert_array_equal(np.load("out.npy"), expected)
    np.testing.assert_array_equal(np.loadtxt("out.txt"), expected)
    for name in names[:2]:
        with rasterio.open(name) as written:
            np.testing.assert_array_equal(written.read(1), expected)
            assert (written.transform, written.crs.to_epsg()) == (UTM["transform"], 32633)
    with rasterio.open("out.tif") as written:
        assert (written.block_shapes, written.compression.name) == ([(256, 256)], "deflate")


@pytest.mark.parametrize("options", [[], ["--block", 2], ["--gap", 0], ["--nodata-as", "gap"]], ids=str)
@pytest.mark.parametrize("name", ["out.tif", "out.asc"])
def test_only_nodata_that_stayed_blocked_is_masked(cover, options, name):
    values = np.tile(cover, (5, 5))
    run("network", write_raster("map.tif", values, nodata=3), "--land", 1, *options, "-o", name)
    with rasterio.open(name) as written:
        np.testing.assert_array_equal(written.read_masks(1) == 0, (values == 3) & ("gap" not in options))
        np.testing.assert_array_equal(written.read(1) == 1, values == 1)


@pytest.mark.parametrize("crs", PROJECTIONS)
def test_outputs_land_in_the_right_place(crs):
    write_raster("map.tif", np.uint8([[1, 0, 0], [0, 0, 1]]), crs=crs)
    assert "lost" not in run("network", "map.tif", "-o", "out.geojson", "-o", "out.asc").stderr
    run("label", "out.asc", "-o", "again.tif")
    with rasterio.open("map.tif") as original:
        centres = [original.xy(0, 0), original.xy(1, 2)]
        expected = lon_lat(original.crs, centres[0])
    lines = pyogrio.read_dataframe("out.geojson")
    assert [lines.geometry[0].coords[end] for end in (0, -1)] == centres
    with rasterio.open("out.asc") as grid, rasterio.open("again.tif") as again:
        for written in lines.crs, grid.crs, again.crs:
            assert lon_lat(written, centres[0]) == pytest.approx(expected, abs=1e-8)


def test_a_crs_that_is_lost_is_warned_of():
    write_raster(
        "map.tif", np.uint8([[1, 0, 1]]), crs="+proj=labrd +lat_0=-19 +lon_0=47 +azi=19 +datum=WGS84"
    )
    assert "is lost" in run("network", "map.tif", "-o", "out.geojson").stderr
    assert "is lost" in run("network", "map.tif", "-o", "out.asc").stderr


def test_a_line_over_the_date_line_is_split():
    values = np.zeros((2, 360), np.uint8)
    values[0, 1] = values[1, 358] = 1
    write_raster("map.tif", values, crs="EPSG:4326", transform=rasterio.Affine(1, 0, -180, 0, -1, 1))
    found = ask("bridge", "map.tif", "--route", "euclidean", "-o", "out.geojson", "-o", "out.png")
    assert found["bridge"]["length"] == pytest.approx(
        pyproj.Geod(ellps="WGS84").inv(-178.5, 0.5, 178.5, -0.5)[2]
    )
    geometry = json.loads(Path("out.geojson").read_text())["features"][0]["geometry"]
    assert geometry["coordinates"] == [[[-178.5, 0.5], [-180, 0]], [[180, 0], [178.5, -0.5]]]
    run("bridge", "map.tif", "-o", "long.geojson")
    assert pyogrio.read_dataframe("long.geojson").geometry[0].geom_type == "LineString"


def test_cells_become_points():
    write_raster("map.tif", np.uint8([[1, 0, 1, 1, 0, 0]]))
    for command in "breach", "plan":
        run(command, "map.tif", "-o", f"{command}.geojson")
        points = pyogrio.read_dataframe(f"{command}.geojson")
        assert (points.geometry.x.tolist(), points["gain_area"].tolist()) == ([500045], [900])


def test_text_from_a_file_stays_text():
    write_text("map.txt", '=.@\n".,\n\x1b.x\n')
    run("label", "map.txt", "--land", '=@",', "--by-class", "-o", "out.csv")
    assert pd.read_csv("out.csv")["value"].tolist() == ["'=", "'@", '"', ","]
    write_text("title.txt", "\x1b[2J\x9b title\n0 1 0 1\n")
    for result in (
        run("info", "map.txt"),
        run("info", "map.txt", "--json"),
        run("label", "map.txt", status=1),
        run("label", "title.txt"),
    ):
        assert not {"\x1b", "\x9b"} & set(result.stdout + result.stderr)


@needs_posix
def test_outputs_are_checked_before_the_map_is_read():
    write_text("old.csv", "old")
    os.mkdir("folder.csv")
    os.mkfifo("pipe.csv")
    for options, status, cause in [
        (["-o", "old.csv"], 1, "--overwrite"),
        (["-o", "folder.csv", "--overwrite"], 1, "not a regular file"),
        (["-o", "no/such.csv"], 1, "folder does not exist"),
        (["-o", "out.xyz"], 2, "extension"),
        (["-o", "pipe.csv", "--overwrite"], 1, "not a regular file"),
        (["-o", "out.csv", "-o", "./out.csv"], 2, "twice"),
    ]:
        assert cause in refusal("label", "missing.txt", *options, status=status)
    assert sorted(os.listdir()) == ["folder.csv", "old.csv", "pipe.csv"]


@needs_posix
def test_an_output_never_replaces_an_input():
    write_text("map.txt", "1 0 1\n")
    write_text("costs.csv", "0,1\n")
    os.symlink("map.txt", "soft.txt")
    os.link("map.txt", "hard.txt")
    for name in "map.txt", "soft.txt", "hard.txt", "costs.csv":
        assert "is an input" in refusal(
            "bridge", "map.txt", "--route", "cost", "--cost", "costs.csv", "-o", name, "--overwrite"
        )
    assert Path("map.txt").read_text() == "1 0 1\n"


@needs_posix
def test_a_dangling_link_stays_a_link_to_an_ordinary_file():
    os.mkdir("results")
    os.symlink("results/real.csv", "link.csv")
    write_text("map.txt", "1 0 1")
    assert "twice" in refusal("label", "map.txt", "-o", "link.csv", "-o", "results/real.csv", status=2)
    run("label", "map.txt", "-o", "link.csv", "-o", "plain.csv")
    assert Path("link.csv").is_symlink()
    assert Path("results/real.csv").read_text() == Path("plain.csv").read_text()
    assert Path("results/real.csv").stat().st_mode == Path("plain.csv").stat().st_mode
    os.symlink("loop.csv", "loop.csv")
    assert "loop.csv" in refusal("label", "map.txt", "-o", "loop.csv", "--overwrite")


@needs_posix
def test_a_named_pipe_beside_an_output_is_not_waited_for(cover):
    os.mkfifo("out.prj")
    assert "not a regular file" in refusal(
        "label", write_raster("map.tif", cover), "-o", "out.asc", "--overwrite"
    )


def test_esri_ascii_refuses_a_position_that_it_cannot_hold(cover):
    write_raster("map.tif", cover, transform=UTM["transform"] * rasterio.Affine.rotation(20))
    assert "rotated" in refusal("label", "map.tif", "-o", "out.asc")


@pytest.mark.parametrize("extension", ["tif", "npy", "asc", "txt", "csv", "png", "gpkg"])
def test_a_full_disk_leaves_every_earlier_file(extension):
    np.save("map.npy", np.random.default_rng(1).random((300, 300)) < 0.4)
    names = ["first.geojson", f"second.{extension}"]
    for name in names:
        write_text(name, "old")
    command = (
        ["plan", "map.npy", "--steps", 1, "-o", names[0]] if extension != "csv" else ["label", "map.npy"]
    )
    assert names[1] in refusal(*command, "-o", names[1], "--overwrite", preexec_fn=capped(FSIZE=4096))
    assert [Path(name).read_text() for name in names] == ["old", "old"]
    assert sorted(os.listdir()) == sorted(["map.npy", *names])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="watches the writing through /proc")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_run_that_is_stopped_leaves_the_earlier_file(name):
    stop = signal.Signals[name]
    np.save("map.npy", np.tile(np.uint8([1, 0]), (6000, 3000)))
    write_text("out.txt", "old")
    process = subprocess.Popen([COMMAND, "label", "map.npy", "-o", "out.txt", "--overwrite"])
    while int(Path(f"/proc/{process.pid}/io").read_text().split()[3]) < 10**5:
        assert process.poll() is None
        time.sleep(0.001)
    process.send_signal(stop)
    assert process.wait() == (130 if stop == signal.SIGINT else -stop)
    assert (Path("out.txt").read_text(), sorted(os.listdir())) == ("old", ["map.npy", "out.txt"])


def test_what_gdal_kept_about_a_replaced_file_goes_with_it(cover):
    write_raster("map.tif", cover)
    elsewhere = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.1, 0, 10, 0, -0.1, 50)}
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
        write_raster("out.tif", cover, mask=cover == 9, profile="baseline", **elsewhere)
    warnings = run("label", "map.tif", "-o", "out.tif", "--overwrite").stderr
    assert "out.tif.aux.xml" in warnings
    assert "out.tif.msk" in warnings
    with rasterio.open("out.tif") as dataset:
        assert (dataset.crs, dataset.transform) == (UTM["crs"], UTM["transform"])
        assert dataset.read_masks(1).all()

    write_text("new.tif.aux.xml", "<PAMDataset/>")
    assert "would be read with it" in refusal("label", "map.tif", "-o", "new.tif")
    assert Path("new.tif.aux.xml").exists()


@pytest.mark.parametrize("is_deleted", [False, True])
def test_the_journal_of_a_replaced_geopackage_goes_with_it(cover, is_deleted):
    run("label", write_raster("map.tif", cover), "-o", "out.gpkg")
    with closing(sqlite3.connect("out.gpkg", isolation_level=None)) as editor:
        editor.execute("pragma journal_mode = wal")
        editor.execute("delete from regions")
        if is_deleted:
            Path("out.gpkg").unlink()
        result = run(
            "label", "map.tif", "--land", 1, "-o", "out.gpkg", *([] if is_deleted else ["--overwrite"])
        )
        assert "out.gpkg-wal belongs to an earlier out.gpkg, and is removed" in result.stderr
        assert len(pyogrio.read_dataframe("out.gpkg")) == ndimage.label(cover == 1)[1]


@pytest.mark.parametrize("code", [8857, 2263])
def test_gdal_reads_the_prj_of_an_epsg_code(cover, code):
    run("label", write_raster("map.tif", cover, crs=f"EPSG:{code}"), "-o", "command.asc")
    landbridge.label(cover, transform=UTM["transform"], crs=pyproj.CRS(code)).save("python.asc")
    for name in "command.asc", "python.asc":
        with rasterio.open(name) as dataset:
            assert lon_lat(dataset.crs, (5e5, 2e5)) == pytest.approx(lon_lat(code, (5e5, 2e5)))
