"""Exact answers to connectivity questions about a grid map.

Label a map once, then ask its regions:

>>> import landbridge
>>> regions = landbridge.label([[1, 1, 0, 0, 1], [0, 0, 0, 0, 1], [1, 0, 0, 0, 0]])
>>> regions.sizes
array([2, 2, 1])
>>> regions.network()
Network(bridge_count=2, group_count=1, total_length=3, length_unit='cell')
"""

from . import _native
from ._answers import Bridge, Nearest, Network, Plan
from ._regions import Regions, label

__all__ = ["Bridge", "Nearest", "Network", "Plan", "Regions", "label"]
__version__ = _native.VERSION
