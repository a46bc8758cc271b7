"""Files of shapes for the tests, and what GDAL makes of them."""

import json

import geopandas
import numpy as np
import rasterio.features
import shapely
from conftest import UTM, run, write_raster, write_text
from shapely import MultiPolygon, Point, Polygon, box

SIZE = (40, 60)
RING = Point(15, 15).buffer(12) - Point(15, 15).buffer(5)
POLYGONS = [
    RING,
    None,
    MultiPolygon([box(20, 5, 45.3, 12.2), box(50, 30, 70, 50)]),
    Polygon(),
    box(13, 13, 17, 17),
]
FORMATS = ["shapes.gpkg", "shapes.shp", "shapes.shp.zip", "shapes.geojson"]


def on_map(geometry, transform=UTM["transform"]):
    """A geometry whose x and y are columns and rows, in a map's coordinates."""
    return shapely.affinity.affine_transform(geometry, transform.to_shapely())


def frame(geometries, **fields):
    placed = [geometry and on_map(geometry) for geometry in geometries]
    return geopandas.GeoDataFrame(fields, geometry=placed, crs=UTM["crs"])


def write_shapes(path, geometries, **fields):
    frame(geometries, **fields).to_file(path)
    return path


def write_geojson(path, geometries, crs):
    """`crs` is a code or well-known text, which is written as it is."""
    features = [{"type": "Feature", "geometry": geometry.__geo_interface__} for geometry in geometries]
    member = {"type": "name", "properties": {"name": crs}}
    return write_text(path, json.dumps({"type": "FeatureCollection", "crs": member, "features": features}))


def blank_map(shape=SIZE, **place):
    return write_raster("map.tif", np.zeros(shape, np.uint8), **place)


def ids_of(shapes, *options, map="map.tif"):
    """The image of the regions that a file gives, and the warnings."""
    result = run("label", map, "--regions", shapes, *options, "-o", "ids.npy", "--overwrite")
    return np.load("ids.npy"), result.stderr


def burnt(geometries, shape=SIZE, transform=UTM["transform"], ids=None, **options):
    """GDAL's image of geometries in the map's coordinates, numbered from 1, with the smaller on top."""

    def image(pairs):
        return rasterio.features.rasterize(pairs, shape, transform=transform, dtype=np.uint32, **options)

    pairs = zip(geometries, ids or range(1, len(geometries) + 1), strict=True)
    pairs = [(geometry, number) for geometry, number in pairs if geometry]
    return image(sorted(pairs, key=lambda pair: -np.count_nonzero(image([pair]))))
