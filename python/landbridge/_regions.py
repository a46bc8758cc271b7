"""The regions of a map, and the questions to them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native, _sources
from ._answers import (
    Bridge,
    Comparison,
    Corridors,
    Flow,
    Join,
    Links,
    Nearest,
    Network,
    Openings,
    Plan,
    Priorities,
    Ranking,
    Restoration,
    _Answer,
)
from ._arguments import Cells, FilePath, Length, Numbers
from ._sources import Map, Shapes
from ._views import Views

Route: TypeAlias = Literal["path", "straight", "euclidean", "edge", "ground", "cost"]
A = TypeVar("A", bound=_Answer)

_HUGE_PAGE = 2 << 20


class Regions(Views):
    """The regions of a map. `label` makes it.

    Regions that are found are numbered from 1 in the order of their first cells, and given ones keep their
    ids. The questions about bridges take the same arguments:

    - `route`: "path" (any chain of gap cells), "straight" (one row or column), "euclidean" (a line over
      anything, between cell centres), "edge" (the same between outlines), "ground" (the shortest way around
      blocked cells) or "cost" (the cheapest chain, by the `cost` given to `label`). The default is "cost" if
      there are costs, "ground" if cells are not square, and else "path".
    - `min_length`: for "straight"; shorter bridges do not exist.
    - `max_length`: longer bridges do not exist. It is a number in the route's unit, or such as "500m" or
      "2km".
    - `width`: for `network` and `links` on "path"; a unit of so many cells square can pass.
    """

    __slots__ = ("_native",)

    def __init__(self, native: _native.Landscape) -> None:
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        return Regions, (self._native,)

    @property
    def _landscape(self) -> _native.Landscape:
        return self._native

    @property
    def _answer(self) -> _native.Answer:
        return self._native.ask("label", {})

    @property
    def count(self) -> int:
        """The number of regions."""
        return self._native.count

    @property
    def shape(self) -> tuple[int, int]:
        """The map's rows and columns."""
        return self._native.shape

    @property
    def ids(self) -> NDArray[np.int64]:
        """The id of each region, in the order of `sizes`, of weights and of the table."""
        given = self._native.given_ids()
        return np.arange(1, self.count + 1, dtype=np.int64) if given is None else given.astype(np.int64)

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The cells of each region, in the order of `ids`. It is a new array each time."""
        return self._native.sizes()[1:].view(np.int64)

    @overload
    def labels(self, *, out: NDArray[np.uint32] | None = None) -> NDArray[np.uint32]: ...
    @overload
    def labels(self, *, out: NDArray[np.int32]) -> NDArray[np.int32]: ...
    def labels(self, *, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """The id of each cell's region, or 0. Regions that are found have `scipy.ndimage.label`'s.

        The type is uint32, but `out` may be int32 too, as OpenCV wants.

        >>> landbridge.label([[1, 0, 1], [0, 1, 0]]).labels()
        array([[1, 0, 2],
               [0, 3, 0]], dtype=uint32)
        """
        if out is None and (small := self._native.small_labels()) is not None:
            return small
        shape = self._native.shape
        image = (
            _new_image(shape, np.uint32) if out is None else _arguments.out(out, shape, (np.uint32, np.int32))
        )
        given = self._native.given_ids() if image.dtype == np.int32 else None
        greatest = self.count if given is None else int(given.max(initial=0))
        if greatest > np.iinfo(image.dtype).max:
            raise ValueError(f"the id {greatest} does not fit out's type, int32: give an array of uint32")
        self._native.fill_labels(image.view(np.uint32))
        return image if out is None else _deliver(image, out)

    def breach(self, *, out: NDArray[Any] | None = None) -> NDArray[np.unsignedinteger[Any]]:
        """For each gap cell, the size of the region that it would be part of if it alone became land.

        The type is uint32, or uint64 for a map of 2**32 cells or more; `out` may always be uint64.

        >>> landbridge.label([[1, 1, 0, 1, 0]]).breach()
        array([[0, 0, 4, 0, 2]], dtype=uint32)
        """
        shape = self._native.shape
        dtypes = (np.uint64,) if _native.breach_needs_64_bits(shape) else (np.uint32, np.uint64)
        image = _new_image(shape, dtypes[0]) if out is None else _arguments.out(out, shape, dtypes)
        self._native.fill_breach(image, image.itemsize == 8)
        return image if out is None else _deliver(image, out)

    def openings(self) -> Openings:
        """The gap cells that would each join two or more regions, with what they would gain.

        >>> landbridge.label([[1, 1, 0, 1, 0]]).openings().table()["col"]
        array([2])
        """
        return self._ask(Openings, "breach")

    def bridge(
        self,
        *,
        route: Route | None = None,
        min_length: Length | None = None,
        max_length: Length | None = None,
    ) -> Bridge | None:
        """The shortest of all bridges, or None.

        >>> landbridge.label([[1, 0, 0, 1]]).bridge().cells.tolist()
        [[0, 1], [0, 2]]
        """
        bridge = self._ask(Bridge, "bridge", route=route, min_length=min_length, max_length=max_length)
        return bridge if bridge._answer.has_bridges() else None

    def nearest(
        self,
        *,
        route: Route | None = None,
        min_length: Length | None = None,
        max_length: Length | None = None,
    ) -> Nearest:
        """For each region, its shortest bridge.

        >>> landbridge.label([[1, 0, 1, 0, 0, 1]], cell_size=30).nearest(route="euclidean").table()["length"]
        array([60., 60., 90.])
        """
        return self._ask(Nearest, "nearest", route=route, min_length=min_length, max_length=max_length)

    def network(
        self,
        *,
        route: Route | None = None,
        min_length: Length | None = None,
        max_length: Length | None = None,
        width: int = 1,
    ) -> Network:
        """The bridges of least total length that join all the regions that can be joined.

        >>> landbridge.label([[1, 0, 1, 0, 0, 1]]).network(max_length=1).group_count
        2
        """
        return self._ask(
            Network, "network", route=route, min_length=min_length, max_length=max_length, width=width
        )

    def links(
        self,
        *,
        route: Route | None = None,
        min_length: Length | None = None,
        max_length: Length | None = None,
        width: int = 1,
    ) -> Links:
        """The shortest bridge of every pair of regions.

        >>> landbridge.label([[1, 0, 1, 0, 0, 1]]).links(route="edge").table()["length"]
        array([1., 4., 2.])
        """
        return self._ask(
            Links, "links", route=route, min_length=min_length, max_length=max_length, width=width
        )

    def rank(
        self,
        dispersal: Length | Sequence[Length],
        *,
        route: Route | None = None,
        index: Literal["pc", "iic"] = "pc",
        probability: float = 0.5,
        min_length: Length | None = None,
        max_length: Length | None = None,
        cutoff: float = 0,
        weights: ArrayLike | str | None = None,
        weight_map: Map | None = None,
        within: Shapes | None = None,
    ) -> Ranking:
        """How much each region, and each link, matters to the connectivity of the whole.

        Args:
            dispersal: How far the species moves: a number in the route's unit, or such as "500m". With a
                list, the answer is for the first, and shows how the ranks vary with the others.
            route: How links are measured. The default is "cost" if there are costs, "ground" if `block` or
                `gap` was given, and else "edge".
            index: "pc", the probability of connectivity, or "iic", the integral index of connectivity.
            probability: For "pc": the chance of crossing a link of the dispersal distance.
            min_length: For "straight": shorter links do not exist.
            max_length: For "pc": longer links do not exist. By default, the length whose probability is 0.01.
            cutoff: For "pc": pairs whose best chain of links is less likely count as unconnected.
            weights: What each region is worth, in place of its area: an array in the order of `ids`, a pandas
                Series that is indexed by them, or a field of the shapes given as `regions`.
            weight_map: A raster or an array of habitat quality. A cell is worth its area times this.
            within: Only the land inside these shapes is worth anything, and the map's area is theirs.

        >>> landbridge.label([[1, 0, 1, 0, 1]]).rank(1, max_length=1).table()["dPC"].round(1)
        array([45.5, 63.6, 45.5])
        """
        return self._ask(
            Ranking,
            "rank",
            dispersal=",".join(_arguments.values(dispersal, "dispersal")),
            **_worth(weight_map, within),
            index=index,
            probability=None if probability == 0.5 else probability,
            cutoff=cutoff or None,
            weight=self._weights(weights),
            route=route,
            min_length=min_length,
            max_length=max_length,
        )

    def compare(
        self,
        after: "Regions",
        dispersal: Length,
        *,
        route: Route | None = None,
        probability: float = 0.5,
        min_length: Length | None = None,
        max_length: Length | None = None,
        weight_map: Map | None = None,
        within: Shapes | None = None,
    ) -> Comparison:
        """What the change to `after`, a map on the same cells, does to connectivity, and who loses by it.

        The other arguments are those of `rank`.

        >>> before, after = landbridge.label([[1, 1, 1, 1, 1]]), landbridge.label([[1, 1, 0, 1, 1]])
        >>> before.compare(after, 1).table()["loss"]
        array([52.])
        """
        if not isinstance(after, Regions):
            raise TypeError(f"after must be the Regions that label gives, not {type(after).__name__}")
        keywords = _arguments.keywords(
            dispersal=dispersal,
            route=route,
            probability=probability,
            min_length=min_length,
            max_length=max_length,
            **_worth(weight_map, within),
        )
        return Comparison(self._native, partial(_ask, self._native, "compare", keywords, after._native))

    def prioritize(
        self,
        dispersal: Length,
        candidates: Shapes | ArrayLike | None = None,
        candidate_id: str | None = None,
        sites: float | str | None = None,
        only: Cells | None = None,
        price: str | None = None,
        budget: float | str | None = None,
        *,
        min_site: float | str | None = None,
        protect: bool = False,
        effort: int = 1,
        route: Route | None = None,
        probability: float = 0.5,
        min_length: Length | None = None,
        max_length: Length | None = None,
        weight_map: Map | None = None,
        within: Shapes | None = None,
    ) -> Priorities:
        """Which candidates to plant, or to protect, so that the equivalent connected area is greatest.

        Args:
            dispersal: As for `rank`, and so are `route` and the arguments after it.
            candidates: Parcels, as shapes or as a raster or array of ids.
            candidate_id: The field of those shapes that holds each one's id or name.
            sites: With no parcels, the candidates are squares of about this area, such as "2ha".
            only: The values, or a mask of the cells, that may be planted. By default, all gap.
            price: The field that holds each parcel's price.
            budget: A sum of prices, an area such as "50ha", or with no prices a number of candidates. Without
                it nothing is chosen, and every candidate is scored.
            min_site: Squares with less eligible area are left out. By default it is half a square, or one
                cell if `only` names blocked values.
            protect: The candidates are land, which is lost unless it is chosen.
            effort: More searches longer.

        >>> woods = landbridge.label([[1, 1, 1, 0, 0, 0, 1, 1, 1, 0]])
        >>> woods.prioritize(10, sites=1, budget=1, max_length=1).mask().nonzero()[1]
        array([4])
        """
        if _sources.has_data_array(only):
            from .xarray import _aligned

            only = np.asarray(_aligned(only, self.to_xarray(), "only"))  # type: ignore[arg-type]
        options = _arguments.keywords(
            dispersal=dispersal,
            candidates=_sources.regions(candidates, "candidates"),
            candidate_id=candidate_id,
            sites=sites,
            min_site=min_site,
            only=_sources.cells(only, "only"),
            price=price,
            budget=budget,
            effort=effort,
            route=route,
            probability=probability,
            min_length=min_length,
            max_length=max_length,
            **_worth(weight_map, within),
        )
        return Priorities(
            self._native, partial(_ask, self._native, "prioritize", options | {"protect": bool(protect)})
        )

    def corridors(
        self,
        *,
        route: Literal["path", "ground", "cost"] | None = None,
        slack: Length = "10%",
        between: Literal["network", "links"] = "network",
        max_length: Length | None = None,
    ) -> Corridors:
        """The band of nearly shortest ways around each bridge, and its narrowest place.

        Args:
            route: How ways are measured. The default is "cost" if there are costs, "ground" if cells have a
                size, and else "path". With given regions and no costs, it must be named.
            slack: How much longer than its bridge a way may be: a length, or a share such as "10%".
            between: Which bridges get a corridor.
            max_length: Longer bridges do not exist.

        >>> landbridge.label([[1, 0, 0, 1], [0, 0, 0, 0]]).corridors(slack=2).corridor_cells
        6
        """
        return self._ask(
            Corridors, "corridors", slack=slack, between=between, route=route, max_length=max_length
        )

    def flow(
        self,
        radius: Length | None = None,
        stride: int | None = None,
        source_map: FilePath | ArrayLike | None = None,
        normalize: bool = False,
        average: Literal["resistance", "conductance"] = "resistance",
    ) -> Flow:
        """Electric current over the costs, between each pair of regions or everywhere, and its pinch points.

        Args:
            radius: Finds the current everywhere, from the sources within this length of each place.
            stride: The odd number of cells between windows; by default up to a tenth of the radius.
            source_map: A file or an array of each cell's strength as a source; by default land has 1.
            normalize: Divides by the current that there would be if every cost were 1.
            average: What is averaged between two neighbouring cells.

        >>> landbridge.label([[1, 0, 0, 1]], cost={0: 2}).flow().table()["resistance"].round(6)
        array([6.])
        """
        sources = _sources.raster(source_map, "source_map")
        options = _arguments.keywords(radius=radius, stride=stride, source_map=sources, average=average)
        return Flow(
            self._native, partial(_ask, self._native, "flow", options | {"normalize": bool(normalize)})
        )

    def plan(self, steps: int = 10) -> Plan:
        """Up to `steps` cells to open. Each is the one that gains most, given those before it.

        >>> landbridge.label([[1, 0, 1, 1, 1, 0, 1, 1]]).plan().table()["col"]
        array([5, 1])
        """
        return self._ask(Plan, "plan", steps=steps)

    def join(self, *, effort: int = 1) -> Join:
        """The cheapest cells that join all the regions that can be joined, with a proven bound.

        A cell costs 1, or what the `cost` given to `label` says. More `effort` searches longer.

        >>> landbridge.label([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).join()
        Join(opened_cells=1, site_count=1, cost=1, cost_bound=1, optimal=True)
        """
        return self._ask(Join, "join", effort=effort)

    def restore(
        self, budget: float | str, *, start: tuple[int, int] | None = None, effort: int = 1
    ) -> Restoration:
        """The cells, within a budget, that join the most land into one region, with a proven bound.

        Args:
            budget: A cost, where a cell costs 1 or what the `cost` given to `label` says; or an area, as
                "50ha".
            start: The row and column of a land cell that the region must hold.
            effort: More searches longer.

        >>> landbridge.label([[1, 0, 1, 0, 0, 1, 1, 1]]).restore(2).joined_cells
        4
        """
        if start is not None and np.shape(start) != (2,):
            raise TypeError(f"start must be (row, col), not {start!r}")
        cell = {"from": None if start is None else ",".join(_arguments.values(start, "start"))}
        return self._ask(Restoration, "restore", budget=budget, effort=effort, **cell)

    def _ask(self, kind: type[A], question: str, **options: Any) -> A:
        return kind(self._native, partial(_ask, self._native, question, _arguments.keywords(**options)))

    def _weights(self, given: Any) -> Numbers | str | None:
        if given is None or isinstance(given, str):
            return given
        if type(given).__name__ == "Series" and hasattr(given, "loc"):
            if len(given) == self.count and set(given.index) == set(self.ids):
                given = given.loc[self.ids]
            elif self._native.given_ids() is not None or list(given.index) != list(range(len(given))):
                # Only a plain count, for regions that were found, can be that of their own table.
                raise ValueError(
                    "the index of weights is not the regions' ids: give the name of their field, "
                    "index them by id, or give an array in the order of ids"
                )
        weights: NDArray[np.float64] = np.ma.asarray(given, float).filled(np.nan)
        if weights.ndim != 1:
            raise ValueError(f"weights must have a number for each region, not the shape {weights.shape}")
        return Numbers(weights.tolist())

    def __repr__(self) -> str:
        options = f"connectivity={self._native.connectivity}, unit={self.unit!r}"
        return f"Regions(count={self.count}, shape={self.shape}, {options})"


def _ask(
    landscape: _native.Landscape,
    question: str,
    options: dict[str, Any],
    second: _native.Landscape | None = None,
) -> _native.Answer:
    return landscape.ask(question, options, second)


def _worth(weight_map: Map | None, within: Shapes | None) -> dict[str, Any]:
    """The keywords that say what cells are worth."""
    return {
        "weight_map": _sources.raster(weight_map, "weight_map"),
        "within": None if within is None else _sources.shapes(within, "within"),
    }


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
