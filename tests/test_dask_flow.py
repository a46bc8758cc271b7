"""`landbridge.dask.flow` gives the raster of `Regions.flow`, for any chunking."""

import dask.array as da
import landbridge
import landbridge.dask
import numpy as np
import pytest
import xarray
from distributed import Client, LocalCluster

RNG = np.random.default_rng(1)
COST = np.where(RNG.random((23, 31)) < 0.15, np.nan, 100 ** RNG.random((23, 31)))
SOURCE = RNG.random(COST.shape) * (RNG.random(COST.shape) < 0.6)


def in_memory(squeeze=False, moves=8, **options):
    regions = landbridge.label(np.zeros(COST.shape), cost=COST, squeeze=squeeze, moves=moves)
    return regions.flow(source_map=SOURCE, **options).currents()


@pytest.mark.parametrize("chunks", [-1, (1, 2), (7, 10), ((20, 3), (2, 29))])
@pytest.mark.parametrize(
    "options",
    [
        {"radius": 2.5, "squeeze": True},
        {"radius": 4, "stride": 3, "normalize": True, "average": "conductance"},
        {"radius": 7, "stride": 5, "moves": 4},
    ],
    ids=str,
)
def test_any_chunking(chunks, options):
    cost = da.from_array(COST, chunks=chunks)
    lazy = landbridge.dask.flow(cost, da.from_array(SOURCE, chunks=9), **options)
    assert (lazy.chunks, lazy.dtype) == (cost.chunks, np.float32)
    np.testing.assert_array_equal(lazy.compute(scheduler="sync"), in_memory(**options))


def test_on_a_cluster_of_processes():
    cost = da.from_array(np.ma.masked_invalid(COST), chunks=10, asarray=False)
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster):
        np.testing.assert_array_equal(
            landbridge.dask.flow(cost, SOURCE, 5, 3).compute(), in_memory(radius=5, stride=3)
        )


def test_data_arrays_bring_their_nodata_and_their_axes():
    coords = {"y": np.arange(23.0), "x": np.arange(31.0)}
    cost = xarray.DataArray(np.nan_to_num(COST, nan=9999), coords, attrs={"_FillValue": 9999}).chunk(10)
    source = xarray.DataArray(SOURCE, coords).T.sortby("y", ascending=False)
    np.testing.assert_array_equal(landbridge.dask.flow(cost, source, 2).compute(), in_memory(radius=2))


def test_a_wrong_cost_is_named_by_its_place_on_the_whole_map():
    cost = COST.copy()
    cost[20, 25] = 0
    with pytest.raises(ValueError, match="row 20, column 25"):
        landbridge.dask.flow(da.from_array(cost, chunks=6), SOURCE, 2).compute(scheduler="sync")


@pytest.mark.parametrize(
    "options",
    [{"radius": 0}, {"stride": 2}, {"stride": 9}, {"average": "mean"}, {"source": SOURCE[1:]}],
    ids=lambda options: next(iter(options)),
)
def test_wrong_arguments_are_refused_at_once(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        landbridge.dask.flow(**{"cost": COST, "source": SOURCE, "radius": 3} | options)
