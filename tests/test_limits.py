"""Small files that would take endless time or memory are read, or refused, within a cap on both."""

import gzip
import json
import sqlite3
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import ask, refusal, run, write_raster, write_text
from shapely import box
from shapes import blank_map, frame, on_map

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it limits memory as Linux does")

MEBIBYTE = 2**20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (800 * MEBIBYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def write_padded(path, start, filler=b" ", mebibytes=2000):
    Path(path).write_bytes(
        gzip.compress(start) + gzip.compress(filler * (MEBIBYTE // len(filler))) * mebibytes
    )
    return path


@pytest.mark.parametrize("filler", [b" ", b"\n", b"0"])
def test_a_padded_esri_grid(filler):
    start = b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 0\n0 1"
    assert "padding" in refusal("label", write_padded("map.asc.gz", start, filler), preexec_fn=cap)


def test_other_padded_files():
    assert "unpacks to over" in refusal("label", write_padded("map.txt.gz", b"1 0\n0 1"), preexec_fn=cap)
    shapes = write_padded("shapes.geojson.gz", b'{"type": "FeatureCollection", "features": []}')
    assert "unpacks to over" in refusal("label", blank_map(), "--clip", shapes, preexec_fn=cap)
    assert "blank lines" in refusal("label", write_padded("map.txt.gz", b"1 0", b"\n", 100), preexec_fn=cap)


def test_a_padded_archive():
    with zipfile.ZipFile("shapes.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("shapes.shp", bytes(257 * MEBIBYTE))
    assert "unpacks to over" in refusal("label", blank_map(), "--clip", "shapes.zip", preexec_fn=cap)


def test_geojson_with_many_sparse_tags():
    point = on_map(box(1, 1, 2, 2)).centroid.__geo_interface__
    features = [
        {"type": "Feature", "geometry": point, "properties": {f"tag {number % 5000}": 1}}
        for number in range(20_000)
    ]
    write_text("tags.geojson", json.dumps({"type": "FeatureCollection", "crs": None, "features": features}))
    assert ask("label", blank_map(), "--burn", "tags.geojson:tag 7=1=5", preexec_fn=cap)["land_cells"] == 1


@pytest.mark.parametrize(
    "rows", ["SELECT geom FROM shapes, endless", "SELECT geom FROM endless, shapes WHERE n < 0"]
)
def test_a_layer_that_is_an_endless_view(rows):
    frame([box(1, 1, 9, 9).segmentize(0.1)]).to_file("shapes.gpkg")
    database = sqlite3.connect("shapes.gpkg", isolation_level=None)
    endless = "WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM endless)"
    database.execute(f"CREATE VIEW layer AS {endless} {rows}")
    database.execute("UPDATE gpkg_geometry_columns SET table_name = 'layer'")
    database.close()
    assert "is a view that" in refusal("label", blank_map(), "--clip", "shapes.gpkg", preexec_fn=cap)


@pytest.mark.parametrize("side", [2, 5000])
def test_vrts_that_name_each_other_many_times(side):
    name = write_raster("0.tif", np.ones((2, 2), np.uint8))
    for level in range(1, 5):
        sources = "".join(
            f"<SimpleSource><SourceFilename>{'./' * copy}{name}</SourceFilename></SimpleSource>"
            for copy in range(100)
        )
        size = f'rasterXSize="{side}" rasterYSize="{side}"'
        name = write_text(
            f"{level}.vrt", f"<VRTDataset {size}><VRTRasterBand>{sources}</VRTRasterBand></VRTDataset>"
        )
    assert "it places files more than" in refusal("label", name, preexec_fn=cap)


def test_xml_that_is_nested_without_end():
    deep = '<a b="/>">' * 100_000
    assert "nested more than" in refusal("label", write_text("map.vrt", f"<VRTDataset>{deep}"))
    assert "nested more than" in refusal(
        "label", blank_map(), "--clip", write_text("shapes.kml", f"<kml>{deep}")
    )


@pytest.mark.parametrize(
    "question", [["rank", "--dispersal", "300m"], ["corridors", "--route", "cost", "--cost", "0=1"]]
)
def test_a_name_of_any_length_or_content_stays_text(question):
    names = ["a" * 70_000, "\x1b]0;title\x07\x9b2J\u202e"]
    frame([box(1, 1, 4, 4), box(8, 1, 12, 4)], name=names).to_file("shapes.gpkg")
    args = question[0], blank_map(), *question[1:], "--regions", "shapes.gpkg", "--id", "name"
    summary = run(*args, preexec_fn=cap)
    assert len(summary.stdout) < 5000
    for result in summary, run(*args, "-o", "-"), run(*args, "--json"):
        assert not set(result.stdout + result.stderr) & set("\x1b\x07\x9b\u202e")


def test_xml_with_too_many_tags():
    shapes = write_padded("shapes.kml.gz", b"<kml>", b"<a/>", 40)
    assert "tags" in refusal("label", blank_map(), "--clip", shapes, preexec_fn=cap)


def test_a_line_without_end():
    start = b"ncols 30000\nnrows 30000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1"
    assert "line 6: this line is longer" in refusal(
        "label", write_padded("map.asc.gz", start), preexec_fn=cap
    )
