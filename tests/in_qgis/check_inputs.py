"""Any layer that QGIS can open is an input."""

import shutil
from pathlib import Path

import pytest
from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsRasterRange,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)
from window import EXAMPLES, FOREST, VALLEY, Heard, add, ask, assert_has, run

RESERVES = EXAMPLES / "reserves.geojson"


@pytest.mark.parametrize(
    ("name", "options", "is_copied"),
    [
        ("a.img", "-of HFA", True),
        ("a.gpkg", "-of GPKG -ot Int16", True),
        ("palette.gpkg", "-of GPKG", True),
        ("a.nc", "-of netCDF", True),
        ("a.vrt", "-of VRT", False),
        ("-a; $(b) & 'c' ü.tif", "", False),
    ],
)
def test_rasters_of_any_format(name, options, is_copied):
    path = str(Path(name).resolve())
    gdal.Translate(path, VALLEY, options=options)
    heard = Heard()
    assert_has(run("label", heard, MAP=add(path, "cover"), LAND="41"), ask("label", VALLEY, "--land", 41))
    assert ("Copying cover" in heard.stages) == is_copied


def test_a_vrt_that_the_command_cannot_read():
    gdal.Translate("a.img", VALLEY, format="HFA")
    gdal.Translate("a.vrt", "a.img", format="VRT")
    assert_has(run("label", MAP=add(Path("a.vrt").resolve()), LAND="41"), ask("label", VALLEY, "--land", 41))


def test_nodata_and_a_crs_that_were_set_in_qgis():
    layer = add(VALLEY)
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:32634"))
    assert run("info", MAP=layer)["CRS"] == "EPSG:32634"
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(11, 22)])
    counts = {entry["value"]: entry["cells"] for entry in ask("info", VALLEY)["VALUES"]}
    assert run("info", MAP=layer)["NODATA_CELLS"] == counts[11] + counts[22]


def test_a_selection_a_filter_and_a_memory_layer():
    reserves = add(RESERVES)
    reserves.selectByExpression("name != 'Lakeside'")
    selection = QgsProcessingFeatureSourceDefinition(reserves.id(), True)
    in_memory = reserves.materialize(QgsFeatureRequest().setFilterFids(reserves.selectedFeatureIds()))
    QgsProject.instance().addMapLayer(in_memory)
    filtered = add(RESERVES)
    filtered.setSubsetString("name != 'Lakeside'")
    summaries = {
        run("network", MAP=VALLEY, REGIONS=given, ID="name")["SUMMARY"]
        for given in (selection, in_memory, filtered)
    }
    assert len(summaries) == 1
    assert "\n2 regions" in summaries.pop()
    assert run("label", MAP=VALLEY, REGIONS=reserves)["REGION_COUNT"] == 3


def test_a_feature_that_is_not_yet_saved():
    gdal.VectorTranslate("reserves.gpkg", str(RESERVES))
    reserves = QgsProject.instance().addMapLayer(QgsVectorLayer(str(Path("reserves.gpkg").resolve())))
    outline = reserves.getGeometry(1)
    outline.translate(0.03, -0.02)
    reserves.startEditing()
    reserves.addFeature(QgsVectorLayerUtils.createFeature(reserves, outline))
    try:
        assert run("label", MAP=VALLEY, REGIONS=reserves)["REGION_COUNT"] == 4
    finally:
        reserves.rollBack()


def test_the_users_fields_come_back_and_the_copys_do_not():
    def fields(path):
        return QgsVectorLayer(f"{Path(path).resolve()}|layername=regions").fields().names()

    ask("label", VALLEY, "--regions", RESERVES, "-o", "direct.gpkg")
    gdal.VectorTranslate("keyed.gpkg", str(RESERVES))
    for given in RESERVES, Path("keyed.gpkg").resolve():
        copied = run("label", MAP=VALLEY, REGIONS=str(given), OUTPUT="TEMPORARY_OUTPUT")["OUTPUT"]
        assert fields(copied) == fields("direct.gpkg")
        assert "name" in fields(copied)


def test_tiles_a_study_area_and_a_road():
    west, east = (str(EXAMPLES / "tiles" / name) for name in ("west.tif", "east.tif"))
    district, road = EXAMPLES / "district.geojson", EXAMPLES / "road.geojson"
    facts = ask("label", west, east, "--land", 41, "--clip", district, "--burn", f"{road}=22")
    picked = {
        "MAP": add(west),
        "MAP_MORE": [add(east)],
        "CLIP": add(district),
        "BURN": add(road),
        "BURN_VALUE": "22",
    }
    assert_has(run("label", LAND="41", **picked), facts)
    burns = [f"{district}=41", f"{road}=22"]
    both = ask("label", VALLEY, "--land", 41, *(f"--burn={burn}" for burn in burns))
    assert_has(run("label", **FOREST, BURN=burns), both)
    assert_has(run("label", LAND="41", MAP=[west, east], CLIP=str(district), BURN=f"{road}=22"), facts)


def test_one_geopackage_for_the_map_and_the_patches():
    both = str(Path("both.gpkg").resolve())
    gdal.Translate(both, VALLEY, options="-of GPKG -ot Int16")
    gdal.VectorTranslate(both, str(RESERVES), accessMode="update", dstSRS="EPSG:32633")
    assert_has(run("label", MAP=both, REGIONS=both), ask("label", VALLEY, "--regions", RESERVES))


def test_a_raster_of_ids():
    ids = run("label", **FOREST, MIN_AREA=100, OUTPUT_RASTER="TEMPORARY_OUTPUT")
    for name in "REGIONS", "REGIONS_RASTER":
        assert run("label", MAP=VALLEY, **{name: ids["OUTPUT_RASTER"]})["LAND_CELLS"] == ids["LAND_CELLS"]


def test_an_output_never_replaces_an_input_that_was_copied():
    patches = run("label", **FOREST, MIN_AREA=100, OUTPUT=str(Path("patches.gpkg").resolve()))["OUTPUT"]
    before = shutil.copy(patches, "before.gpkg")
    with pytest.raises(QgsProcessingException, match="an output never replaces one"):
        run("label", MAP=VALLEY, REGIONS=f"{patches}|layername=regions", OUTPUT=patches)
    assert Path(patches).stat().st_size == Path(before).stat().st_size
