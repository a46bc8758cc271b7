"""Layers as files that the command reads.

A raster is read where it lies if the command sees there just what QGIS shows. Any other raster, and every
vector layer, is copied by QGIS, so that selections, filters, joins and unsaved edits all count.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterNuller,
    QgsRasterPipe,
    QgsVectorFileWriter,
    QgsWkbTypes,
)

from .command import Command

TIFF_OPTIONS = ["TILED=YES", "COMPRESS=LZW", "BIGTIFF=IF_SAFER"]


class Inputs:
    """The files of one run. Copies go in `folder`."""

    def __init__(
        self, command: Command, folder: str, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self.command, self.folder, self.context, self.feedback = command, Path(folder), context, feedback
        # The name of the layer that each path stands for, for messages.
        self.names: dict[str, str] = {}
        # The files that were copied. The command cannot know that these are inputs too.
        self.originals: list[str] = []

    def raster(self, layer: QgsRasterLayer) -> str:
        provider = layer.dataProvider()
        bands = range(1, layer.bandCount() + 1)
        has_own_nodata = any(
            provider.userNoDataValues(band)
            or provider.useSourceNoDataValue(band) != provider.sourceHasNoDataValue(band)
            for band in bands
        )
        is_from_gdal = layer.providerType() == "gdal" and not has_own_nodata
        if is_from_gdal and layer.crs() == provider.crs() and self._can_read_in_place(layer):
            path = os.path.abspath(str(layer.source()))
            self.names[path] = layer.name()
            return path
        if layer.width() == 0:
            raise QgsProcessingException(
                f"{layer.name()} has no cells of its own, as a web map has none. Export it as a raster first."
            )
        path = self._path_for_copy(layer.name(), ".tif")
        is_copied = self._translate(layer, path) if is_from_gdal else self._write_raster(layer, path)
        if not is_copied and not self.feedback.isCanceled():
            raise QgsProcessingException(f"{layer.name()} could not be copied to {self.folder}.")
        return path

    def shapes(self, source: QgsProcessingFeatureSource) -> str:
        name = source.sourceName()
        path = self._path_for_copy(name, ".gpkg")
        options = QgsVectorFileWriter.SaveVectorOptions()
        options.driverName, options.layerName = "GPKG", "shapes"
        # The key must be none of the user's fields. The command leaves the first two names out of its tables.
        key = next(
            key for key in ("fid", "ogc_fid", "landbridge_key") if source.fields().lookupField(key) < 0
        )
        options.layerOptions = [f"FID={key}", "GEOMETRY_NAME=landbridge_shape", "SPATIAL_INDEX=NO"]
        writer = QgsVectorFileWriter.create(
            path,
            source.fields(),
            QgsWkbTypes.Type.Unknown,
            source.sourceCrs(),
            self.context.transformContext(),
            options,
        )
        # The command fills rings that cross themselves, so QGIS need not refuse them.
        unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        numeric = [place for place, field in enumerate(source.fields()) if field.isNumeric()]
        for feature in source.getFeatures(QgsFeatureRequest(), unchecked):
            if self.feedback.isCanceled():
                break
            geometry = feature.geometry()
            geometry.convertToStraightSegment()
            feature.setGeometry(geometry)
            # Until a new feature is saved, its number may be a word such as "Autogenerate".
            for place in numeric:
                if isinstance(feature[place], str):
                    feature[place] = None
            if not writer.addFeature(feature):
                raise QgsProcessingException(f"{name} could not be copied: {writer.errorMessage()}")
        # The file is complete only once its writer is gone.
        del writer
        return path

    def _can_read_in_place(self, layer: QgsRasterLayer) -> bool:
        """Asks the command for one cell, since not every TIFF or VRT is of a kind that it reads."""
        source = layer.source()
        if Path(source).suffix.lower() not in (".tif", ".tiff", ".vrt") or not os.path.isfile(source):
            return False
        x, y = layer.extent().xMinimum(), layer.extent().yMinimum()
        cell = f"{x},{y},{x + layer.rasterUnitsPerPixelX()},{y + layer.rasterUnitsPerPixelY()}"
        return self.command.ask(["info", "--json", f"--clip={cell}", "--", source]) is not None

    def _path_for_copy(self, name: str, extension: str) -> str:
        """A path named after the layer, since figures and reports show it."""
        self.feedback.setProgressText(f"Copying {name}")
        folder = self.folder / str(len(self.names))
        folder.mkdir()
        # Windows keeps names such as AUX for devices.
        stem = re.sub(r"[^\w -]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)", "_", name[:50], flags=re.IGNORECASE)
        path = str(folder / f"{stem or 'layer'}{extension}")
        self.names[path] = name
        return path

    def _translate(self, layer: QgsRasterLayer, path: str) -> bool:
        """GDAL's copy keeps the palette, the scale and the mask, which QGIS's own would lose."""

        def go_on(share: float, *_: object) -> bool:
            self.feedback.setProgress(100 * share)
            return not self.feedback.isCanceled()

        crs = layer.crs().toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED_GDAL) or None
        try:
            copy = gdal.Translate(
                path,
                layer.source(),
                format="GTiff",
                creationOptions=TIFF_OPTIONS,
                outputSRS=crs,
                callback=go_on,
            )
        except (RuntimeError, TypeError, ValueError):
            copy = None
        # QGIS has sources that are not GDAL's own names for them.
        return copy is not None or (not self.feedback.isCanceled() and self._write_raster(layer, path))

    def _write_raster(self, layer: QgsRasterLayer, path: str) -> bool:
        provider, nuller, pipe = layer.dataProvider(), QgsRasterNuller(), QgsRasterPipe()
        for band in range(1, layer.bandCount() + 1):
            nuller.setNoData(band, provider.userNoDataValues(band))
        pipe.set(provider.clone())
        pipe.insert(1, nuller)
        writer = QgsRasterFileWriter(path)
        writer.setCreateOptions(TIFF_OPTIONS)
        error = writer.writeRaster(
            pipe, layer.width(), layer.height(), layer.extent(), layer.crs(), self.context.transformContext()
        )
        return bool(error == QgsRasterFileWriter.WriterError.NoError)
