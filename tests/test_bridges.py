"""Bridges, and the costs and barriers that they meet."""

import re

import landbridge
import numpy as np
import pytest
from conftest import ask, refusal, run, write_raster, write_text
from scipy import ndimage, spatial
from scipy.sparse import csgraph


def test_one_lone_patch_spoils_no_other_distance():
    nearest = landbridge.label([[1, 0, 1, 2]], by_class=True).nearest(route="euclidean")
    assert (nearest.bridge_count, nearest.total_length) == (2, 4)
    table = nearest.table()
    assert (table["to_id"][2], np.isnan(table["length"][2]), table["start_row"][2]) == (0, True, -1)


def test_links_beside_nodata_are_the_least_cost_ones():
    rng = np.random.default_rng(3)
    values = rng.choice([1, 0, np.nan], (14, 14), p=[0.06, 0.64, 0.3])
    costs = rng.uniform(1, 9, values.shape) * (values == 0)
    cells = np.argwhere(~np.isnan(values))
    price = costs[tuple(cells.T)]
    steps = spatial.distance.cdist(cells, cells)
    # Land costs nothing, so the spanning tree of land cells is that of the regions.
    graph = csgraph.csgraph_from_dense(
        np.where(steps < 1.5, steps * (price[:, None] + price) / 2, np.inf), np.inf
    )
    distances = csgraph.dijkstra(graph)[np.ix_(price == 0, price == 0)]
    tree = csgraph.minimum_spanning_tree(np.where(np.isfinite(distances), distances + 1, 0))
    network = landbridge.label(values, connectivity=8, cost=costs, squeeze=True).network()
    assert network.total_length == pytest.approx((tree.data - 1).sum())


def test_no_nearest_distance_is_too_long():
    labels, count = ndimage.label(
        ndimage.gaussian_filter(np.random.default_rng(2).random((150, 150)), 2) > 0.55
    )
    expected = [
        ndimage.distance_transform_edt(labels != n)[(labels != n) & (labels > 0)].min()
        for n in range(1, count + 1)
    ]
    np.testing.assert_allclose(
        landbridge.label(labels).nearest(route="euclidean").table()["length"], expected
    )


def test_one_island_has_no_bridge_and_a_cut_map_no_answer():
    assert run("judge", 2146, stdin="2\n1 1\n0 0\n").stdout == "-1\n"
    assert "No bridge" in run("bridge", "-", stdin="1 1 0\n").stdout
    assert "line 3: the input is cut short" in refusal("judge", 2146, stdin="3\n1 0 1\n0 0 0\n")


@pytest.mark.parametrize("options", [["--min-cells", 2], ["--gap", "0,5"]])
def test_the_advice_on_a_value_without_a_cost_works(options):
    args = (
        "bridge",
        write_text("map.txt", "1 1 0 1 5 1 1"),
        "--land",
        1,
        *options,
        "--route",
        "cost",
        "--cost",
    )
    table = "0=1,5=1" if "--min-cells" in options else "0=1"
    message = refusal(*args, table)
    assert "--block" not in message
    (value,) = re.findall(r"(\d)=inf", message)
    assert ask(*args, f"{table},{value}=2")["bridge"] is not None
    assert run(*args, f"{table},{value}=inf").stderr == ""


def test_cells_that_a_cost_blocks_count_as_blocked():
    args = "bridge", "-", "--land", 1, "--route", "cost", "--cost", "0=1,9=inf"
    assert "50.0% land, 25.0% blocked" in run(*args, stdin="1 0 1 9").stdout
    write_raster("map.tif", np.uint8([[1, 0, 1, 0]]))
    write_raster("costs.tif", np.float32([[np.nan, 1, 1, np.nan]]))
    assert "25.0% blocked" in run("bridge", "map.tif", "--route", "cost", "--cost-map", "costs.tif").stdout
