"""Labelling a `DataArray`, with the CRS, transform and nodata that it carries.

It needs the extra: `pip install "landbridge[xarray]"`.

>>> import landbridge.xarray
>>> import xarray
>>> cover = xarray.DataArray([[1, 0, 1], [1, 0, 0]], coords={"y": [45, 15], "x": [15, 45, 75]})
>>> landbridge.xarray.label(cover.rio.write_crs(32633)).table()["area"]
array([1800.,  900.])
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import rioxarray  # noqa: F401  It adds the accessor `rio`.
    from xarray import DataArray
except ImportError as error:
    raise ImportError('landbridge.xarray needs rioxarray: pip install "landbridge[xarray]"') from error

from . import _arguments, _label, _sources
from ._regions import Regions

__all__ = ["label"]

_X_NAMES = {"x", "lon", "long", "longitude", "easting"}
_Y_NAMES = {"y", "lat", "latitude", "northing"}


def label(data_array: DataArray, **options: Any) -> Regions:
    """`landbridge.label`, with the same keyword arguments, for a `DataArray`.

    It has two dimensions, or a third of length 1. A lazy one is loaded. A `DataArray` given as `cost` or
    `regions` keeps its place too, and a mask must have the map's coordinates. `transform`, `crs` and `nodata`
    replace the map's own.
    """
    if not isinstance(data_array, DataArray):
        raise TypeError(f"data_array must be a DataArray, not {type(data_array).__name__}")
    for name in "cost", "regions":
        if isinstance(options.get(name), DataArray):
            options[name] = _placed(options[name], name)
    for name in "land", "gap", "block":
        if isinstance(options.get(name), DataArray) and options[name].ndim > 1:
            options[name] = _aligned(_plane(options[name], name), _plane(data_array, "data_array"), name)
    source: Any = _placed(data_array, "data_array")
    return _label.label(source, **options)


def _plane(array: DataArray, name: str) -> DataArray:
    """The array with just its rows and columns, in that order."""
    x = next((dim for dim in array.dims if str(dim).lower() in _X_NAMES), None)
    y = next((dim for dim in array.dims if str(dim).lower() in _Y_NAMES), None)
    plane_dims = array.dims[-2:] if x is None or y is None else (y, x)
    others = [dim for dim in array.dims if dim not in plane_dims]
    if array.ndim < 2 or any(array.sizes[dim] != 1 for dim in others):
        raise ValueError(
            f"{name} must have rows, columns and one band, not {dict(array.sizes)}: choose one with isel"
        )
    return array.squeeze(others).transpose(*plane_dims)


def _placed(array: DataArray, name: str) -> _sources.Placed:
    plane = _plane(array, name)
    y, x = plane.dims
    plane = plane.rio.set_spatial_dims(x_dim=x, y_dim=y)
    # A comparison keeps the attributes of what it compared, but their nodata is none of its values.
    nodata = None if plane.dtype == bool else plane.rio.nodata
    return _sources.Placed(plane.values, _transform(plane, name), _arguments.crs(plane.rio.crs), nodata)


def _aligned(mask: DataArray, plane: DataArray, name: str) -> NDArray[Any]:
    """The values of a mask in the order of the map's cells, along which either axis may run backwards."""
    values = mask.values
    for axis, (own, wanted) in enumerate(zip(mask.dims, plane.dims, strict=True)):
        if mask.shape != plane.shape or not (_has_coords(mask, own) and _has_coords(plane, wanted)):
            continue
        given, centres = mask[own].values.astype(float), plane[wanted].values.astype(float)
        slack = 0.25 * np.ptp(centres) / len(centres)
        if np.allclose(given, centres, 0, slack):
            continue
        if not np.allclose(given[::-1], centres, 0, slack):
            raise ValueError(
                f"{name} has other coordinates than the map: move it there with rio.reproject_match"
            )
        values = np.flip(values, axis)
    return values


def _has_coords(array: DataArray, dim: Hashable) -> bool:
    return dim in array.coords and array[dim].dtype.kind in "iuf"


def _transform(plane: DataArray, name: str) -> tuple[float, ...] | None:
    """Coordinates follow slicing and sorting, and the transform that a file left behind does not."""
    has_coords = all(_has_coords(plane, dim) for dim in plane.dims)
    is_stored = "transform" in plane.attrs or any(
        "GeoTransform" in coord.attrs for coord in plane.coords.values()
    )
    if not is_stored and not (has_coords and min(plane.shape) > 1):
        return None
    a, b, x, d, e, y = plane.rio.transform()[:6]
    if has_coords and b == d == 0:
        y, e = _axis(plane[plane.dims[0]].values, y, e, name)
        x, a = _axis(plane[plane.dims[1]].values, x, a, name)
    return a, b, x, d, e, y


def _axis(centres: Any, origin: float, step: float, name: str) -> tuple[float, float]:
    """An axis's first edge and step: the given ones if they fit, since those are not rounded."""
    # Coordinates in 32 bits may be off by several of their last digits.
    rounding = 4 * float(np.spacing(np.abs(centres).max())) if centres.dtype.kind == "f" else 0
    centres = centres.astype(float)

    def fits(origin: float, step: float) -> bool:
        expected = origin + step * (np.arange(len(centres)) + 0.5)
        return bool(np.abs(centres - expected).max() <= 0.01 * abs(step) + rounding)

    if not fits(origin, step):
        step = float(centres[-1] - centres[0]) / (len(centres) - 1) if len(centres) > 1 else step
        origin = float(centres[0]) - step / 2
    if not fits(origin, step):
        raise ValueError(f"the coordinates of {name} are not evenly spaced: resample it onto a regular grid")
    return origin, step
