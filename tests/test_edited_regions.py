"""What overlaps, clips and burns do to given regions, to costs and to the gap."""

import numpy as np
import pytest
import rasterio
import rasterio.warp
import shapely
from cases import assert_case_holds, cases_of
from conftest import ask, labels_of, refusal, run, write_raster
from shapes import blank_map, burnt, ids_of, write_geojson, write_shapes

ROAD = shapely.LineString([(10.5, -1), (10.5, 41)])


def two_shores(path="map.tif"):
    values = np.zeros((40, 21), np.uint8)
    values[:, [0, 20]] = 1
    return write_raster(path, values)


def test_the_smaller_region_lies_over_the_larger_and_a_later_over_an_equal_one():
    boxes = [(4, 4, 6, 6), (0, 0, 20, 20), (30, 0, 40, 10), (35, 0, 45, 10)]
    ids, warnings = ids_of(write_shapes("sites.gpkg", [shapely.box(*box) for box in boxes]), map=blank_map())
    assert np.bincount(ids.ravel())[1:].tolist() == [4, 396, 50, 100]
    assert "4.86 ha where they overlap" in warnings
    assert "no cell" not in warnings


def test_a_region_is_as_large_as_all_its_features():
    boxes = [shapely.box(0, 0, 4, 4), shapely.box(3, 3, 5, 5), shapely.box(20, 0, 30, 10)]
    ids, _ = ids_of(write_shapes("sites.gpkg", boxes, site=[1, 2, 2]), "--id", "site", map=blank_map())
    assert ids[3, 3] == 1


def test_lost_area_is_given_for_each_cause():
    boxes = [(50, 0, 70, 10), (0, 0, 10, 20), (20.1, 0, 20.4, 10), (80, 0, 90, 5)]
    write_shapes("sites.gpkg", [shapely.box(*box) for box in boxes])
    clip = write_shapes("clip.gpkg", [shapely.box(0, 0, 60, 15)])
    _, warnings = ids_of("sites.gpkg", "--clip", clip, map=blank_map())
    for loss in ("13.5 ha beyond the map's edge", "4.5 ha outside the clip", "0.27 ha in shapes too small"):
        assert loss in warnings


@pytest.mark.parametrize("blocking", [["--block", 9], ["--gap", 0], ["--nodata", 9], ["--cost", "0=1,9=inf"]])
def test_a_river_narrower_than_a_cell_holds(blocking):
    river = write_shapes("river.gpkg", [shapely.LineString([(3, -1), (17, 41)]).buffer(0.1)])
    answer = ask("network", two_shores(), "--land", 1, "-c", 8, "--burn", f"{river}=9", *blocking)
    assert answer["group_count"] == 2


def test_a_polygon_that_blocks_nothing_takes_only_the_cells_of_its_centres():
    planting = write_shapes("planting.gpkg", [shapely.box(4.6, 4.6, 7.4, 7.4)])
    assert ask("label", blank_map(), "--land", 1, "--burn", f"{planting}=1")["land_cells"] == 4


@pytest.mark.parametrize("as_raster", [False, True])
def test_a_road_through_a_given_region_cuts_it(as_raster):
    regions = write_shapes("sites.gpkg", [shapely.box(0, 0, 20, 10), shapely.box(10, 20, 20, 30)])
    if as_raster:
        regions = write_raster("ids.tif", ids_of(regions, map=blank_map())[0])
    given = [blank_map(), "--regions", regions, "--block", 9, "--burn"]
    through = f"{write_shapes('road.gpkg', [ROAD])}=9"
    assert np.bincount(labels_of(*given, through).ravel())[1:].tolist() == [190, 90]
    message = refusal("rank", *given, through, "--dispersal", "300m")
    assert "compare" in message
    assert "region 1 " in message
    along_the_edge = f"{write_shapes('lane.gpkg', [ROAD.intersection(shapely.box(0, 15, 60, 40))])}=9"
    assert ask("rank", *given, along_the_edge, "--dispersal", "300m")["land_cells"] == 290


def test_a_value_that_is_burnt_beside_a_cost_map_needs_a_price():
    write_raster("costs.tif", np.full((40, 21), 2, np.uint8), nodata=50)
    road = write_shapes("road.gpkg", [ROAD])
    command = ["bridge", two_shores(), "--land", 1, "--cost-map", "costs.tif", "--burn"]
    assert "--cost 9=" in refusal(*command, f"{road}=9", status=2)
    for price in (50, 0.5, 1000):
        assert ask(*command, f"{road}=9", "--cost", f"9={price}")["bridge"]["length"] == 30 * (18 * 2 + price)
    assert ask(*command, f"{road}=9", "--block", 9)["bridge"] is None
    assert ask(*command, f"{road}=1")["region_count"] == 3
    assert "burnt" in refusal(*command[:-1], "--cost", "0=1", status=2)


@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:3035"])
def test_a_finer_cost_map_gives_means_and_its_thin_barriers_hold(crs):
    bounds = rasterio.warp.transform_bounds("EPSG:32633", crs, 499700, 4648500, 500900, 4650300)
    fine = {"crs": crs, "transform": rasterio.Affine(7.5, 0, bounds[0], 0, -7.5, bounds[3]), "nodata": 0}
    costs = np.ones((260, 180), np.uint8)
    costs[:, ::4] = 9
    command = ["bridge", two_shores(), "--cost-map", "costs.tif"]
    write_raster("costs.tif", costs, **fine)
    assert ask(*command)["bridge"]["length"] == pytest.approx(
        19 * 30 * 3, 1e-9 if crs == "EPSG:32633" else 0.1
    )
    costs[:, 84] = 0
    write_raster("costs.tif", costs, **fine)
    assert ask(*command)["bridge"] is None


@pytest.mark.parametrize("beyond", [0, 10])
def test_the_cells_of_a_clip_that_no_file_covers_are_counted(beyond):
    def tile(name, row, col):
        transform = rasterio.Affine(30, 0, 500000 + 30 * col, 0, -30, 4650000 - 30 * row)
        return write_raster(name, np.ones((10, 10), np.uint8), transform=transform)

    tiles = [tile("a.tif", 0, 0), tile("b.tif", 0, 10), tile("c.tif", 10, 0)]
    clip = write_shapes("clip.gpkg", [shapely.box(5, 0, 20 + beyond, 20)])
    assert ask("label", *tiles, "--clip", clip)["uncovered_cells"] == 100 + 20 * beyond
    assert ("60.0%" if beyond else "33.3%") in run("label", *tiles, "--clip", clip).stderr
    assert ask("label", *tiles, "--clip", "500000,4649700,500600,4650000")["uncovered_cells"] == 0


@pytest.mark.parametrize("given", [[], ["--regions", "map.tif"]])
def test_nodata_is_gap_on_a_map_that_has_no_other(given):
    write_raster("map.tif", np.array([[1, 255, 255, 2]], np.uint8), nodata=255)
    command = ["rank", "map.tif", *given, "--index", "iic", "--dispersal", "1km"]
    assert ask(*command)["value"] == ask(*command, "--nodata-as", "gap")["value"] == 3 / 16
    assert ask(*command, "--nodata-as", "blocked")["value"] == 3 / 4
    assert ask("network", "map.tif", *given)["group_count"] == 1


def test_burns_and_small_regions_do_not_decide_what_nodata_is():
    write_raster("map.tif", np.array([[1, 1, 255, 1, 255, 1, 1]], np.uint8), nodata=255)
    assert ask("network", "map.tif", "--min-cells", 2)["total_length"] == 3
    point = write_shapes("point.gpkg", [shapely.Point(3.5, 0.5)])
    assert ask("network", "map.tif", "--burn", f"{point}=0")["total_length"] == 3
    write_raster("map.tif", np.array([[1, 1, 255, 0, 255, 1, 1]], np.uint8), nodata=255)
    assert ask("network", "map.tif", "--burn", f"{point}=1")["bridge_count"] == 0


def test_what_no_file_covers_stays_blocked():
    east = rasterio.Affine(30, 0, 500120, 0, -30, 4650000)
    tiles = [write_raster("west.tif", np.array([[1, 255, 1]], np.uint8), nodata=255)]
    tiles.append(write_raster("east.tif", np.ones((1, 1), np.uint8), nodata=255, transform=east))
    assert ask("network", *tiles)["group_count"] == 2
    assert ask("rank", *tiles, "--index", "iic", "--dispersal", "1m")["value"] == 3 / 16
    assert ask("network", *tiles, "--nodata-as", "gap")["group_count"] == 1


@pytest.mark.parametrize(
    ("crs", "centre", "size"), [("EPSG:3460", (2133000, 4022000), 500), ("EPSG:4326", (180, -16.8), 0.005)]
)
def test_a_shape_across_the_date_line_takes_the_short_way(crs, centre, size):
    transform = rasterio.Affine(size, 0, centre[0] - 30 * size, 0, -size, centre[1] + 20 * size)
    blank_map(crs=crs, transform=transform)

    def reserve(east):
        return shapely.box(179.951, -16.851, east, -16.751) - shapely.box(
            east - 0.03, -16.81, east - 0.02, -16.79
        )

    expected = burnt([rasterio.warp.transform_geom(4326, crs, reserve(180.051))], transform=transform)
    wrapped = shapely.transform(reserve(180.051), lambda points: (points + 180) % 360 - 180)
    ids, _ = ids_of(write_geojson("reserve.geojson", [wrapped], "EPSG:4326"))
    assert expected.sum() > 350
    assert (ids == expected).all()
    whole_world = write_geojson("world.geojson", [shapely.box(-180, -60, 180, 60)], "EPSG:4326")
    assert ids_of(whole_world)[0].all()


@cases_of("edited_regions")
def test_maps_and_shapes_as_ecologists_have_them(case):
    assert_case_holds(case)
