"""The guide's jobs, with the command's own numbers, and the layers that they open."""

import os
import shutil
from pathlib import Path

import processing
import pytest
from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog
from qgis.core import (
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsProcessingContext,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProject,
    QgsVectorLayer,
)
from qgis.core import QgsProcessingModelChildParameterSource as Source
from window import (
    EXAMPLES,
    FOREST,
    VALLEY,
    add,
    ask,
    assert_has,
    log_of,
    press_run,
    run,
    run_and_load,
    run_in_dialog,
    shown_layers,
    stacked_layers,
)

RESERVES, ROAD = str(EXAMPLES / "reserves.geojson"), str(EXAMPLES / "road.geojson")
LARGE = {"LAND": "41", "MIN_AREA": "30ha"}
SPECIES = {**LARGE, "DISPERSAL": "300m"}
CORES = {"REGIONS": RESERVES, "ID": "name", "COST": "41=1,71=3,82=8,11=20", "BLOCK": "22"}


@pytest.mark.parametrize("place", ["valley", "augusta"])
def test_the_dialog_ranks_a_forest(place):
    path = VALLEY
    if place == "augusta":
        data = os.environ.get("LANDBRIDGE_REFERENCE_DATA") or pytest.skip(
            "LANDBRIDGE_REFERENCE_DATA is not set"
        )
        path = shutil.copy(Path(data, "rasters", "augusta_nlcd.tif"), Path.cwd())
    values = {"LAND": "41..43", "CONNECTIVITY": "8", "MIN_AREA": 2, "DISPERSAL": 300}
    dialog = run_in_dialog("rank", MAP=add(path, "cover"), **values)
    facts = ask("rank", path, "--land", "41..43", "-c", 8, "--min-area", "2ha", "--dispersal", "300m")
    assert_has(dialog.results(), facts)
    assert "equivalent connected area" in log_of(dialog).split("Loading resulting layers")[1]
    assert "<html" in Path(dialog.results()["OUTPUT_REPORT"]).read_text(encoding="utf-8")
    links, patches, cover = stacked_layers()
    assert [links.name(), patches.name(), cover.name()] == ["rank — Links", "rank — Patches", "cover"]
    assert (patches.renderer().classAttribute(), patches.featureCount()) == ("dPC", facts["REGION_COUNT"])
    dialog.close()


@pytest.mark.parametrize(
    ("question", "values", "beginnings"),
    [
        ("label", LARGE, ["Patches", "Patch ids"]),
        ("bridge", LARGE, ["Links", "Patches", "Habitat and new"]),
        ("nearest", LARGE, ["Links", "Patches", "Habitat and new"]),
        ("network", {**LARGE, "WIDTH": 2}, ["Links", "Patches", "Habitat and new"]),
        ("links", {**LARGE, "MAX_LENGTH": "900m"}, ["Links", "Patches", "Habitat and new"]),
        ("rank", {**SPECIES, "WITHIN": RESERVES, "WEIGHT_MAP": VALLEY}, ["Links", "Patches", "Importance"]),
        ("compare", {**SPECIES, "BURN": f"{ROAD}=22"}, ["Change"]),
        ("prioritize", {**SPECIES, "SITES": "99ha", "BUDGET": "2"}, ["Candidates", "Patches", "Connected"]),
        ("corridors", CORES, ["Cells of necks", "Patches", "Links", "Corridor"]),
        ("flow", CORES, ["Pinch points", "Patches", "Current"]),
        ("flow", {**LARGE, "RADIUS": "300m", "STRIDE": 15}, ["Pinch points", "Current"]),
        ("breach", {"LAND": "41"}, ["Cells", "Patches", "Cells of the patch"]),
        ("plan", {"LAND": "41"}, ["Cells", "Patches", "Habitat and new"]),
        ("restore", {**LARGE, "BUDGET": "2ha"}, ["Sites", "Patches", "Habitat and new"]),
        ("join", LARGE, ["Sites", "Patches", "Habitat and new"]),
    ],
)
def test_each_question_shows_what_its_figure_does(question, values, beginnings):
    results = run_and_load(question, MAP=VALLEY, OUTPUT_RASTER="TEMPORARY_OUTPUT", **values)
    flags = [f"--{name.lower().replace('_', '-')}={value}" for name, value in values.items()]
    assert_has(results, ask(question, VALLEY, *flags))
    layers = shown_layers()
    assert len(layers) == len(beginnings)
    assert all(map(str.startswith, layers, beginnings)), list(layers)
    assert list(layers.values())[-1].renderer().type() in ("singlebandpseudocolor", "paletted")


def test_a_change_has_a_legend_in_hectares():
    run_and_load("compare", MAP=VALLEY, OUTPUT_RASTER="TEMPORARY_OUTPUT", **SPECIES, BURN=ROAD, BURN_VALUE=22)
    [(name, raster)] = shown_layers().items()
    stops = raster.renderer().shader().rasterShaderFunction().colorRampItemList()
    assert name.endswith("(ha)")
    assert stops[0].value == raster.dataProvider().bandStatistics(1).minimumValue
    assert float(stops[-1].label) == pytest.approx(stops[-1].value / 1e4, rel=1e-3)
    assert stops[len(stops) // 2].value == 0


def test_a_sweep_and_a_switch():
    results = run("rank", MAP=VALLEY, **LARGE, DISPERSAL=300, DISPERSAL_MORE="100, 1km", KEEP_BORDER=True)
    flags = "--land", 41, "--min-area", "30ha", "--dispersal", "300m,100m,1km", "--keep-border"
    assert_has(results, ask("rank", VALLEY, *flags))
    assert len(results["SWEEP"]) == 3


def test_the_dialog_chooses_among_parcels_by_their_prices():
    cover = add(VALLEY)
    parcels = QgsVectorLayer(
        "Polygon?crs=EPSG:32633&field=owner:string&field=asked:double", "parcels", "memory"
    )
    x, y = cover.extent().center()
    for place, price in enumerate([70, 20, 500]):
        parcel = QgsFeature(parcels.fields())
        parcel.setGeometry(QgsGeometry.fromWkt(f"POINT({x + 1000 * place} {y})").buffer(400, 4))
        parcel.setAttributes([f"farm {place}", price])
        parcels.dataProvider().addFeature(parcel)
    values = {
        "CANDIDATES": QgsProject.instance().addMapLayer(parcels),
        "CANDIDATE_ID": "owner",
        "PRICE": "asked",
    }
    dialog = run_in_dialog(
        "prioritize", MAP=cover, LAND="41", MIN_AREA=30, DISPERSAL=300, BUDGET="100", **values
    )
    assert dialog.results()["COST"] == 90
    chosen = shown_layers()["Candidates"].getFeatures("chosen = 1")
    assert {parcel["name"] for parcel in chosen} == {"farm 0", "farm 1"}
    dialog.close()


def test_patches_need_no_map():
    dialog = run_in_dialog("rank", REGIONS=add(RESERVES), ID="name", DISPERSAL=2000, CELL_SIZE="50")
    assert_has(
        dialog.results(), ask("rank", RESERVES, "--id", "name", "--dispersal", "2km", "--cell-size", 50)
    )
    dialog.close()


def test_a_second_run_into_the_same_file_shows_the_new_answer():
    for least_area in 30, 2:
        outputs = {
            "OUTPUT": str(Path("woods.gpkg").resolve()),
            "OUTPUT_RASTER": str(Path("ids.tif").resolve()),
        }
        count = run_and_load("label", **FOREST, MIN_AREA=least_area, **outputs)["REGION_COUNT"]
        patches, ids = stacked_layers()[:2]
        assert [patches.name(), ids.name()] == ["woods — Patches", "ids — Patch ids"]
        assert patches.featureCount() == len(list(patches.getFeatures())) == count
        assert ids.dataProvider().bandStatistics(1).maximumValue == count


def test_a_filled_map_looks_like_the_map_and_can_be_asked_again():
    cover = add(VALLEY)
    cover.renderer().setOpacity(0.25)
    values = {"GAP": "71,82", "BUDGET": "1ha", "FILL": "41", "OUTPUT_RASTER": "TEMPORARY_OUTPUT"}
    run_and_load("restore", MAP=cover, LAND="41", **values)
    after = shown_layers()["valley afterwards"]
    assert after.renderer().opacity() == 0.25
    assert run("label", MAP=after, LAND="41")["LAND_CELLS"] > run("label", **FOREST)["LAND_CELLS"]


def test_a_batch_opens_each_run_under_its_own_name():
    dialog = BatchAlgorithmDialog(QgsApplication.processingRegistry().createAlgorithmById("landbridge:label"))
    panel = dialog.mainWidget()
    panel.addRow()
    panel.checkLoadLayersOnCompletion.setChecked(True)
    for row, (name, land) in enumerate([("forest", "41"), ("water", "11")]):
        values = {"MAP": VALLEY, "LAND": land}
        for wrapper in filter(None, panel.wrappers[row]):
            if value := values.get(wrapper.parameterDefinition().name()):
                wrapper.setParameterValue(value, QgsProcessingContext())
        output = panel.tblParameters.cellWidget(row + 1, panel.parameter_to_column["OUTPUT"])
        output.setValue(str(Path(f"{name}.gpkg").resolve()))
    press_run(dialog)
    assert {layer.name() for layer in stacked_layers()} == {"forest — Patches", "water — Patches"}
    assert "not correctly generated" not in log_of(dialog)
    dialog.close()


def test_a_model_passes_on_layers_and_numbers():
    model = QgsProcessingModelAlgorithm()
    steps = {
        "label": {"LAND": Source.fromStaticValue("41"), "MIN_AREA": Source.fromExpression("10 * 10")},
        "network": {"REGIONS": Source.fromChildOutput("label", "OUTPUT"), "ID": Source.fromStaticValue("id")},
    }
    for name, sources in steps.items():
        child = QgsProcessingModelChildAlgorithm(f"landbridge:{name}")
        child.setChildId(name)
        for parameter, source in {"MAP": Source.fromStaticValue(VALLEY), **sources}.items():
            child.addParameterSources(parameter, [source])
        model.addChildAlgorithm(child)
    results = processing.run(model, {})["CHILD_RESULTS"]
    assert (
        results["network"]["REGION_COUNT"]
        == ask("label", VALLEY, "--land", 41, "--min-area", "100ha")["REGION_COUNT"]
    )
