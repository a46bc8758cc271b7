"""xarray and GeoPandas, in and out."""

import os

import geopandas
import landbridge
import landbridge.dask
import landbridge.xarray
import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import rioxarray
import shapely
import xarray
from conftest import UTM, ask, run, write_raster
from shapes import blank_map, frame


@pytest.fixture
def data_array(cover):
    with rioxarray.open_rasterio(write_raster("map.tif", cover, nodata=3)) as opened:
        yield opened


@pytest.mark.parametrize(
    "change",
    [
        lambda array: array,
        lambda array: array.chunk(20),
        lambda array: array.squeeze(),
        lambda array: array.transpose("x", "band", "y"),
        lambda array: array.rename(x="easting", y="northing"),
        lambda array: array.where(array != 3),
    ],
)
def test_a_data_array_gives_what_its_file_gives(data_array, change):
    expected = landbridge.label("map.tif", min_area="1ha")
    found = landbridge.xarray.label(change(data_array), min_area="1ha")
    np.testing.assert_equal(found.table(), expected.table())
    assert found.to_geopandas().crs.to_epsg() == 32633


def test_slicing_and_sorting_move_the_place(data_array):
    part = data_array.isel(x=slice(10, None, 2), y=slice(None, None, -1))
    placed = landbridge.xarray.label(part, land=1).to_xarray()
    np.testing.assert_allclose(placed.x, part.x)
    np.testing.assert_allclose(placed.y, part.y)


def test_a_data_array_that_is_no_grid_is_refused(data_array):
    with pytest.raises(ValueError, match="one band"):
        landbridge.xarray.label(xarray.concat([data_array] * 2, "band"))
    with pytest.raises(ValueError, match="evenly spaced"):
        landbridge.xarray.label(data_array.isel(x=[0, 1, 5]))


def test_costs_keep_their_place_and_nodata():
    costs = np.float32([[1, -1, 1], [2, 2, 2], [3, 3, 3]])
    write_raster("costs.tif", costs, nodata=-1)
    write_raster("map.tif", np.uint8([[1, 0, 1], [0, 0, 0]]))
    values, cost = (rioxarray.open_rasterio(name).load() for name in ("map.tif", "costs.tif"))
    with pytest.warns(UserWarning, match="sampled"):
        regions = landbridge.xarray.label(values, cost=cost)
    assert regions.bridge(route="cost").length == pytest.approx(60 * 2**0.5)


def test_label_and_dask_use_what_a_data_array_carries(data_array, cover):
    expected = landbridge.label("map.tif")
    np.testing.assert_equal(landbridge.label(data_array).table(), expected.table())
    np.testing.assert_array_equal(landbridge.dask.labels(data_array.chunk(20)), expected.labels())
    assert landbridge.label(data_array, nodata=2).sizes.sum() == np.isin(cover, [1, 3]).sum()
    assert (
        landbridge.label(xarray.DataArray([[1, 0, 1]] * 3, coords={"a": [1, 2, 9], "b": [1, 2, 3]})).unit
        == "cell"
    )


@pytest.mark.parametrize("kept", ["axis", "standard_name"])
def test_axes_that_are_known_only_by_their_attributes(data_array, kept):
    array = data_array.rio.write_coordinate_system().rename(x="i", y="j").transpose("i", "j", "band")
    for dim in "ij":
        array[dim].attrs = {kept: array[dim].attrs[kept]}
    np.testing.assert_equal(landbridge.label(array).table(), landbridge.label("map.tif").table())


@pytest.mark.parametrize("dims", [("y", "x"), ("a", "b")])
def test_a_mask_goes_by_the_names_of_its_dimensions(cover, dims):
    array = xarray.DataArray(cover[:60, :60], dims=dims)
    expected = landbridge.label(array.values, land=1).labels()
    np.testing.assert_array_equal(landbridge.label(array, land=(array == 1).T).labels(), expected)
    np.testing.assert_array_equal(landbridge.dask.labels(array.chunk(25), land=(array == 1).T), expected)


@pytest.mark.parametrize("transform", [UTM["transform"], UTM["transform"] * rasterio.Affine.rotation(20)])
def test_to_xarray_is_the_raster_in_its_place(cover, transform):
    regions = landbridge.label(cover, land=1, transform=transform, crs=32633)
    for answer in regions, regions.network(), regions.openings(), regions.rank(100):
        answer.save("out.npy", overwrite=True)
        array = answer.to_xarray()
        np.testing.assert_array_equal(array, np.load("out.npy"), strict=True)
        assert array.rio.crs.to_epsg() == 32633
        assert array.rio.transform().almost_equals(transform)


def test_to_geopandas_is_the_geopackage(cover):
    run("network", write_raster("map.tif", cover), "--land", 1, "--block", 2, "-o", "out.gpkg")
    network = landbridge.label("map.tif", land=1, block=2).network()
    for name in "bridges", "regions":
        found, expected = network.to_geopandas(name), pyogrio.read_dataframe("out.gpkg", layer=name)
        pd.testing.assert_frame_equal(found.to_wkb(), expected.to_wkb(), check_dtype=False)
        assert found.crs == expected.crs


def test_shapes_are_a_path_a_frame_or_a_geo_interface(cover):
    write_raster("map.tif", cover)
    area = shapely.Point(501000, 4649000).buffer(700)
    frame = geopandas.GeoDataFrame({"when": [pd.Timestamp(0)], "n": [np.nan]}, geometry=[area], crs=32633)
    frame.to_file("area.gpkg")
    expected = ask("label", "map.tif", "--land", 1, "--clip", "area.gpkg")["land_cells"]
    for clip in "area.gpkg", frame, frame.to_crs(4326), frame.geometry:
        assert landbridge.label("map.tif", land=1, clip=clip).land_cells == expected
    with pytest.warns(UserWarning, match="CRS"):
        assert landbridge.label("map.tif", land=1, clip=area).land_cells == expected
    assert landbridge.label("map.tif", clip=(500000, 4649700, 500600, 4650000)).shape == (10, 20)
    assert landbridge.label("map.tif", land=9, burn=[(frame, 9)]).count == 1


def test_given_regions_keep_their_ids(cover):
    found = landbridge.label(cover, land=1, **UTM)
    cores = found.to_geopandas()[::-7].assign(core=lambda frame: frame["id"] * 10)
    expected = np.where(np.isin(found.labels(), cores["id"]), found.labels() * 10, 0)
    for options in {"regions": cores, "id": "core"}, {"regions": expected}:
        given = landbridge.label(cover, **options, **UTM)
        np.testing.assert_array_equal(given.labels(), expected)
        np.testing.assert_array_equal(given.ids, sorted(cores["core"]))
        np.testing.assert_array_equal(given.sizes, cores["cells"][::-1])
        assert given.bridge().from_id in given.ids


def test_a_list_of_paths_is_one_map(cover):
    write_raster("west.tif", cover[:, :30])
    write_raster("east.tif", cover[:, 30:], transform=UTM["transform"] * rasterio.Affine.translation(30, 0))
    whole = landbridge.label(["west.tif", "east.tif"], land=1)
    np.testing.assert_array_equal(whole.labels(), landbridge.label(cover, land=1).labels())
    with pytest.raises(ValueError, match="is an input"):
        whole.save("east.tif", overwrite=True)


def test_augustas_patches(reference):
    with rioxarray.open_rasterio(reference / "rasters" / "augusta_nlcd.tif") as cover:
        assert landbridge.xarray.label(cover, land="41..43,90", connectivity=8, min_area="1ha").count == 162


@pytest.mark.parametrize("nodata", [0, 255])
def test_a_comparison_has_no_nodata(cover, nodata):
    with rioxarray.open_rasterio(write_raster("map.tif", cover, nodata=nodata)) as opened:
        network = landbridge.xarray.label(opened == 1).network()
    assert network.total_length == landbridge.label(cover == 1).network().total_length > 0


def test_nodata_that_leaves_no_gap_is_gap(cover):
    path = write_raster("map.tif", (cover == 1).astype(np.uint8), nodata=0)
    with rioxarray.open_rasterio(path) as opened:
        assert landbridge.xarray.label(opened).network().group_count == 1


def test_a_mask_goes_by_its_coordinates(data_array, cover):
    backwards = (data_array == 1).sortby("y").sortby("x", ascending=False)
    np.testing.assert_array_equal(
        landbridge.xarray.label(data_array, land=backwards).labels() > 0, cover == 1
    )
    with pytest.raises(ValueError, match="land has other coordinates"):
        landbridge.xarray.label(data_array, land=backwards.assign_coords(x=backwards.x + 30))


@pytest.mark.parametrize("name", ["cost", "regions"])
def test_costs_and_ids_keep_their_place_beside_a_file(data_array, name):
    def network(given):
        options = {"land": 1} if name == "cost" else {}
        return landbridge.label("map.tif", **options, **{name: given}).network(route="cost").total_length

    with pytest.warns(UserWarning, match="centre"):
        assert network(data_array.sortby("y")) == network(data_array)


@pytest.fixture
def cores():
    boxes = [shapely.box(col, 0, col + 2, 2) for col in (0, 4, 12)]
    return frame(boxes, key=[30, 7, 12], worth=[1.0, 5.0, 2.0])


def test_frames_as_they_come(cores):
    def ids(shapes, **options):
        return landbridge.label(blank_map(), regions=shapes, **options).labels()[0, [0, 4, 12]].tolist()

    assert ids(cores.assign(odd=[np.inf, np.nan, 1]), id="key") == [30, 7, 12]
    assert ids(cores.dissolve("key"), id="key") == [30, 7, 12]
    assert ids(cores.rename(columns={"key": "ID"}), id="id") == [30, 7, 12]
    assert ids(cores.dissolve("key", aggfunc=["sum", "max"]), id="worth_sum") == [1, 5, 2]
    assert ids(cores.set_geometry(cores.centroid.buffer(25).exterior)) == [1, 2, 3]
    with pytest.warns(UserWarning, match="no CRS"):
        assert ids(list(cores.geometry)) == [1, 2, 3]
    with pytest.raises(ValueError, match="holds no shape"):
        ids(cores.iloc[:0])


def test_a_series_of_weights_goes_by_its_index(cores):
    regions = landbridge.label(blank_map(), regions=cores, id="key")
    expected = regions.rank(100, weights="worth").table()["dPC"]
    np.testing.assert_array_equal(
        regions.rank(100, weights=cores.set_index("key").worth).table()["dPC"], expected
    )
    with pytest.raises(ValueError, match="not the regions' ids"):
        regions.rank(100, weights=cores.worth)
    with pytest.raises(ValueError, match="weight"):
        regions.rank(100, weights=np.ma.masked_equal([1, 2, 3], 2))


def test_a_map_that_has_changed_is_not_read_again(cover):
    network = landbridge.label(write_raster("map.tif", cover), land=1).network()
    os.utime(write_raster("map.tif", cover[::-1]), (0, 0))
    with pytest.raises(ValueError, match=r"map\.tif: it has changed"):
        network.save("after.tif", fill=1)


def test_an_affine_in_gdals_order_is_refused_but_a_quarter_turn_is_not():
    with pytest.raises(ValueError, match="GDAL's order"):
        landbridge.label([[1]], transform=rasterio.Affine(*UTM["transform"].to_gdal()))
    assert landbridge.label([[1]], transform=rasterio.Affine(0, 30, 0, 30, 0, 90)).table()["area"] == [900]
