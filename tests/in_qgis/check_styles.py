"""A GeoPackage of the command, opened without the plug-in."""

import json
from pathlib import Path

import pytest
from qgis.core import QgsExpressionContextUtils, QgsRenderContext, QgsSymbolLayer, QgsVectorLayer
from qgis.PyQt.QtGui import QImage
from window import EXAMPLES, VALLEY, ask


def opened(table, *arguments):
    ask(*arguments, "-o", "out.gpkg", "-o", "out.png", "--bare")
    layer = QgsVectorLayer(f"{Path('out.gpkg').resolve()}|layername={table}")
    assert layer.isValid()
    return layer


def colours(layer):
    """Each feature, with the colour that QGIS gives it."""
    context, renderer = QgsRenderContext(), layer.renderer().clone()
    context.expressionContext().appendScopes(QgsExpressionContextUtils.globalProjectLayerScopes(layer))
    renderer.startRender(context, layer.fields())
    found = []
    for feature in layer.getFeatures():
        context.expressionContext().setFeature(feature)
        found.append((feature, renderer.symbolForFeature(feature, context).color().getRgb()[:3]))
    renderer.stopRender(context)
    return found


@pytest.mark.parametrize(
    ("question", "tolerance"),
    [
        ("label", 0),
        ("links --max-length 5", 0),
        ("rank --dispersal 300m", 30),
        ("compare --dispersal 300m --burn {}=22", 45),
    ],
)
def test_patches_have_the_colours_of_the_figure(question, tolerance):
    """A ramp becomes classes, so its colours are only near."""
    patches = opened(
        "regions",
        *(word.format(EXAMPLES / "road.geojson") for word in question.split()),
        VALLEY,
        "--land",
        41,
        "--min-area",
        "10ha",
    )
    figure = QImage("out.png")
    assert patches.featureCount() > 6
    for feature, colour in colours(patches):
        # Labels, links and the patch's own edge cover some of its pixels, but not all.
        scale = figure.width() / 360
        columns = range(int(feature["min_col"] * scale), int(feature["max_col"] * scale), 3)
        row = int((feature["centroid_row"] + 0.5) * scale)
        drawn = [figure.pixelColor(column, row).getRgb()[:3] for column in columns]
        assert min(max(abs(a - b) for a, b in zip(colour, pixel)) for pixel in drawn) <= tolerance  # noqa: B905


def test_every_link_has_a_class_and_the_greatest_is_reddest():
    links = colours(
        opened("bridges", "rank", VALLEY, "--land", 41, "--min-area", "2ha", "--dispersal", "300m")
    )
    _, colour = max(links, key=lambda link: link[0]["dPC"])
    assert colour[1] == min(green for _, (_, green, _) in links) < max(green for _, (_, green, _) in links)


def test_only_the_chosen_have_a_bold_outline():
    plan = "--land", 41, "--min-area", "30ha", "--dispersal", "300m", "--sites", "99ha", "--budget", 2
    candidates = opened("candidates", "prioritize", VALLEY, *plan)
    context = candidates.createExpressionContext()
    widths = set()
    for feature in candidates.getFeatures():
        context.setFeature(feature)
        properties = candidates.renderer().symbolForValue(feature["gain"])[0].dataDefinedProperties()
        width = properties.value(QgsSymbolLayer.Property.PropertyStrokeWidth, context)
        widths.add((feature["chosen"], width))
    assert widths == {(0, 0.1), (1, 0.7)}


def test_names_are_labels_and_stay_text():
    reserves = json.loads((EXAMPLES / "reserves.geojson").read_text(encoding="utf-8"))
    name = "'\"/><b>[% 1 + 1 %] & ]]>"
    reserves["features"][0]["properties"]["name"] = name
    Path("reserves.geojson").write_text(json.dumps(reserves))
    patches = opened("regions", "label", VALLEY, "--regions", "reserves.geojson", "--id", "name")
    settings = patches.labeling().settings()
    assert (patches.labelsEnabled(), settings.fieldName, settings.isExpression) == (True, "name", False)
    assert not settings.format().allowHtmlFormatting()
    assert name in [feature["name"] for feature, _ in colours(patches)]
