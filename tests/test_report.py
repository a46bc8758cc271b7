"""What a report says: its question, its answer, its words and its numbers."""

import json
import re
import shutil
from pathlib import Path

import browsing
import landbridge
import numpy as np
import pytest
from browsing import CAVE, RANK, VALLEY
from conftest import ROOT, UTM, ask, refusal, run, write_raster, write_text
from pyproj import Transformer

pytestmark = pytest.mark.slow
browser, page = browsing.browser, browsing.page

# Each question, with the first three headings of its main table.
QUESTIONS = [
    (["label"], ["Patch", "Area ha", "Perimeter m"]),
    (["bridge", "--route", "edge"], ["Link", "Length m", "Location"]),
    (["nearest", "--route", "path"], ["Link", "Length cells", "Along the ground m"]),
    (
        ["network", "--cost", "0..99=2", "--route", "cost"],
        ["Link", "Cost of crossing cost units", "Along the ground m"],
    ),
    (["links", "--route", "edge", "--max-length", "500m"], ["Link", "Length m", "Location"]),
    (["rank", "--dispersal", "500m"], ["Patch", "Importance (dPC) %", "Area ha"]),
    (
        ["compare", "--dispersal", "90m", "--after", "felled.tif"],
        ["Patch", "Share of connectivity lost %", "Habitat lost ha"],
    ),
    (
        ["prioritize", "--dispersal", "90m", "--sites", "1ha", "--budget", 2],
        ["Candidate", "Gain in the plan ha", "Area ha"],
    ),
    (["flow"], ["Pinch point", "Current", "Location"]),
    (["flow", "--radius", "150m"], ["Pinch point", "Current", "Location"]),
    (["corridors", "--route", "path"], ["Corridor", "Width of neck cells", "Length cells"]),
    (["breach"], ["Cell", "Habitat joined ha", "Patch that it makes ha"]),
    (["plan", "--steps", 2], ["Step", "Habitat joined ha", "Patch that it makes ha"]),
    (["join"], ["Site", "Area ha", "Patches touched"]),
    (["restore", "--budget", "1ha"], ["Site", "Habitat that depends on it ha", "Area ha"]),
]


def forest():
    values = np.zeros((30, 40), np.uint8)
    values[2:12, 2:14] = values[2:12, 15:20] = values[16:26, 4:18] = values[8:20, 28:38] = 41
    write_raster("felled.tif", values * (np.arange(40) != 8))
    return write_raster("forest.tif", values)


@pytest.mark.parametrize(("question", "headings"), QUESTIONS, ids=[question[0] for question, _ in QUESTIONS])
def test_every_question_is_put_and_answered_in_an_ecologists_words(page, question, headings):
    page.open(question[0], forest(), "--land", 41, *question[1:])
    assert page.text("#question").endswith("?")
    assert re.search(r"\d", page.text("#headline"))
    assert re.search(r"4[12]\.\d{5}° N, 15\.\d{5}° E", page.text("#answer"))
    assert page.all(".open th")[:3] == headings
    assert page.all("#terms dt")[:2] == ["Habitat", "Patch"]
    assert "has the value 41" in page.text("#terms dd")
    words = page.text("header, main")
    assert (
        re.findall(r"(?i)\b(?:land|regions?|bridges?|connectivity [48])\b|--\w+|\b[a-z]+_[a-z]+\b", words)
        == []
    )


def test_a_map_that_is_not_on_the_ground_keeps_the_manuals_words(page):
    page.open(*CAVE)
    assert page.all("#tabs button") == ["Bridges (5)", "Regions (6)"]
    assert page.all("#terms dt") == ["Land", "Region", "Cell", "Bridge", "Group"]
    assert re.fullmatch(r"row \d+, column \d+", page.column("Location")[0])


def test_the_answer_and_the_table_have_the_numbers_of_the_ranking(page):
    table = landbridge.label(VALLEY[0], land=41, min_area="5ha").rank("500m").table()
    order = np.argsort(-table["dPC"])[:15]
    page.open(*RANK)
    assert page.names() == [str(id) for id in table["id"][order]]
    assert page.column("Importance (dPC) %") == [f"{loss:.2f}" for loss in table["dPC"][order]]
    areas = page.column("Area ha")
    assert [float(area) for area in areas] == pytest.approx(table["area"][order] / 1e4, rel=1e-3)
    top = order[0]
    assert f"patch {table['id'][top]}: without it, {table['dPC'][top]:.2f}% " in page.text("#headline")
    assert f"{areas[0]} ha" in page.text("#answer")
    assert page.column("Location")[0] in page.text("#answer")
    assert f"{ask(*RANK)['equivalent_area'] / 1e4:,.0f} ha" in page.text("#findings")
    assert "intra" in page.text(".open .meanings")
    assert {"Connected area", "Stepping stone", "Dispersal distance"} < set(page.all("#terms dt"))


def test_a_location_is_that_of_proj(page):
    page.open("label", forest())
    x, y = UTM["transform"] * (11, 21)
    latitude, longitude = Transformer.from_crs(UTM["crs"], 4326).transform(x, y)
    place = f"{latitude:.5f}° N, {longitude:.5f}° E"
    assert page.column("Location")[0] == place
    assert f"south-west of the map, around {place}" in page.text("#findings")


def test_a_cost_is_shown_only_where_costs_were_given(page):
    page.open("restore", forest(), "--budget", "1ha")
    assert "Within a budget of 1 ha" in page.text("#question")
    assert "Cost" not in page.text(".open th")
    page.open("restore", forest(), "--budget", 100, "--cost", "0=7")
    assert "Within a budget of 100 cost units" in page.text("#question")
    assert "7" in page.column("Cost cost units")
    assert "Cost units" in page.all("#terms dt")


def test_the_title_is_the_users(page):
    page.open(*CAVE, "--title", "Land & <bridges> 2026")
    assert page.all("h1") == [page.browser.title] == ["Land & <bridges> 2026"]
    landbridge.label(forest()).save("report.html", title="Regions of Bridgeland", overwrite=True)
    assert page.open().all("h1") == ["Regions of Bridgeland"]
    assert "--title applies only to" in refusal(*CAVE, "--title", "a", "-o", "a.csv", status=2)


def test_it_names_no_folder(page):
    folder = Path("secret client").resolve()
    shutil.copytree(ROOT / "examples", folder)
    write_text(folder / "costs.csv", "0..99,2\n")
    files = [
        folder / "tiles" / "*.tif",
        f"--clip={folder}/district.geojson",
        "--burn",
        f"{folder}/road.geojson=23",
    ]
    options = ["--cost", folder / "costs.csv", "--regions", "secret client/reserves.geojson", "--threads", 2]
    page.open("join", *files, *options, "--title", "and/or", f"-o{folder}/a cut.csv")
    assert page.all("#command") == [
        "landbridge join '*.tif' '--clip=district.geojson' --burn 'road.geojson=23' --cost costs.csv "
        "--regions reserves.geojson --title and/or '-oa cut.csv' -o report.html --overwrite"
    ]
    assert "secret" not in Path("report.html").read_text()


def test_names_stay_text(page):
    names = [
        "</script><script>document.title = 1</script>",
        "<img src=a.png><!-- Bridge land",
        "%%data%% &amp; \"'\u2028.",
        "숲 🌲",
    ]

    def feature(left, name):
        ring = [[left, 0], [left + 2, 0], [left + 2, 2], [left, 2], [left, 0]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"name": name}, "geometry": shape}

    features = [feature(3 * place, name) for place, name in enumerate(names)]
    write_text("regions.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    file = write_text("<b>%%style%%&lt;.txt", ("0 " * 11 + "\n") * 2)
    page.open(
        "rank", file, "--regions", "regions.geojson", "--id", "name", "--dispersal", 1, "--cell-size", 1
    )
    named = [f"{id} {name}" for id, name in enumerate(names, 1)]
    assert sorted(page.names()) == sorted(page.all(".open tbody.first td:first-child")) == named
    assert [page.point((1, 3 * place + 0.5), (2, 11)) for place in range(4)] == [f"Patch {n}" for n in named]
    assert all(file in page.text(part) for part in ("header p", "#command"))
    assert names[1] in page.text("#answer")
    assert [len(page.all(tag)) for tag in ("b", "img", "script", "style")] == [0, 1, 2, 1]
    assert page.search("IMG") == [named[1]]


@pytest.mark.parametrize("shape", [(0, 0), (2, 3)])
@pytest.mark.parametrize("question", ["network", "corridors", "join"])
def test_python_reports_on_a_map_with_nothing_in_it(page, shape, question):
    getattr(landbridge.label(np.zeros(shape, bool)), question)().save("report.html")
    page.open().mouse().click().perform()
    assert page.all("#page") == ["No rows."]
    assert f"Regions.{question}" in page.text("#command")


def test_the_bytes_do_not_depend_on_threads():
    np.save("map.npy", np.random.default_rng(1).random((200, 300)) < 0.02)
    reports = []
    for threads in 1, 3:
        run("links", "map.npy", "--max-length", 9, f"--threads={threads}", "-o", "report.html", "--overwrite")
        reports.append(Path("report.html").read_bytes())
    assert reports[0] == reports[1]


def test_corridors_name_the_patches_that_they_do_not_reach_and_locate_their_necks(page):
    page.open("corridors", write_raster("map.tif", np.uint8([[1, 0, 1, 2, 1]])), "--land", 1, "--block", 2)
    assert "No corridor leads from the largest to 1 patch: 3." in page.all("#findings li")
    assert "1 cell (about 30 m) wide. It is between patch 1 and patch 2" in page.text("#findings")
    assert page.column("Location")[0] in page.text("#findings")
