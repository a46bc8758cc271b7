"""Opening an answer in the project: its tables and raster, named, styled, and stacked as in its figure."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from qgis.core import (
    QgsColorRampLegendNodeSettings,
    QgsColorRampShader,
    QgsMapLayer,
    QgsPalettedRasterRenderer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingUtils,
    QgsRasterLayer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from .log import show_summary
from .words import title


class Results:
    """The outputs that the user wants opened."""

    def __init__(self, question: str, paths: dict[str, str], context: QgsProcessingContext) -> None:
        """Takes them from QGIS, which would open one unnamed layer of each, even after a cancel."""
        self.question, self.paths, self.context = question, paths, context
        waiting = context.layersToLoadOnCompletion()
        self.projects = {
            output: waiting.pop(path).project for output, path in paths.items() if path in waiting
        }
        # A batch asks to open even the outputs that it skips.
        waiting.pop("", None)
        context.setLayersToLoadOnCompletion(waiting)

    def open(
        self,
        entries: list[dict[str, Any]],
        filled_map: QgsRasterLayer | None,
        summary: list[str],
        feedback: QgsProcessingFeedback,
    ) -> None:
        """Has QGIS open the layers that the command listed from the bottom up, and shows the summary."""
        for height, entry in enumerate(entries):
            output = "OUTPUT" if entry["table"] else "OUTPUT_RASTER"
            layer = self._layer(self.paths[output], entry, height) if output in self.projects else None
            if layer is None:
                continue
            name = entry["title"]
            if not entry["table"] and filled_map is not None:
                name = f"{filled_map.name()} afterwards"
                _style_like(layer, filled_map)
            elif not entry["table"]:
                _style_raster(layer, entry)
            layer.setName(f"{self._prefix(output)} — {name}")
            details = QgsProcessingContext.LayerDetails(layer.name(), self.projects[output], output)
            details.forceName = True
            # QGIS has read these two since 3.32.
            details.groupName, details.layerSortKey = title(self.question).name, height
            details.setPostProcessor(Finish(entry["is_shown"], summary))
            summary = []
            self.context.temporaryLayerStore().addMapLayer(layer)
            self.context.addLayerToLoadOnCompletion(layer.id(), details)
        show_summary(summary, feedback)

    def _layer(self, path: str, entry: dict[str, Any], height: int) -> QgsMapLayer | None:
        """The layer, unless it was not written, or is an empty table that the figure leaves out."""
        # Older QGIS stacks results in the order of their ids, which begin with their first names.
        first_name = f"landbridge {height:02}"
        if entry["table"]:
            layer = QgsVectorLayer(f"{path}|layername={entry['table']}", first_name, "ogr")
            return layer if layer.isValid() and (entry["is_shown"] or layer.featureCount() > 0) else None
        layer = QgsRasterLayer(path, first_name)
        return layer if layer.isValid() else None

    def _prefix(self, output: str) -> str:
        """The user's name for the file, which tells the runs of a batch apart, or else the question's."""
        path = Path(self.paths[output])
        return self.question if Path(QgsProcessingUtils.tempFolder()) in path.parents else path.stem


class Finish(QgsProcessingLayerPostProcessorInterface):
    """What is done once a layer is in the project. A summary that is shown then ends the log."""

    # QGIS does not keep the Python side of an object alive.
    waiting: ClassVar[list[Finish]] = []

    def __init__(self, is_shown: bool, summary: list[str]) -> None:
        super().__init__()
        self.is_shown, self.summary = is_shown, summary
        self.waiting.append(self)

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self.waiting.remove(self)
        node = context.project() and context.project().layerTreeRoot().findLayer(layer.id())
        if node is not None:
            node.setItemVisibilityChecked(self.is_shown)
            node.setExpanded(self.is_shown)
        show_summary(self.summary, feedback)


def _style_like(layer: QgsRasterLayer, model: QgsRasterLayer) -> None:
    if model.renderer() is not None and model.bandCount() == 1:
        layer.setRenderer(model.renderer().clone())


def _style_raster(layer: QgsRasterLayer, entry: dict[str, Any]) -> None:
    """Colours a raster by its stops, each a value, a colour and a label."""
    stops = [(value, QColor(*colour), label) for value, colour, label in entry["stops"]]
    if not stops:
        return
    if entry["colouring"] == "classes":
        classes = [QgsPalettedRasterRenderer.Class(*stop) for stop in stops]
        layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), 1, classes))
        return
    low, high = stops[0][0], stops[-1][0]
    ramp = QgsColorRampShader(low, high)
    ramp.setColorRampItemList([QgsColorRampShader.ColorRampItem(*stop) for stop in stops])
    # A ramp of counts starts at 1, and leaves 0 clear.
    ramp.setClip(entry["colouring"] == "counts")
    # A continuous legend is linear, and would show a logarithmic ramp as one colour.
    legend = QgsColorRampLegendNodeSettings()
    legend.setUseContinuousLegend(False)
    ramp.setLegendSettings(legend)
    shader = QgsRasterShader(low, high)
    shader.setRasterShaderFunction(ramp)
    renderer = QgsSingleBandPseudoColorRenderer(layer.dataProvider(), 1, shader)
    renderer.setClassificationMin(low)
    renderer.setClassificationMax(high)
    layer.setRenderer(renderer)
