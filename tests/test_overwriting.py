"""An output replaces nothing but its own earlier self, and is not misread through the files beside it."""

import csv
import os
import subprocess
from pathlib import Path

import geopandas
import numpy as np
import pytest
import rasterio
import shapely
from conftest import COMMAND, refusal, run, write_raster, write_text
from shapes import blank_map, write_shapes

SQUARE = shapely.box(2, 2, 9, 9)
WORLD_FILE = "30\n0\n0\n-30\n500015\n4649985\n"


@pytest.fixture
def map_tif():
    return write_raster("map.tif", np.array([[1, 0, 0, 1]], np.uint8))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_a_file_that_appears_during_the_work_is_kept():
    os.mkfifo("map.txt")
    slow = subprocess.Popen(
        [COMMAND, "label", "map.txt", "-o", "a.npy", "-o", "out.csv"], stderr=subprocess.PIPE
    )
    with open("map.txt", "w") as pipe:
        write_text("out.csv", "the other run's")
        pipe.write("1 0 1\n")
    assert b"--overwrite" in slow.communicate()[1]
    assert (slow.returncode, Path("out.csv").read_text()) == (1, "the other run's")
    assert not Path("a.npy").exists()


def test_of_runs_that_race_to_one_output_only_one_succeeds():
    write_raster("map.tif", np.random.default_rng(0).integers(0, 2, (300, 300), np.uint8))
    command = [COMMAND, "label", "map.tif", "-o", "out.csv"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(3)]
    assert sorted(process.wait() for process in runs) == [0, 1, 1]


def test_the_prj_of_a_shapefile_is_not_rewritten(map_tif):
    geopandas.GeoDataFrame(geometry=[SQUARE], crs=4326).to_file("site.shp")
    before = Path("site.prj").read_bytes()
    assert "site.shp" in refusal("label", map_tif, "-o", "site.asc", "--overwrite")
    assert "site.shp" in refusal("label", write_text("map.txt", "1 0 1"), "-o", "site.asc", "--overwrite")
    assert Path("site.prj").read_bytes() == before
    assert not Path("site.asc").exists()


def test_a_prj_of_the_same_crs_is_shared(map_tif):
    write_shapes("site.shp", [SQUARE])
    before = Path("site.prj").read_bytes()
    run("label", map_tif, "-o", "site.asc")
    assert Path("site.prj").read_bytes() == before


@pytest.mark.parametrize(
    ("output", "stale"), [("out.tif", "out.tfw"), ("out.png", "out.pgw"), ("out.asc", "out.prj")]
)
def test_a_stale_side_file_does_not_place_a_new_output(output, stale):
    write_text(stale, WORLD_FILE if stale.endswith("w") else rasterio.CRS.from_epsg(32633).to_wkt())
    assert stale in refusal("label", write_text("map.txt", "1 0 1"), "-o", output)
    assert stale in run("label", "map.txt", "-o", output, "--overwrite").stderr
    assert not Path(stale).exists()


def test_a_geopackage_with_other_layers_is_not_replaced(map_tif):
    run("join", map_tif, "-o", "out.gpkg")
    run("network", map_tif, "-o", "out.gpkg", "--overwrite")
    geopandas.GeoDataFrame(geometry=[SQUARE], crs=4326).to_file("out.gpkg", layer="field notes")
    before = Path("out.gpkg").read_bytes()
    assert "field notes" in refusal("network", map_tif, "-o", "out.gpkg", "--overwrite")
    assert Path("out.gpkg").read_bytes() == before


def test_a_name_that_is_a_number_stays_as_it_is_in_a_csv():
    names = ["-12", "+3.5", "-1e3", "-1+2", "=1", "-inf"]
    write_shapes("sites.gpkg", [shapely.box(3 * n, 0, 3 * n + 2, 2) for n in range(6)], name=names)
    rows = csv.DictReader(
        run("label", blank_map(), "--regions", "sites.gpkg", "--id", "name", "-o", "-").stdout.split()
    )
    assert [row["name"] for row in rows] == ["-12", "+3.5", "-1e3", "'-1+2", "'=1", "'-inf"]


@pytest.mark.skipif(os.name != "nt", reason="only Windows cannot replace a file that is open")
def test_an_open_file_is_refused_and_nothing_is_left():
    write_text("map.txt", "1 0 1")
    with open(write_text("out.csv", "old")):
        assert "has it open" in refusal("label", "map.txt", "-o", "new.csv", "-o", "out.csv", "--overwrite")
    assert sorted(os.listdir()) == ["map.txt", "out.csv"]
