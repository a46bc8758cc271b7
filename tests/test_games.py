"""Tunnels that keep out of the border, and tunnels for a wide unit."""

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import ask, refusal, run, write_raster, write_text
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

# The short way between the two rooms leads through the outer wall.
WALLED = "#####\n#.X.#\n##X##\n#####\n#####\n"


def cave(seed):
    floor = ndimage.median_filter(np.random.default_rng(seed).random((30, 70)) < 0.42, 3)
    return np.pad(floor, 1)


def places(floor, width):
    return sliding_window_view(floor, (width, width)).all(axis=(2, 3))


@pytest.mark.parametrize("command", ["network", "links", "join"])
def test_nothing_digs_through_a_kept_border(command):
    dig = command, write_text("cave.txt", WALLED), "--land", ".", "--block", "X", "--fill", "+", "-o", "-"
    assert run(*dig).stdout.startswith("#+++#")
    assert run(*dig, "--keep-border").stdout == "#####\n#.X.#\n#+X+#\n#+++#\n#####\n"


def test_land_that_is_dropped_from_the_border_is_kept_too():
    floor = np.array([[1, 1, 0, 1, 0, 1, 1]])
    assert not landbridge.label(floor, min_cells=2, keep_border=True).network().mask().any()
    assert landbridge.label(floor, keep_border=True).count == 3


def test_a_kept_border_is_not_nodata():
    path = write_raster("map.tif", np.uint8([[9, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]]), nodata=9)
    assert ask("rank", path, "--dispersal", "1km", "--keep-border")["value"] == pytest.approx((2 / 11) ** 2)
    run("network", path, "--keep-border", "-o", "out.tif")
    with rasterio.open("out.tif") as dataset:
        assert np.argwhere(dataset.read_masks(1) == 0).tolist() == [[0, 0]]


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_wide_unit_can_reach_every_place_where_it_could_stand(seed, width, connectivity):
    floor, touching = cave(seed), ndimage.generate_binary_structure(2, connectivity // 4)
    rooms = landbridge.label(floor, connectivity=connectivity, keep_border=True)
    network = rooms.network(width=width)
    dug = network.mask()
    assert not dug[floor].any()
    assert dug.sum() == dug[1:-1, 1:-1].sum()
    before, after = places(floor, width), ndimage.label(places(floor | dug, width), touching)[0]
    assert len(np.unique(after[before])) == network.group_count == 1
    assert network.region_count == ndimage.label(before, touching)[1] == len(network.table("regions")["id"])
    roomy = np.unique(rooms.labels()[: 1 - width, : 1 - width][before])
    assert network.small_region_count == rooms.count - len(roomy) > 0
    assert {tuple(cell) for bridge in network.bridges for cell in bridge.cells} == set(
        zip(*dug.nonzero(), strict=True)
    )


def test_a_narrow_passage_is_widened_and_a_small_room_is_counted():
    question = "links", write_text("cave.txt", "..##..#.\n......##\n"), "--land", ".", "--width", 2
    result = run(*question, "--fill", "+", "-o", "-", "-o", "report.html")
    assert result.stdout == "..++..#.\n......##\n"
    assert "2 separate areas; 1 region is too small" in result.stderr
    facts = ask(*question, "-o", "figure.png", "-o", "links.gpkg")
    assert [facts[key] for key in ("width", "small_region_count", "total_length")] == [2, 1, 3]
    assert ask(*question[:-1], 99)["small_region_count"] == 2


@pytest.mark.parametrize(
    "options", [["--route", "edge"], ["--cost", "0=1"], ["--regions", "map.tif"]], ids=str
)
def test_a_width_is_only_for_paths_between_found_regions(options):
    path = write_raster("map.tif", np.uint8([[1, 0, 1]]))
    assert "--width" in refusal("network", path, "--width", 2, *options, status=2)
