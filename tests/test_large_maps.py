"""Maps of very many cells or regions, under a cap on memory."""

import landbridge
import numpy as np
import pytest
import rasterio
from conftest import UTM, ask, capped, refusal
from rasterio.windows import Window


@pytest.mark.parametrize(
    ("route", "length"), [("path", 1), ("straight", 1), ("euclidean", 2), ("cost --cost 0=3", 3)]
)
def test_a_million_regions_need_little_memory(route, length):
    np.save("map.npy", np.tile(np.uint8([[1, 0], [0, 0]]), (1000, 1000)))
    found = ask(
        "network", "map.npy", "--route", *route.split(), "--threads", 2, preexec_fn=capped(AS=700 << 20)
    )
    assert (found["region_count"], found["total_length"]) == (10**6, length * (10**6 - 1))


def sparse_raster(rows, cols, patches):
    profile = {
        "driver": "GTiff",
        "dtype": "uint8",
        "tiled": True,
        "sparse_ok": True,
        "compress": "deflate",
        **UTM,
    }
    with rasterio.open(
        "huge.tif", "w", count=1, height=rows, width=cols, blockxsize=1024, blockysize=1024, **profile
    ) as dataset:
        for row, col in patches:
            dataset.write(np.ones((1, 3, 3), np.uint8), window=Window(col, row, 3, 3))
    return "huge.tif"


@pytest.mark.slow
def test_nothing_wraps_past_2_to_the_32_cells():
    """All is land but a ring of 8 cells around one, so a size passes 32 bits too."""
    rows, cols = 66_000, 65_537
    sparse_raster(rows, cols, [(rows - 5, cols - 5)])
    with rasterio.open("huge.tif", "r+") as dataset:
        dataset.write(np.zeros((1, 1, 1), np.uint8), window=Window(cols - 4, rows - 4, 1, 1))
    regions = landbridge.label("huge.tif", land=0)
    assert regions.sizes.tolist() == [rows * cols - 9, 1]
    assert regions.table()["centroid_row"].tolist() == [pytest.approx((rows - 1) / 2), rows - 4]
    assert regions.bridge().end == (rows - 4, cols - 4)
    assert regions.plan().table()["merged_cells"].tolist() == [rows * cols - 7]
    found = ask("breach", "huge.tif", "--land", 0, "--threads", 2, preexec_fn=capped(AS=1000 << 20))
    assert found["largest_if_opened"] == rows * cols - 7 > 2**32


def test_memory_that_cannot_be_had_is_a_clear_error():
    message = refusal("label", sparse_raster(161_190, 104_424, []), preexec_fn=capped(AS=500 << 20))
    assert "huge.tif: not enough memory" in message
