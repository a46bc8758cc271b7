"""Ranking a graph that the user has made, with no map."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _native
from ._arguments import Table


class GraphRanking:
    """How much each node and each link of a graph matters. `rank_graph` makes it."""

    __slots__ = ("_numerator", "_tables")

    def __init__(self, numerator: float, regions: Table, bridges: Table) -> None:
        self._numerator, self._tables = numerator, {"regions": regions, "bridges": bridges}

    @property
    def numerator(self) -> float:
        """The sum, over all ordered pairs of nodes, of their weights times their reach."""
        return self._numerator

    @property
    def equivalent_area(self) -> float:
        """The weight of one node that would be as well connected: the root of `numerator`."""
        return float(np.sqrt(self._numerator))

    def table(self, name: str | None = None) -> Table:
        """The columns of "regions", which has the nodes, or of "bridges", which has the links in order."""
        if (name or "regions") not in self._tables:
            raise ValueError(f"there is no table {name!r}: it has regions, bridges")
        return {column: entries.copy() for column, entries in self._tables[name or "regions"].items()}

    def __repr__(self) -> str:
        return f"GraphRanking(equivalent_area={self.equivalent_area:.10g})"


def rank_graph(
    weights: ArrayLike | Mapping[Any, float],
    links: Any,
    dispersal: float,
    *,
    index: Literal["pc", "iic"] = "pc",
    probability: float = 0.5,
    cutoff: float = 0,
    threads: int | None = None,
) -> GraphRanking:
    """How much each node and each link of your own graph matters, as `Regions.rank` finds for a map.

    Args:
        weights: What each node is worth. A dict or a pandas Series gives the nodes' ids too. Otherwise they
            are numbered from 1.
        links: Rows of (from, to, length), as a list, an array or a DataFrame of three columns. A link may be
            crossed both ways.
        dispersal: How far the species moves, in the unit of the lengths.
        index: "pc", which uses every link, or "iic", which uses those up to the dispersal distance.
        probability: For "pc": the chance of crossing a link of the dispersal distance.
        cutoff: For "pc": pairs whose best chain of links is less likely count as unconnected.
        threads: The most threads to use. By default, one for each core.

    >>> links = [("a", "b", 80), ("b", "c", 60)]
    >>> ranking = landbridge.rank_graph({"a": 3, "b": 1, "c": 3}, links, 100, index="iic")
    >>> ranking.numerator
    31.0
    """
    if index not in ("pc", "iic"):
        raise ValueError(f'index must be "pc" or "iic", not {index!r}')
    ids, worths = _nodes(weights)
    numbers = {node: number for number, node in enumerate(ids, 1)}
    if len(numbers) != len(ids):
        raise ValueError("the ids of weights must all differ")
    rows = [tuple(row) for row in (links.itertuples(index=False) if hasattr(links, "itertuples") else links)]
    if any(len(row) != 3 for row in rows):
        raise ValueError("each of the links must be (from, to, length)")
    try:
        numbered = [(numbers[start], numbers[end], float(length)) for start, end, length in rows]
    except KeyError as error:
        raise ValueError(
            f"a link ends at {error.args[0]!r}, which is not the id of one of the weights"
        ) from None
    most_threads = 0 if threads is None else _arguments.whole(threads, "threads", 1)
    species = (dispersal, index == "iic", probability, cutoff)
    numerator, of_nodes, of_links = _native.rank_graph(worths, numbered, species, most_threads)

    total, id_array = f"d{index.upper()}", np.array(ids)
    parts = np.array(of_nodes).reshape(-1, 4).T
    regions = {"id": id_array, "weight": np.array(worths)}
    regions |= {
        total + name: part for name, part in zip(("", "intra", "flux", "connector"), parts, strict=True)
    }
    starts, ends, lengths = np.array(numbered, float).reshape(-1, 3).T
    bridges = {"from_id": id_array[starts.astype(int) - 1], "to_id": id_array[ends.astype(int) - 1]}
    return GraphRanking(numerator, regions, bridges | {"length": lengths, total: np.array(of_links)})


def _nodes(weights: Any) -> tuple[list[Hashable], list[float]]:
    pairs = list(weights.items() if hasattr(weights, "items") else enumerate(weights, 1))
    return [node for node, _ in pairs], [float(weight) for _, weight in pairs]
