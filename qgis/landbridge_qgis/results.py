"""Loading an answer into the project: each table and the raster, named, styled, and stacked as in its figure."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsColorRampLegendNodeSettings,
    QgsColorRampShader,
    QgsMapLayer,
    QgsPalettedRasterRenderer,
    QgsProcessingContext,
    QgsProject,
    QgsRasterLayer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from . import words


def take_wanted(paths: dict[str, str], context: QgsProcessingContext) -> dict[str, QgsProject]:
    """The outputs that the user wants opened, with their projects. QGIS would open one unnamed layer of each."""
    waiting = context.layersToLoadOnCompletion()
    wanted = {output: waiting.pop(path).project for output, path in paths.items() if path in waiting}
    context.setLayersToLoadOnCompletion(waiting)
    return wanted


def load(
    question: str,
    paths: dict[str, str],
    wanted: dict[str, QgsProject],
    layers: list[dict[str, Any]],
    filled_map: QgsRasterLayer | None,
    context: QgsProcessingContext,
) -> None:
    """Has QGIS open `layers`, which the command listed from the bottom up."""
    for height, entry in enumerate(layers):
        output = "OUTPUT" if entry["table"] else "OUTPUT_RASTER"
        if output not in wanted:
            continue
        # Older QGIS stacks results in the order of their ids, which begin with their first names.
        first_name = f"landbridge {height:02}"
        if entry["table"]:
            layer = QgsVectorLayer(f"{paths[output]}|layername={entry['table']}", first_name, "ogr")
        else:
            layer = QgsRasterLayer(paths[output], first_name)
        if not layer.isValid():
            continue
        name = f"{entry['title']} ({question})"
        if not entry["table"] and filled_map is not None:
            name = f"{filled_map.name()} afterwards ({question})"
            _style_like(layer, filled_map)
        elif not entry["table"]:
            _style_raster(layer, entry)
        layer.setName(name)
        _open_later(
            layer, QgsProcessingContext.LayerDetails(name, wanted[output], output), height, question, context
        )


def _open_later(
    layer: QgsMapLayer,
    details: QgsProcessingContext.LayerDetails,
    height: int,
    question: str,
    context: QgsProcessingContext,
) -> None:
    details.forceName = True
    # QGIS has read these two since 3.32.
    details.groupName, details.layerSortKey = words.title(question).name, height
    context.temporaryLayerStore().addMapLayer(layer)
    context.addLayerToLoadOnCompletion(layer.id(), details)


def _style_like(layer: QgsRasterLayer, model: QgsRasterLayer) -> None:
    if model.renderer() is not None and model.bandCount() == 1:
        layer.setRenderer(model.renderer().clone())


def _style_raster(layer: QgsRasterLayer, entry: dict[str, Any]) -> None:
    """Colours a raster by its stops, each a value, a colour and a label. Other values of classes are clear."""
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
