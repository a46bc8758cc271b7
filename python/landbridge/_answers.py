"""What the questions to `Regions` give."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import FilePath, Table


class _Answer:
    __slots__ = ("_native",)

    def __init__(self, native: _native.Answer) -> None:
        self._native = native

    def table(self) -> Table:
        """The columns of the CSV output, as arrays: ready for `pandas.DataFrame`."""
        return dict(self._native.table())

    def mask(self) -> NDArray[np.bool_]:
        """A boolean array of the map's shape, true at the cells that this builds or opens."""
        mask = np.zeros(self._native.shape, bool)
        self._native.mark(mask)
        return mask

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes .csv, .geojson, .png, .tif, .npy, .asc or .txt, whole or not at all."""
        self._native.save(path, overwrite)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """GeoJSON features in the map's coordinates, for `geopandas.GeoDataFrame.from_features`."""
        features: dict[str, Any] = json.loads(self._native.geojson())
        return features

    def _repr_png_(self) -> bytes:
        return self._native.picture()

    def _describe(self, *names: str) -> str:
        values = {name: getattr(self, name) for name in names}
        texts = (
            f"{name}={value:.10g}" if type(value) is float else f"{name}={value!r}"
            for name, value in values.items()
        )
        return f"{type(self).__name__}({', '.join(texts)})"


class _Measured(_Answer):
    __slots__ = ()

    @property
    def length_unit(self) -> str:
        """What lengths are in: "cell", "m", "map" or "cost"."""
        return self._native.length_unit


class Bridge(_Measured):
    """The shortest way from one region to another. `Regions.bridge` makes it."""

    __slots__ = ()

    @property
    def from_id(self) -> int:
        """The region that it starts from."""
        return self._native.ends()[0]

    @property
    def to_id(self) -> int:
        """The region that it reaches."""
        return self._native.ends()[1]

    @property
    def start(self) -> tuple[int, int]:
        """The row and column of the land cell that it starts from."""
        return self._native.ends()[2]

    @property
    def end(self) -> tuple[int, int]:
        """The row and column of the land cell that it reaches."""
        return self._native.ends()[3]

    @property
    def length(self) -> float:
        """Its length, in `length_unit`."""
        return self._native.total_length

    @property
    def cells(self) -> NDArray[np.int64]:
        """The row and column of each gap cell between the start and the end, in order: n x 2."""
        return self._native.cells().reshape(-1, 2)

    def __repr__(self) -> str:
        return self._describe("from_id", "to_id", "length", "length_unit", "start", "end")


class _Bridges(_Measured):
    __slots__ = ()

    @property
    def bridge_count(self) -> int:
        """The number of bridges."""
        return self._native.count

    @property
    def total_length(self) -> float:
        """The sum of their lengths, in `length_unit`."""
        return self._native.total_length


class Nearest(_Bridges):
    """Each region's shortest bridge. `Regions.nearest` makes it.

    Its table has a row for every region. One with no bridge has `to_id` 0, `length` NaN, and rows and
    columns of -1.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return self._describe("bridge_count", "total_length", "length_unit")


class Network(_Bridges):
    """The bridges of least total length that join all that can be joined. `Regions.network` makes it."""

    __slots__ = ("_region_count",)

    def __init__(self, native: _native.Answer, region_count: int) -> None:
        super().__init__(native)
        self._region_count = region_count

    @property
    def group_count(self) -> int:
        """The sets of regions that the bridges join: 1 if everything is connected."""
        return self._region_count - self.bridge_count

    def __repr__(self) -> str:
        return self._describe("bridge_count", "group_count", "total_length", "length_unit")


class Plan(_Answer):
    """Cells to open, one after another. `Regions.plan` makes it."""

    __slots__ = ()

    @property
    def step_count(self) -> int:
        """The number of cells that it opens."""
        return self._native.count

    def __repr__(self) -> str:
        return self._describe("step_count")
