"""What the questions to `Regions` give."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Table
from ._views import Fact, Views, optional_float


class _Answer(Views):
    """An answer remembers its question, which always gives the same again.

    So a pickle holds the map, the question, and the facts and tables. Whoever loads it asks again only for
    what needs more than those, such as a file.
    """

    __slots__ = ("_ask", "_asked", "_facts", "_map", "_tables")

    def __init__(self, landscape: _native.Landscape, ask: Callable[[], _native.Answer]) -> None:
        self._map, self._ask = landscape, ask
        self._asked: _native.Answer | None = ask()
        self._facts: dict[str, Any] | None = None
        self._tables: dict[str | None, Table] = {}

    def __getstate__(self) -> tuple[Any, ...]:
        return self._map, self._ask, self._own_facts(), {None: self.table()}

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._map, self._ask, self._facts, self._tables = state
        self._asked = None

    @property
    def _landscape(self) -> _native.Landscape:
        return self._map

    @property
    def _answer(self) -> _native.Answer:
        if self._asked is None:
            self._asked = self._ask()
        return self._asked

    def _own_facts(self) -> dict[str, Any]:
        if self._facts is None:
            self._facts = super()._own_facts()
        return self._facts

    def table(self, name: str | None = None) -> Table:
        if name in self._tables:
            return {column: entries.copy() for column, entries in self._tables[name].items()}
        return super().table(name)

    table.__doc__ = Views.table.__doc__

    def mask(self) -> NDArray[np.bool_]:
        """A boolean array of the map's shape, true where this builds, opens or has a corridor."""
        mask = np.zeros(self._map.shape, bool)
        self._answer.mark(mask)
        return mask


class Bridge(_Answer):
    """A way from one region to another: the shortest of all, or one of an answer's `bridges`."""

    __slots__ = ()

    @property
    def from_id(self) -> int:
        """The region that it starts from."""
        return self._answer.first_bridge()[0]

    @property
    def to_id(self) -> int:
        """The region that it reaches."""
        return self._answer.first_bridge()[1]

    @property
    def start(self) -> tuple[int, int]:
        """The row and column of the land cell that it starts from."""
        return self._answer.first_bridge()[2]

    @property
    def end(self) -> tuple[int, int]:
        """The row and column of the land cell that it reaches."""
        return self._answer.first_bridge()[3]

    @property
    def length(self) -> float:
        """Its length, in `length_unit`."""
        return self._answer.first_bridge()[4]

    @property
    def route(self) -> str:
        """The route that it takes."""
        return self._answer.route()[0]

    @property
    def length_unit(self) -> str:
        """What its length is in: "cell", "m", "map" or "cost"."""
        return self._answer.route()[1]

    @property
    def cells(self) -> NDArray[np.int64]:
        """The row and column of each gap cell between the start and the end, in order: n x 2."""
        return self._answer.first_bridge_cells().reshape(-1, 2)

    def __eq__(self, other: object) -> bool:
        """Two are equal if they are the same way over the same regions."""
        return self._identity() == other._identity() if isinstance(other, Bridge) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self._map, self.route, self._answer.first_bridge()

    def __repr__(self) -> str:
        return self._describe("from_id", "to_id", "length", "length_unit", "start", "end")


def _pick(answer: "_WithBridges", index: int) -> _native.Answer:
    return answer._answer.bridge(index)


class _BridgeSequence(Sequence[Bridge]):
    """Each `Bridge` is made when it is asked for, since there may be millions."""

    def __init__(self, answer: "_WithBridges", indices: range) -> None:
        self._answer, self._indices = answer, indices

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Bridge: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Bridge]: ...
    def __getitem__(self, index: int | slice) -> Bridge | Sequence[Bridge]:
        if isinstance(index, slice):
            return _BridgeSequence(self._answer, self._indices[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no bridge {index}, among {len(self)}")
        return Bridge(self._answer._map, partial(_pick, self._answer, self._indices[index]))

    def __repr__(self) -> str:
        return f"<sequence of {len(self)} bridges>"


class _WithBridges(_Answer):
    __slots__ = ()

    route = Fact(str, "The route that its bridges take.")
    length_unit = Fact(str, 'What lengths are in: "cell", "m", "map" or "cost".')
    bridge_count = Fact(int, "The number of bridges.")

    @property
    def bridges(self) -> Sequence[Bridge]:
        """Its bridges, in the order of their table."""
        return _BridgeSequence(self, range(self.bridge_count))


class Nearest(_WithBridges):
    """Each region's shortest bridge. `Regions.nearest` makes it.

    Its table has a row for every region. One with no bridge has `to_id` 0, `length` NaN, and rows and
    columns of -1.
    """

    __slots__ = ()

    total_length = Fact(float, "The sum of the bridges' lengths, in `length_unit`.")

    def __repr__(self) -> str:
        return self._describe("bridge_count", "total_length", "length_unit")


class _Graph(_WithBridges):
    __slots__ = ()

    total_length = Fact(float, "The sum of the bridges' lengths, in `length_unit`.")
    group_count = Fact(int, "The sets of regions that the bridges join: 1 if everything is connected.")

    @property
    def width(self) -> int:
        """The cells on each side of the unit that can pass."""
        return int(self._own_facts().get("width", 1))

    @property
    def small_region_count(self) -> int:
        """The regions that are too small for that unit, and are not joined."""
        return int(self._own_facts().get("small_region_count", 0))

    def _map_facts(self) -> dict[str, Any]:
        """A wide unit has regions of its own."""
        return super()._map_facts() | self._own_facts()

    def __repr__(self) -> str:
        return self._describe("bridge_count", "group_count", "total_length", "length_unit")


class Network(_Graph):
    """The bridges of least total length that join all that can be joined. `Regions.network` makes it."""

    __slots__ = ()


class Links(_Graph):
    """The shortest bridge of every pair of regions. `Regions.links` makes it."""

    __slots__ = ()


class Ranking(_WithBridges):
    """How much each region and each link matters. `Regions.rank` makes it.

    Its tables are "regions" and "bridges", and for several dispersal distances, "sweep".
    """

    __slots__ = ()

    index = Fact(str, '"pc" or "iic".')
    dispersal = Fact(float, "The dispersal distance, in `length_unit`.")
    probability = Fact(optional_float, 'The chance of crossing a link of that length; None for "iic".')
    max_length = Fact(optional_float, "The length beyond which there are no links.")
    cutoff = Fact(optional_float, "Pairs that are less likely to be connected count as unconnected.")
    group_count = Fact(int, "The sets of regions that links up to the dispersal distance join.")
    numerator = Fact(float, "The sum, over all ordered pairs of regions, of their weights times their reach.")
    equivalent_area = Fact(
        float, "The area of one region that would be as well connected: the root of `numerator`."
    )
    value = Fact(
        optional_float, "PC or IIC: `numerator` over the square of the map's area. None with weights."
    )

    @property
    def sweep(self) -> list[dict[str, Any]]:
        """The `dispersal`, `equivalent_area`, `value` and `group_count` of each length that was given."""
        only = {key: getattr(self, key) for key in ("dispersal", "equivalent_area", "value", "group_count")}
        return [dict(trial) for trial in self._own_facts().get("sweep", [only])]

    def __repr__(self) -> str:
        return self._describe("index", "equivalent_area", "value", "bridge_count", "group_count")


class Comparison(_Answer):
    """What a change of the map does to connectivity. `Regions.compare` makes it.

    Its tables are "regions", with what each loses, "regions_after", "bridges" and "bridges_after". Its
    raster is the change in each cell's reachable area.
    """

    __slots__ = ()

    route = Fact(str, "The route that its links take.")
    length_unit = Fact(str, 'What lengths are in: "cell", "m", "map" or "cost".')
    dispersal = Fact(float, "The dispersal distance, in `length_unit`.")
    region_count_after = Fact(int, "The number of regions afterwards.")
    area_before = Fact(float, "The area of the land before, in `unit` squared.")
    area_after = Fact(float, "The area of the land afterwards.")
    equivalent_area_before = Fact(
        float, "The area of one region that would be as well connected as the land before."
    )
    equivalent_area_after = Fact(float, "The same afterwards.")
    group_count_before = Fact(int, "The sets of regions that links up to the dispersal distance join before.")
    group_count_after = Fact(int, "The same afterwards.")

    def __repr__(self) -> str:
        return self._describe("area_before", "area_after", "equivalent_area_before", "equivalent_area_after")


class Priorities(_Answer):
    """What each candidate is worth, and the plan that a budget buys. `Regions.prioritize` makes it.

    Its tables are "candidates" and "regions". Its raster is each candidate's gain, and its mask is the cells
    that are planted, or with `protect` those that are lost.
    """

    __slots__ = ()

    route = Fact(str, "The route that its links take.")
    length_unit = Fact(str, 'What lengths are in: "cell", "m", "map" or "cost".')
    dispersal = Fact(float, "The dispersal distance, in `length_unit`.")
    candidate_count = Fact(int, "The candidates that have an eligible cell.")
    chosen_count = Fact(int, "The candidates in the plan.")
    budget = Fact(optional_float, "The most that the plan could cost.")
    cost = Fact(float, "What it costs, in the unit of the budget.")
    equivalent_area_before = Fact(float, "The equivalent connected area with nothing chosen.")
    equivalent_area_after = Fact(float, "The same with the plan.")
    optimal = Fact(bool, "Whether it is proven that no other plan within the budget does better.")

    def __repr__(self) -> str:
        return self._describe(
            "chosen_count", "cost", "equivalent_area_before", "equivalent_area_after", "optimal"
        )


class Corridors(_WithBridges):
    """The band of nearly shortest ways around each bridge. `Regions.corridors` makes it.

    Its tables are "corridors", "necks", "bridges" and "regions".
    """

    __slots__ = ()

    corridor_cells = Fact(int, "The cells of all the corridors, each counted once.")
    group_count = Fact(int, "The sets of regions that the corridors join.")

    def __repr__(self) -> str:
        return self._describe("bridge_count", "corridor_cells")


class Flow(_Answer):
    """Electric current over the map. `Regions.flow` makes it.

    Its tables are "pairs", "regions" and "pinch_points". With a radius they are "pinch_points" and "regions".
    Its mask is true at the pinch points.
    """

    __slots__ = ()

    largest_current = Fact(
        optional_float, "The greatest current of a gap cell, or with a radius of any cell."
    )

    @property
    def pair_count(self) -> int | None:
        """The pairs of regions between which current can pass, or None with a radius."""
        return self._own_facts().get("pair_count")

    @property
    def group_count(self) -> int | None:
        """The groups that blocked cells part the regions into, or None with a radius."""
        return self._own_facts().get("group_count")

    @property
    def radius(self) -> float | None:
        """The radius of the moving window, in the map's unit, if there is one."""
        return self._own_facts().get("radius")

    @property
    def stride(self) -> int | None:
        """The cells from one window to the next, if there is a radius."""
        return self._own_facts().get("stride")

    def currents(self) -> NDArray[np.float32]:
        """The current of each cell, which is NaN where the cell is blocked."""
        return self._answer.layer().reshape(self._map.shape)

    def __repr__(self) -> str:
        return self._describe(*self._own_facts())


class Openings(_Answer):
    """The gap cells that would each join two or more regions. `Regions.openings` makes it.

    Its raster is the breach map. It opens no cell, so its mask is empty.
    """

    __slots__ = ()

    largest_if_opened = Fact(int, "The cells of the largest region that opening one cell can make.")

    def __repr__(self) -> str:
        return self._describe("largest_if_opened")


class Plan(_Answer):
    """Cells to open, one after another. `Regions.plan` makes it."""

    __slots__ = ()

    steps: Fact[list[dict[str, Any]]] = Fact(
        lambda steps: [dict(step) for step in steps], "Each step's cell and gain."
    )

    @property
    def step_count(self) -> int:
        """The number of cells that it opens."""
        return len(self._own_facts()["steps"])

    def __repr__(self) -> str:
        return self._describe("step_count")


class _Sites(_Answer):
    __slots__ = ()

    opened_cells = Fact(int, "The number of cells that it opens.")
    site_count = Fact(int, "The connected pieces that those cells make.")
    cost = Fact(float, "What opening them costs.")
    optimal = Fact(bool, "Whether it meets its bound, so that no other choice does better.")


class Join(_Sites):
    """The cheapest cells found that join all the regions that can be joined. `Regions.join` makes it.

    Its tables are "sites", "cells" and "regions".
    """

    __slots__ = ()

    group_count = Fact(int, "The sets of regions that are left: 1 if everything is connected.")
    cost_bound = Fact(float, "Proven: nothing cheaper joins them.")

    def __repr__(self) -> str:
        return self._describe("opened_cells", "site_count", "cost", "cost_bound", "optimal")


class Restoration(_Sites):
    """The cells found, within a budget, that make the largest region. `Regions.restore` makes it.

    Its tables are "sites", "cells" and "regions".
    """

    __slots__ = ()

    budget = Fact(float, "The most that it could cost.")
    joined_cells = Fact(int, "The cells of today's land in the region that it makes.")
    joined_area = Fact(float, "Their area, in `unit` squared.")
    area_bound = Fact(float, "Proven: no choice within the budget joins more area.")

    def __repr__(self) -> str:
        return self._describe("opened_cells", "site_count", "joined_area", "area_bound", "optimal")
