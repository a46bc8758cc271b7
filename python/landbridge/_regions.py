"""Labelling a map, and the questions to its regions."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._answers import Bridge, Nearest, Network, Plan
from ._arguments import Cells, Cost, FilePath, Table

Route: TypeAlias = Literal["path", "straight", "euclidean", "edge", "cost"]

_BOOL = np.dtype(np.bool_)
_HUGE_PAGE = 2 << 20


def label(
    source: FilePath | ArrayLike,
    *,
    connectivity: int = 4,
    land: Cells | None = None,
    gap: Cells | None = None,
    block: Cells | None = None,
    nodata: float | str | None = None,
    nodata_as: Literal["blocked", "gap"] = "blocked",
    band: int | None = None,
    by_class: bool = False,
    min_cells: int = 1,
    min_area: float | str | None = None,
    cell_size: float | tuple[float, float] | None = None,
    transform: Sequence[float] | None = None,
    crs: Any = None,
    cost: Cost | None = None,
    threads: int | None = None,
) -> "Regions":
    """Finds the regions of a map: its connected pieces of land.

    Args:
        source: A file in any format that the command reads, or anything two-dimensional that NumPy can
            read. It is not kept. NaN and masked cells are nodata.
        connectivity: 4 if cells touch by their sides, 8 if by their corners too.
        land: A value, a list of values, a string such as "41..43,90", or a boolean array of the map's
            shape. By default, every value but 0 that no other argument names.
        gap: Likewise. If given, all else that is not land is blocked.
        block: Likewise: the cells that may not be crossed or opened.
        nodata: Replaces the file's nodata value.
        nodata_as: What nodata cells are. They are never land.
        band: The band of a file, from 1.
        by_class: Each land value forms its own regions. Only `nearest` may then be asked.
        min_cells: Regions of fewer cells become gap.
        min_area: Regions of less area become gap: "5ha", "2km2", or a number in `unit` squared.
        cell_size: In metres, as a number or (width, height). It replaces the file's.
        transform: The position of an array, as rasterio gives it.
        crs: Its CRS, as rasterio or pyproj gives it, or as an EPSG code or WKT.
        cost: For the cost route: an array or a raster file of the map's shape; or a table, as a dict from
            value to cost or a two-column .csv file.
        threads: The most threads for this and every later question. By default, all cores.

    >>> label([[41, 0, 43], [11, 0, 43]], land="41..43", cell_size=30).table()["area"]
    array([ 900., 1800.])
    """
    if connectivity != 4 and connectivity != 8:
        raise ValueError(f"connectivity must be 4 or 8, not {connectivity!r}")
    if nodata_as != "blocked" and nodata_as != "gap":
        raise ValueError(f'nodata_as must be "blocked" or "gap", not {nodata_as!r}')
    most_threads = 0 if threads is None else _arguments.whole(threads, "threads", 1)
    # On a small map, preparing arguments that were not given would take longer than the labelling.
    is_plain = (
        land is gap is block is nodata is band is min_area is cell_size is transform is crs is cost is None
    )
    if is_plain and type(source) is np.ndarray and min_cells == 1 and not by_class:
        cells = source.view(np.uint8) if source.dtype is _BOOL else source
        if small := _native.label_small(cells, connectivity == 8, most_threads):
            return Regions(small)
    options = _arguments.Options(
        _arguments.cells(land, "land"),
        _arguments.cells(gap, "gap"),
        _arguments.cells(block, "block"),
        None if nodata is None else _arguments.value(nodata, "nodata"),
        nodata_as == "gap",
        None if band is None else _arguments.whole(band, "band", 1),
        bool(by_class),
        _arguments.whole(min_cells, "min_cells", 0),
        None if min_area is None else _arguments.value(min_area, "min_area"),
        _arguments.cell_size(cell_size),
        _arguments.transform(transform),
        _arguments.crs(crs),
        *_arguments.cost(cost),
    )
    return Regions(_native.label(_arguments.source(source), connectivity == 8, most_threads, options))


class Regions:
    """The regions of a map, numbered from 1 in the order of their first cells. `label` makes it.

    The questions about bridges take the same arguments:

    - `route`: "path" (any chain of gap cells), "straight" (one row or column), "euclidean" (a line over
      anything, in ground units) or "cost" (the cheapest chain, by the `cost` given to `label`).
    - `min_length`: for "straight"; bridges of fewer cells do not exist.
    - `max_length`: longer bridges do not exist. For "euclidean" it may be "500m" or "2km".
    """

    __slots__ = ("_native", "_sizes")

    def __init__(self, native: _native.Landscape) -> None:
        self._native = native
        self._sizes: NDArray[np.int64] | None = None

    @property
    def count(self) -> int:
        """The number of regions."""
        return self._native.count

    @property
    def shape(self) -> tuple[int, int]:
        """The map's rows and columns."""
        return self._native.shape

    @property
    def unit(self) -> str:
        """What lengths, and squared areas, are in: "m", "map" or "cell"."""
        return self._native.unit

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The cells of each region; region n is at index n - 1."""
        if self._sizes is None:
            self._sizes = self._native.sizes()[1:].view(np.int64)
        return self._sizes

    def labels(self, *, out: NDArray[np.uint32] | None = None) -> NDArray[np.uint32]:
        """The region of each cell, or 0: equal to `scipy.ndimage.label`'s image.

        >>> label([[1, 0, 1], [0, 1, 0]]).labels()
        array([[1, 0, 2],
               [0, 3, 0]], dtype=uint32)
        """
        if out is None and (small := self._native.small_labels()) is not None:
            return small
        shape = self._native.shape
        image = _new_image(shape, np.uint32) if out is None else _arguments.out(out, shape, (np.uint32,))
        self._native.fill_labels(image)
        return image if out is None else _deliver(image, out)

    def breach(self, *, out: NDArray[Any] | None = None) -> NDArray[np.unsignedinteger[Any]]:
        """For each gap cell, the size of the region that it would be part of if it alone became land.

        The type is uint32, or uint64 for a map of 2**32 cells or more; `out` may always be uint64.

        >>> label([[1, 1, 0, 1, 0]]).breach()
        array([[0, 0, 4, 0, 2]], dtype=uint32)
        """
        rows, cols = shape = self._native.shape
        dtypes = (np.uint32, np.uint64) if rows * cols < 2**32 else (np.uint64,)
        image = _new_image(shape, dtypes[0]) if out is None else _arguments.out(out, shape, dtypes)
        self._native.fill_breach(image, image.itemsize == 8)
        return image if out is None else _deliver(image, out)

    def table(self) -> Table:
        """The columns of the CSV output, as arrays: ready for `pandas.DataFrame`. Empty entries are NaN.

        >>> label([[1, 1, 0, 1]]).table()["perimeter"]
        array([6., 4.])
        """
        return dict(self._native.regions().table())

    def bridge(
        self, *, route: Route = "path", min_length: int | None = None, max_length: float | str | None = None
    ) -> Bridge | None:
        """The shortest of all bridges, or None.

        >>> label([[1, 0, 0, 1]]).bridge().cells.tolist()
        [[0, 1], [0, 2]]
        """
        answer = self._native.ask("bridge", route, *_limits(min_length, max_length))
        return Bridge(answer) if answer.count else None

    def nearest(
        self, *, route: Route = "path", min_length: int | None = None, max_length: float | str | None = None
    ) -> Nearest:
        """For each region, its shortest bridge.

        >>> label([[1, 0, 1, 0, 0, 1]], cell_size=30).nearest(route="euclidean").table()["length"]
        array([60., 60., 90.])
        """
        return Nearest(self._native.ask("nearest", route, *_limits(min_length, max_length)))

    def network(
        self, *, route: Route = "path", min_length: int | None = None, max_length: float | str | None = None
    ) -> Network:
        """The bridges of least total length that join all the regions that can be joined.

        >>> label([[1, 0, 1, 0, 0, 1]]).network(max_length=1).group_count
        2
        """
        return Network(self._native.ask("network", route, *_limits(min_length, max_length)), self.count)

    def plan(self, steps: int = 10) -> Plan:
        """Up to `steps` cells to open. Each is the one that gains most, given those before it.

        >>> label([[1, 0, 1, 1, 1, 0, 1, 1]]).plan().table()["col"]
        array([5, 1])
        """
        return Plan(self._native.plan(_arguments.whole(steps, "steps", 0)))

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes the table as .csv, the labels as .tif, .npy, .asc or .txt, or a picture as .png."""
        self._native.regions().save(path, overwrite)

    def _repr_png_(self) -> bytes:
        return self._native.regions().picture()

    def __repr__(self) -> str:
        options = f"connectivity={self._native.connectivity}, unit={self.unit!r}"
        return f"Regions(count={self.count}, shape={self.shape}, {options})"


def _limits(min_length: int | None, max_length: float | str | None) -> tuple[int | None, str | None]:
    return (
        None if min_length is None else _arguments.whole(min_length, "min_length", 0),
        None if max_length is None else _arguments.value(max_length, "max_length"),
    )


def _new_image(shape: tuple[int, int], dtype: type[np.unsignedinteger[Any]]) -> NDArray[Any]:
    """A large image starts on a huge page: small pages at its ends would add a tenth to the labelling."""
    cells = shape[0] * shape[1]
    if cells < _HUGE_PAGE:
        return np.empty(shape, dtype)
    size = np.dtype(dtype).itemsize
    room = np.empty(cells + 2 * _HUGE_PAGE // size, dtype)
    return room[-room.ctypes.data % _HUGE_PAGE // size :][:cells].reshape(shape)


def _deliver(image: NDArray[Any], out: NDArray[Any]) -> NDArray[Any]:
    if image is not out:
        out[...] = image
    return out
