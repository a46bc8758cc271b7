"""The entry in the Processing Toolbox, and its one setting."""

from __future__ import annotations

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from . import command
from .algorithm import Algorithm


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "landbridge"

    def name(self) -> str:
        return "landbridge"

    def longName(self) -> str:
        return "landbridge: habitat connectivity"

    def versionInfo(self) -> str:
        return str(command.DESCRIPTION["version"])

    def svgIconPath(self) -> str:
        return str(command.FOLDER / "icon.svg")

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        label = "The landbridge command (leave empty for the one inside the plug-in, or on the path)"
        ProcessingConfig.addSetting(Setting(self.name(), command.SETTING, label, "", valuetype=Setting.FILE))
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(command.SETTING)

    def loadAlgorithms(self) -> None:
        for question in command.DESCRIPTION["commands"]:
            if any(option["name"] == "map" for option in question["options"]):
                self.addAlgorithm(Algorithm(question))

    def supportsNonFileBasedOutput(self) -> bool:
        return False

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return ["gpkg"]

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif"]
