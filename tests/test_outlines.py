"""Outlines, as GDAL and GEOS read them: valid, lean, and exactly the cells of their regions."""

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from conftest import UTM, run, write_raster, write_text
from rasterio import features


def outlines_of(path, *options):
    """The regions' layer, once it has passed every check against the labels of the same run."""
    run("label", path, *options, "-o", "regions.gpkg", "-o", "labels.tif", "--overwrite")
    regions = pyogrio.read_dataframe("regions.gpkg", layer="regions")
    with rasterio.open("labels.tif") as dataset:
        labels, transform = dataset.read(1, masked=True).filled(0), dataset.transform

    assert set(shapely.is_valid_reason(regions.geometry.array)) == {"Valid Geometry"}
    burned = features.rasterize(
        zip(regions.geometry, regions["id"], strict=True), labels.shape, transform=transform, dtype="uint32"
    )
    assert np.array_equal(burned, labels)
    areas = shapely.area(regions.geometry.array)
    assert areas == pytest.approx(regions["cells"].to_numpy() * abs(transform.determinant), rel=1e-6)
    return regions


def noise(seed, kinds=2, shape=(60, 70)):
    return np.random.default_rng(seed).integers(0, kinds, shape).astype(np.uint8)


def draw(drawing):
    cells = np.array([[symbol == "#" for symbol in row] for row in drawing.split()], np.uint8)
    return write_raster("map.tif", cells)


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("land_share", [0.1, 0.5, 0.6, 0.9])
def test_noise_gives_the_pieces_that_gdal_finds(connectivity, land_share):
    land = np.random.default_rng(1).random((60, 70)) < land_share
    regions = outlines_of(write_raster("map.tif", land.astype(np.uint8)), "-c", connectivity)
    pieces = shapely.get_parts(regions.geometry.array)
    theirs = features.shapes(land.astype(np.uint8), land, connectivity=4, transform=UTM["transform"])
    theirs = [shapely.geometry.shape(shape) for shape, _ in theirs]
    assert sorted(shapely.area(pieces)) == sorted(shapely.area(theirs))
    assert shapely.length(regions.geometry.array) == pytest.approx(regions["perimeter"].to_numpy())


@pytest.mark.parametrize("connectivity", [4, 8])
def test_regions_by_class_cover_the_map_without_overlap(connectivity):
    regions = outlines_of(write_raster("map.tif", noise(2, 3) + 1), "--by-class", "-c", connectivity)
    assert shapely.union_all(regions.geometry.array).equals(shapely.box(500000, 4648200, 502100, 4650000))


def test_a_given_region_is_one_feature_under_its_own_id():
    ids = write_raster("ids.tif", np.array([0, 7, 30, 1200], np.uint16)[noise(3, 4)])
    regions = outlines_of(write_raster("map.tif", noise(4)), "--regions", ids)
    assert regions["id"].tolist() == [7, 30, 1200]


@pytest.mark.parametrize(
    ("drawing", "corners"),
    [
        ("#### #### ####", [[4]]),
        ("### #.# ##.", [[6, 4]]),
        ("#### #.## ##.# ####", [[4, 4, 4]]),
        (".#. #.# .#.", [[4], [4], [4], [4]]),
        ("##### ##..# #.#.# #...# #####", [[4, 6], [4]]),
    ],
    ids=["no needless corner", "hole at the exterior", "two holes", "ring of corners", "piece in a hole"],
)
def test_rings_that_meet_at_a_corner_stay_apart(drawing, corners):
    (outline,) = outlines_of(draw(drawing), "-c", 8).geometry
    rings = [shapely.get_rings(polygon) for polygon in shapely.get_parts(outline)]
    assert [[len(ring.coords) - 1 for ring in polygon] for polygon in rings] == corners


@pytest.mark.parametrize(
    "transform",
    [
        UTM["transform"],
        rasterio.Affine(30, 0, 500000, 0, 30, 4650000),
        rasterio.Affine(24, 18, 500000, 18, -24, 4650000),
    ],
    ids=["north up", "south up", "rotated"],
)
def test_geojson_has_the_same_outlines_with_anticlockwise_exteriors(transform):
    path = write_raster("map.tif", noise(5, shape=(20, 30)), transform=transform)
    regions = outlines_of(path, "-c", 8)
    run("label", path, "-c", 8, "-o", "regions.geojson")
    outlines = pyogrio.read_dataframe("regions.geojson").geometry
    assert outlines.is_valid.all()
    for polygon in shapely.get_parts(outlines.array):
        assert [ring.is_ccw for ring in shapely.get_rings(polygon)] == [True] + [False] * len(
            polygon.interiors
        )
    assert outlines.to_crs(regions.crs).hausdorff_distance(regions.geometry).max() < 0.1


def test_a_map_without_land_has_an_empty_layer():
    run("label", write_text("map.txt", "0 0\n0 0\n"), "-o", "regions.gpkg")
    assert pyogrio.read_dataframe("regions.gpkg", layer="regions").empty


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [["--land", "41..43", "-c", 4], ["--land", "41..43", "-c", 8], ["--by-class", "-c", 8]]
)
def test_real_land_cover(reference, options):
    outlines_of(reference / "rasters" / "augusta_nlcd.tif", *options)
