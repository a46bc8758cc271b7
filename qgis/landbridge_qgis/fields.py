"""From an option of the command to the parameters of a dialog, and from their values back to arguments.

The name of an option's value, such as LENGTH or SHAPES, chooses its kind of field, so a new option needs no
code here. The command is the judge of all values. So a script may also give what a dialog cannot, in the
command's own spelling: `2ha` for an area, or `road.gpkg=22` for shapes to burn.
"""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingParameterBand,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDistance,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameters,
    QgsProcessingParameterString,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsUnitTypes,
)
from qgis.core import QgsProcessingParameterDefinition as Definition

from .inputs import Inputs
from .words import BURN_VALUE, Words


class Field:
    """An option whose value is text, and the base of the others."""

    def __init__(self, option: dict[str, Any], question: dict[str, Any]) -> None:
        self.option, self.question = option, question
        self.name = option["name"].upper()
        words = Words(question["name"])
        self.label, self.short_label = words.label(option["name"]), words.short_label(option["name"])
        self.is_optional = not option["required"] and option["default"] is None
        self.main = self.define()
        self.main.setHelp(words.help_of(option))
        self.is_in_view = not (words.is_hidden(option) or words.is_advanced(option))
        if not self.is_in_view:
            advanced(self.main)
        self.definitions = [self.main, *self.complete()]
        if words.is_hidden(option):
            for definition in self.definitions:
                definition.setFlags(definition.flags() | Definition.Flag.FlagHidden)

    def define(self) -> Definition:
        return QgsProcessingParameterString(
            self.name, self.label, self.option["default"], False, self.is_optional
        )

    def complete(self) -> list[Definition]:
        """The parameters that complete the one that is named for the flag."""
        return []

    def arguments(self, values: dict[str, Any], inputs: Inputs) -> list[str]:
        # With the equals sign, a value that begins with a dash is not taken for a flag.
        texts = [text for text in self.texts(values, inputs) if text != self.option["default"]]
        return [f"{self.option['flag']}={text}" if self.option["flag"] else text for text in texts]

    def texts(self, values: dict[str, Any], inputs: Inputs) -> list[str]:
        items = [self.spell(text) for text in texts_of(self.definitions, values, inputs)]
        return [",".join(items)] if items else []

    def spell(self, text: str) -> str:
        return text


class Switch(Field):
    def define(self) -> Definition:
        return QgsProcessingParameterBoolean(self.name, self.label, False)

    def arguments(self, values: dict[str, Any], inputs: Inputs) -> list[str]:
        is_on = QgsProcessingParameters.parameterAsBoolean(self.main, values, inputs.context)
        return [self.option["flag"]] if is_on else []


class Choice(Field):
    def define(self) -> Definition:
        choices, default = self.option["choices"], self.option["default"]
        return QgsProcessingParameterEnum(
            self.name, self.label, choices, False, default, self.is_optional, True
        )

    def spell(self, text: str) -> str:
        """`qgis_process help` numbers the choices, so their numbers serve too."""
        choices = self.option["choices"]
        numbered = {str(place): choice for place, choice in enumerate(choices)}
        return text if text in choices else numbered.get(text, text)


class Count(Field):
    def define(self) -> Definition:
        whole, default = QgsProcessingParameterNumber.Type.Integer, self.option["default"]
        return QgsProcessingParameterNumber(
            self.name, self.label, whole, default and int(default), self.is_optional, 0
        )


class Probability(Field):
    def define(self) -> Definition:
        real = QgsProcessingParameterNumber.Type.Double
        return QgsProcessingParameterNumber(self.name, self.label, real, None, self.is_optional, 0, 1)


class Area(Field):
    def define(self) -> Definition:
        real = QgsProcessingParameterNumber.Type.Double
        area = QgsProcessingParameterNumber(
            self.name,
            self.label.replace(self.short_label, f"{self.short_label} (ha)"),
            real,
            None,
            self.is_optional,
            0,
        )
        area.setMetadata({"widget_wrapper": {"decimals": 2}})
        return area

    def spell(self, text: str) -> str:
        return with_unit(text, "ha")


class Length(Field):
    def define(self) -> Definition:
        length = QgsProcessingParameterDistance(self.name, self.label, None, "", self.is_optional, 0)
        length.setDefaultUnit(QgsUnitTypes.DistanceUnit.DistanceMeters)
        length.setMetadata({"widget_wrapper": {"decimals": 2}})
        return length

    def spell(self, text: str) -> str:
        return ",".join(with_unit(length.strip(), "m") for length in text.split(","))


class Lengths(Length):
    def complete(self) -> list[Definition]:
        label = "Other distances to try, such as 100m, 1km"
        return [QgsProcessingParameterString(f"{self.name}_MORE", label, None, False, True)]


class Table(Field):
    def complete(self) -> list[Definition]:
        label = f"{self.short_label}, from a file"
        return [advanced(QgsProcessingParameterFile(f"{self.name}_FILE", label, optional=True))]

    def texts(self, values: dict[str, Any], inputs: Inputs) -> list[str]:
        return one_of(texts_of(self.definitions, values, inputs), self.definitions)


class Band(Field):
    def define(self) -> Definition:
        return QgsProcessingParameterBand(self.name, self.label, None, "MAP", True)

    def texts(self, values: dict[str, Any], inputs: Inputs) -> list[str]:
        """The picker gives -1 for no band."""
        return [text for text in super().texts(values, inputs) if text != "-1"]


class Attribute(Field):
    def define(self) -> Definition:
        """A field belongs to the last shapes that were declared before it, unless `PARENTS` names others."""
        options = self.question["options"]
        before = options[: options.index(self.option)]
        shapes = [option["name"] for option in before if issubclass(kind_of(option), Shapes)]
        parent = (PARENTS.get(self.option["name"]) or shapes[-1]).upper()
        return QgsProcessingParameterField(self.name, self.label, None, parent, optional=self.is_optional)


class Raster(Field):
    def define(self) -> Definition:
        return QgsProcessingParameterRasterLayer(self.name, self.label, None, self.is_optional)

    def texts(self, values: dict[str, Any], inputs: Inputs) -> list[str]:
        files = [file for definition in self.definitions for file in files_of(definition, values, inputs)]
        return files if self.option["repeats"] else one_of(files, self.definitions)


class Tiles(Raster):
    def define(self) -> Definition:
        """Even the map is optional, since shapes of patches can stand in for it."""
        return QgsProcessingParameterRasterLayer(self.name, self.label, None, self.question["name"] != "info")

    def complete(self) -> list[Definition]:
        rasters, label = QgsProcessing.SourceType.TypeRaster, f"{self.short_label}: its other tiles"
        more = QgsProcessingParameterMultipleLayers(f"{self.name}_MORE", label, rasters, None, True)
        return [advanced(more)]


class Shapes(Raster):
    def define(self) -> Definition:
        kinds = QgsProcessing.SourceType
        shapes = [
            kinds.TypeVectorPolygon if "polygons" in self.option["help"] else kinds.TypeVectorAnyGeometry
        ]
        return QgsProcessingParameterFeatureSource(self.name, self.label, shapes, None, self.is_optional)


class Regions(Shapes):
    def complete(self) -> list[Definition]:
        label = f"{self.short_label}, as a raster of ids"
        return [advanced(QgsProcessingParameterRasterLayer(f"{self.name}_RASTER", label, None, True))]


class Burn(Shapes):
    def complete(self) -> list[Definition]:
        value = QgsProcessingParameterString(f"{self.name}_VALUE", BURN_VALUE, None, False, True)
        value.setFlags(self.main.flags())
        return [value]

    def texts(self, values: dict[str, Any], inputs: Inputs) -> list[str]:
        shapes, value = self.definitions
        burnt = texts_of([value], values, inputs)
        files = files_of(shapes, values, inputs)
        if len(burnt) == 1:
            return [f"{file}={burnt[0]}" for file in files]
        if burnt or any(file in inputs.names for file in files):
            raise QgsProcessingException(f"“{self.short_label}” needs one value in “{BURN_VALUE}”.")
        return files


PARENTS = {"weight": "regions", "price": "candidates"}
BY_NAME: dict[str, type[Field]] = {"band": Band, "regions": Regions, "candidates": Regions}
BY_VALUE: dict[str, type[Field]] = {
    "AREA": Area,
    "FIELD": Attribute,
    "FILE": Raster,
    "LENGTH": Length,
    "LENGTHS": Lengths,
    "MAP": Tiles,
    "N": Count,
    "P": Probability,
    "SHAPES": Shapes,
    "SHAPES=VALUE": Burn,
    "TABLE": Table,
}


def kind_of(option: dict[str, Any]) -> type[Field]:
    if option["value"] is None:
        return Switch
    return Choice if option["choices"] else BY_NAME.get(option["name"], BY_VALUE.get(option["value"], Field))


def advanced(definition: Definition) -> Definition:
    definition.setFlags(definition.flags() | Definition.Flag.FlagAdvanced)
    return definition


def items_of(definitions: list[Definition], values: dict[str, Any]) -> list[Any]:
    """All that was given for some parameters, each of which may have a list."""
    given = [values.get(definition.name()) for definition in definitions]
    items = [item for value in given for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if item is not None and str(item) not in ("", "NULL")]


def texts_of(definitions: list[Definition], values: dict[str, Any], inputs: Inputs) -> list[str]:
    """QGIS turns each item into text, since a model may give an expression."""
    text = QgsProcessingParameterString("")
    items = items_of(definitions, values)
    texts = [QgsProcessingParameters.parameterAsString(text, item, inputs.context) for item in items]
    return [text for text in texts if text]


def files_of(definition: Definition, values: dict[str, Any], inputs: Inputs) -> list[str]:
    prefers_shapes = isinstance(definition, QgsProcessingParameterFeatureSource)
    return [file_of(item, inputs, prefers_shapes) for item in items_of([definition], values)]


def file_of(item: Any, inputs: Inputs, prefers_shapes: bool) -> str:
    """The file for a layer. Text that QGIS cannot open, such as a box, is left to the command."""
    as_raster, as_shapes = QgsProcessingParameterRasterLayer(""), QgsProcessingParameterFeatureSource("")
    open_raster = partial(QgsProcessingParameters.parameterAsRasterLayer, as_raster, item, inputs.context)
    open_shapes = partial(QgsProcessingParameters.parameterAsVectorLayer, as_shapes, item, inputs.context)
    # One GeoPackage may hold both kinds.
    openers = [open_shapes, open_raster] if prefers_shapes else [open_raster, open_shapes]
    layer = next((found for opener in openers if (found := opener()) is not None), None)
    if layer is not None:
        parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
        inputs.originals.append(parts.get("path") or "")
    if isinstance(layer, QgsRasterLayer):
        return inputs.raster(layer)
    source = QgsProcessingParameters.parameterAsSource(as_shapes, item, inputs.context)
    if source is not None:
        return inputs.shapes(source)
    if not isinstance(item, str):
        raise QgsProcessingException("One of the layers can no longer be opened.")
    return os.path.abspath(item) if os.path.exists(item) else item


def one_of(texts: list[str], definitions: list[Definition]) -> list[str]:
    if len(texts) > 1:
        labels = " or ".join(f"“{definition.description()}”" for definition in definitions)
        raise QgsProcessingException(f"Give only one value, in {labels}.")
    return texts


def with_unit(text: str, unit: str) -> str:
    return f"{text}{unit}" if text[-1:].isdigit() and not text.lower().endswith("m2") else text
