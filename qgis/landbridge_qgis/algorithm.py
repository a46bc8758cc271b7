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
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterVectorDestination,
)
from qgis.PyQt.QtGui import QIcon

from . import results, words
from .command import FOLDER, Command
from .fields import Definition, items_of, kind_of
from .inputs import Inputs
from .log import Log

# Processing has its own ways to do what these options do.
NOT_FIELDS = {"output", "overwrite", "show", "json"}
OUTPUT_KINDS = {"number": QgsProcessingOutputNumber, "boolean": QgsProcessingOutputBoolean}


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, question: dict[str, Any]) -> None:
        super().__init__()
        self.question = question
        self.title = words.title(question["name"])
        options = [option for option in question["options"] if option["name"] not in NOT_FIELDS]
        self.fields = [kind_of(option)(option, question) for option in sorted(options, key=words.place)]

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
        return words.in_own_terms(self.question["about"])

    def shortHelpString(self) -> str:
        usual = [field for field in self.fields if not words.is_advanced(field.option, self.name())]
        paragraphs = [
            html.escape(f"{self.shortDescription()} {self.title.advice}", quote=False),
            *(f"<b>{field.label.split(', ')[0]}</b><br>{field.main.help()}" for field in usual),
            f"Point at any field for its help. {words.GLOSSARY}",
        ]
        return "\n".join(paragraphs)

    def initAlgorithm(self, configuration: Any = None) -> None:
        for field in self.fields:
            for definition in field.definitions():
                self.addParameter(definition.clone())
        for destination in self._destinations():
            self.addParameter(destination)
        self.addOutput(QgsProcessingOutputString("SUMMARY", "Summary"))
        for key, kind in self.question["keys"].items():
            output = OUTPUT_KINDS.get(kind, QgsProcessingOutputString)
            self.addOutput(output(key.upper(), key.replace("_", " ").capitalize()))

    def _destinations(self) -> list[Definition]:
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
        for field in self.fields:
            if field.option["required"] and not items_of([field.main], values):
                return False, f"{words.short_label(field.option['name'])} is needed."
        return True, ""

    def processAlgorithm(
        self, values: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        command = Command()
        paths = self._paths(values, context)
        # Nothing is loaded unless the run succeeds.
        wanted = results.take_wanted(paths, context)
        with tempfile.TemporaryDirectory(prefix="landbridge-") as folder:
            inputs = Inputs(command, folder, context, feedback)
            given = {field.name: field.arguments(values, inputs) for field in self.fields}
            _refuse_to_replace(inputs.originals, list(paths.values()))
            maps, flags = given.pop("MAP"), [flag for flags in given.values() for flag in flags]
            outputs = [f"--output={path}" for path in paths.values()]
            log = Log(feedback, inputs.names)
            arguments = [self.name(), *flags, *outputs, "--overwrite", "--json", "--", *maps]
            facts = None if feedback.isCanceled() else command.run(arguments, log.hear, feedback)
        if facts is None:
            return {}
        the_map = self.parameterAsRasterLayer(values, "MAP", context) if given.get("FILL") else None
        results.load(self.name(), paths, wanted, log.layers, the_map, context)
        feedback.setProgress(100)
        return {**paths, "SUMMARY": log.summary, **{key.upper(): value for key, value in facts.items()}}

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
