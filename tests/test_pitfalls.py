"""Ways in which tools of this kind have failed their users. Those of Dask are in test_dask.py."""

import resource

import landbridge
import numpy as np
import pyproj
import pytest
import rasterio
from conftest import UTM, ask, refusal, run, write_raster
from rasterio.windows import Window
from scipy import ndimage, spatial
from scipy.sparse import csgraph


def memory_limit(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))


def test_longitude_and_latitude_are_measured_on_the_ellipsoid():
    transform = rasterio.Affine(0.001, 0, 10, 0, -0.001, 60)
    regions = landbridge.label([[1, 0, 0, 1]], transform=transform, crs=4326)
    geod = pyproj.Geod(ellps="WGS84")
    area, perimeter = geod.polygon_area_perimeter([10, 10, 10.001, 10.001], [60, 59.999, 59.999, 60])
    assert (regions.table()["area"][0], regions.table()["perimeter"][0]) == pytest.approx((area, perimeter))
    assert regions.bridge(route="euclidean").length == pytest.approx(
        geod.inv(10.0005, 59.9995, 10.0035, 59.9995)[2]
    )


def test_width_and_height_are_kept_apart():
    assert (
        landbridge.label([[1, 0, 0, 0, 1], [0] * 5, [1, 0, 0, 0, 0]], cell_size=(10, 40))
        .bridge(route="euclidean")
        .length
        == 40
    )


def test_a_cell_size_is_not_rounded():
    side = 31.530298224786595
    write_raster("map.tif", np.uint8([[1]]), transform=rasterio.Affine(side, 0, 0, 0, -side, 0))
    assert ask("info", "map.tif")["cell_size"] == [side, side]
    assert landbridge.label("map.tif", land=1).table()["area"][0] == side * side


@pytest.mark.parametrize(
    ("route", "length"), [("path", 1), ("straight", 1), ("euclidean", 2), ("cost --cost 0=3", 3)]
)
def test_a_million_regions_need_little_memory(route, length):
    np.save("map.npy", np.tile(np.uint8([[1, 0], [0, 0]]), (1000, 1000)))
    found = ask("network", "map.npy", "--route", *route.split(), "--threads", 2, preexec_fn=memory_limit(700))
    assert (found["region_count"], found["total_length"]) == (10**6, length * (10**6 - 1))


def sparse_raster(rows, cols, patches):
    profile = {
        "driver": "GTiff",
        "dtype": "uint8",
        "tiled": True,
        "sparse_ok": True,
        "compress": "deflate",
        **UTM,
    }
    with rasterio.open(
        "huge.tif", "w", count=1, height=rows, width=cols, blockxsize=1024, blockysize=1024, **profile
    ) as dataset:
        for row, col in patches:
            dataset.write(np.ones((1, 3, 3), np.uint8), window=Window(col, row, 3, 3))
    return "huge.tif"


def test_nothing_wraps_past_2_to_the_32_cells():
    """All is land but a ring of 8 cells around one, so a size passes 32 bits too."""
    rows, cols = 66_000, 65_537
    sparse_raster(rows, cols, [(rows - 5, cols - 5)])
    with rasterio.open("huge.tif", "r+") as dataset:
        dataset.write(np.zeros((1, 1, 1), np.uint8), window=Window(cols - 4, rows - 4, 1, 1))
    regions = landbridge.label("huge.tif", land=0)
    assert regions.sizes.tolist() == [rows * cols - 9, 1]
    assert regions.table()["centroid_row"].tolist() == [pytest.approx((rows - 1) / 2), rows - 4]
    assert regions.bridge().end == (rows - 4, cols - 4)
    assert regions.plan().table()["merged_cells"].tolist() == [rows * cols - 7]
    found = ask("breach", "huge.tif", "--land", 0, "--threads", 2, preexec_fn=memory_limit(1000))
    assert found["largest_if_opened"] == rows * cols - 7 > 2**32


def test_memory_that_cannot_be_had_is_a_clear_error():
    message = refusal("label", sparse_raster(161_190, 104_424, []), preexec_fn=memory_limit(500))
    assert "huge.tif: not enough memory" in message


def test_one_lone_patch_spoils_no_other_distance():
    nearest = landbridge.label([[1, 0, 1, 2]], by_class=True).nearest(route="euclidean")
    assert (nearest.bridge_count, nearest.total_length) == (2, 4)
    table = nearest.table()
    assert (table["to_id"][2], np.isnan(table["length"][2]), table["start_row"][2]) == (0, True, -1)


def test_regions_do_not_wrap():
    assert (
        landbridge.label([[1, 0, 1]], transform=(120, 0, -180, 0, -10, 5), crs=4326, connectivity=8).count
        == 2
    )
    assert landbridge.label([[0] * 63 + [1], [1] + [0] * 63], connectivity=8).count == 2


def test_classes_compare_exactly():
    values = [[1.0, np.nextafter(1, 2), 1.5, 0.0, -0.0]]
    assert landbridge.label(values, land="0..", by_class=True).labels().tolist() == [[1, 2, 3, 4, 4]]


def test_nodata_is_not_lost_in_the_output():
    landbridge.label([[1, np.nan, 0, 2]], block=2, cell_size=1).save("out.tif")
    with rasterio.open("out.tif") as written:
        assert written.read(1, masked=True).tolist() == [[1, None, 0, 0]]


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
    network = landbridge.label(values, connectivity=8, cost=costs).network(route="cost")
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


def test_a_plan_does_not_make_the_same_join_twice():
    values = np.tile([1, 1, 0, 1, 1, 0, 1], (20, 1))
    assert landbridge.label(values).plan(20).table()["col"].tolist() == [2, 5]
