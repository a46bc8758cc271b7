"""Exact answers to connectivity questions about a grid map.

Label a map once, then ask its regions:

>>> import landbridge
>>> regions = landbridge.label([[1, 1, 0, 0, 1], [0, 0, 0, 0, 1], [1, 0, 0, 0, 0]])
>>> regions.sizes
array([2, 2, 1])
>>> regions.network()
Network(bridge_count=2, group_count=1, total_length=3, length_unit='cell')
"""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from . import _native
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
)
from ._graph import GraphRanking, rank_graph
from ._label import label
from ._regions import Regions

__all__ = [
    "Bridge",
    "Comparison",
    "Corridors",
    "Flow",
    "GraphRanking",
    "Join",
    "Links",
    "Nearest",
    "Network",
    "Openings",
    "Plan",
    "Priorities",
    "Ranking",
    "Regions",
    "Restoration",
    "label",
    "rank_graph",
]
__version__ = _native.VERSION


def __getattr__(name: str) -> _ModuleType:
    """Loads `landbridge.xarray` on first use, since the package works without what that needs."""
    if name != "xarray":
        raise AttributeError(f"module 'landbridge' has no attribute {name!r}")
    return _import_module(f"{__name__}.{name}")
