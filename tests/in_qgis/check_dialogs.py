"""The algorithms' fields."""

import processing
import pytest
from landbridge_qgis import command, words
from landbridge_qgis.algorithm import Algorithm
from qgis.core import QgsApplication, QgsProcessingParameterDefinition
from window import EXAMPLES, VALLEY, add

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


def test_a_parcels_fields_are_picked_from_the_parcels():
    fields = [algorithm("prioritize").parameterDefinition(name) for name in ("CANDIDATE_ID", "PRICE", "ID")]
    assert [field.parentLayerParameterName() for field in fields] == ["CANDIDATES", "CANDIDATES", "REGIONS"]


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_words_are_for_the_declared_options(name):
    own = words.Words(name)
    options = {option["name"] for option in QUESTIONS[name]["options"]}
    assert options >= set(words.TITLES[name].labels)
    shown = {
        field.option["name"] for field in Algorithm(QUESTIONS[name]).fields if not own.is_hidden(field.option)
    }
    assert shown <= {*own.in_view, *words.RARE}
