"""The moving window over a map in tiles.

    tile and its margin -> the windows centred in the tile -> their currents, margin and all -+
                                                the neighbours' margins, added where they lie -+-> tile

So each window is solved once. Tiles and margins are multiples of the stride, so the squares are the map's.
"""

import math
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _arguments, _native
from .._sources import has_data_array
from ._graph import _lazy

Floats = NDArray[np.float64]


class Window(NamedTuple):
    radius: float
    stride: int
    averages_conductance: bool
    has_corners: bool
    squeeze: bool

    @property
    def margin(self) -> int:
        return math.ceil(self.radius / self.stride) * self.stride


def window(radius: float, stride: int | None, average: str, moves: int, squeeze: bool) -> Window:
    if not 1 <= radius < math.inf:
        raise ValueError(f"radius must be a number of cells, 1 or more, not {radius}")
    stride = _native.default_stride(radius) if stride is None else _arguments.whole(stride, "stride", 1)
    if stride % 2 == 0 or stride // 2 >= int(radius):
        raise ValueError(f"stride must be odd, and less than twice the radius, not {stride}")
    if average not in ("resistance", "conductance"):
        raise ValueError(f"average must be 'resistance' or 'conductance', not {average!r}")
    if moves not in (4, 8):
        raise ValueError(f"moves must be 4 or 8, not {moves!r}")
    return Window(float(radius), stride, average == "conductance", moves == 8, bool(squeeze))


def flow(cost: Any, source: Any, window: Window, normalize: bool) -> da.Array:
    cost_nodata = source_nodata = None
    if has_data_array(cost, source):
        from ..xarray import _lazy_arguments

        source_nodata = _lazy_arguments(source, {"nodata": None})[1]["nodata"]
        cost, options = _lazy_arguments(cost, {"nodata": None, "source": source})
        cost_nodata, source = options["nodata"], options["source"]
    costs, sources = _floats(cost, "cost", cost_nodata, np.inf), _floats(source, "source", source_nodata, 0)
    if sources.shape != costs.shape:
        raise ValueError(f"source has the shape {sources.shape}, but cost has {costs.shape}")
    if window.stride > min(costs.shape):
        raise ValueError(f"no square of a stride of {window.stride} cells fits in a map of {costs.shape}")
    is_open = da.isfinite(costs)
    currents = _sum(costs, sources, window)
    if normalize:
        even = _sum(da.where(costs == np.inf, np.inf, 1.0), sources, window)
        currents = currents / da.where(even > 0, even, np.float32("nan"))
    result: da.Array = da.where(is_open, currents, np.float32("nan"))
    return result


def _floats(given: Any, name: str, nodata: float | None, for_nodata: float) -> da.Array:
    array = _lazy(given)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise ValueError(
            f"{name} must be numbers in two dimensions, not {array.dtype} of the shape {array.shape}"
        )
    if np.isnan(array.shape).any():
        raise ValueError(f"the sizes of the chunks of {name} are not known: call compute_chunk_sizes() first")
    floats: da.Array = array.map_blocks(_filled, nodata, for_nodata, meta=np.empty((0, 0)))
    return floats


def _filled(chunk: NDArray[Any], nodata: float | None, for_nodata: float) -> Floats:
    values = np.ma.getdata(chunk)
    is_missing = np.ma.getmaskarray(chunk) | np.isnan(values) | (values == nodata)
    return np.where(is_missing, for_nodata, values.astype(float))


def _sum(costs: da.Array, sources: da.Array, window: Window) -> da.Array:
    margin, stride = window.margin, window.stride
    tile = tuple(math.ceil(max(side, margin) / stride) * stride for side in costs.chunksize)
    padding = [(0, -length % side) for length, side in zip(costs.shape, tile, strict=True)]

    def with_margins(array: da.Array, outside: float) -> Any:
        tiles = da.pad(array, padding, constant_values=outside).rechunk(tile)
        return da.overlap.overlap(tiles, margin, outside)

    inputs = with_margins(costs, np.inf), with_margins(sources, 0.0)
    partial = da.map_blocks(_solve, *inputs, window, costs.shape, meta=np.empty((0, 0)))
    sides = tuple((side,) * count for side, count in zip(tile, partial.numblocks, strict=True))
    total = da.overlap.overlap(partial, 2 * margin, 0.0).map_blocks(
        _fold, margin, chunks=sides, meta=np.empty((0, 0), np.float32)
    )
    cropped: da.Array = total[: costs.shape[0], : costs.shape[1]].rechunk(costs.chunks)
    return cropped


def _solve(
    costs: Floats, sources: Floats, window: Window, shape: tuple[int, int], block_id: tuple[int, int] = (0, 0)
) -> Floats:
    margin = window.margin
    sides = [length - 2 * margin for length in costs.shape]
    corner = [index * side - margin for index, side in zip(block_id, sides, strict=True)]
    for name, values, is_wrong, rule in [
        ("cost", costs, costs <= 0, "above 0"),
        ("source", sources, (sources < 0) | (sources == np.inf), "finite, and 0 or more"),
    ]:
        for cell in np.argwhere(is_wrong)[:1]:
            row, col = cell + corner
            raise ValueError(f"{name} is {values[tuple(cell)]} at row {row}, column {col}: it must be {rule}")
    # A square that the map's edge cuts has no window.
    rows, cols = (
        (margin, min(margin + side, length - window.stride // 2 - first))
        for side, length, first in zip(sides, shape, corner, strict=True)
    )
    # A chunk that has come from another worker may not be aligned.
    costs, sources = (np.require(values, requirements=["C", "A"]) for values in (costs, sources))
    currents = _native.window_currents(costs, sources, window, rows, cols)
    return currents.reshape(costs.shape)


def _fold(sums: Floats, margin: int) -> NDArray[np.float32]:
    """From each end, `sums` has a neighbour's edge, its margin, this tile's margin, and the tile."""
    for _ in range(2):
        tile = sums[3 * margin : -3 * margin].copy()
        tile[:margin] += sums[margin : 2 * margin]
        tile[-margin:] += sums[-2 * margin : -margin]
        sums = tile.T
    return sums.astype(np.float32)
