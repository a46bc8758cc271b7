"""The Python package: any array in, and a good citizen of the process."""

import io
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import geopandas
import landbridge
import numpy as np
import pandas as pd
import pytest
from conftest import UTM, ask, needs_posix, run, write_raster, write_text
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from PIL import Image
from scipy import ndimage

# The allocator gives large blocks back at once, so that a limit on memory is soon met.
EXACT_MALLOC = {**os.environ, "MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_ARENA_MAX": "1"}
SHAPES = st.tuples(st.integers(0, 9), st.sampled_from([0, 1, 2, 7, 63, 64, 65, 130]))
DTYPES = st.one_of(
    arrays.boolean_dtypes(),
    arrays.integer_dtypes(),
    arrays.unsigned_integer_dtypes(),
    arrays.floating_dtypes(),
    st.sampled_from([np.longdouble, np.complex64, object, "m8[s]"]).map(np.dtype),
)
LAYOUTS = [
    np.asarray,
    np.asfortranarray,
    lambda array: array[::-1, ::-1],
    lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    lambda array: np.broadcast_to(array[:1], array.shape),
]


def scipy_labels(land, connectivity=4):
    return ndimage.label(land, ndimage.generate_binary_structure(2, connectivity // 4))[0]


@given(
    SHAPES, DTYPES, st.sampled_from(LAYOUTS), st.sampled_from([4, 8]), st.integers(0, 2**32), st.booleans()
)
def test_labels_equal_scipys(shape, dtype, layout, connectivity, seed, is_masked):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 3, shape) * (rng.random(shape) < rng.random())
    array, land = layout(values.astype(dtype)), layout(values) != 0
    array.flags.writeable = False
    if is_masked:
        array = np.ma.masked_array(array, layout(rng.random(shape) < 0.2))
        land &= ~array.mask
    regions, expected = landbridge.label(array, connectivity=connectivity), scipy_labels(land, connectivity)
    np.testing.assert_array_equal(regions.labels(), expected.astype(np.uint32), strict=True)
    np.testing.assert_array_equal(regions.sizes, np.bincount(expected.ravel(), minlength=1)[1:])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [np.uint8, bool])
@pytest.mark.parametrize("rows", [0, 64, 1100])
def test_small_and_large_masks_are_read_alike(layout, dtype, rows):
    array = layout(np.random.default_rng(1).choice(np.uint8([0, 0, 1, 2, 255]), (rows, 61)).view(dtype))
    regions = landbridge.label(array, connectivity=8)
    assert np.array_equal(regions.labels(), scipy_labels(array.view(np.uint8) != 0, 8))
    assert (regions.unit, regions.table()["area"].sum()) == ("cell", np.count_nonzero(array.view(np.uint8)))


def test_unusual_arrays():
    expected = [[1, 0, 2]]
    assert landbridge.label(np.uint8([[2, 0, 255]]).view(bool), land=True).labels().tolist() == expected
    assert (
        landbridge.label(np.frombuffer(bytes([9, 1, 0, 0, 0, 1, 0]), "<u2", offset=1)[None]).labels().tolist()
        == expected
    )
    assert landbridge.label([[1j, 0, 2]]).labels().tolist() == expected
    assert landbridge.label([list("#.#")], land="#").labels().tolist() == expected
    assert landbridge.label(["#.#"], land="#").labels().tolist() == expected
    assert landbridge.label(["..", "#."], land="#").count == 1
    with pytest.raises(FileNotFoundError):
        landbridge.label(["a.tif", "b.tif"])
    for nodata in np.nan, None:
        assert landbridge.label([[1, nodata, 1, 0]]).bridge() is None
        assert landbridge.label([[1, nodata, 1, 0]], nodata_as="gap").bridge().length == 1


@pytest.mark.parametrize(
    "array", [np.ones((2000, 2000), dtype, order) for dtype, order in [("u1", "C"), (">f4", "C"), ("?", "F")]]
)
def test_a_contiguous_array_is_not_copied(array):
    tracemalloc.start()
    landbridge.label(array)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.size / 10


def test_an_array_may_change_once_it_is_labelled():
    values, costs = np.uint8([[1, 0, 1]]), np.float64([[0, 5, 0]])
    regions = landbridge.label(values, cost=costs)
    values[:], costs[:] = 0, 1
    assert regions.bridge(route="cost").length == 5


def test_ways_to_name_cells(cover):
    expected = scipy_labels((cover == 1) | (cover == 2))
    for land in (
        [1, 2],
        (1.0, 2),
        {1, 2},
        range(1, 3),
        np.uint8([1, 2]),
        "1..2",
        ["1", 2],
        np.asfortranarray(expected > 0),
    ):
        np.testing.assert_array_equal(landbridge.label(cover, land=land).labels(), expected)
    by_mask = landbridge.label(write_raster("map.tif", cover), land=np.int64(1), block=cover == 3)
    np.testing.assert_array_equal(by_mask.breach(), landbridge.label(cover, land=1, gap=[0, 2]).breach())
    assert landbridge.label(cover, land=[], block=[]).count == 0
    assert landbridge.label(np.float32([[0.1, 0.2]]), land=0.1).sizes.tolist() == [1]


def test_ways_to_give_costs():
    values = [[1, 2, 3, 1]]
    write_raster("costs.tif", np.float32([[0, 5, 7, 0]]))
    for cost in (
        {2: 5, 3: 7},
        {"..2": 5, (3, 4): 7},
        "2=5,3=7",
        [[0, 5, 7, 0]],
        Path("costs.tif"),
        write_text("costs.csv", "2,5\n3,7"),
        write_text("table.txt", "class cost\n2 5\n3 7"),
        Path(write_text("a=b.tsv", "2\t5\n3\t7")),
        write_text("grid.txt", "0 5 7 0"),
    ):
        assert landbridge.label(values, land=1, cost=cost).bridge(route="cost").length == 12


def test_out_is_filled_in_place(cover):
    regions = landbridge.label(cover, land=1)
    for question, dtype in (
        (regions.labels, np.uint32),
        (regions.breach, np.uint32),
        (regions.breach, np.uint64),
    ):
        for out in np.ones(cover.shape, dtype), np.ones(cover.shape, dtype, order="F")[::-1]:
            assert question(out=out) is out
            np.testing.assert_array_equal(out, question())
    with pytest.raises(TypeError, match="uint32"):
        regions.labels(out=np.ones(cover.shape, np.int64))
    with pytest.raises(ValueError, match="shape"):
        regions.labels(out=np.ones(cover.T.shape, np.uint32))
    with pytest.raises(ValueError, match="read-only"):
        regions.labels(out=np.broadcast_to(np.uint32(1), cover.shape))


def test_a_large_image():
    land = np.random.default_rng(1).random((1500, 1501)) < 0.58
    for connectivity in 4, 8:
        np.testing.assert_array_equal(
            landbridge.label(land, connectivity=connectivity).labels(), scipy_labels(land, connectivity)
        )


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"connectivity": 6}, ValueError, "4 or 8"),
        ({"nodata_as": "land"}, ValueError, "nodata_as"),
        ({"land": 1, "block": "0..1"}, ValueError, "named by both"),
        ({"land": 1, "block": [[True, False, False]]}, ValueError, "row 0, column 0"),
        ({"land": [[True], [False], [True]]}, ValueError, "shape"),
        ({"land": [[1, 0, 1]]}, TypeError, "boolean"),
        ({"land": object()}, TypeError, "land"),
        ({"min_cells": -1}, ValueError, "min_cells"),
        ({"min_cells": 1.5}, TypeError, "min_cells"),
        ({"min_area": "5ha"}, ValueError, "cell_size="),
        ({"cell_size": 0}, ValueError, "above 0"),
        ({"cell_size": "big"}, TypeError, "cell_size"),
        ({"transform": (0,) * 6}, ValueError, "usable area"),
        ({"crs": "nowhere"}, ValueError, "EPSG"),
        ({"cost": [[1, 2]]}, ValueError, "1 x 2 cells"),
        ({"band": 2}, ValueError, "no band 2"),
        ({"threads": 0}, ValueError, "threads"),
    ],
)
def test_bad_arguments(options, error, cause):
    with pytest.raises(error, match=cause):
        landbridge.label([[1, 0, 1]], **options)


def test_bad_sources_and_questions():
    with pytest.raises(FileNotFoundError, match=r"missing\.tif"):
        landbridge.label("missing.tif")
    with pytest.raises(ValueError, match=r"ragged\.txt, line 2"):
        landbridge.label(write_text("ragged.txt", "1 0 1\n1 0\n0 0 0"))
    with pytest.raises(ValueError, match="two dimensions"):
        landbridge.label(np.ones((1, 2, 3)))
    with pytest.raises(ValueError, match="is not path"):
        landbridge.label([[1]]).network(route="winding")
    with pytest.warns(UserWarning, match="no cell is land") as warned:
        landbridge.label(write_text("empty.txt", "0 0 0"))
    assert warned[0].filename == __file__
    patches = landbridge.label([[1, 2]], by_class=True)
    for question in patches.bridge, patches.network, patches.breach, patches.plan:
        with pytest.raises(ValueError, match="nearest"):
            question()


def test_saving_gives_the_commands_files(cover):
    regions = landbridge.label(write_raster("map.tif", cover, nodata=3), land=1)
    answers = {
        "label": regions,
        "bridge": regions.bridge(),
        "nearest": regions.nearest(),
        "network": regions.network(),
        "breach": regions.openings(),
        "plan": regions.plan(),
    }
    for command, answer in answers.items():
        for extension in "csv", "tif", "png", "gpkg":
            run(command, "map.tif", "--land", 1, "-o", f"{command}.{extension}")
            answer.save(f"saved.{extension}", overwrite=True)
            assert Path(f"saved.{extension}").read_bytes() == Path(f"{command}.{extension}").read_bytes()
        assert Image.open(io.BytesIO(answer._repr_png_())).format == "PNG"
        assert repr(answer).startswith(f"{type(answer).__name__}(")
    with pytest.raises(FileExistsError):
        regions.save("saved.csv")
    with pytest.raises(ValueError, match="is an input"):
        regions.save("map.tif", overwrite=True)


def test_a_network_joins_the_map_and_opens_in_geopandas(cover):
    network = landbridge.label(cover, land=1, **UTM).network()
    assert ndimage.label((cover == 1) | network.mask())[1] == network.group_count == 1
    frame = geopandas.GeoDataFrame.from_features(network, crs=UTM["crs"])
    assert frame["length"].sum() == network.total_length
    assert frame.geometry[0].coords[0] == UTM["transform"] * (
        frame["start_col"][0] + 0.5,
        frame["start_row"][0] + 0.5,
    )


@pytest.fixture(params=["search", "by class", "text"])
def slow_question(request):
    noise = np.random.default_rng(1).integers(0, 3, (2500, 2500), np.uint8)
    if request.param == "by class":
        return lambda: landbridge.label(np.tile(noise, (2, 2)), by_class=True)
    if request.param == "text":
        write_text("map.txt", ("1.5 0 " * 1250 + "\n") * 4000)
        return lambda: landbridge.label("map.txt")
    regions = landbridge.label(noise, land=1)
    return lambda: regions.network(route="euclidean")


@pytest.mark.slow
def test_other_threads_run_during_work(slow_question):
    """No thread is made to yield here, so this one goes on only if the work lets go of the GIL."""
    interval, worker = sys.getswitchinterval(), threading.Thread(target=slow_question)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        assert worker.is_alive()
    finally:
        sys.setswitchinterval(interval)
        worker.join()


@pytest.mark.slow
@needs_posix
def test_a_signal_ends_a_long_call(slow_question):
    """The handler raises only the third time, and signals that wait for the call to end count as one."""
    calls = []

    def handler(*_):
        calls.append(None)
        if len(calls) == 3:
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        with pytest.raises(KeyboardInterrupt):
            slow_question()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def count_regions(land):
    return landbridge.label(land, threads=2).count


@needs_posix
def test_it_works_after_fork():
    land = np.random.default_rng(1).random((2000, 2000)) < 0.5
    expected = count_regions(land)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_regions, [land]).get(60) == expected


def test_the_package_installs_the_command():
    command = Path(sys.executable).with_name("landbridge")
    result = subprocess.run([command, "network", "-"], input="1 0 1", capture_output=True, text=True)
    assert result.stdout == run("network", "-", stdin="1 0 1").stdout
    assert subprocess.run([command, "label"], capture_output=True).returncode == 2


def test_nullable_frames_and_variable_strings():
    frame = pd.DataFrame([[1, None, 1, 0]], dtype="Int64")
    assert landbridge.label(frame).bridge() is None
    assert landbridge.label(frame, nodata_as="gap").bridge().length == 1
    symbols = np.array([["#", ".", "#"]], np.dtypes.StringDType())
    assert landbridge.label(symbols, land="#").count == 2


def test_a_list_of_symbols_names_just_those():
    cells = [list("#,G,#")]
    assert landbridge.label(cells, land=["#", "G"]).count == 3
    assert landbridge.label(cells, land="#", cost={("G", "."): 2, ",": 1}).bridge(route="cost").length == 4


def test_sorting_the_sizes_spoils_nothing():
    regions = landbridge.label([[1, 1, 1, 0, 1]])
    for _ in range(3):
        sizes = regions.sizes
        sizes.sort()
        assert (sizes.tolist(), regions.sizes.tolist()) == ([1, 3], [3, 1])


def test_bridges_are_a_sequence(cover):
    network = landbridge.label(cover, land=1).network(route="euclidean")
    table, bridges = network.table(), network.bridges
    assert [bridge.length for bridge in bridges] == table["length"].tolist()
    assert (bridges[-1].from_id, bridges[1:][0].to_id) == (table["from_id"][-1], table["to_id"][1])
    cells = np.concatenate([bridge.cells for bridge in bridges])
    np.testing.assert_array_equal(np.unique(cells, axis=0), np.argwhere(network.mask()))
    with pytest.raises(IndexError):
        bridges[len(bridges)]


@pytest.mark.parametrize(
    ("command", "question"),
    [
        ("label", lambda regions: regions),
        ("nearest", lambda regions: regions.nearest()),
        ("network --route edge", lambda regions: regions.network(route="edge")),
        ("links --max-length 90m", lambda regions: regions.links(max_length="90m")),
        ("rank --dispersal 100 --cutoff 0.1", lambda regions: regions.rank(100, cutoff=0.1)),
        ("rank --dispersal 100 --index iic", lambda regions: regions.rank(100, index="iic")),
        (
            "corridors --slack 60m --between links --max-length 60m",
            lambda regions: regions.corridors(slack="60m", between="links", max_length="60m"),
        ),
        (
            "prioritize --dispersal 99 --sites 2ha --budget 3",
            lambda regions: regions.prioritize(99, sites="2ha", budget=3),
        ),
        ("breach", lambda regions: regions.openings()),
        ("plan", lambda regions: regions.plan()),
        ("join", lambda regions: regions.join()),
        ("restore --budget 1ha --from 0,0", lambda regions: regions.restore("1ha", start=(0, 0))),
    ],
)
def test_json_keys_are_attributes_and_tables_are_the_commands(cover, command, question):
    cover[0, 0] = 1
    expected = ask(*command.split(), write_raster("map.tif", cover[:30, :40]), "--land", 1, "-o", "out.csv")
    answer = question(landbridge.label("map.tif", land=1))
    assert {key: getattr(answer, key) for key in expected} == expected
    pd.testing.assert_frame_equal(pd.DataFrame(answer.table()), pd.read_csv("out.csv"), check_dtype=False)


@pytest.mark.parametrize(
    "call", ["bridge.cells", "bridge.mask()", "noise.table()", "noise.network(route='cost')"]
)
@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space as Linux does")
def test_a_lack_of_memory_is_an_exception(call):
    script = f"""
import resource, numpy as np, landbridge
row = np.pad(np.zeros((1, 5_000_000), bool), [(0, 0), (1, 1)], constant_values=True)
bridge = landbridge.label(row).bridge()
noise = landbridge.label(np.indices((1500, 1500)).sum(0) % 2, cost={{0: 1}}, threads=1)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (1 << 20),) * 2)
try:
    {call}
except MemoryError:
    print("refused")
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=EXACT_MALLOC)
    assert result.stdout == "refused\n", result.stderr


@pytest.mark.parametrize("missing", [None, np.nan])
def test_a_missing_cost_blocks_as_in_a_table(missing):
    regions = landbridge.label([[1, 2, 1], [0, 0, 0]], land=1, cost={0: 1, 2: missing})
    assert regions.bridge(route="cost").cells.tolist() == [[1, 0], [1, 1], [1, 2]]
    with pytest.raises(ValueError, match="a cost must be a number"):
        landbridge.label([[1, 2, 1]], land=1, cost={2: "dear"})


def test_bridges_are_found_in_their_sequence():
    bridges = landbridge.label([[1, 0, 1, 0, 0, 1]]).network().bridges
    assert [bridges.index(bridge) for bridge in bridges] == [0, 1]
    assert len({*bridges, bridges[-1]}) == 2
    with pytest.raises(IndexError, match="no bridge 2"):
        bridges[2]
