"""The algorithms' fields, and the guide's jobs done in the real dialogs."""

import os
import re
from pathlib import Path

import processing
import pytest
from landbridge_qgis import command
from qgis.core import QgsApplication, QgsProcessingParameterDefinition, QgsRasterLayer
from window import EXAMPLES, FOREST, VALLEY, add, ask, assert_has, log_of, run, run_in_dialog, stacked_layers

QUESTIONS = {question["name"]: question for question in command.DESCRIPTION["commands"] if question["keys"]}


def algorithm(name):
    return QgsApplication.processingRegistry().algorithmById(f"landbridge:{name}")


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_flag_is_a_field_and_every_key_an_output(name):
    parameters = {definition.name() for definition in algorithm(name).parameterDefinitions()}
    flags = {option["name"].upper() for option in QUESTIONS[name]["options"]}
    assert flags - parameters <= {"OVERWRITE", "SHOW", "JSON", *(["OUTPUT"] if name == "info" else [])}
    outputs = {output.name() for output in algorithm(name).outputDefinitions()}
    assert outputs >= {key.upper() for key in QUESTIONS[name]["keys"]}
    assert "--" not in algorithm(name).shortHelpString()


@pytest.mark.parametrize("name", QUESTIONS)
def test_an_untouched_dialog_gives_no_option_a_value(name):
    add(EXAMPLES / "reserves.geojson")
    needed = {"MAP": add(VALLEY), **({"BUDGET": "5"} if name == "restore" else {})}
    dialog = processing.createAlgorithmDialog(f"landbridge:{name}", needed)
    values = dialog.createProcessingParameters()
    dialog.close()
    for option in QUESTIONS[name]["options"]:
        if not option["required"] and option["name"] != "output":
            assert str(values.get(option["name"].upper())) in (
                str(option["default"]),
                "",
                "False",
                "NULL",
                "None",
            )


def test_fields_have_their_kinds():
    fields = {definition.name(): definition for definition in algorithm("rank").parameterDefinitions()}
    names = "MAP DISPERSAL MIN_AREA ROUTE REGIONS ID WEIGHT COST_MAP BAND".split()  # noqa: SIM905
    assert " ".join(fields[name].type() for name in names) == (
        "raster distance number enum source field field raster band"
    )
    assert {fields[name].parentLayerParameterName() for name in ("ID", "WEIGHT")} == {"REGIONS"}
    advanced = QgsProcessingParameterDefinition.Flag.FlagAdvanced
    assert [bool(fields[name].flags() & advanced) for name in ("LAND", "CUTOFF")] == [False, True]


@pytest.mark.parametrize("place", ["valley", "augusta"])
def test_ranking_loads_named_and_styled_layers(place):
    path = VALLEY
    if place == "augusta":
        data = os.environ.get("LANDBRIDGE_REFERENCE_DATA") or pytest.skip(
            "LANDBRIDGE_REFERENCE_DATA is not set"
        )
        path = Path(data, "rasters", "augusta_nlcd.tif")
    dialog = run_in_dialog(
        "rank", MAP=add(path, "cover"), LAND="41..43", CONNECTIVITY="8", MIN_AREA=2, DISPERSAL=300
    )
    facts = ask("rank", path, "--land", "41..43", "-c", 8, "--min-area", "2ha", "--dispersal", "300m")
    assert_has(dialog.results(), facts)
    assert "equivalent connected area" in log_of(dialog)
    assert (
        Path(dialog.results()["OUTPUT_REPORT"])
        .read_text(encoding="utf-8")
        .lower()
        .startswith("<!doctype html")
    )
    links, patches, cover = stacked_layers()
    assert [links.name(), patches.name(), cover.name()] == ["Links (rank)", "Patches (rank)", "cover"]
    assert (patches.renderer().classAttribute(), patches.featureCount()) == ("dPC", facts["REGION_COUNT"])
    dialog.close()


def test_corridors_load_a_styled_raster_under_their_necks():
    values = {"REGIONS": add(EXAMPLES / "reserves.geojson"), "ID": "name", "COST": "41=1,71=3,82=8,11=20"}
    dialog = run_in_dialog("corridors", MAP=add(VALLEY), BLOCK="22", SLACK="5%", **values)
    flags = "--id name --cost 41=1,71=3,82=8,11=20 --block 22 --slack 5%".split()  # noqa: SIM905
    assert_has(dialog.results(), ask("corridors", VALLEY, "--regions", EXAMPLES / "reserves.geojson", *flags))
    assert "Südhang" in log_of(dialog)
    layers = stacked_layers()
    assert re.search("neck", layers[0].name())
    raster = next(layer for layer in layers if isinstance(layer, QgsRasterLayer))
    assert raster.renderer().type() == "singlebandpseudocolor"
    assert raster.name().endswith("(corridors)")
    dialog.close()


def test_a_filled_map_looks_like_the_map_and_can_be_asked_again():
    cover = add(VALLEY)
    cover.renderer().setOpacity(0.25)
    values = {
        "GAP": "71,82",
        "BUDGET": "1ha",
        "FILL": "41",
        "OUTPUT_RASTER": str(Path("after.tif").resolve()),
    }
    processing.runAndLoadResults("landbridge:restore", {"MAP": cover, "LAND": "41", **values})
    [after] = [layer for layer in stacked_layers() if layer.name() == "valley afterwards (restore)"]
    assert after.renderer().opacity() == 0.25
    assert run("label", MAP=after, LAND="41")["LAND_CELLS"] > run("label", **FOREST)["LAND_CELLS"]


def test_a_model_passes_on_layers_and_numbers():
    from qgis.core import QgsProcessingModelAlgorithm, QgsProcessingModelChildAlgorithm
    from qgis.core import QgsProcessingModelChildParameterSource as Source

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
