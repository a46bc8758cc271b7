"""Labels, tables, breach maps and current of Dask arrays, equal to the in-memory answers for any chunking.

It needs the extra: `pip install "landbridge[dask]"`.

>>> import dask.array as da
>>> import landbridge.dask
>>> array = da.from_array([[1, 0, 1], [1, 1, 1], [0, 0, 0], [0, 1, 0]], chunks=(1, 2))
>>> landbridge.dask.labels(array).compute()[:, 1]
array([0, 1, 0, 2], dtype=uint32)
>>> landbridge.dask.table(array).compute()["cells"]
array([5, 1])
"""

from typing import Any, Literal

try:
    import dask.array as da
    from dask.delayed import Delayed
except ImportError as error:
    raise ImportError('landbridge.dask needs Dask: pip install "landbridge[dask]"') from error

from . import _windows
from ._graph import Chunked

__all__ = ["breach", "flow", "labels", "table"]


def labels(
    array: Any,
    *,
    connectivity: int = 4,
    land: Any = None,
    gap: Any = None,
    block: Any = None,
    nodata: float | str | None = None,
    nodata_as: Literal["blocked", "gap"] | None = None,
) -> da.Array:
    """`landbridge.label(array, ...).labels()`, as a lazy array with the same chunks.

    `array` is a Dask array, or something that holds or can become one. A boolean array for `land`, `gap`
    or `block` may be lazy too. A `DataArray` brings its nodata, and its rows and columns are found as `label`
    finds them.
    """
    return Chunked(
        array, connectivity=connectivity, land=land, gap=gap, block=block, nodata=nodata, nodata_as=nodata_as
    ).labels()


def breach(
    array: Any,
    *,
    connectivity: int = 4,
    land: Any = None,
    gap: Any = None,
    block: Any = None,
    nodata: float | str | None = None,
    nodata_as: Literal["blocked", "gap"] | None = None,
) -> da.Array:
    """`landbridge.label(array, ...).breach()`, as a lazy array with the same chunks."""
    return Chunked(
        array, connectivity=connectivity, land=land, gap=gap, block=block, nodata=nodata, nodata_as=nodata_as
    ).breach()


def table(
    array: Any,
    *,
    connectivity: int = 4,
    land: Any = None,
    gap: Any = None,
    block: Any = None,
    nodata: float | str | None = None,
    nodata_as: Literal["blocked", "gap"] | None = None,
) -> Delayed:
    """`landbridge.label(array, ...).table()`, as a lazy value. Areas and perimeters are in cells."""
    return Chunked(
        array, connectivity=connectivity, land=land, gap=gap, block=block, nodata=nodata, nodata_as=nodata_as
    ).table()


def flow(
    cost: Any,
    source: Any,
    radius: float,
    stride: int | None = None,
    normalize: bool = False,
    average: Literal["resistance", "conductance"] = "resistance",
    *,
    moves: int = 8,
    squeeze: bool = False,
) -> da.Array:
    """The currents of `Regions.flow` with a radius, as a lazy array of float32 with the chunks of `cost`.

    `cost` holds resistances, and its nodata, NaN and infinity block. `source` holds strengths, and its nodata
    is 0. Cells are taken as squares, and `radius` is a number of them.
    """
    return _windows.flow(cost, source, _windows.window(radius, stride, average, moves, squeeze), normalize)
