"""Dask: against dask-image, the growth of the graph, and a map larger than the cluster's memory."""

import logging
import shutil
import statistics
import time
import timeit
from collections.abc import Iterator

import dask
import dask.array as da
import dask_image.ndmeasure
import grids
import landbridge
import landbridge.dask
import numpy as np
import zarr
from distributed import Client, LocalCluster
from measure import SCRATCH, print_table, race, require_equal


def cluster(memory: str) -> LocalCluster:
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        memory_limit=memory,
        dashboard_address=None,
        silence_logs=logging.ERROR,
    )


def against_dask_image(seed: int, side: int = 8192) -> None:
    def row(grid_name: str) -> tuple[object, ...]:
        grid = grids.make(grid_name, side, seed)
        store = SCRATCH / "input.zarr"
        shutil.rmtree(store, ignore_errors=True)
        zarr.create_array(store, data=grid, chunks=(side // 8, side // 8))
        array = da.from_zarr(store).persist()
        expected = landbridge.label(grid).labels()
        require_equal(grid_name, np.array_equal(landbridge.dask.labels(array).compute(), expected))
        # The highest label needs every chunk, and gathers none.
        ours = race({"ours": lambda: landbridge.dask.labels(array).max().compute()})["ours"]
        # dask-image takes minutes, so its one run is both timed and checked.
        start = time.perf_counter()
        highest = dask_image.ndmeasure.label(array)[0].max().compute()
        theirs = time.perf_counter() - start
        require_equal(f"{grid_name} with dask-image", highest == expected.max())
        return grid_name, ours, theirs, theirs / ours

    with cluster("8GB") as workers, Client(workers):
        title = f"Dask labels, {side} x {side} in 64 chunks, on two workers"
        print_table(title, ["grid", "our s", "dask-image s", "ratio"], map(row, ["blob8", "noise0.5"]))


def graph_growth() -> None:
    """`timeit` pauses the garbage collector, whose full passes follow the whole process and not the graph."""

    def rows() -> Iterator[tuple[object, ...]]:
        for down, across in (20, 20), (50, 80):
            array = da.zeros((down * 2048, across * 2048), np.uint8, chunks=2048)

            def build(array: da.Array = array) -> int:
                return len(dict(landbridge.dask.labels(array).dask))

            yield down * across, build(), statistics.median(timeit.repeat(build, number=1, repeat=9)) * 1e3

    print_table("The Dask graph", ["chunks", "tasks", "ms to build"], rows())


def lattice(_: np.ndarray, block_info: dict) -> np.ndarray:
    """Squares of 99 x 99 cells, one cell apart: they cross the seams, and their numbers are known."""
    rows, cols = (np.arange(*span) % 100 != 99 for span in block_info[None]["array-location"])
    return (rows[:, None] & cols).view(np.uint8)


def wrong_cells(labels: np.ndarray, block_info: dict) -> np.ndarray:
    rows, cols = (np.arange(*span) // 100 for span in block_info[0]["array-location"])
    expected = (rows[:, None] * -(-block_info[0]["shape"][1] // 100) + cols + 1) * lattice(
        labels, {None: block_info[0]}
    )
    return np.full((1, 1), np.count_nonzero(labels != expected))


def beyond_memory(side: int = 40960, megabytes: int = 600) -> None:
    store = SCRATCH / "labels.zarr"
    shutil.rmtree(store, ignore_errors=True)
    array = da.empty((side, side), dtype=np.uint8, chunks=2048).map_blocks(
        lattice, meta=np.empty((0, 0), np.uint8)
    )
    with (
        dask.config.set(temporary_directory=str(SCRATCH)),
        cluster(f"{megabytes}MB") as workers,
        Client(workers),
    ):
        start = time.perf_counter()
        landbridge.dask.labels(array).to_zarr(store)
        seconds = time.perf_counter() - start
        wrong = (
            da.from_zarr(store)
            .map_blocks(wrong_cells, chunks=(1, 1), meta=np.empty((0, 0), int))
            .sum()
            .compute()
        )
    shutil.rmtree(store)
    require_equal("the labels in Zarr", wrong == 0)
    row = f"{side} x {side}", round(array.nbytes / 1e6), round(4 * array.nbytes / 1e6), 2 * megabytes, seconds
    print_table("Beyond memory, to Zarr", ["map", "map MB", "labels MB", "workers' MB in all", "s"], [row])
