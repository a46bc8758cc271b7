"""Moving over the ground: barriers, moves, ties, lengths with units, and the default route."""

import pickle

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import ask, refusal, run, write_raster, write_text
from scipy import ndimage

# Two regions on either side of a diagonal road.
ROAD = np.array([[1, 0, 0, 2], [0, 0, 2, 0], [0, 2, 0, 0], [2, 0, 0, 1]], np.uint8)
FAR_CORNERS = np.diag([1, 0, 0, 1]).astype(np.uint8)
DEGREES = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.01, 0, 20, 0, -0.01, 70.03)}


def cells_of(width, height):
    return {"transform": rasterio.Affine(width, 0, 500000, 0, -height, 4650000)}


@pytest.mark.parametrize("route", [["--route", "path"], ["--route", "ground"], ["--cost", "0=1"]])
@pytest.mark.parametrize("command", ["network", "links", "corridors"])
def test_a_diagonal_barrier_holds_unless_steps_may_squeeze(command, route):
    question = command, write_raster("road.tif", ROAD), "--land", 1, "--block", 2, "-c", 8, *route
    assert ask(*question)["group_count"] == 2
    assert ask(*question, "--squeeze")["group_count"] == 1


def test_an_infinite_cost_is_a_barrier_too():
    assert landbridge.label(ROAD, land=1, cost={0: 1, 2: None}, moves=8).network().group_count == 2
    squeezed = landbridge.label(ROAD, land=1, cost={0: 1, 2: None}, moves=8, squeeze=True)
    assert squeezed.network().group_count == 1


def test_join_still_joins_land_across_a_corner():
    assert landbridge.label(ROAD, land=1, block=2, connectivity=8).join().group_count == 1


def test_rank_does_not_cross_a_barrier():
    path = write_raster("map.tif", np.array([[1, 2, 1]], np.uint8))
    ranking = ask("rank", path, "--block", 2, "--dispersal", "300m")
    assert (ranking["route"], ranking["group_count"]) == ("ground", 2)
    assert landbridge.label([[1, 2, 1]], block=2, cell_size=30).rank("300m").group_count == 2


@pytest.mark.parametrize(
    ("options", "length"),
    [
        ({}, 5),
        ({"connectivity": 8}, 2 * 2**0.5),
        ({"moves": 8}, 2 * 2**0.5),
        ({"cell_size": 30}, 60 * 2**0.5),
        ({"cell_size": 30, "connectivity": 8, "moves": 4}, 150),
    ],
)
def test_the_moves_are_8_on_the_ground_and_else_the_connectivity(options, length):
    ground = landbridge.label(FAR_CORNERS, **options).bridge(route="ground")
    cost = landbridge.label(FAR_CORNERS, cost={0: 3}, **options).bridge()
    assert (ground.length, cost.length) == pytest.approx((length, 3 * length))


def test_a_path_keeps_to_the_connectivity_and_says_so():
    summary = run("bridge", write_raster("map.tif", FAR_CORNERS), "--moves", 8).stdout
    assert "path bridge measures 5 cells" in summary
    assert "--moves has no effect" in summary


def test_side_cells_join_the_regions_but_are_not_on_the_course():
    network = landbridge.label(FAR_CORNERS, cell_size=30).network(route="ground")
    assert network.bridges[0].cells.tolist() == [[0, 1], [1, 1], [1, 2], [2, 2], [2, 3]]
    assert network.table()["ground_length"] == pytest.approx([90 * 2**0.5])
    assert len(network.to_geopandas().geometry[0].coords) == 2


@pytest.mark.parametrize("seed", range(4))
def test_the_cells_of_a_network_with_8_moves_make_its_groups(seed):
    values = np.random.default_rng(seed).choice(3, (20, 30), p=[0.6, 0.1, 0.3])
    network = landbridge.label(values, land=1, block=2, cell_size=30).network(route="ground")
    assert not network.mask()[values != 0].any()
    assert ndimage.label((values == 1) | network.mask())[1] == network.group_count


def test_of_equal_paths_the_straight_one_is_taken():
    cave = write_text("cave.txt", "#######\n#.###.#\n#######\n")
    for command in "network", "links":
        dug = run(command, cave, "-c", 8, "--land", ".", "--fill", "+", "-o", "-").stdout
        assert dug == "#######\n#.+++.#\n#######\n"


@pytest.mark.parametrize(
    ("command", "place", "options", "route"),
    [
        ("network", {}, [], "path"),
        ("network", cells_of(31.530, 31.525), [], "path"),
        ("network", cells_of(30, 31), [], "ground"),
        ("network", DEGREES, [], "ground"),
        ("network", {}, ["--cost", "0=1"], "cost"),
        ("corridors", {}, [], "ground"),
        ("corridors", {}, ["--cost", "0=1"], "cost"),
        ("rank", DEGREES, ["--dispersal", "1km"], "edge"),
        ("rank", {}, ["--dispersal", "1km", "--gap", 0], "ground"),
        ("rank", {}, ["--dispersal", "1km", "--block", 9, "--cost", "0=1"], "cost"),
    ],
)
def test_the_default_route_is_taken_and_named(command, place, options, route):
    question = command, write_raster("map.tif", FAR_CORNERS, **place), *options
    assert ask(*question)["route"] == route
    assert f" {route} " in run(*question).stdout


def test_costs_choose_their_route_in_python_and_corridors_of_cells_count_them():
    assert landbridge.label(FAR_CORNERS, cost={0: 2}).network().route == "cost"
    assert landbridge.label(FAR_CORNERS).corridors().route == "path"


def test_the_nearest_region_on_longitude_and_latitude_is_the_nearest_on_the_ground():
    values = np.zeros((6, 8), np.uint8)
    values[0, 0] = values[0, 6] = values[4, 0] = 1
    table = landbridge.label(write_raster("north.tif", values, **DEGREES)).nearest().table()
    assert (table["to_id"][0], table["ground_length"][0]) == (2, pytest.approx(2290, rel=0.01))


def test_a_path_counts_nearly_square_cells_for_a_distance():
    path = write_raster(
        "map.tif", np.array([[1] + [0] * 9 + [1] + [0] * 10 + [1]], np.uint8), **cells_of(31.53, 31.525)
    )
    assert ask("network", path, "--route", "path", "--max-length", "300m")["bridge_count"] == 1


def test_advice_names_a_route_that_the_command_takes():
    question = "corridors", write_raster("map.tif", FAR_CORNERS, **cells_of(10, 40)), "--slack", "50m"
    assert "try --route ground" in refusal(*question, "--route", "path", status=2)
    assert ask(*question, "--route", "ground")["bridge_count"] == 1


def test_a_length_on_the_ground_needs_its_unit():
    question = "network", write_raster("map.tif", FAR_CORNERS), "--route", "ground", "--max-length"
    assert "write 90m" in refusal(*question, 90, status=2)
    assert [ask(*question, length)["bridge_count"] for length in (0, "80m", "90m", "inf")] == [0, 0, 1, 1]


def test_a_distance_on_the_cost_route_is_its_cost_where_cells_cost_1():
    question = "network", write_raster("map.tif", np.array([[1, 0, 1]], np.uint8)), "--cost", "0=10"
    assert [ask(*question, "--max-length", length)["bridge_count"] for length in ("299m", "0.3km")] == [0, 1]
    assert "300 m is taken as 300 cost units" in run(*question, "--max-length", "300m").stdout


@pytest.fixture
def cores():
    """A map of resistances, whose nodata cuts the third core off."""
    write_raster("map.tif", np.array([[9, 2, 5, 9, 0, 9]], np.uint8), nodata=0)
    return "map.tif", "--regions", write_raster("cores.tif", np.array([[7, 0, 0, 8, 0, 21]], np.uint8))


def test_corridors_between_given_regions_ask_what_the_map_means(cores):
    message = refusal("corridors", *cores, status=2)
    assert all(way in message for way in ("--route cost", "--cost ", "--route ground"))


def test_corridors_count_their_groups_and_name_what_they_cannot_reach(cores):
    assert ask("corridors", *cores, "--route", "ground")["group_count"] == 2
    assert "to 1 region: 21." in run("corridors", *cores, "--route", "ground").stdout


def test_a_maps_own_values_are_costs_only_without_a_palette(cores):
    assert "own values, from 2 to 5, are taken as the costs" in run("links", *cores, "--route", "cost").stdout
    with rasterio.open("map.tif", "r+") as dataset:
        dataset.write_colormap(1, {2: (0, 90, 0, 255)})
    assert "palette" in refusal("links", *cores, "--route", "cost", status=2)
    assert ask("links", *cores, "--cost", "2..9=1")["total_length"] == 60


def test_a_pickle_keeps_the_moves_and_the_barriers():
    regions = landbridge.label(ROAD, land=1, block=2, moves=8, squeeze=True)
    ranking = pickle.loads(pickle.dumps(regions)).rank(9)
    assert (ranking.route, ranking.bridges[0].length) == ("ground", pytest.approx(2 * 2**0.5))
