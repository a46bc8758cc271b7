"""Checks arguments, and brings them into the few forms that the native module takes."""

import numbers
import operator
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

FilePath: TypeAlias = str | os.PathLike[str]
Cells: TypeAlias = str | ArrayLike | Iterable[float | str]
Cost: TypeAlias = FilePath | ArrayLike | Mapping[Any, float]
Table: TypeAlias = dict[str, NDArray[Any]]

_Bytes: TypeAlias = NDArray[np.uint8]
# A path, or an array's bytes, type, shape, Fortran order and mask.
Source: TypeAlias = Path | tuple[_Bytes, str, tuple[int, ...], bool, _Bytes | None]
# Values, or a mask with its shape.
_Choice: TypeAlias = str | tuple[_Bytes, tuple[int, ...]]

_LARGEST = 2**63 - 1


class Options(NamedTuple):
    land: _Choice | None
    gap: _Choice | None
    block: _Choice | None
    nodata: str | None
    nodata_as_gap: bool
    band: int | None
    by_class: bool
    min_cells: int
    min_area: str | None
    cell_size: tuple[float, float] | None
    transform: tuple[float, ...] | None
    crs: str | None
    cost_table: str | Path | list[tuple[str, float]] | None
    cost_map: Source | None


def source(given: FilePath | ArrayLike, name: str = "source") -> Source:
    """A contiguous array is lent as it is, in either order."""
    if isinstance(given, str | os.PathLike):
        return Path(given)
    array, mask = _plain_array(given, name)
    is_fortran = array.flags.f_contiguous and not array.flags.c_contiguous
    flat = array.ravel("F" if is_fortran else "C")
    return (
        flat.view(np.uint8),
        array.dtype.str,
        array.shape,
        is_fortran,
        None if mask is None else _bytes(mask),
    )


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


def _bytes(mask: NDArray[np.bool_]) -> _Bytes:
    return mask.ravel().view(np.uint8)


def is_mask(given: object) -> bool:
    return not isinstance(given, str | range) and np.ndim(given) == 2  # type: ignore[arg-type]


def cells(given: Any, name: str) -> _Choice | None:
    if given is None or isinstance(given, str):
        return given
    if is_mask(given):
        mask = np.asarray(np.ma.filled(given, False))
        if mask.dtype != bool:
            raise TypeError(f"as an array of two dimensions, {name} must be boolean, not {mask.dtype}")
        return _bytes(mask), mask.shape
    is_list = isinstance(given, Iterable) and not isinstance(given, bytes) and getattr(given, "ndim", 1) == 1
    return ",".join(value(item, name) for item in (given if is_list else [given]))


def value(given: Any, name: str) -> str:
    """A value as the command line would spell it."""
    if isinstance(given, np.ndarray | np.generic) and given.ndim == 0:
        given = float(given) if given.dtype.kind == "f" else given.item()
    if isinstance(given, bytes):
        return given.decode("latin-1")
    if isinstance(given, str):
        return given
    if isinstance(given, numbers.Integral):
        return str(int(given))
    if isinstance(given, numbers.Real):
        return repr(float(given))
    raise TypeError(f"{name} takes numbers or strings, not {type(given).__name__}")


def whole(given: Any, name: str, least: int) -> int:
    try:
        number = operator.index(given)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {given!r}") from None
    if number < least:
        raise ValueError(f"{name} must be {least} or more, not {number}")
    return number if number < _LARGEST else _LARGEST


def cell_size(given: Any) -> tuple[float, float] | None:
    if given is None:
        return None
    sides = np.asarray(given)
    if sides.dtype.kind not in "iuf" or sides.shape not in ((), (2,)):
        raise TypeError(f"cell_size must be a number or (width, height), not {given!r}")
    width, height = np.broadcast_to(sides, 2)
    return float(width), float(height)


def transform(given: Any) -> tuple[float, ...] | None:
    if given is None:
        return None
    terms = tuple(float(term) for term in given)
    if len(terms) not in (6, 9):
        raise ValueError("transform must be an Affine, or its six terms a, b, c, d, e, f")
    return terms[:6]


def crs(given: Any) -> str | None:
    if given is None or isinstance(given, str):
        return given
    if isinstance(given, numbers.Integral):
        return f"EPSG:{given}"
    if not hasattr(given, "to_wkt"):
        raise TypeError(
            f"crs must be a CRS of rasterio or pyproj, an EPSG code or WKT, not {type(given).__name__}"
        )
    return given.to_wkt() or None


def cost(given: Cost | None) -> tuple[str | Path | list[tuple[str, float]] | None, Source | None]:
    """A table or a map of costs."""
    if isinstance(given, Mapping):
        return [(str(cells(values, "cost")), float(price)) for values, price in given.items()], None
    if given is None or (isinstance(given, str) and "=" in given and not os.path.exists(given)):
        return given, None
    if isinstance(given, str | os.PathLike) and Path(given).suffix.lower() == ".csv":
        return Path(given), None
    return None, source(given, "cost")


def out(given: Any, shape: tuple[int, int], dtypes: tuple[type, ...]) -> NDArray[Any]:
    """An array that the engine can fill: `given` itself, unless its cells are not in scan order."""
    if not isinstance(given, np.ndarray) or given.dtype not in dtypes:
        found = given.dtype if isinstance(given, np.ndarray) else type(given).__name__
        raise TypeError(
            f"out must be an array of {' or '.join(dtype.__name__ for dtype in dtypes)}, not {found}"
        )
    if given.shape != shape:
        raise ValueError(f"out has the shape {given.shape}, but the map has {shape}")
    if not given.flags.writeable:
        raise ValueError("out is read-only")
    return given if given.flags.c_contiguous and given.flags.aligned else np.empty(shape, given.dtype)
