"""Maps and shapes as users hand them over, in the few forms that the native module reads."""

import json
import math
import numbers
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments
from ._arguments import FilePath, Held, Values


class _HasGeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> Any: ...


Map: TypeAlias = FilePath | Sequence[FilePath] | ArrayLike
Shapes: TypeAlias = FilePath | _HasGeoInterface | Mapping[str, Any] | Sequence[_HasGeoInterface]
Cost: TypeAlias = FilePath | ArrayLike | Mapping[Any, float | None]


class Placed(NamedTuple):
    """An array that knows where it lies."""

    values: NDArray[Any]
    transform: tuple[float, ...] | None
    crs: str | None
    nodata: float | None


@dataclass
class Array(Held):
    name: str
    bytes: NDArray[np.uint8]
    dtype: str
    shape: tuple[int, ...]
    fortran_order: bool
    mask: NDArray[np.uint8] | None
    transform: tuple[float, ...] | None = None
    crs: str | None = None
    nodata: str | None = None


@dataclass
class GeoJson(Held):
    name: str
    text: str
    crs: str | None


@dataclass
class Prices(Held):
    prices: list[tuple[str, float]]


class Reading(NamedTuple):
    """All that opens a map, and opens it again when a later call needs its values."""

    keywords: dict[str, Any]
    transform: tuple[float, ...] | None
    crs: str | None
    burns: list[tuple[Path | GeoJson, str]]


def source(given: Map | Shapes) -> list[Path] | Array | GeoJson:
    if _is_path(given):
        return [Path(given)]  # type: ignore[arg-type]
    if _are_shapes(given):
        return replace(_geojson(given, "source"), name="the shapes")
    # Strings of one character are the cells of a row, which is refused as any other flat list is.
    if (
        isinstance(given, list | tuple)
        and given
        and all(_is_path(item) and len(str(item)) > 1 for item in given)
    ):
        if any(map(_names_file, given)):
            return [Path(item) for item in given]
        if len({len(str(row)) for row in given}) > 1:
            raise ValueError(
                "the strings of source are not files, and as rows of symbols they differ in length"
            )
        given = [list(str(row)) for row in given]
    return replace(array(given, "source"), name="the array")


def array(given: Any, name: str) -> Array:
    """A contiguous array is lent as it is, in either order."""
    if isinstance(given, Placed):
        nodata = None if given.nodata is None else _arguments.value(given.nodata, "nodata")
        return replace(array(given.values, name), transform=given.transform, crs=given.crs, nodata=nodata)
    values, mask = _plain_array(given, name)
    is_fortran = values.flags.f_contiguous and not values.flags.c_contiguous
    flat = values.ravel("F" if is_fortran else "C").view(np.uint8)
    return Array(
        f"the array of {name}=",
        flat,
        values.dtype.str,
        values.shape,
        is_fortran,
        None if mask is None else mask.ravel().view(np.uint8),
    )


def raster(given: Any, name: str) -> Path | Array | None:
    """A second raster: a file, an array, or a `DataArray` with its place and its nodata."""
    if has_data_array(given):
        from .xarray import _placed, _plane

        given = _placed(_plane(given, name), name)
    return None if given is None else Path(given) if _is_path(given) else array(given, name)


def cells(given: Any, name: str) -> str | Values | Array | None:
    if given is None or isinstance(given, str):
        return given
    if not _arguments.is_mask(given):
        return Values(_arguments.values(given, name))
    mask = np.ascontiguousarray(np.ma.filled(given, False))
    if mask.dtype != bool:
        raise TypeError(f"as an array of two dimensions, {name} must be boolean, not {mask.dtype}")
    return array(mask, name)


def has_data_array(*given: object) -> bool:
    """Whoever has a `DataArray` has imported xarray, so it need not be imported to look for one."""
    data_array = getattr(sys.modules.get("xarray"), "DataArray", ())
    return any(isinstance(item, data_array) for item in given)


def shapes(given: Any, name: str) -> Path | GeoJson:
    if _is_path(given):
        return Path(given)
    if not _are_shapes(given):
        raise TypeError(
            f"{name} must be a path, a GeoDataFrame or have __geo_interface__, not {type(given).__name__}"
        )
    return _geojson(given, name)


def _geojson(given: Any, name: str) -> GeoJson:
    text = json.dumps(_features(given), default=_plain_value)
    return GeoJson(f"the shapes of {name}=", text, _arguments.crs(getattr(given, "crs", None)))


def _features(given: Any) -> Any:
    if isinstance(given, list | tuple):
        features = [{"type": "Feature", "geometry": _features(geometry)} for geometry in given]
        return {"type": "FeatureCollection", "features": features}
    # After `dissolve` or `set_index`, a frame has a field in its index.
    is_frame = hasattr(given, "reset_index") and hasattr(given, "columns")
    if is_frame and all(name is not None and name not in given.columns for name in given.index.names):
        given = given.reset_index()
    if is_frame and not all(isinstance(column, str) for column in given.columns):
        given = _with_text_columns(given)
    return getattr(given, "__geo_interface__", given)


def _with_text_columns(frame: Any) -> Any:
    """After `dissolve`, a column may be named by a tuple. `("area", "sum")` becomes `area_sum`."""

    def text(column: Any) -> str:
        return (
            "_".join(str(part) for part in column if part != "") if isinstance(column, tuple) else str(column)
        )

    geometry = text(frame.geometry.name)
    return frame.set_axis([text(column) for column in frame.columns], axis=1).set_geometry(geometry)


def clip(given: Any) -> Path | GeoJson | str | None:
    if given is None:
        return None
    if _is_path(given) or _are_shapes(given) or not isinstance(given, Iterable):
        return shapes(given, "clip")
    box = tuple(given)
    if len(box) != 4 or not all(isinstance(edge, numbers.Real) for edge in box):
        raise ValueError("clip must be shapes, or a box as (xmin, ymin, xmax, ymax)")
    return ",".join(_arguments.values(box, "clip"))


def burns(given: Iterable[tuple[Shapes, float | str]] | None) -> list[tuple[Path | GeoJson, str]]:
    pairs = [] if given is None else list(given)
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise TypeError("burn must be a list of (shapes, value)")
    return [(shapes(where, "burn"), _arguments.value(value, "burn")) for where, value in pairs]


def regions(given: Any, name: str) -> Path | GeoJson | Array | None:
    return shapes(given, name) if _is_path(given) or _are_shapes(given) else raster(given, name)


def cost(given: Cost | None) -> str | Path | Prices | Array | None:
    """The native module tells a table from the name of a file, and a file that holds one from a raster."""
    if isinstance(given, Mapping):
        return Prices(
            [
                (value, _price(price))
                for values, price in given.items()
                for value in _arguments.values(values, "cost")
            ]
        )
    if given is None or isinstance(given, str):
        return given
    return Path(given) if isinstance(given, os.PathLike) else array(given, "cost")


def _price(given: Any) -> float:
    """As in a table, a cost that is missing blocks its cells."""
    try:
        price = math.nan if given is None else float(given)
    except (TypeError, ValueError) as error:
        raise type(error)(f"a cost must be a number, or None for blocked, not {given!r}") from None
    return math.inf if math.isnan(price) else price


def _is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _names_file(given: Any) -> bool:
    """Whether an item of a list is a tile, even a missing one, as against a row of symbols."""
    has_extension = re.search(
        r"[\w*?]\.(tiff?|asc|vrt|png|p[bgpn]m|npy|txt|csv|gz)$", str(given), re.IGNORECASE
    )
    return not isinstance(given, str) or bool(has_extension) or os.path.isfile(given)


def _are_shapes(given: object) -> bool:
    if isinstance(given, list | tuple):
        return bool(given) and all(hasattr(type(item), "__geo_interface__") for item in given)
    return (
        isinstance(given, Mapping)
        or hasattr(type(given), "__geo_interface__")
        or hasattr(given, "__geo_interface__")
    )


def _plain_value(value: Any) -> Any:
    """For what JSON has no type for: NumPy's numbers and arrays, dates and the like."""
    return value.tolist() if isinstance(value, np.number | np.bool_ | np.ndarray) else str(value)


def _plain_array(given: ArrayLike, name: str) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """An array of a type that the engine reads, and its nodata cells."""
    array = np.asarray(given)
    if array.ndim != 2:
        kind = TypeError if array.ndim == 0 and array.dtype == object else ValueError
        raise kind(
            f"{name} must be a path or have two dimensions, not {type(given).__name__} of shape {array.shape}"
        )
    mask = (
        np.ma.getmaskarray(given) if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given) else None
    )
    if array.dtype.kind in "OT":
        items = [np.nan if item is None or type(item).__name__ == "NAType" else item for item in array.flat]
        array = np.array(items).reshape(array.shape)
    if array.dtype.kind in "mM":
        mask = np.isnat(array) if mask is None else mask | np.isnat(array)
        array = array.astype(np.int64)
    if array.dtype.kind == "c":
        # Off the real line a value is not 0, and equals no real number.
        array = np.where((array.imag == 0) | np.isnan(array), array.real + 0 * array.imag, np.inf)
    if array.dtype.kind == "f" and array.dtype.itemsize > 8:
        array = array.astype(np.float64)
    if array.dtype.kind in "SU" and array.dtype.str[2:] != "1":
        if np.char.str_len(array).max(initial=0) > 1:
            raise TypeError(f"{name} has strings of several characters; a map of symbols has one a cell")
        array = array.astype(array.dtype.kind + "1")
    if array.dtype.kind not in "biufSU":
        raise TypeError(f"{name} must hold numbers or symbols, not {array.dtype}")
    return array, mask
