"""Checks arguments, and brings them into the few forms that the native module takes."""

import numbers
import operator
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

FilePath: TypeAlias = str | os.PathLike[str]
Cells: TypeAlias = str | ArrayLike | Iterable[float | str]
Length: TypeAlias = float | str
Table: TypeAlias = dict[str, NDArray[Any]]


class Held:
    """Data in a form that the native module takes as it is."""


@dataclass
class Values(Held):
    values: list[str]


@dataclass
class Numbers(Held):
    numbers: list[float]


def keywords(**given: Any) -> dict[str, Any]:
    """Options for the native module, which parses and checks them as the command does its flags."""
    return {
        name: item if item is None or isinstance(item, Held | Path) else value(item, name)
        for name, item in given.items()
    }


def is_mask(given: object) -> bool:
    return not isinstance(given, str | range) and np.ndim(given) == 2  # type: ignore[arg-type]


def values(given: Any, name: str) -> list[str]:
    """One value or several."""
    is_list = (
        isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "ndim", 1) == 1
    )
    return [value(item, name) for item in (given if is_list else [given])]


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
    return min(number, sys.maxsize)


def cell_size(given: Any) -> str | None:
    if given is None:
        return None
    sides = np.asarray(given)
    if sides.dtype.kind not in "iuf" or sides.shape not in ((), (2,)):
        raise TypeError(f"cell_size must be a number or (width, height), not {given!r}")
    return ",".join(values(np.broadcast_to(sides, 2), "cell_size"))


def transform(given: Any) -> tuple[float, ...] | None:
    if given is None:
        return None
    terms = tuple(float(term) for term in given)
    if len(terms) not in (6, 9):
        raise ValueError("transform must be an Affine, or its six terms a, b, c, d, e, f")
    if _is_in_gdal_order(terms):
        raise ValueError(
            f"transform takes the terms a, b, c, d, e, f of an Affine, but {terms[:6]} seems to be "
            "in GDAL's order: give Affine.from_gdal(*transform)"
        )
    return terms[:6]


def _is_in_gdal_order(terms: tuple[float, ...]) -> bool:
    """GDAL puts each origin first. Read as an Affine, that makes cells of an absurd shape."""
    a, b, c, d, e, f = terms[:6]
    if not np.isfinite(terms).all():
        return False
    # An Affine, with its nine terms, is believed if it is a quarter turn.
    is_north_up_for_gdal = c == e == 0 and b != 0 and f != 0 and (len(terms) == 6 or a != 0)
    return is_north_up_for_gdal or bool(
        np.linalg.cond([[a, b], [d, e]]) > 1000 * np.linalg.cond([[b, c], [e, f]])
    )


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
