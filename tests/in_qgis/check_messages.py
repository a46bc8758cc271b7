"""Errors, warnings, progress and Cancel, and a command that is missing or wrong."""

import json
import sys
from pathlib import Path

import pytest
from landbridge_qgis import command, log
from osgeo import gdal
from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException
from window import EXAMPLES, FOREST, VALLEY, Heard, add, run


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"LAND": "41"}, "“Dispersal distance” is needed"),
        ({"DISPERSAL": "far"}, "“Dispersal distance”: 'far' is not an amount"),
        ({"DISPERSAL": 300, "ROUTE": "cost"}, "“How distance is measured” set to cost needs costs"),
        (
            {"DISPERSAL": 300, "MIN_AREA": 1, "ID": "name"},
            "“Field that names each patch”.*“Your own patches”",
        ),
        ({"DISPERSAL": 300, "BURN": str(EXAMPLES / "road.geojson")}, "needs one value in “Class that"),
    ],
)
def test_errors_name_fields(values, expected):
    with pytest.raises(QgsProcessingException, match=expected) as error:
        run("rank", MAP=VALLEY, **values)
    assert "--" not in str(error.value)


def test_warnings_name_the_layer_and_not_its_copy():
    gdal.Translate("a.img", VALLEY, format="HFA")
    heard = Heard()
    run("label", heard, MAP=add(Path("a.img").resolve(), "--land <2020>"), LAND="41,99")
    [warning] = heard.warnings
    assert warning.startswith("--land <2020>: ")
    assert "“Habitat classes”" in warning


def test_a_long_run_names_its_stages(monkeypatch):
    monkeypatch.setattr(log, "PAUSE", 0)
    heard = Heard()
    run("label", heard, **FOREST)
    assert "Labelling" in heard.stages


def test_an_error_is_a_sentence():
    with pytest.raises(QgsProcessingException, match=r"^Say what to choose among: .*“Candidate parcels”"):
        run("prioritize", **FOREST, DISPERSAL=300)


def test_a_price_is_not_called_a_resistance():
    with pytest.raises(QgsProcessingException, match="“Price of a cell of each class”"):
        run("join", **FOREST, COST="71=")


def test_cancel_ends_the_run_and_writes_nothing():
    gdal.Translate("large.tif", VALLEY, width=7200, height=4000, creationOptions=["COMPRESS=LZW"])
    heard, output = Heard(), str(Path("out.gpkg").resolve())
    heard.progressChanged.connect(heard.cancel)
    assert run("corridors", heard, MAP=str(Path("large.tif").resolve()), LAND="41", OUTPUT=output) == {}
    assert heard.isCanceled()
    assert not list(Path.cwd().glob("*out*"))


@pytest.fixture
def name_the_command():
    yield lambda path: ProcessingConfig.setSettingValue(command.SETTING, str(path))
    ProcessingConfig.setSettingValue(command.SETTING, "")


def test_a_missing_command_is_explained(name_the_command, monkeypatch):
    inside = command.Command().path
    monkeypatch.setattr(command, "FOLDER", Path.cwd())
    with pytest.raises(QgsProcessingException, match=r"was not found\. Install .* Settings"):
        run("label", **FOREST)
    monkeypatch.setenv("PATH", str(Path(inside).parent))
    assert run("label", **FOREST)["REGION_COUNT"] > 0
    name_the_command(VALLEY)
    with pytest.raises(QgsProcessingException, match=r"valley\.tif cannot be started"):
        run("label", **FOREST)


@pytest.mark.skipif(sys.platform == "win32", reason="the other command is a shell script")
def test_another_version_is_refused(name_the_command):
    other = Path("other").resolve()
    other.write_text(f"#!/bin/sh\necho '{json.dumps({'version': '9.9.9', 'commands': []})}'\n")
    other.chmod(0o755)
    name_the_command(other)
    with pytest.raises(QgsProcessingException, match=r"does not match this plug-in.*9\.9\.9"):
        run("label", **FOREST)
