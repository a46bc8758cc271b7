"""Current flow beside pyamg. The peer takes minutes, so its one run is both timed and checked."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import landbridge
import landbridge.dask
import multigrid
import numpy as np
import rasterio
from measure import COMMAND, SCRATCH, print_table, process, race, reference_raster, require_equal
from multigrid import Floats
from numpy.typing import NDArray

NLCD_COSTS = {
    11: 50,
    21: 10,
    22: 30,
    23: 60,
    24: 100,
    31: 8,
    41: 1,
    42: 1,
    43: 1,
    52: 2,
    71: 3,
    81: 5,
    82: 8,
    90: 2,
    95: 3,
}
Ids = NDArray[np.int32]


def mirrored(path: Path, side: int) -> tuple[Floats, Ids]:
    """Land cover as resistances, mirrored to fill a square, with nine square regions spread evenly."""
    with rasterio.open(path) as dataset:
        costs = np.vectorize(NLCD_COSTS.get, otypes=[float])(dataset.read(1))
    ids, half = np.zeros((side, side), np.int32), side // 100
    for index, (row, col) in enumerate((2 * np.argwhere(np.ones((3, 3))) + 1) * side // 6):
        ids[row - half : row + half + 1, col - half : col + half + 1] = index + 1
    return np.pad(costs, ((0, side), (0, side)), "symmetric")[:side, :side].copy(), ids


def timed(job: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def agree(ours: NDArray[np.float32], theirs: Floats) -> bool:
    return np.allclose(np.nan_to_num(ours), theirs, rtol=2e-5, atol=2e-5 * theirs.mean())


def pairs_row(name: str, costs: Floats, ids: Ids) -> tuple[object, ...]:
    def ours(threads: int = 1) -> landbridge.Flow:
        return landbridge.label(costs, regions=ids, squeeze=True, threads=threads).flow()

    (resistances, currents), their_time = timed(lambda: multigrid.flow(costs, ids))
    flow = ours()
    upper = resistances[np.triu_indices(len(resistances), 1)]
    require_equal(
        name, np.allclose(flow.table()["resistance"], upper, rtol=2e-6) and agree(flow.currents(), currents)
    )
    one, two = race({"one": ours, "two": lambda: ours(2)}, seconds=6, rounds=1).values()
    return name, f"{costs.size:,}", ids.max(), one, their_time, their_time / one, two


PAIRS_HEADER = ["map", "cells", "regions", "our s", "pyamg s", "ratio", "our s on two threads"]


def between_regions() -> None:
    augusta, resistances = map(reference_raster, ["augusta_nlcd.tif", "lm_resistances.tif"])
    if augusta and resistances:
        cores = landbridge.label(resistances, regions=resistances.parents[1] / "vectors" / "lm_cores.shp")
        with rasterio.open(resistances) as dataset:
            costs = dataset.read(1, masked=True).astype(float).filled(np.nan)
        ids = cores.labels().astype(np.int32)
        costs[np.isnan(costs) & (ids > 0)] = np.nanmin(costs)
        maps = [("Augusta, mirrored", *mirrored(augusta, 1000)), ("Linkage Mapper's demo", costs, ids)]
        print_table("Current between regions, one thread", PAIRS_HEADER, (pairs_row(*map) for map in maps))


def four_million() -> None:
    if augusta := reference_raster("augusta_nlcd.tif"):
        print_table(
            "The same on a larger map",
            PAIRS_HEADER,
            [pairs_row("Augusta, mirrored", *mirrored(augusta, 2000))],
        )


def windows(radius: int = 100) -> None:
    """Our time is that of a whole run, over its windows. The peer solves a sample of windows."""
    if not (augusta := reference_raster("augusta_nlcd.tif")):
        return
    costs, side = mirrored(augusta, 1000)[0], 2 * radius + 1
    squares = [costs[first : first + side, first : first + side].copy() for first in range(0, 800, 50)]
    currents, their_time = timed(lambda: [multigrid.window(square) for square in squares])

    # A tile of one window is what `landbridge.dask` solves, and gives that window alone.
    window = landbridge.dask._windows.window(radius, 1, "resistance", 8, True)
    middle = (radius, radius + 1)
    alone = landbridge._native.window_currents(squares[0], np.ones((side, side)), window, middle, middle)
    require_equal("a window", agree(alone.reshape(side, side), currents[0]))

    part = costs[:360, :360].copy()
    regions = landbridge.label(part, land="0..1000", cost=part, squeeze=True, threads=1)
    flow, our_time = timed(lambda: regions.flow(radius=radius))
    ours, theirs = 1e3 * our_time / (len(part) // flow.stride) ** 2, 1e3 * their_time / len(squares)
    header = ["radius", "our ms", "pyamg ms", "ratio"]
    print_table("One window, one thread", header, [(radius, ours, theirs, theirs / ours)])


def growth() -> None:
    """Whole processes, from GeoTIFFs to a GeoTIFF."""

    def row(path: Path, side: int) -> tuple[object, ...]:
        for name, values in zip(("costs", "ids"), mirrored(path, side), strict=True):
            profile = {"width": side, "height": side, "count": 1, "dtype": "uint8", "compress": "deflate"}
            with rasterio.open(
                SCRATCH / f"{name}.tif", "w", transform=rasterio.Affine.scale(30, -30), **profile
            ) as dataset:
                dataset.write(values.astype(np.uint8), 1)
        files = [
            SCRATCH / "costs.tif",
            "--regions",
            SCRATCH / "ids.tif",
            "-o",
            SCRATCH / "current.tif",
            "--overwrite",
        ]
        (_, megabytes), seconds = timed(lambda: process([COMMAND, "flow", *files, "--threads", 1]))
        return f"{side * side:,}", seconds, 1e6 * seconds / side**2, round(megabytes)

    if augusta := reference_raster("augusta_nlcd.tif"):
        rows = (row(augusta, side) for side in (632, 1000, 1265, 2000, 3162, 4000))
        print_table("Nine regions by the command, one thread", ["cells", "s", "µs a cell", "MB"], rows)
