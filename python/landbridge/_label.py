"""Reading and labelling a map."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _native, _sources
from ._arguments import Cells
from ._regions import Regions
from ._sources import Cost, Map, Shapes

_BOOL = np.dtype(np.bool_)


def label(
    source: Map | Shapes,
    *,
    connectivity: int = 4,
    land: Cells | None = None,
    gap: Cells | None = None,
    block: Cells | None = None,
    nodata: float | str | None = None,
    nodata_as: Literal["blocked", "gap"] | None = None,
    band: int | None = None,
    by_class: bool = False,
    min_cells: int = 1,
    min_area: float | str | None = None,
    cell_size: float | tuple[float, float] | None = None,
    transform: Sequence[float] | None = None,
    crs: Any = None,
    cost: Cost | None = None,
    moves: int | None = None,
    squeeze: bool = False,
    cost_map: Cost | None = None,
    keep_border: bool = False,
    threads: int | None = None,
    clip: Shapes | Sequence[float] | None = None,
    burn: Iterable[tuple[Shapes, float | str]] | None = None,
    regions: Shapes | ArrayLike | None = None,
    id: str | None = None,
    format: str | None = None,
    header: bool | Literal["yes", "no"] | None = None,
) -> Regions:
    """Finds the regions of a map: its connected pieces of land.

    Args:
        source: A file in any format that the command reads, a list of files that are tiles of one map, or
            anything two-dimensional that NumPy can read. NaN and masked cells are nodata. A DataArray
            brings its CRS, transform and nodata, and a list of strings is rows of symbols. Shapes are
            the regions of a blank map around them, whose cells have the size `cell_size`. The few later calls
            that need the map's values read a file again, or refer to an array. Neither may have changed.
        connectivity: 4 if cells touch by their sides, 8 if by their corners too.
        land: A value, a list of values, a string such as "41..43,90", or a boolean array of the map's
            shape. By default, every value but 0 that no other argument names.
        gap: Likewise. If given, all else that is not land is blocked.
        block: Likewise: the cells that may not be crossed or opened.
        nodata: Replaces the file's nodata value.
        nodata_as: What nodata cells are. By default they are blocked, but gap on a map that has no other.
        band: The band of a file, from 1.
        by_class: Each land value forms its own regions. Only `nearest` may then be asked.
        min_cells: Regions of fewer cells become gap.
        min_area: Regions of less area become gap: "5ha", "2km2", or a number in `unit` squared.
        cell_size: In metres, as a number or (width, height). It replaces the file's.
        transform: The position of an array, as rasterio gives it.
        crs: Its CRS, as rasterio or pyproj gives it, or as an EPSG code or WKT.
        cost: What cells cost to cross or to open: an array or a raster file; or a table, as a dict from value
            to cost, as text such as "21=5,22..24=50", or in a file.
        moves: 4 or 8, the steps of the "ground" and "cost" routes. The default is 8, but on a map with no
            cell size it is the connectivity.
        squeeze: Lets a diagonal step pass between two blocked cells.
        cost_map: An array or a raster file of costs, for when `cost` is a table of the values in `burn`.
        keep_border: Blocks the outermost cells that are not land.
        threads: The most threads for this and every later question. By default, one for each core.
        clip: The study area: shapes, or (xmin, ymin, xmax, ymax) in the map's coordinates. Shapes are a path,
            a GeoDataFrame, anything with `__geo_interface__`, or a list of geometries.
        burn: A list of (shapes, value). Their cells get the value before land is chosen; later ones win.
        regions: Gives the regions, as shapes or as a raster or array of ids, in place of finding them.
        id: The field of those shapes that holds each one's id or name.
        format: Settles the format of a file, such as "asc", "numbers" or "symbols".
        header: Settles whether the first line of a text grid is a header.

    >>> label([[41, 0, 43], [11, 0, 43]], land="41..43", cell_size=30).table()["area"]
    array([ 900., 1800.])
    """
    if type(source) is not np.ndarray or not (land is gap is block is cost is cost_map is regions is None):
        arguments = dict(locals())
        if _sources.has_data_array(source, land, gap, block, cost, cost_map, regions):
            from . import xarray

            return xarray.label(arguments.pop("source"), **arguments)
    # On a small map, preparing arguments that were not given would take longer than the labelling.
    chooses_nothing = (
        land is gap is block is nodata is min_area is cost is cost_map is moves is None
        and not (squeeze or keep_border)
    )
    edits_nothing = regions is None and id is None and clip is None and burn is None
    says_nothing = band is cell_size is transform is crs is format is header is None
    is_plain = chooses_nothing and edits_nothing and says_nothing and nodata_as is None
    if is_plain and type(source) is np.ndarray and min_cells == 1 and not by_class and connectivity in (4, 8):
        most_threads = 0 if threads is None else _arguments.whole(threads, "threads", 1)
        cells = source.view(np.uint8) if source.dtype is _BOOL else source
        if small := _native.label_small(cells, connectivity == 8, most_threads):
            return Regions(small)
    if not isinstance(id, str | None):
        raise TypeError(f"id must be the name of a field, not {id!r}")
    opening = _arguments.keywords(
        band=band,
        format=format,
        header={True: "yes", False: "no"}.get(header, header),  # type: ignore[arg-type]
        nodata=nodata,
        cell_size=_arguments.cell_size(cell_size),
        clip=_sources.clip(clip),
    )
    opening["map"] = _sources.source(source)
    reading = _sources.Reading(
        opening, _arguments.transform(transform), _arguments.crs(crs), _sources.burns(burn)
    )
    keywords = _arguments.keywords(
        connectivity=connectivity,
        threads=threads,
        land=_sources.cells(land, "land"),
        gap=_sources.cells(gap, "gap"),
        block=_sources.cells(block, "block"),
        nodata_as=nodata_as,
        min_cells=None if min_cells == 1 else _arguments.whole(min_cells, "min_cells", 0),
        min_area=min_area,
        regions=_sources.regions(regions, "regions"),
        id=id,
        cost=_sources.cost(cost),
        moves=moves,
        cost_map=_sources.cost(cost_map),
    )
    return Regions(
        _native.label(
            reading,
            keywords
            | {"by_class": bool(by_class), "squeeze": bool(squeeze), "keep_border": bool(keep_border)},
        )
    )
