"""The map afterwards, and answers on standard output."""

import os
from pathlib import Path

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import ROOT, UTM, ask, refusal, run, write_raster, write_text


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (".#.\n###\n", "--land . --fill +", ".+.\n###\n"),
        (".#.\n###\n", "--land . --fill █", ".█.\n###\n"),
        (".,#,.\n#,#,#\n", "--land . --fill .", ".,.,.\n#,#,#\n"),
        ("101\n000\n", "--fill 7", "171\n000\n"),
        ("1;0;1\n0;0;NA\n", "--fill -0.5", "1;-0.5;1\n0;0;NA\n"),
        ("1\t0\t1\n0\t0\t0\n", "--fill 300", "1\t300\t1\n0\t0\t0\n"),
        ("1 NA 1\n0 0 NA\n", "--fill 2 --nodata-as gap", "1 2 1\n0 0 NA\n"),
        ("2 3\n1 0 1\n0 0 0\n", "--fill 1", "2 3\n1 1 1\n0 0 0\n"),
        (
            "type octile\nheight 1\nwidth 3\nmap\n.@.\n",
            "--fill .",
            "type octile\nheight 1\nwidth 3\nmap\n...\n",
        ),
    ],
)
def test_a_text_map_comes_back_in_its_own_style(text, options, expected):
    result = run("network", "-", *options.split(), "-o", "-", "-o", "out.txt", stdin=text)
    assert result.stdout == Path("out.txt").read_text() == expected
    assert "join" in result.stderr


def test_a_cave_is_joined_in_a_pipe():
    cave = (ROOT / "examples" / "cave.txt").read_text()
    joined = run("network", "-", "--land", ".", "--fill", ".", "-o", "-", "--show", stdin=cave).stdout
    assert ask("label", "-", "--land", ".", stdin=joined)["region_count"] == 1
    assert sum(before != after for before, after in zip(cave, joined, strict=True)) == 11


def test_without_fill_standard_output_gets_the_table():
    assert run("plan", "-", "-o", "-", "-o", "out.csv", stdin="1 0 1").stdout == Path("out.csv").read_text()
    assert not Path("-").exists()


@pytest.mark.parametrize(
    ("dtype", "nodata"), [("uint8", 3), ("int16", -9), ("float32", np.nan), ("float64", -1e30)]
)
@pytest.mark.parametrize("extension", ["tif", "asc"])
def test_a_raster_keeps_its_values_type_and_nodata(cover, dtype, nodata, extension):
    values = np.tile(np.where(cover == 3, nodata, cover).astype(dtype), (5, 5))
    args = "network", write_raster("map.tif", values, nodata=nodata, tiled=True), "--land", 1
    run(*args, "-o", "marks.npy")
    run(*args, "--fill", 41, "-o", f"after.{extension}")
    with rasterio.open("map.tif") as before, rasterio.open(f"after.{extension}") as after:
        expected = before.read(1, masked=True)
        expected[np.load("marks.npy") == 2] = 41
        np.testing.assert_array_equal(
            after.read(1, masked=True).astype(float).filled(99), expected.filled(99)
        )
        assert (after.transform, after.crs) == (before.transform, before.crs)
        assert extension == "asc" or after.dtypes == before.dtypes
    assert (expected == 41).any()


def test_a_palette_and_a_mask_are_kept():
    write_raster("map.tif", np.uint8([[1, 0, 1, 5]]), mask=np.array([[True, True, True, False]]))
    with rasterio.open("map.tif", "r+") as dataset:
        dataset.write_colormap(1, {0: (9, 8, 7, 255), 1: (0, 128, 0, 255)})
    run("network", "map.tif", "--fill", 1, "-o", "after.tif")
    with rasterio.open("after.tif") as after:
        assert after.read(1, masked=True).tolist() == [[1, 1, 1, None]]
        assert [after.colormap(1)[value][:3] for value in (0, 1)] == [(9, 8, 7), (0, 128, 0)]


def test_burns_are_kept_and_what_is_clipped_away_is_masked():
    def shape(kind, coordinates):
        return {"type": kind, "coordinates": coordinates}

    values, place = np.uint8([[1, 0, 1], [0, 0, 0]]), {"transform": rasterio.Affine(1, 0, 0, 0, -1, 2)}
    clip = shape("Polygon", [[(0, 0), (2, 0), (2, 1), (3, 1), (3, 2), (0, 2), (0, 0)]])
    with pytest.warns(UserWarning, match="CRS"):
        regions = landbridge.label(values, land=1, clip=clip, burn=[(shape("Point", (0.5, 0.5)), 7)], **place)
    regions.network().save("after.tif", fill=4)
    with rasterio.open("after.tif") as after:
        assert after.read(1, masked=True).tolist() == [[1, 4, 1], [7, 0, None]]


def test_python_reads_a_file_again_from_the_folder_that_it_was_in():
    network = landbridge.label(write_text("map.txt", "#.#\n"), land="#").network()
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    network.save("after.txt", fill="#")
    network.save("after.npy", fill="+")
    assert (Path("after.txt").read_text(), np.load("after.npy").tolist()) == ("###\n", [list("#+#")])
    write_text("../map.txt", "#..#\n")
    with pytest.raises(ValueError, match="has changed"):
        network.save("again.txt", fill="#")


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64])
def test_an_array_is_filled(dtype):
    landbridge.label(np.array([[1, 0, 1]], dtype)).network().save("after.npy", fill=1)
    assert np.load("after.npy").tolist() == [[1, 1, 1]]


def test_a_value_that_the_map_cannot_hold_is_refused():
    write_raster("map.tif", np.uint8([[1, 0, 1]]), **UTM)
    for args, cause in [
        (["map.tif", "--fill", 300, "-o", "out.tif"], "does not fit the map's type, uint8"),
        (["map.tif", "--fill", "x", "-o", "out.tif"], "a number"),
        ([write_text("packed.txt", "101\n000"), "--fill", 10, "-o", "-"], "one digit"),
        ([write_text("cave.txt", "#.#"), "--land", "#", "--fill", "##", "-o", "-"], "a symbol"),
        (["cave.txt", "--land", "#", "--fill", "#", "-o", "out.tif"], ".txt or .npy"),
    ]:
        assert cause in refusal("network", *args, status=2)


@pytest.mark.parametrize("declared", [None, 0])
@pytest.mark.parametrize("output", ["after.tif", "after.asc", "after.txt"])
def test_the_map_afterwards_has_the_nodata_that_was_named(declared, output):
    write_raster("map.tif", np.array([[1, 0, 1], [9, 0, 9]], np.uint8), nodata=declared)
    run("network", "map.tif", "--nodata", 9, "--fill", 1, "-o", output)
    assert (ask("info", output)["nodata_cells"], ask("label", output)["land_cells"]) == (2, 3)


def test_nodata_that_a_raster_declares_is_still_nodata_in_text():
    write_raster("map.tif", np.array([[1, 0, 1], [9, 0, 9]], np.uint8), nodata=9)
    assert run("network", "map.tif", "--fill", 1, "-o", "-").stdout == "1 1 1\nNA 0 NA\n"


def test_only_the_commonest_symbol_is_dug_unless_others_are_named():
    level = write_text("level.txt", "#.@.>.#\n")
    join = "join", level, "--land", ".", "--fill", ".", "-o", "-"
    assert "'>', '@'" in refusal(*join, status=2)
    assert run(*join, "--gap", "@>").stdout == run(*join, "--cost", "#@>=1").stdout == "#.....#\n"
    write_text(level, "@.#.##..>\n")
    assert run(*join).stdout == "@.......>\n"


def test_the_nodata_value_is_no_fill():
    write_raster("map.tif", np.uint8([[1, 0, 1]]), nodata=9)
    assert "nodata" in refusal("bridge", "map.tif", "--fill", 9, "-o", "out.tif", status=2)


@pytest.mark.parametrize("options", [{}, {"land": 1}])
def test_an_array_that_has_changed_is_refused(options):
    values = np.uint8([[1, 0, 1, 0]])
    network = landbridge.label(values, **options).network()
    network.save("before.npy", fill=2)
    values[0, 3] = 5
    with pytest.raises(ValueError, match="has changed"):
        network.save("after.npy", fill=2)
