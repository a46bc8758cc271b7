"""`flow`: against Circuitscape's and Omniscape's own results and a sparse direct solver, and what it says."""

import json
import pickle
import shutil
import sys
from itertools import combinations

import landbridge
import numpy as np
import pandas as pd
import pytest
import rasterio
from conftest import UTM, ask, refusal, run, write_raster, write_text
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

PASS = np.array(
    [[1, 0, 0, 0, 2, 0, 0, 0, 1]] * 3 + [[1] + [0] * 7 + [1]] + [[1, 0, 0, 0, 2, 0, 0, 0, 1]] * 3, np.uint8
)


def direct_solve(cost, ids):
    """The resistances and the summed currents for 4 moves, by one sparse solve for each pair."""
    node = np.where(ids > 0, cost.size + ids, np.arange(cost.size).reshape(cost.shape))
    tails, heads, costs = (
        np.concatenate([image[first].ravel() for first in sides])
        for image, sides in [
            (node, (np.s_[:-1], np.s_[:, :-1])),
            (node, (np.s_[1:], np.s_[:, 1:])),
            (
                np.stack([cost + np.roll(cost, -1, axis) for axis in (0, 1)]),
                (np.s_[0, :-1], np.s_[1, :, :-1]),
            ),
        ]
    )
    kept = np.isfinite(costs) & (tails != heads)
    graph = sparse.coo_array((2 / costs[kept], (tails[kept], heads[kept])), (node.max() + 1,) * 2)
    graph = (graph + graph.T).tocoo()
    laplacian, part = (sparse.diags_array(graph.sum(axis=1)) - graph).tocsr(), connected_components(graph)[1]
    resistances, total = [], np.zeros(len(part))
    for source, ground in combinations(np.unique(node[ids > 0]), 2):
        if part[source] == part[ground]:
            free = np.setdiff1d(np.flatnonzero(part == part[ground]), ground)
            volts = np.zeros(len(part))
            volts[free] = splu(laplacian[free][:, free].tocsc()).solve(1.0 * (free == source))
            resistances.append(volts[source])
            total += (
                np.bincount(graph.row, graph.data * abs(volts[graph.row] - volts[graph.col]), len(part)) / 2
            )
            total[[source, ground]] += 0.5
    return resistances, np.where(np.isfinite(cost), total[node], np.nan)


@pytest.mark.parametrize("index", range(5))
def test_published_results(reference, index):
    shutil.copytree(reference / "current", "cases", copy_function=shutil.copyfile)
    cases = json.loads((reference / "current" / "cases.json").read_text())
    assert len(cases) == 5
    case = cases[index]
    words = [f"cases/{word}" if word.endswith(".asc") else word for word in case["command"].split()]
    assert run(*words, "-o", "current.npy", "-o", "main.csv").stderr.count("every cell is land") == 0
    if "resistances" in case:
        found = pd.read_csv("main.csv").set_index(["from_id", "to_id"])["resistance"]
        assert [found[a, b] for a, b, _ in case["resistances"]] == pytest.approx(
            [row[2] for row in case["resistances"]], rel=1e-6
        )
    if "raster" in case:
        kept = np.s_[case.get("skip", 0) :, case.get("skip", 0) :]
        with rasterio.open(f"cases/{case['raster']}", DATATYPE="Float64") as dataset:
            published = dataset.read(1, masked=True).filled(0)[kept]
        with rasterio.open(words[1]) as dataset:
            # Circuitscape also paints the nodata under a region with that region's current.
            published[dataset.read_masks(1)[kept] == 0] = 0
        assert np.abs(np.nan_to_num(np.load("current.npy")[kept]) - published).max() <= 1e-5 * published.max()


@pytest.mark.parametrize(("blocked", "contrast"), [(0, 100), (0.38, 1), (0.1, 1e6)])
def test_random_maps_of_several_levels_agree_with_a_direct_solver(blocked, contrast):
    rng = np.random.default_rng(1)
    cost = np.where(rng.random((90, 70)) < blocked, np.inf, contrast ** rng.random((90, 70)))
    ids = np.zeros(cost.shape, np.uint8)
    ids[5:9, 3:30], ids[80:, 60:], ids[40, 35], ids[70:75, 2], ids[20:23, 60:66], ids[85, 20] = range(1, 7)
    cost[ids > 0] = 1
    flow = landbridge.label(cost, regions=ids, moves=4).flow()
    resistances, currents = direct_solve(cost, ids.astype(int))
    assert flow.table()["resistance"] == pytest.approx(resistances, rel=1e-6)
    np.testing.assert_allclose(flow.currents(), currents, rtol=1e-5, atol=1e-5 * np.nanmean(currents))


def test_the_only_pass_is_the_first_pinch_point():
    write_raster("pass.tif", PASS)
    outputs = [
        "-o",
        "current.tif",
        "-o",
        "flow.gpkg",
        "-o",
        "flow.png",
        "-o",
        "flow.html",
        "-o",
        "points.csv",
    ]
    summary = run("flow", "pass.tif", "--land", 1, "--block", 2, "--table", "pinch_points", *outputs).stdout
    first = pd.read_csv("points.csv").iloc[0]
    assert (first["row"], first["col"], first["current"]) == (3, 4, pytest.approx(1))
    assert (first["x"], first["y"]) == UTM["transform"] * (4.5, 3.5)
    assert "pinch points" in summary
    with rasterio.open("current.tif") as dataset:
        assert dataset.dtypes == ("float32",)
        assert (dataset.read(1, masked=True).mask == (PASS == 2)).all()


def test_a_diagonal_barrier_holds_unless_current_may_squeeze():
    write_text("map.txt", "#.x\n.x.\nx.#\n")
    options = ["flow", "map.txt", "--land", "#", "--block", "x"]
    assert [ask(*options)[key] for key in ("pair_count", "group_count", "largest_current")] == [0, 2, 0]
    assert "No current flows" in run(*options).stdout
    assert ask(*options, "--squeeze")["pair_count"] == 1


@pytest.mark.parametrize("values", [[[0, 0]], [[1, 0]], [[1, 1]]])
def test_fewer_than_two_regions_have_no_current(values):
    flow = landbridge.label(values).flow()
    assert (flow.pair_count, flow.group_count, flow.currents().tolist()) == (0, np.max(values), [[0, 0]])


def test_a_region_between_two_others_carries_their_current_too():
    flow = pickle.loads(pickle.dumps(landbridge.label([[1, 0, 1, 0, 0, 1]]).flow()))
    assert flow.table()["resistance"] == pytest.approx([2, 5, 3])
    assert flow.table("regions")["current"] == pytest.approx([2, 3, 2])
    assert flow.largest_current == pytest.approx(2)


def test_equal_costs_normalize_to_one():
    values = np.ones((12, 14))
    values[3:5, 4:9] = 2
    regions = landbridge.label(values, land=1, block=2, cost={1: 7}, cell_size=(30, 45))
    flow = regions.flow(radius="150m", stride=3, normalize=True)
    assert (flow.radius, flow.stride, flow.pair_count) == (150, 3, None)
    np.testing.assert_allclose(flow.currents(), np.where(values == 2, np.nan, 1), rtol=1e-5)


def test_a_radius_on_the_globe_is_a_ground_length():
    sources = np.zeros((15, 25))
    sources[7, 11:13] = 1
    place = {"crs": "EPSG:4326", "transform": (0.01, 0, 10, 0, -0.01, 60.075)}
    currents = landbridge.label(sources, land=1, **place).flow(radius="5km").currents()
    rows, cols = np.nonzero(currents)
    # A cell is 558 m wide and 1,114 m high.
    assert (rows.min(), rows.max(), cols.min(), cols.max()) == (7 - 4, 7 + 4, 11 - 8, 12 + 8)


def test_a_source_map_is_an_input_that_no_output_replaces():
    write_raster("map.tif", np.ones((6, 6), np.float32))
    write_raster("sources.tif", np.where(np.eye(6), 2, -1).astype(np.float32), nodata=-1)
    options = ["flow", "map.tif", "--cost-map", "map.tif", "--radius", "90m", "--source-map", "sources.tif"]
    assert "sources.tif" in refusal(*options, "-o", "sources.tif", "--overwrite")
    run(*options, "-o", "current.npy")
    regions = landbridge.label(np.eye(6), land=1, **UTM)
    np.testing.assert_allclose(np.load("current.npy"), 2 * regions.flow(radius=90).currents(), rtol=1e-6)
    with pytest.raises(ValueError, match=r"sources\.tif"):
        regions.flow(radius=90, source_map="sources.tif").save("sources.tif", overwrite=True)


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--radius 90m", 2, "--cost-map"),
        ("--land 1 --stride 3", 2, "--radius"),
        ("--land 1 --radius 90m --stride 2", 2, "odd"),
        ("--land 1 --radius 10m", 1, "less than one cell"),
        ("--land 1 --cost 0=0,2=1", 1, "costs 0"),
        ("--land 1 --cost 0=1", 1, "2"),
        ("--land 1 --cost 0=1,2=1e30", 1, "did not converge"),
    ],
)
def test_refusals(options, status, words):
    assert words in refusal("flow", write_raster("pass.tif", PASS), *options.split(), status=status)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux promises more memory than it has")
def test_a_job_that_cannot_fit_is_refused_with_what_would_shrink_it():
    resource = pytest.importorskip("resource")
    values = np.zeros((900, 900), np.uint8)
    values[::20, ::20] = 1

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    message = refusal("flow", write_raster("specks.tif", values), preexec_fn=limit)
    assert "GB of memory" in message
    assert "--min-area" in message


@pytest.mark.filterwarnings("error")
def test_a_long_job_warns_before_it_starts():
    with pytest.raises(UserWarning, match=r"may take about .* stride"):
        landbridge.label(np.ones((400, 400)), land=1).flow(radius=150, stride=1)
