"""Figures: where things are drawn, and what their colours say."""

import itertools
import json
from pathlib import Path

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import UTM, refusal, run, write_raster, write_text
from PIL import Image
from pyproj import Geod
from scipy import ndimage
from shapely import LineString
from shapes import blank_map, on_map, write_geojson

GAP, BLOCKED, ANSWER, INK = (246, 245, 241), (188, 196, 207), (204, 24, 44), (28, 33, 40)


def picture(*args, stdin=None):
    run(*args, "-o", "figure.png", "--overwrite", stdin=stdin)
    with Image.open("figure.png") as image:
        return np.asarray(image).astype(int)


def cells_of(pixels, shape, share=0.5):
    """The colour of each cell of a bare picture, at that share of the way down and across it."""
    rows, cols = (
        ((np.arange(n) + share) * pixels.shape[axis] / n).astype(int) for axis, n in enumerate(shape)
    )
    return pixels[np.ix_(rows, cols)]


def drawn(command, text, *options, share=0.5):
    rows = text.split()
    pixels = picture(command, "-", "--format", "symbols", *options, "--bare", stdin="\n".join(rows))
    return cells_of(pixels, (len(rows), len(rows[0])), share)


def where(pixels, colour):
    return (pixels == colour).all(axis=-1)


def lightness(pixels):
    return pixels @ [0.299, 0.587, 0.114]


def test_land_gap_blocked_cells_and_bridges_are_in_their_cells():
    cells = drawn("network", "#x#.. .x..# ...xx", "--land", "#", "--block", "x")
    assert np.argwhere(where(cells, BLOCKED)).tolist() == [[0, 1], [1, 1], [2, 3], [2, 4]]
    run("network", "-", "--land", "#", "--block", "x", "-o", "out.npy", stdin="#x#..\n.x..#\n...xx")
    layer = np.load("out.npy")
    assert (layer == 2).sum() == 7
    assert np.array_equal(where(cells, ANSWER), layer > 0)
    assert np.array_equal(where(cells, GAP) | where(cells, BLOCKED), layer == 0)


@pytest.mark.parametrize("shape", [(1, 3), (9, 12), (300, 5000), (6000, 40)])
@pytest.mark.parametrize("command", ["bridge", "breach", "plan"])
def test_one_cell_of_the_answer_or_of_land_shows_at_any_scale(shape, command):
    values = np.zeros(shape, np.uint8)
    row, col = shape[0] // 3, shape[1] * 2 // 3 - 1
    values[row, [col - 1, col + 1]] = values[-1, 0] = 1
    np.save("map.npy", values)
    pixels = picture(command, "map.npy", "--bare")
    expected = (np.array([row, col]) + 0.5) * pixels.shape[:2] / shape
    assert np.argwhere(where(pixels, ANSWER)).mean(axis=0) + 0.5 == pytest.approx(expected, abs=1)
    assert np.abs(pixels[-1, 0] - GAP).max() > 20


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 100_000), (100_000, 1), pytest.param((1500, 1500), marks=pytest.mark.slow)]
)
def test_the_whole_figure_has_a_printable_size(shape):
    np.save("map.npy", np.ones(shape, np.uint8))
    height, width, _ = picture("label", "map.npy").shape
    assert 200 < height <= 2000
    assert 1000 < width <= 2000


def test_the_figure_is_the_bare_map_with_words_above_and_below():
    np.save("map.npy", np.indices((30, 40)).sum(axis=0) % 7)
    bare, whole = picture("info", "map.npy", "--bare"), picture("info", "map.npy")
    top, left = 132, 40
    inside = whole[top : top + bare.shape[0], left : left + bare.shape[1]]
    assert np.array_equal(inside[2:-2, 2:-2], bare[2:-2, 2:-2])
    assert where(whole[:top], INK).sum() > 1000
    legend = whole[top + bare.shape[0] + 2 :]
    assert all(where(legend, colour).sum() > 500 for colour in cells_of(bare, (30, 40))[0, :7])
    assert "--bare applies only to a figure" in refusal("label", "map.npy", "--bare", "-o", "a.csv", status=2)


def test_the_scale_bar_is_a_round_length_of_the_ground():
    write_raster("map.tif", np.zeros((100, 160), np.uint8))
    bare, whole = picture("label", "map.tif", "--bare"), picture("label", "map.tif")
    bar = where(whole[132 + bare.shape[0] + 2 :], INK).sum(axis=1).max()
    assert bar * 160 * 30 / bare.shape[1] == pytest.approx(1000, rel=0.005)


def test_longitude_and_latitude_have_the_shape_of_the_ground():
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.01, 0, 22, 0, -0.01, 54)}
    height, width, _ = picture(
        "label", write_raster("map.tif", np.ones((80, 120), "u1"), **place), "--bare"
    ).shape
    ground = Geod(ellps="WGS84")
    ratio = ground.line_length([22, 23.2], [53.6, 53.6]) / ground.line_length([22, 22], [54, 53.2])
    assert width / height == pytest.approx(ratio, rel=0.005)


@pytest.mark.parametrize(
    ("steps", "corner", "ratio"),
    [
        ((30, 0, 0, -30), (0, 0), 2),
        ((30, 0, 0, 30), (-1, 0), 2),
        ((-10, 0, 0, -40), (0, -1), 0.5),
        ((0, 30, 30, 0), (-1, 0), 0.5),
    ],
)
def test_north_is_up_and_cells_keep_their_shape(steps, corner, ratio):
    a, b, d, e = steps
    values = np.zeros((10, 20), np.uint8)
    values[0, 0] = 1
    write_raster("map.tif", values, transform=rasterio.Affine(a, b, 500000, d, e, 4650000))
    pixels = picture("label", "map.tif", "--bare")
    assert pixels.shape[1] / pixels.shape[0] == ratio
    corners = itertools.product([0, -1], repeat=2)
    assert [place for place in corners if tuple(pixels[place]) != GAP] == [corner]


# Machado, Oliveira and Fernandes (2009): how linear red, green and blue look without one kind of cone.
COLOUR_BLINDNESS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def test_neighbouring_regions_differ_for_every_eye():
    rng = np.random.default_rng(1)
    seeds = rng.integers(0, 60, (150, 2))
    values = ((np.indices((60, 60))[..., None] - seeds.T[:, None, None]) ** 2).sum(axis=0).argmin(axis=-1) + 1
    np.save("map.npy", values)
    cells = cells_of(picture("label", "map.npy", "--by-class", "--bare"), values.shape)
    for first, second in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
        are_apart = values[first] != values[second]
        assert np.array_equal((cells[first] != cells[second]).any(axis=-1), are_apart)
        for kind, matrix in COLOUR_BLINDNESS.items():
            seen = 255 * np.clip((cells / 255) ** 2.2 @ np.transpose(matrix), 0, 1) ** (1 / 2.2)
            # Green and dark blue are the closest pair, for the rarest kind.
            least = 25 if kind == "tritanopia" else 45
            assert np.linalg.norm(seen[first] - seen[second], axis=-1)[are_apart].min() > least


@pytest.mark.parametrize("command", ["network", "links"])
def test_a_colour_is_a_group(command):
    a, b, c, d, alone = drawn(command, "#.#...#.#...#", "--land", "#", "--max-length", 1, share=0.2)[
        0, [0, 2, 6, 8, 12]
    ]
    assert tuple(a) == tuple(b) != tuple(c) == tuple(d)
    assert lightness(alone) > max(lightness(a), lightness(c))


def test_a_darker_region_matters_more():
    text = "######.#.###.....##"
    cells = drawn("rank", text, "--land", "#", "--dispersal", 2, share=0.15)
    importance = landbridge.label([[symbol == "#" for symbol in text]]).rank(2).table()["dPC"]
    assert np.argsort(lightness(cells[0, [0, 7, 9, 17]])).tolist() == np.argsort(-importance).tolist()


def test_a_crowd_of_links_that_do_not_matter_is_left_out():
    """The way between two teeth is shorter by the comb's back, so the links between them do not matter."""
    values = np.zeros((40, 150), np.uint8)
    values[0] = values[2, ::5] = 1
    np.save("map.npy", values)
    links = landbridge.label(values).rank(100).table("bridges")
    assert (len(links["dPC"]), np.count_nonzero(links["dPC"])) == (465, 30)
    pixels = picture("rank", "map.npy", "--dispersal", 100, "--bare")
    side = pixels.shape[1] // 150
    is_paper = pixels.min(axis=-1) > 240
    assert not is_paper[int(1.5 * side)].all()
    assert is_paper[int(1.5 * side) :, 3 * side :: 5 * side].all()


def test_the_figure_of_a_scenario_marks_what_was_burnt_in():
    road = write_geojson("road.geojson", [on_map(LineString([(0.5, 0.5), (9.5, 0.5)]))], UTM["crs"])
    plain = picture("label", blank_map(), "--bare")
    changed = np.argwhere((picture("label", "map.tif", "--burn", f"{road}=0", "--bare") != plain).any(axis=2))
    cell = len(plain) / 40
    assert [*changed.min(axis=0), *changed.max(axis=0)] == pytest.approx([0, 0, cell, 10 * cell], abs=2)


def test_a_figure_crops_to_an_answer_that_fills_little_of_the_map():
    values = np.zeros((400, 600), np.uint8)
    values[50:60, 500:510] = values[50:60, 515:520] = values[390:, :10] = 1
    np.save("map.npy", values)

    def bridge_pixels(pixels):
        return max(
            cols.stop - cols.start
            for _, cols in ndimage.find_objects(ndimage.label(where(pixels, ANSWER))[0])
        )

    bare, figure = picture("bridge", "map.npy", "--bare"), picture("bridge", "map.npy")
    assert bare.shape[1] / bare.shape[0] == 1.5
    assert bridge_pixels(figure) > 5 * bridge_pixels(bare)
    # The small picture of the whole map frames the part at its top right.
    locator = figure[-240:-20, -320:-40]
    assert np.argwhere(where(locator, INK)).mean(axis=0) == pytest.approx([25, 239], abs=5)


def test_the_title_is_the_users():
    np.save("map.npy", np.ones((2, 2), np.uint8))
    for command in "info", "label":
        plain, titled = picture(command, "map.npy"), picture(command, "map.npy", "--title", "Land in 2026")
        assert Image.open("figure.png").text == {"Title": "Land in 2026"}
        assert 20 < np.flatnonzero((plain != titled).any(axis=(1, 2))).max() < 75


def test_given_regions_that_touch_are_parted():
    np.save("ids.npy", np.array([[1, 1, 2, 0, 3]], np.uint8))
    pixels = picture(
        "corridors", write_text("map.txt", "0 0 0 0 0"), "--regions", "ids.npy", "--route", "path", "--bare"
    )
    side = pixels.shape[1] // 5
    assert [tuple(pixels[10, col * side]) == (255, 255, 255) for col in (1, 2)] == [False, True]


def test_a_greater_gain_is_a_larger_and_redder_dot():
    pixels = picture("breach", "-", "--bare", stdin="1 1 1 0 1 1 1 0 1")
    great, small = (pixels[:, 64 * col + 2 : 64 * col + 62] for col in (3, 7))
    assert tuple(great[32, 30]) == ANSWER != tuple(small[32, 30])
    assert (great[..., 2] < 150).sum() > 1.5 * (small[..., 2] < 150).sum() > 0


def test_corridors_show_their_detours_and_necks():
    options = ["--land", "#", "--block", "x", "--slack", 2]
    text = "...x... #.....# ...x... ...x..."
    run("corridors", "-", *options, "-o", "detour.npy", stdin=text.replace(" ", "\n"))
    detour = np.load("detour.npy")
    cells = drawn("corridors", text, *options, share=0.15)
    assert np.array_equal(where(cells, ANSWER), detour == 0)
    order = [lightness(cells)[detour == value].max() for value in np.unique(detour[detour >= 0])]
    assert order == sorted(set(order))
    assert len(order) > 1
    assert where(cells[3, :3], GAP).all()
    [(row, col)] = np.argwhere(where(drawn("corridors", text, *options), INK))
    assert row == 1
    assert 2 <= col <= 4


@pytest.mark.parametrize("question", [["join"], ["restore", "--budget", 3]])
def test_sites_are_the_opened_cells(question):
    cells = drawn(question[0], "#.#..# ......", "--land", "#", *question[1:], share=0.2)
    assert np.argwhere(where(cells, ANSWER)).tolist() == [[0, 1], [0, 3], [0, 4]]


def test_resistance_lies_behind_a_cost_route_and_what_it_blocks_is_blocked():
    options = ["--land", "#", "--route", "cost", "--cost", "a=1,b=3,c=5,x=inf"]
    cells = drawn("network", "#aa# abcx", *options)[1]
    assert lightness(cells[0]) > lightness(cells[1]) > lightness(cells[2])
    assert tuple(cells[3]) == BLOCKED
    shown = run("network", "-", *options, "--show", stdin="#aa#\nabcx").stdout
    assert shown.startswith("A * * B\n. . . x\n(A-Z regions, . gap, x blocked, * bridge)")


@pytest.mark.slow
def test_only_the_first_steps_are_numbered_and_larger():
    values = np.zeros((400, 600), np.uint8)
    for step in range(12):
        values[20 + 30 * step, 100 : 300 - step] = values[20 + 30 * step, 301 - step : 500 - 2 * step] = 1
    np.save("map.npy", values)
    options = ["plan", "map.npy", "--steps", 12]
    bare = picture(*options, "--bare")
    dots, count = ndimage.label(where(bare, ANSWER))
    sizes = np.bincount(dots.ravel())[1:]
    assert count == 12
    assert sizes[:10].min() > 1.3 * sizes[10:].max()
    left = (1200 + 80 - bare.shape[1]) // 2
    numbered = where(picture(*options)[132 : 132 + 800, left : left + 1200], ANSWER) & (dots == 0)
    rows = np.flatnonzero(numbered.any(axis=1))
    assert 2 * (20 + 30 * 9) - 60 < rows.max() < 2 * (20 + 30 * 10) - 10


def test_a_line_over_the_date_line_takes_the_short_way():
    values = np.zeros((18, 36), np.uint8)
    values[9, [2, 33]] = 1
    write_raster("map.tif", values, crs="EPSG:4326", transform=rasterio.Affine(10, 0, -180, 0, -10, 90))
    cells = cells_of(picture("bridge", "map.tif", "--route", "euclidean", "--bare"), values.shape)
    assert np.flatnonzero(where(cells[9], ANSWER)).tolist() == [0, 1, 2, 33, 34, 35]


def test_info_draws_the_maps_own_palette(cover):
    palette = np.array([(10, 20, 30), (200, 0, 0), (0, 90, 200), (1, 2, 3)])
    with rasterio.open(write_raster("map.tif", cover, nodata=3), "r+") as dataset:
        dataset.write_colormap(1, dict(enumerate(map(tuple, palette))))
    palette[3] = BLOCKED
    assert np.array_equal(cells_of(picture("info", "map.tif", "--bare"), cover.shape), palette[cover])


@pytest.mark.parametrize("text", ["0.1 0.2 0.1 7.5", "a숲a🌲", "1 2 1 9007199254740993"])
def test_info_gives_each_class_a_colour(text):
    values = text.split() if " " in text else list(text)
    cells = cells_of(picture("info", "-", "--bare", stdin=text), (1, 4))[0]
    assert len({*zip(values, map(tuple, cells), strict=True)}) == len({*map(tuple, cells)}) == len({*values})
    assert not where(cells, GAP).any()
    assert where(picture("info", "-", stdin=text)[132 + 66 :], cells[1]).sum() > 500


@pytest.mark.parametrize(("dtype", "large"), [("f2", 3e4), ("f4", 3e10), ("f8", 0.2 + 1e-12)])
def test_info_tells_classes_of_floats_apart(dtype, large):
    np.save("map.npy", np.array([[0.1, 0.2, large, 0.1]], dtype))
    first, second, third, fourth = map(tuple, cells_of(picture("info", "map.npy", "--bare"), (1, 4))[0])
    assert first == fourth
    assert len({first, second, third, GAP}) == 4


def test_info_draws_continuous_values_along_a_ramp():
    values = np.linspace(-3, 8, 40).reshape(2, 20)
    values[1, 19] = np.nan
    np.save("map.npy", values)
    cells = cells_of(picture("info", "map.npy", "--bare"), values.shape).reshape(40, 3)
    assert (np.diff(lightness(cells[:-1])) < 0).all()
    assert tuple(cells[-1]) == BLOCKED


def test_text_in_any_script_leaves_the_figure_whole():
    def with_names(file, name):
        ring = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        feature = {"type": "Feature", "properties": {"name": name}, "geometry": shape}
        write_text("regions.geojson", json.dumps({"type": "FeatureCollection", "features": [feature]}))
        return picture(
            "label", write_text(file, "0 0 0 0\n" * 4), "--regions", "regions.geojson", "--id", "name"
        )

    unwritable = with_names("숲.txt", "森林")
    assert np.array_equal(with_names("غابة.txt", "🌲\u0007"), unwritable)
    for file, name in ("Łąka.txt", "Лес"), ("long" * 50 + ".txt", "δάσος " * 500):
        written = with_names(file, name)
        assert written.shape == unwritable.shape
        assert (written[:132] != unwritable[:132]).any()
        assert (written[132:400] != unwritable[132:400]).any()
        assert (written[:, -30:] == 255).all()


def test_the_bytes_do_not_depend_on_threads_or_folders():
    Path("deep").mkdir()
    values = np.random.default_rng(1).random((200, 2100)) < 0.002
    for path, threads in ("map.npy", 1), ("deep/map.npy", 3):
        np.save(path, values)
        run("network", path, "--max-length", 20, "--threads", threads, "-o", f"{threads}.png")
    assert Path("1.png").read_bytes() == Path("3.png").read_bytes()


@pytest.mark.parametrize("shape", [(0, 0), (0, 4), (4, 0), (2, 2)])
def test_a_map_with_nothing_in_it_has_a_figure(shape):
    network = landbridge.label(np.zeros(shape, bool)).network()
    network.save("bare.png", bare=True)
    network.save("whole.png")
    assert Image.open("whole.png").height > Image.open("bare.png").height >= 16
    assert Image.open("whole.png").text == {"Title": "The shortest network: 0 bridges"}
