"""What the checks in QGIS's window share."""

import json
import os
import subprocess
import time
from pathlib import Path

import processing
import pytest
from qgis.core import QgsProcessingFeedback, QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QCoreApplication
from qgis.PyQt.QtWidgets import QTextEdit

JOB = json.loads(os.environ["LANDBRIDGE_JOB"])
EXAMPLES = Path(JOB["examples"])
VALLEY = str(EXAMPLES / "valley.tif")
FOREST = {"MAP": VALLEY, "LAND": "41"}


class Heard(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.warnings, self.stages = [], []

    def pushWarning(self, text):
        self.warnings.append(text)

    def setProgressText(self, text):
        self.stages.append(text)


@pytest.fixture(autouse=True)
def _in_an_empty_project_and_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    QgsProject.instance().clear()


def ask(*arguments):
    """The command's own answer, with its keys in capitals."""
    printed = subprocess.check_output([JOB["command"], *map(str, arguments), "--json"])
    return {key.upper(): value for key, value in json.loads(printed).items()}


def run(question, feedback=None, **values):
    return processing.run(f"landbridge:{question}", values, feedback=feedback or Heard())


def assert_has(results, facts):
    assert {key: results[key] for key in facts} == facts


def add(path, name=None):
    kind = QgsVectorLayer if Path(path).suffix == ".geojson" else QgsRasterLayer
    layer = kind(str(path), name or Path(path).stem)
    assert layer.isValid()
    return QgsProject.instance().addMapLayer(layer)


def stacked_layers():
    """The project's layers, from the top down."""
    return [node.layer() for node in QgsProject.instance().layerTreeRoot().findLayers()]


def press_run(dialog):
    """Returns once the run has ended."""
    dialog.show()
    dialog.runButton().click()
    deadline = time.monotonic() + 300
    while not dialog.runButton().isEnabled():
        assert time.monotonic() < deadline
        QCoreApplication.processEvents()
        time.sleep(0.01)


def run_in_dialog(question, **values):
    """Fills in the real dialog and runs it."""
    dialog = processing.createAlgorithmDialog(f"landbridge:{question}", values)
    press_run(dialog)
    assert dialog.results(), log_of(dialog)
    return dialog


def log_of(dialog):
    return dialog.findChild(QTextEdit, "txtLog").toPlainText()


def run_and_load(question, **values):
    outputs = {"OUTPUT": "TEMPORARY_OUTPUT", **values}
    return processing.runAndLoadResults(f"landbridge:{question}", outputs, feedback=Heard())


def shown_layers():
    """The layers that are ticked, from the top down, by their names after the dash."""
    nodes = QgsProject.instance().layerTreeRoot().findLayers()
    return {
        node.name().split(" — ")[1]: node.layer()
        for node in nodes
        if node.isVisible() and " — " in node.name()
    }
