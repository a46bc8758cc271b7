"""Labelling a `DataArray`, with the CRS, transform and nodata that it carries. `landbridge.label` calls this.

A CRS or a stored transform needs the extra: `pip install "landbridge[xarray]"`.

>>> import landbridge
>>> import rioxarray
>>> import xarray
>>> cover = xarray.DataArray([[1, 0, 1], [1, 0, 0]], coords={"y": [45, 15], "x": [15, 45, 75]})
>>> landbridge.label(cover.rio.write_crs(32633)).table()["area"]
array([1800.,  900.])
"""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np

try:
    from xarray import DataArray
except ImportError as error:
    raise ImportError('landbridge.xarray needs xarray: pip install "landbridge[xarray]"') from error

from . import _arguments, _label, _sources
from ._regions import Regions

__all__ = ["label"]

# An axis is known by its name, or else by one of the attributes that the CF conventions give its coordinate.
_X = (
    {"x", "lon", "long", "longitude", "easting"},
    {"x", "longitude", "projection_x_coordinate", "degrees_east"},
)
_Y = {"y", "lat", "latitude", "northing"}, {"y", "latitude", "projection_y_coordinate", "degrees_north"}


def label(data_array: Any, **options: Any) -> Regions:
    """`landbridge.label`, with the same arguments, where the map or another of them is a `DataArray`.

    It has two dimensions, or a third of length 1. A lazy one is loaded. A `DataArray` given as `cost` or
    `regions` keeps its place too, and a mask must have the map's coordinates. `transform`, `crs` and `nodata`
    replace the map's own.
    """
    plane = _plane(data_array, "the map") if isinstance(data_array, DataArray) else None
    is_moved = options.get("transform") is not None
    for name, given in options.items():
        if not isinstance(given, DataArray):
            continue
        if given.ndim < 2:
            options[name] = given.values
            continue
        if name in ("cost", "cost_map", "regions") and not is_moved:
            options[name] = _placed(_plane(given, name, plane), name)
        elif name in ("cost", "cost_map", "regions"):
            options[name] = _sources.Placed(
                np.asarray(_aligned(given, plane, name)), None, None, _nodata(given)
            )
        else:
            options[name] = np.asarray(_aligned(given, plane, name))
    if plane is not None:
        data_array = _placed(plane, "the map", needs_transform=not is_moved)
    return _label.label(data_array, **options)


def _lazy_arguments(data_array: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The same for Dask, which takes no place: arrays that are still lazy, and the map's nodata."""
    plane = _plane(data_array, "the map") if isinstance(data_array, DataArray) else None
    masks = {
        name: given for name, given in options.items() if isinstance(given, DataArray) and given.ndim > 1
    }
    options = options | {name: _aligned(mask, plane, name).data for name, mask in masks.items()}
    if plane is not None and options["nodata"] is None:
        options["nodata"] = _nodata(plane)
    return data_array if plane is None else plane.data, options


def _axes(array: DataArray) -> tuple[Hashable | None, Hashable | None]:
    """The dimensions of the rows and of the columns, as far as the array says which they are."""
    with suppress(AttributeError, RuntimeError):
        return array.rio.y_dim, array.rio.x_dim

    def find(names: set[str], attributes: set[str]) -> Hashable | None:
        def has_attribute(dim: Hashable) -> bool:
            own = (array[dim].attrs.get(key) for key in ("axis", "standard_name", "units"))
            return any(str(attribute).lower() in attributes for attribute in own)

        named = [dim for dim in array.dims if str(dim).lower() in names]
        return next(iter(named or filter(has_attribute, array.dims)), None)

    return find(*_Y), find(*_X)


def _plane(array: DataArray, name: str, like: DataArray | None = None) -> DataArray:
    """The array with just its rows and columns, in that order. They are those of `like`, if it has them."""
    y, x = like.dims if like is not None and set(like.dims) <= set(array.dims) else _axes(array)
    # An axis that is not known is the last dimension that is left, unless that is a band of length 1.
    left = sorted(
        (dim for dim in array.dims if dim not in (y, x)),
        key=lambda dim: array.ndim > 2 and array.sizes[dim] > 1,
    )
    x = left.pop() if x is None and left else x
    y = left.pop() if y is None and left else y
    if y is None or x is None or any(array.sizes[dim] != 1 for dim in left):
        raise ValueError(
            f"{name} must have rows, columns and one band, not {dict(array.sizes)}: choose one with isel"
        )
    return array.squeeze(left).transpose(y, x)


def _nodata(array: DataArray) -> Any:
    """The value that rioxarray would give. An array that has been decoded has NaN in its place."""
    # A comparison keeps the attributes of what it compared, but their nodata is none of its values.
    if array.dtype.kind not in "iuf" or (
        array.encoding.get("_FillValue") is not None and array.dtype.kind == "f"
    ):
        return None
    declared = (
        array.attrs.get(key) for key in ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
    )
    return next((np.ravel(value)[0] for value in declared if value is not None), None)


def _rio(plane: DataArray) -> Any:
    try:
        import rioxarray  # noqa: F401  It adds the accessor `rio`.
    except ImportError as error:
        raise ImportError(
            'the CRS of a DataArray needs rioxarray: pip install "landbridge[xarray]"'
        ) from error
    return plane.rio.set_spatial_dims(x_dim=plane.dims[1], y_dim=plane.dims[0]).rio


def _placed(plane: DataArray, name: str, needs_transform: bool = True) -> _sources.Placed:
    keys = {"crs_wkt", "spatial_ref", "grid_mapping_name"}
    has_crs = "crs" in plane.attrs or any(keys & set(coord.attrs) for coord in plane.coords.values())
    crs = _arguments.crs(_rio(plane).crs) if has_crs else None
    try:
        transform = _transform(plane, name) if needs_transform else None
    except ValueError:
        # Uneven labels along axes that nothing marks as places are only labels.
        if has_crs or _axes(plane) != (None, None):
            raise
        transform = None
    return _sources.Placed(plane.values, transform, crs, _nodata(plane))


def _aligned(mask: DataArray, plane: DataArray | None, name: str) -> DataArray:
    """A mask in the order of the map's cells, along which either axis may run backwards."""
    mask = _plane(mask, name, plane)
    if plane is None or mask.shape != plane.shape:
        return mask
    for own, wanted in zip(mask.dims, plane.dims, strict=True):
        if not (_has_coords(mask, own) and _has_coords(plane, wanted)):
            continue
        given, centres = mask[own].values.astype(float), plane[wanted].values.astype(float)
        slack = 0.25 * np.ptp(centres) / len(centres)
        if np.allclose(given, centres, 0, slack):
            continue
        if not np.allclose(given[::-1], centres, 0, slack):
            raise ValueError(
                f"{name} has other coordinates than the map: move it there with rio.reproject_match"
            )
        mask = mask.isel({own: slice(None, None, -1)})
    return mask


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
    a, b, x, d, e, y = _rio(plane).transform()[:6] if is_stored else (0, 0, 0, 0, 0, 0)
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

    if step == 0 or not fits(origin, step):
        step = float(centres[-1] - centres[0]) / (len(centres) - 1) if len(centres) > 1 else step
        origin = float(centres[0]) - step / 2
    if not fits(origin, step):
        raise ValueError(f"the coordinates of {name} are not evenly spaced: resample it onto a regular grid")
    return origin, step
