"""What every answer offers, and `Regions` too: facts, tables, rasters and files."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np

from . import _arguments, _native
from ._arguments import FilePath, Table

if TYPE_CHECKING:
    import geopandas
    import xarray

T = TypeVar("T")


class Fact(Generic[T]):
    """An attribute with the value of the JSON key of its name."""

    def __init__(self, kind: Callable[[Any], T], doc: str, *, of_map: bool = False) -> None:
        self._kind, self.__doc__, self._of_map = kind, doc, of_map

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = name

    @overload
    def __get__(self, views: None, owner: type) -> "Fact[T]": ...
    @overload
    def __get__(self, views: "Views", owner: type) -> T: ...
    def __get__(self, views: "Views | None", owner: type) -> "Fact[T] | T":
        if views is None:
            return self
        facts = views._map_facts() if self._of_map else views._own_facts()
        return self._kind(facts[self._key])


def optional_float(value: float | None) -> float | None:
    return None if value is None else float(value)


class Views:
    __slots__ = ()

    rows = Fact(int, "The map's rows.", of_map=True)
    cols = Fact(int, "The map's columns.", of_map=True)
    connectivity = Fact(int, "4 if cells touch by their sides, 8 if by their corners too.", of_map=True)
    region_count = Fact(int, "The number of regions.", of_map=True)
    land_cells = Fact(int, "The cells of all the regions.", of_map=True)
    largest_cells = Fact(int, "The cells of the largest region.", of_map=True)

    @property
    def _landscape(self) -> _native.Landscape:
        raise NotImplementedError

    @property
    def _answer(self) -> _native.Answer:
        raise NotImplementedError

    def _map_facts(self) -> dict[str, Any]:
        return dict(json.loads(self._landscape.facts()))

    def _own_facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = json.loads(self._answer.facts())
        return facts

    @property
    def unit(self) -> str:
        """What lengths on the ground, and squared areas, are in: "m", "map" or "cell"."""
        return self._landscape.unit

    def table(self, name: str | None = None) -> Table:
        """The columns of a table, as arrays: ready for `pandas.DataFrame`. By default it is the main one.

        An empty entry is 0 for an id, -1 for another whole number, NaN for a measure and None for a name.

        >>> landbridge.label([[1, 1, 0, 1]]).network().table("regions")["perimeter"]
        array([6., 4.])
        """
        return self._answer.table(name, shapes=False)

    def to_geopandas(self, name: str | None = None) -> "geopandas.GeoDataFrame":
        """A table with its outlines, courses or points, in the map's CRS. It needs GeoPandas."""
        import geopandas

        columns = self._answer.table(name, shapes=True)
        geometry = geopandas.GeoSeries.from_wkb(columns.pop("geometry"), crs=self._landscape.crs)
        return geopandas.GeoDataFrame(columns, geometry=geometry)

    def to_xarray(self) -> "xarray.DataArray":
        """The raster that `save` writes, with the map's coordinates and CRS. It needs xarray."""
        import xarray

        values = self._answer.layer()
        attrs = {"_FillValue": np.nan} if values.dtype.kind == "f" else {}
        array = xarray.DataArray(values, dims=("y", "x"), attrs=attrs)
        if self._landscape.transform is None:
            return array
        a, b, x, d, e, y = self._landscape.transform
        if b == d == 0:
            rows, cols = (np.arange(count) + 0.5 for count in values.shape)
            array = array.assign_coords(y=y + e * rows, x=x + a * cols)
        # The CF conventions, with the transform as GDAL adds it.
        place = {"GeoTransform": " ".join(map(repr, (x, a, b, y, d, e)))}
        if (crs := self._landscape.crs) is not None:
            place |= {"crs_wkt": crs, "spatial_ref": crs}
        array = array.assign_coords(spatial_ref=((), 0, place))
        array.encoding["grid_mapping"] = "spatial_ref"
        return array

    def save(
        self,
        path: FilePath,
        *,
        overwrite: bool = False,
        table: str | None = None,
        fill: float | str | None = None,
        bare: bool = False,
        title: str | None = None,
    ) -> None:
        """Writes a file, whole or not at all.

        Args:
            path: Its extension picks the format: .csv, .gpkg, .geojson, .png, .html, .tif, .npy, .asc or
                .txt.
            overwrite: Replaces a file that exists.
            table: The one table to write. By default a .gpkg has all of them, and the others the main one.
            fill: A raster is the map afterwards, with this value or symbol in the answer's cells.
            bare: A picture has no title, legend or scale bar.
            title: The heading of a picture or a report.
        """
        switches = {"overwrite": bool(overwrite), "bare": bool(bare)}
        self._answer.save(
            _arguments.keywords(output=Path(path), table=table, fill=fill, title=title) | switches
        )

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The main table as GeoJSON features, in the map's coordinates."""
        features: dict[str, Any] = json.loads(self._answer.geojson())
        return features

    def _repr_png_(self) -> bytes:
        return self._answer.picture()

    def _describe(self, *names: str) -> str:
        values = {name: getattr(self, name) for name in names}
        texts = (
            f"{name}={value:.10g}" if type(value) is float else f"{name}={value!r}"
            for name, value in values.items()
        )
        return f"{type(self).__name__}({', '.join(texts)})"
