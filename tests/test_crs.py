"""A map's CRS is understood as GDAL understands it, and comes out of every output as it went in."""

import sqlite3
import struct
from pathlib import Path

import landbridge
import numpy as np
import pyogrio
import pyproj
import pytest
import rasterio
from cases import assert_case_holds, cases_of
from conftest import UTM, ask, run, write_raster

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

POINT = (500015, 649985)
PLACE = {"transform": rasterio.Affine(30, 0, 500000, 0, -30, 650000)}
LAND = np.uint8([[1, 0, 1]])


def lon_lat(crs, point=POINT):
    return pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*point)


def assert_outputs_are_at(expected, *names, degrees=1e-7):
    for name in names:
        if name.endswith((".gpkg", ".geojson")):
            crs = pyogrio.read_info(name, layer=0)["crs"]
        else:
            with rasterio.open(name) as dataset:
                crs = dataset.crs.to_wkt(version="WKT2_2019")
        assert lon_lat(crs) == pytest.approx(expected, abs=degrees), name


def set_key(path, key, old, new):
    """Changes one of a GeoTIFF's keys that holds a code."""
    before, after = (struct.pack("<4H", key, 0, 1, value) for value in (old, new))
    content = Path(path).read_bytes()
    assert before in content
    Path(path).write_bytes(content.replace(before, after))


@pytest.mark.parametrize(
    "crs",
    [
        "EPSG:5513",
        "EPSG:2065",
        "EPSG:2048",
        "+proj=omerc +lat_0=4 +lonc=115 +alpha=53.3 +gamma=53.1 +k=0.9998 +x_0=9 +datum=WGS84",
        "+proj=omerc +no_uoff +lat_0=4 +lonc=115 +alpha=53.3 +gamma=53.1 +k=0.9998 +datum=WGS84",
        "+proj=eqdc +lat_0=40 +lon_0=-96 +lat_1=20 +lat_2=60 +datum=NAD83",
        "+proj=stere +lat_0=40 +lon_0=9 +k=0.99 +datum=WGS84",
        "+proj=cass +lat_0=52 +lon_0=13 +datum=WGS84",
        "+proj=gnom +lat_0=52 +lon_0=13 +R=6371000",
        "+proj=ortho +lat_0=52 +lon_0=13 +R=6371000",
        "+proj=poly +lat_0=3 +lon_0=7 +datum=WGS84",
        "+proj=mill +lon_0=7 +R=6371000",
        "+proj=robin +lon_0=7 +datum=WGS84",
        "+proj=vandg +lon_0=7 +R=6371000",
        "+proj=tmerc +axis=wsu +lon_0=20 +datum=WGS84",
        "+proj=tmerc +lon_0=31 +ellps=bessel +pm=ferro",
        pyproj.CRS(27572)
        .to_wkt("WKT1_GDAL")
        .replace("600000", "600001")
        .replace(',AUTHORITY["EPSG","27572"]', ""),
    ],
    ids=lambda crs: crs[:24],
)
def test_the_keys_of_a_geotiff_become_text(crs):
    write_raster("map.tif", LAND, crs=crs, **PLACE)
    assert "lost" not in run("network", "map.tif", "-o", "out.asc", "-o", "out.gpkg").stderr
    assert_outputs_are_at(lon_lat(crs), "out.asc", "out.gpkg")


def test_a_spherical_method_on_an_ellipsoid_stays_spherical():
    run("label", write_raster("map.tif", LAND, crs="EPSG:9311", **PLACE), "-o", "out.asc")
    # The text has no room for the datum's shift, of 16 m here. Without the method it would be kilometres.
    assert_outputs_are_at(lon_lat(9311), "out.asc", degrees=1e-3)


@pytest.mark.parametrize(
    "crs",
    [
        pyproj.CRS("ESRI:54009").to_wkt("WKT1_GDAL").replace('"ESRI","54009"', '"EPSG","54009"'),
        pyproj.CRS(32633).to_wkt("WKT1_GDAL").replace('"central_meridian",15', '"central_meridian",16'),
        pyproj.CRS(5513).to_wkt("WKT1_GDAL"),
    ],
    ids=["not EPSG's", "edited", "no axes"],
)
def test_a_code_in_a_text_is_not_taken_on_trust(crs):
    names = ["out.tif", "out.asc", "out.geojson", "out.gpkg"]
    network = landbridge.label(LAND, crs=crs, **PLACE).network()
    for name in names:
        network.save(name)
    assert_outputs_are_at(lon_lat(5513 if "Krovak" in crs else crs), *names)


@pytest.mark.parametrize("crs", ["EPSG:3035", "+proj=laea +lat_0=40 +lon_0=9 +datum=WGS84"])
def test_a_geopackages_plain_definition_is_never_in_the_second_version(crs):
    landbridge.label(LAND, crs=pyproj.CRS(crs), **PLACE).network().save("out.gpkg")
    assert_outputs_are_at(lon_lat(crs), "out.gpkg")
    database = sqlite3.connect("out.gpkg")
    texts = [text for (text,) in database.execute("SELECT definition FROM gpkg_spatial_ref_sys")]
    database.close()
    assert all(text.startswith(("PROJCS", "GEOGCS", "undefined")) for text in texts)


def test_a_unit_that_a_file_states_overrides_that_of_its_code():
    set_key(write_raster("map.tif", LAND, **PLACE), 3076, 9001, 9002)
    assert ask("info", "map.tif")["cell_size"] == pytest.approx([9.144, 9.144])
    run("label", "map.tif", "-o", "out.asc")
    assert_outputs_are_at(lon_lat(UTM["crs"], np.multiply(POINT, 0.3048)), "out.asc")


@pytest.mark.parametrize(
    ("crs", "key", "code"),
    [("EPSG:32633", 3076, 9001), ("+proj=laea +lon_0=3 +datum=WGS84", 3076, 9001), ("EPSG:4326", 2054, 9102)],
)
def test_an_unknown_unit_stays_unknown(crs, key, code):
    set_key(
        write_raster("map.tif", LAND, crs=crs, transform=rasterio.Affine(2, 0, 5, 0, -2, 5)), key, code, 9999
    )
    assert ask("info", "map.tif")["unit"] == "map"
    assert "not known" in run("label", "map.tif").stderr


def with_other_key(crs, old, new):
    """A map in degrees, with `new` in place of the numbers that begin one of its keys."""
    path = Path(write_raster("map.tif", LAND, crs=crs, transform=rasterio.Affine(2, 0, 5, 0, -2, 5)))
    before, after = (np.array(numbers, "<u2").tobytes() for numbers in (old, new))
    assert path.read_bytes().count(before) == 1
    path.write_bytes(path.read_bytes().replace(before, after))
    return path


def test_an_ellipsoid_in_an_unknown_unit_does_not_become_wgs_84():
    path = with_other_key("+proj=longlat +a=6378000 +rf=300", [2054, 0, 1, 9102], [2052, 0, 1, 9999])
    assert ask("info", path)["unit"] == "map"


def test_a_meridian_with_no_longitude_does_not_become_greenwich():
    path = with_other_key("+proj=longlat +a=6378000 +rf=300 +pm=5", [2061, 34736, 1], [2051, 0, 1])
    content = path.read_bytes()
    at = content.index(np.array([2051, 0, 1], "<u2").tobytes()) + 6
    path.write_bytes(content[:at] + struct.pack("<H", 32767) + content[at + 2 :])
    assert "is lost" in run("label", path, "-o", "out.asc").stderr


@cases_of("crs")
def test_a_sample_file(case):
    assert_case_holds(case)
