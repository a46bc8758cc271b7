"""Several files as one map, and costs from a raster on another grid. GDAL says what is right."""

import os
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.shutil
from cases import assert_case_holds, cases_of
from conftest import UTM, ask, capped, labels_of, needs_posix, refusal, run, write_raster, write_text
from rasterio.merge import merge
from rasterio.transform import rowcol, xy
from scipy import ndimage


def write_tile(path, values, row, col, **profile):
    return write_raster(
        path, values, transform=UTM["transform"] * rasterio.Affine.translation(col, row), **profile
    )


def assert_is_map(paths, values, transform, *options):
    run("label", *paths, *options, "-o", "labels.tif", "--overwrite")
    with rasterio.open("labels.tif") as written:
        np.testing.assert_array_equal(written.read(1), ndimage.label(values.filled(0))[0])
        np.testing.assert_array_equal(written.read_masks(1) == 0, np.ma.getmaskarray(values))
        assert written.transform.almost_equals(transform)
        assert written.crs == UTM["crs"]


def assert_reads_as_gdal_does(path, band=1):
    with rasterio.open(path) as dataset:
        assert_is_map([path], dataset.read(band, masked=True), dataset.transform, "--band", band)


def source(name, start=(0, 0), to=(0, 0), size=(69, 74), to_size=None, more="", band=1):
    def rectangle(tag, offset, size):
        return f'<{tag} yOff="{offset[0]}" xOff="{offset[1]}" ySize="{size[0]}" xSize="{size[1]}"/>'

    return (
        f'<ComplexSource><SourceFilename relativeToVRT="1">{name}</SourceFilename>'
        f"<SourceBand>{band}</SourceBand>{more}"
        f"{rectangle('SrcRect', start, size)}{rectangle('DstRect', to, to_size or size)}</ComplexSource>\n"
    )


def write_vrt(*sources, path="map.vrt", shape=(100, 120), dtype="Byte", nodata=3, more=""):
    declared = "" if nodata is None else f"<NoDataValue>{nodata}</NoDataValue>"
    return write_text(
        path,
        f'<VRTDataset rasterYSize="{shape[0]}" rasterXSize="{shape[1]}"><SRS>{UTM["crs"]}</SRS>\n'
        f"<GeoTransform>{str(UTM['transform'].to_gdal())[1:-1]}</GeoTransform>\n"
        f'<VRTRasterBand dataType="{dtype}" band="1">{declared}\n'
        f"{''.join(sources)}</VRTRasterBand>{more}</VRTDataset>",
    )


@pytest.mark.parametrize("seed", range(8))
def test_tiles_that_overlap_and_leave_holes(cover, seed):
    rng = np.random.default_rng(seed)
    profiles = [
        {},
        {"tiled": True, "blockxsize": 16, "blockysize": 16},
        {"blockysize": 5},
        {"driver": "AAIGrid"},
    ]
    paths = []
    for index in range(6):
        values = np.roll(cover, index, 0)[: rng.integers(1, 69), : rng.integers(1, 74)]
        profile = profiles[rng.integers(3 + seed % 2)]
        paths.append(write_tile(f"{index}.x", values, *rng.integers(-40, 40, 2), nodata=3, **profile))
    values, transform = merge(paths, method="last", masked=True, dtype="int32")
    assert_is_map(paths, values[0], transform)


def test_tiles_with_their_own_types_and_nodata():
    write_tile("a.tif", np.uint8([[255, 9, 0, 7]]), 0, 0, nodata=255)
    write_tile("b.tif", np.int16([[9, -1, 255]]), 0, 1, nodata=9)
    write_tile("c.tif", np.float32([[np.nan, 0.5]]), 0, 3)
    found = ask("info", "a.tif", "b.tif", "c.tif")
    assert [row["value"] for row in found["values"]] == [-1, 0.5, 9, 255]
    assert (found["nodata_cells"], found["type"]) == (1, "float32")


def test_the_nodata_that_is_named_lets_a_tile_show_through():
    write_tile("a.tif", np.uint8([[1, 1, 1]]), 0, 0)
    write_tile("b.tif", np.uint8([[9, 0, 9]]), 0, 1)
    assert labels_of("a.tif", "b.tif", "--nodata", 9).tolist() == [[1, 1, 0, 0]]


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        ({"transform": UTM["transform"] * rasterio.Affine.translation(74.5, 0)}, "0.50 of a cell across"),
        ({"transform": UTM["transform"] * rasterio.Affine.scale(2)}, "its cells are 60 x 60"),
        ({"transform": UTM["transform"] * rasterio.Affine.scale(1, -1)}, "run another way"),
        ({"crs": "EPSG:32634"}, "EPSG:32634"),
        ({"crs": pyproj.CRS(3035).to_wkt("WKT1_ESRI"), "driver": "AAIGrid"}, "its CRS"),
    ],
)
def test_tiles_that_do_not_line_up(cover, profile, cause):
    message = refusal("label", write_raster("a.tif", cover), write_raster("b.tif", cover, **profile))
    assert "error: b.tif" in message
    assert cause in message
    assert "gdalwarp" in message


def test_the_file_at_fault_is_named(cover):
    write_raster("a.tif", cover)
    np.save("b.npy", cover)
    assert "b.npy: it has no position" in refusal("label", "a.tif", "b.npy")
    assert "b.npy: it has no position" in refusal("label", "b.npy", "a.tif")
    assert "c.tif" in refusal("label", "a.tif", "c.tif")
    assert "c.tif" in refusal("label", write_vrt(source("a.tif"), source("c.tif")))
    content = Path(write_raster("c.tif", cover, compress="deflate")).read_bytes()
    Path("c.tif").write_bytes(content[:-40] + bytes(40))
    assert "c.tif: the TIFF file is damaged" in refusal("label", "map.vrt")
    assert "standard input" in refusal("label", "a.tif", "-", status=2)


def test_no_output_replaces_a_tile(cover):
    paths = [write_tile("a.tif", cover, 0, 0), write_tile("b.tif", cover, 0, 74)]
    write_vrt(source("b.tif"), path="inner.vrt")
    for maps in paths, [write_vrt(source("inner.vrt"))]:
        assert "input" in refusal("label", *maps, "-o", "b.tif", "--overwrite")


@pytest.mark.slow
def test_a_thousand_tiles_with_few_open_files(cover):
    values = np.tile(cover, (2, 3))[:100, :160]
    corners = [(row, col) for row in range(0, 100, 4) for col in range(0, 160, 4)]
    paths = [
        write_tile(f"{row}_{col}.tif", values[row : row + 4, col : col + 4], row, col) for row, col in corners
    ]
    sources = [source(path, to=corner, size=(4, 4)) for path, corner in zip(paths, corners, strict=True)]
    for maps in paths, [write_vrt(*sources, shape=values.shape, nodata=9)]:
        found = ask("label", *maps, preexec_fn=capped(NOFILE=64))
        assert (found["region_count"], found["land_cells"]) == (ndimage.label(values)[1], (values > 0).sum())


def test_a_vrt_that_places_parts_of_files(cover):
    os.mkdir("tiles")
    write_raster("tiles/a.tif", cover, nodata=3)
    write_raster("tiles/b.tif", [cover, cover[::-1]], tiled=True, blockxsize=16, blockysize=16)
    write_vrt(
        source("a.tif", to=(-5, -9), more="<NODATA>3</NODATA>"),
        source("b.tif", start=(7, 11), to=(40, 30), size=(50, 40), more="<NODATA>3</NODATA>", band=2),
        source("a.tif", start=(-4, 60), to=(60, 80), more="<NODATA>2</NODATA>"),
        source("a.tif", to=(500, 0)),
        path="tiles/map.vrt",
    )
    assert_reads_as_gdal_does("tiles/map.vrt")
    assert_reads_as_gdal_does(write_vrt(source("tiles/map.vrt", start=(9, 9), to=(1, 2))))
    assert ask("info", "map.vrt")["format"] == "vrt"


@pytest.mark.parametrize("kind", ["nodata", "mask", "alpha", "bands"])
def test_the_vrt_that_gdal_makes_of_a_file(cover, kind):
    values = {"alpha": [cover, (cover != 3) * np.uint8(255)], "bands": [cover, cover[::-1]]}.get(kind, cover)
    profile = {"nodata": {"nodata": 3}, "mask": {"mask": cover != 3}, "alpha": {"alpha": "yes"}}.get(kind, {})
    rasterio.shutil.copy(write_raster("map.tif", values, **profile), "map.vrt", driver="VRT")
    assert_reads_as_gdal_does("map.vrt", band=2 if kind == "bands" else 1)


def test_a_vrt_of_a_narrower_type(cover):
    write_raster("a.tif", cover * np.float32(0.4) - 0.2)
    assert_reads_as_gdal_does(write_vrt(source("a.tif")))


@pytest.mark.parametrize(
    "name",
    [
        "/vsicurl/a.tif",
        "/vsizip/a.zip/a.tif",
        "https://example.invalid/a.tif",
        "NETCDF:a.nc:z",
        "//example.invalid/a",
    ],
)
def test_a_vrt_names_only_local_files(name):
    message = refusal("label", write_vrt(source("absent.tif"), source(name)))
    assert "map.vrt, line 5" in message
    assert "not a local file" in message


@needs_posix
def test_a_vrt_that_would_never_end():
    os.mkfifo("pipe")
    assert "ordinary file" in refusal("label", write_vrt(source("pipe")))
    assert "names itself" in refusal("label", write_vrt(source("map.vrt")))


@pytest.mark.parametrize(
    "options",
    [
        {"to_size": (30, 30)},
        {"to": (0.5, 0)},
        {"more": "<ScaleRatio>2</ScaleRatio>"},
        {"more": "<LUT>0:1,3:0</LUT>"},
    ],
    ids=str,
)
def test_a_vrt_that_computes_is_refused_with_a_way_out(cover, options):
    message = refusal("label", write_vrt(source(write_raster("a.tif", cover), **options)))
    assert "a.tif" in message
    assert "gdal_translate" in message


@pytest.mark.parametrize(
    ("crs", "size", "west"),
    [
        ("EPSG:32633", 47, 0),
        ("EPSG:3035", 100, 0),
        ("EPSG:4326", 0.001, 0),
        ("EPSG:4326", 0.001, 360),
    ],
)
def test_a_cost_map_is_sampled_at_the_centres(cover, crs, size, west):
    rng = np.random.default_rng(1)
    write_raster("map.tif", cover)
    centres = xy(UTM["transform"], *np.indices(cover.shape).reshape(2, -1))
    x, y = pyproj.Transformer.from_crs(UTM["crs"], crs, always_xy=True).transform(*centres)
    x = x + west
    # It lacks the map's western edge.
    transform = rasterio.Affine(size, 0, np.quantile(x, 0.1) + size / 7, 0, -size, y.max() + size / 3)
    costs = rng.integers(0, 50, (300, 300), dtype=np.int16)
    write_raster(
        "costs.tif", costs, crs=crs, transform=transform, nodata=0, tiled=True, blockxsize=16, blockysize=16
    )
    rows, cols = np.reshape(rowcol(transform, x, y), (2, *cover.shape))
    write_raster("sampled.tif", np.where(cols < 0, 0, costs[rows, cols]).astype(np.int16), nodata=0)

    question = ["network", "map.tif", "--land", 1, "--route", "cost", "--json", "--cost-map"]
    found, expected = run(*question, "costs.tif"), run(*question, "sampled.tif")
    assert found.stdout == expected.stdout
    assert "sampled at" not in expected.stderr
    assert "sampled at" in found.stderr
    assert f" {((cols < 0) & (cover != 1)).sum()} gap cells" in found.stderr


def test_a_cost_map_that_cannot_be_placed(cover):
    question = ["network", write_raster("map.tif", cover), "--route", "cost", "--cost-map"]
    np.save("costs.npy", cover[1:])
    assert "68 x 74" in refusal(*question, "costs.npy")
    assert "misses the map" in refusal(*question, write_tile("far.tif", cover, 1000, 0))


@pytest.mark.parametrize(("dtype", "land_cells"), [(np.float64, 4), (np.int32, 2)])
def test_a_fraction_is_found_in_a_narrow_float_beside_a_wider_type(dtype, land_cells):
    values = np.array([[0.1, 2], [0.3, 0.1]])
    tiles = (
        write_tile("a.tif", values.astype(np.float32), 0, 0),
        write_tile("b.tif", values.astype(dtype), 0, 2),
    )
    assert ask("label", *tiles, "--land", 0.1)["land_cells"] == land_cells


@cases_of("mosaics")
def test_a_sample_file(case):
    assert_case_holds(case)


@pytest.mark.parametrize("own", ["nodata", "mask", "alpha"])
@pytest.mark.parametrize("clear", ["", "<NODATA>2</NODATA>", "<UseMaskBand>true</UseMaskBand>"])
@pytest.mark.parametrize("declared", ["none", "nodata", "hidden", "mask", "alpha"])
def test_only_a_vrt_says_what_is_clear_and_what_is_nodata(cover, own, clear, declared):
    for name, values in ("under.tif", cover[::-1]), ("over.tif", cover):
        bands = [values, (values != 3) * np.uint8(255)] if own == "alpha" else values
        profiles = {"nodata": {"nodata": 3}, "mask": {"mask": values != 3}, "alpha": {"alpha": "yes"}}
        write_raster(name, bands, **profiles[own])

    def sources(band=1, more=clear):
        return "".join(source(name, more=more, band=band) for name in ["under.tif", "over.tif"])

    masks = sources("mask,1", "<UseMaskBand>true</UseMaskBand>")
    opacity = sources(1, clear + "<ScaleOffset>255</ScaleOffset><ScaleRatio>0</ScaleRatio>")
    more = {
        "mask": f'<MaskBand><VRTRasterBand dataType="Byte">{masks}</VRTRasterBand></MaskBand>',
        "alpha": f'<VRTRasterBand band="2"><ColorInterp>Alpha</ColorInterp>{opacity}</VRTRasterBand>',
    }
    hiding = "<HideNoDataValue>1</HideNoDataValue>" * (declared == "hidden")
    nodata = 1 if declared in ("nodata", "hidden") else None
    assert_reads_as_gdal_does(
        write_vrt(hiding, sources(), shape=cover.shape, nodata=nodata, more=more.get(declared, ""))
    )


def test_a_pattern_that_no_shell_has_expanded(cover):
    os.mkdir("tiles")
    paths = [write_tile(f"tiles/{name}.tif", cover, 0, col) for name, col in [("a", 0), ("b", 50), ("c", 90)]]
    assert ask("label", "tiles/*.tif") == ask("label", *paths)
    assert ask("label", "til*/[ab].ti?") == ask("label", *paths[:2])
    assert "no file matches" in refusal("label", "tiles/*.asc")
    assert "input" in refusal("label", "tiles/*.tif", "-o", paths[1], "--overwrite")
