"""More of `rank`: sweeps, quality, a study area, shapes for a map, and a bare graph."""

import re

import geopandas
import landbridge
import numpy as np
import pandas
import pyproj
import pytest
import rasterio
import shapely
from conftest import ask, refusal, run, write_raster
from habitat import equivalent_area, patchy
from shapes import SIZE, blank_map, write_shapes


def test_a_sweep_is_the_rankings_of_its_lengths():
    regions, lengths = landbridge.label(patchy(3)), [2, 0.5, 8]
    sweep, singles = regions.rank(lengths), [regions.rank(length) for length in lengths]
    keys = ["dispersal", "equivalent_area", "value", "group_count"]
    assert sweep.sweep == [{key: getattr(single, key) for key in keys} for single in singles]
    importances = np.array([single.table()["dPC"] for single in singles])
    ranks = 1 + (importances[:, None, :] > importances[:, :, None] * (1 + 1e-9)).sum(axis=2)
    table = sweep.table()
    assert table["dPC"].tolist() == importances[0].tolist()
    assert [table["best_rank"].tolist(), table["worst_rank"].tolist()] == [
        ranks.min(0).tolist(),
        ranks.max(0).tolist(),
    ]
    assert sweep.table("sweep")["dPC"].tolist() == importances.ravel().tolist()
    assert sweep.table("sweep")["dispersal"].tolist() == np.repeat(lengths, regions.count).tolist()


def test_regions_that_matter_alike_share_the_better_rank():
    table = landbridge.label([[1, 0, 0, 1, 1, 0, 0, 1]]).rank([1, 3]).table()
    assert table["best_rank"].tolist() == table["worst_rank"].tolist() == [2, 1, 2]


@pytest.mark.parametrize("typed", ["1,500m", "1,5km"])
def test_a_comma_within_one_length_is_no_sweep(typed):
    assert "each length" in refusal("rank", blank_map(), "--dispersal", typed, status=2)


def test_a_cell_is_worth_its_area_times_its_quality():
    land = patchy(4)
    quality = np.random.default_rng(4).choice([-9, 0, 0.25, 3], land.shape)
    options = ["rank", write_raster("map.tif", land.astype(np.uint8)), "--dispersal", "60m", "--weight-map"]
    ranking = ask(*options, write_raster("quality.tif", quality, nodata=-9))
    expected = equivalent_area(land, 4, 2, quality.clip(0))
    assert ranking["equivalent_area"] == pytest.approx(900 * expected)
    assert ranking["value"] == pytest.approx((expected / land.size) ** 2)
    fine = rasterio.Affine(15, 0, 500000, 0, -15, 4650000)
    finer = write_raster("finer.tif", np.kron(quality.clip(0), [[2, 0], [1, 1]]), transform=fine)
    assert ask(*options, finer)["equivalent_area"] == pytest.approx(900 * expected)
    assert "-9" in refusal(*options, write_raster("negative.tif", quality))
    assert "this is an input" in refusal(*options, "quality.tif", "-o", "quality.tif", "--overwrite")


@pytest.mark.parametrize("options", [[], ["--block", 5, "--route", "edge"]])
def test_land_outside_is_worth_nothing_but_is_a_stepping_stone(options):
    land, inside = patchy(5, SIZE), np.zeros(SIZE)
    inside[:, :20] = inside[:, 40:] = 1
    values = land.astype(np.uint8)
    values[0], land[0] = 255, False
    area = write_shapes("area.gpkg", [shapely.box(0, 0, 20, 40), shapely.box(40, 0, 60, 40)])
    ranking = ask(
        "rank", write_raster("map.tif", values, nodata=255), "--dispersal", "60m", "--within", area, *options
    )
    expected = equivalent_area(land, 4, 2, inside)
    assert ranking["equivalent_area"] == pytest.approx(900 * expected)
    assert ranking["value"] == pytest.approx((expected / inside[1:].sum()) ** 2)


def test_protconn_of_reserves_needs_no_raster():
    reserves = write_shapes("reserves.gpkg", [shapely.box(0, 0, 30, 10), shapely.box(60, 0, 100, 10)])
    country = write_shapes("country.gpkg", [shapely.box(-100, -50, 100, 50)])
    options = ["rank", reserves, "--cell-size", 10, "--dispersal", "900m", "--within", country]
    connected = np.sqrt(300**2 + 400**2 + 2 * 300 * 400 * 0.5) / 20_000
    assert ask(*options)["value"] == pytest.approx(connected**2, rel=1e-3)
    protected, protconn = re.search(r"cover ([\d.]+)%.*ProtConn.* ([\d.]+)%", run(*options).stdout).groups()
    assert [float(protected), float(protconn)] == pytest.approx([3.5, 100 * connected], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("west", [10, 179.2])
def test_shapes_in_degrees_get_a_map_of_true_areas(west):
    east = (west + 1 + 180) % 360 - 180
    boxes = [shapely.box(west, 60, west + 0.5, 60.1), shapely.box(east, 60, east + 0.3, 60.05)]
    regions = landbridge.label(geopandas.GeoDataFrame(geometry=boxes, crs=4326))
    true = [abs(pyproj.Geod(ellps="WGS84").geometry_area_perimeter(box.segmentize(0.01))[0]) for box in boxes]
    assert regions.table()["area"] == pytest.approx(true, rel=2e-3)
    assert 4000 <= max(regions.shape) <= 10_000


def test_tables_keep_the_fields_of_given_regions():
    fields = {"Owner": ["Ann", '=1+"2"'], 'a "b", c': [1.5, None], "AREA": [3, 4], "name": ["North", "South"]}
    reserves = write_shapes("reserves.geojson", [shapely.box(0, 0, 3, 3), shapely.box(5, 0, 9, 3)], **fields)
    options = ["rank", blank_map(), "--regions", reserves, "--dispersal", "90m"]
    run(*options, "--id", "name", "-o", "out.gpkg", "-o", "out.csv", "-o", "out.geojson", "-o", "out.html")
    tables = [geopandas.read_file("out.gpkg", layer="regions"), geopandas.read_file("out.geojson")]
    for table in [*tables, pandas.read_csv("out.csv")]:
        assert table["Owner"][0] == "Ann"
        assert table["Owner"][1].endswith('=1+"2"')
        assert table['a "b", c'].fillna(0).tolist() == [1.5, 0]
        assert [table["area"].tolist(), table["AREA_1"].tolist()] == [[8100, 10800], [3, 4]]
        assert table["name"].tolist() == ["North", "South"]
        assert "name_1" not in table
    assert landbridge.label("map.tif", regions=reserves).table()["Owner"].tolist() == fields["Owner"]


def test_a_graph_is_ranked_as_its_map_is():
    ranking = landbridge.label(patchy(6)).rank(2)
    nodes, links = pandas.DataFrame(ranking.table()), pandas.DataFrame(ranking.table("bridges"))
    for weights in nodes["area"].to_numpy(), nodes.set_index("id")["area"][::-1]:
        graph = landbridge.rank_graph(weights, links[["from_id", "to_id", "length"]], 2)
        assert graph.equivalent_area == pytest.approx(ranking.equivalent_area)
        own = pandas.DataFrame(graph.table()).sort_values("id")
        assert own["dPCconnector"].tolist() == pytest.approx(nodes["dPCconnector"].tolist(), abs=1e-9)
        assert graph.table("bridges")["dPC"] == pytest.approx(links["dPC"].to_numpy(), abs=1e-9)
    with pytest.raises(ValueError, match="a link ends at 0"):
        landbridge.rank_graph([1, 1], [(0, 1, 1)], 1)


@pytest.mark.slow
def test_makurhinis_published_iic(reference):
    def rank(size, *options):
        nodes = reference / "rasters" / f"makurhini_nodes_{size}.tif"
        return ask("rank", nodes, "--regions", nodes, "--index", "iic", "--dispersal", "10km", *options)

    assert rank("30m", "-o", "patches.csv")["numerator"] / 1e8 == pytest.approx(5.700691e11, rel=1e-4)
    assert pandas.read_csv("patches.csv", index_col="id")["dIIC"][10] == pytest.approx(4.5575, rel=1e-3)
    # Here the ground between the patches is nodata, and the cells are coarse.
    area = reference / "vectors" / "makurhini_study_area.gpkg"
    assert rank("500m", "--clip", area)["value"] == pytest.approx(0.07476136, rel=3e-3)
