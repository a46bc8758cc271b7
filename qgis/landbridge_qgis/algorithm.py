"""One question of the command as a Processing algorithm."""

from __future__ import annotations

import html
import os
import tempfile
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputBoolean,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterVectorDestination,
    QgsProcessingUtils,
)
from qgis.PyQt.QtGui import QIcon

from .command import FOLDER, Command
from .fields import items_of, kind_of
from .inputs import Inputs
from .log import Log
from .results import Results
from .words import GLOSSARY, Words, title

# Processing has its own ways to do what these options do.
NOT_FIELDS = {"output", "overwrite", "show", "json"}
OUTPUT_KINDS = {"number": QgsProcessingOutputNumber, "boolean": QgsProcessingOutputBoolean}


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, question: dict[str, Any]) -> None:
        super().__init__()
        self.question = question
        self.title, self.words = title(question["name"]), Words(question["name"])
        options = [option for option in question["options"] if option["name"] not in NOT_FIELDS]
        options.sort(key=self.words.place)
        self.fields = [kind_of(option)(option, question) for option in options]

    def createInstance(self) -> Algorithm:
        return Algorithm(self.question)

    def name(self) -> str:
        return str(self.question["name"])

    def displayName(self) -> str:
        return self.title.name

    def group(self) -> str:
        return self.title.group

    def groupId(self) -> str:
        return self.title.group.split()[-1].lower()

    def svgIconPath(self) -> str:
        return str(FOLDER / "icon.svg")

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def tags(self) -> list[str]:
        return [self.name(), "connectivity", "habitat", "landscape", "ecology"]

    def shortDescription(self) -> str:
        return self.words.in_own_terms(self.question["about"])

    def shortHelpString(self) -> str:
        usual = [field for field in self.fields if field.is_in_view]
        paragraphs = [
            html.escape(f"{self.shortDescription()} {self.title.advice}", quote=False),
            *(f"<b>{field.short_label}</b><br>{field.main.help()}" for field in usual),
            f"Point at any field for its help. {GLOSSARY}",
        ]
        return "\n".join(paragraphs)

    def initAlgorithm(self, configuration: Any = None) -> None:
        for field in self.fields:
            for definition in field.definitions:
                self.addParameter(definition.clone())
        for destination in self._destinations():
            self.addParameter(destination)
        self.addOutput(QgsProcessingOutputString("SUMMARY", "Summary"))
        for key, kind in self.question["keys"].items():
            output = OUTPUT_KINDS.get(kind, QgsProcessingOutputString)
            self.addOutput(output(key.upper(), key.replace("_", " ").capitalize()))

    def _destinations(self) -> list[QgsProcessingParameterDefinition]:
        is_info = self.name() == "info"
        figure = QgsProcessingParameterFileDestination(
            "OUTPUT_FIGURE", "Figure", "PNG (*.png)", None, True, False
        )
        if is_info:
            return [figure]
        return [
            QgsProcessingParameterVectorDestination("OUTPUT", "Layers, in one GeoPackage", optional=True),
            QgsProcessingParameterRasterDestination(
                "OUTPUT_RASTER", "Raster", None, True, self.title.needs_raster
            ),
            QgsProcessingParameterFileDestination(
                "OUTPUT_REPORT", "Report", "HTML files (*.html)", None, True
            ),
            figure,
        ]

    def checkParameterValues(self, values: dict[str, Any], context: QgsProcessingContext) -> tuple[bool, str]:
        """The command checks the values themselves, and takes more spellings than QGIS would."""
        given = {field.option["name"] for field in self.fields if items_of([field.main], values)}
        if "regions" in given:
            given.add("map")
        for option in self.question["options"]:
            if option["required"] and option["name"] not in given:
                return False, f"{self.words.mention(option['name'])} is needed."
        if "fill" in given and not (values.get("OUTPUT_RASTER") or values.get("OUTPUT_FIGURE")):
            return False, f"{self.words.mention('fill')} needs a file for “Raster”, or a temporary one."
        return True, ""

    def processAlgorithm(
        self, values: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        command = Command()
        paths = self._paths(values, context)
        results = Results(self.name(), paths, context)
        with tempfile.TemporaryDirectory(dir=QgsProcessingUtils.tempFolder()) as folder:
            inputs = Inputs(command, folder, context, feedback)
            given = {field.name: field.arguments(values, inputs) for field in self.fields}
            _refuse_to_replace(inputs.originals, list(paths.values()))
            maps = given.pop("MAP") or [flag.partition("=")[2] for flag in given.pop("REGIONS", [])]
            flags = [flag for flags in given.values() for flag in flags]
            outputs = [f"--output={path}" for path in paths.values()]
            log = Log(feedback, self.words, inputs.names)
            arguments = [self.name(), *flags, *outputs, "--overwrite", "--json", "--", *maps]
            facts = None if feedback.isCanceled() else command.run(arguments, log.hear, feedback)
        if facts is None:
            return {}
        filled_map = self.parameterAsRasterLayer(values, "MAP", context) if given.get("FILL") else None
        results.open(log.layers, filled_map, log.summary, feedback)
        feedback.setProgress(100)
        keys = {key.upper(): value for key, value in facts.items()}
        return {**paths, "SUMMARY": "\n".join(log.summary), **keys}

    def _paths(self, values: dict[str, Any], context: QgsProcessingContext) -> dict[str, str]:
        """The file of each output that is to be made."""
        paths = {}
        for definition in self.destinationParameterDefinitions():
            name = definition.name()
            is_file = isinstance(definition, QgsProcessingParameterFileDestination)
            path_of = self.parameterAsFileOutput if is_file else self.parameterAsOutputLayer
            if items_of([definition], values):
                paths[name] = path_of(values, name, context)
        return {name: path for name, path in paths.items() if path}


def _refuse_to_replace(inputs: list[str], outputs: list[str]) -> None:
    for output in filter(os.path.isfile, outputs):
        if any(os.path.samefile(output, path) for path in filter(os.path.isfile, inputs)):
            raise QgsProcessingException(f"{output}: this is an input, and an output never replaces one")
