"""The task graph: a fixed number of tasks for each chunk, around one that joins the seams.

    chunk -> survey -+- border --> join -> each chunk's share -+
                     +- bits ----------------------------------+-> labels, breach or rows of the table

Only bits wait for the join, so the source is read once and need not fit in memory.
"""

from collections.abc import Callable
from operator import getitem
from typing import Any

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.delayed import Delayed, delayed
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import List, Task, TaskRef

from .. import _arguments
from .._regions import label
from . import _chunks, _seams

_Layer = dict[Any, Task]


class Chunked:
    """A map in chunks, with the arguments of `label`."""

    def __init__(self, array: Any, **options: Any) -> None:
        array = _lazy(array)
        if array.ndim != 2:
            raise ValueError(f"the map must have two dimensions, not the shape {array.shape}: choose a band")
        if np.isnan(array.shape).any():
            raise ValueError("the sizes of the map's chunks are not known: call compute_chunk_sizes() first")
        if array.size and any(0 in sizes for sizes in array.chunks):
            array = array.rechunk(tuple(tuple(size for size in sizes if size) for sizes in array.chunks))
        self._array = array
        self._masks = {name: _lazy(given) for name, given in options.items() if _arguments.is_mask(given)}
        for name, mask in self._masks.items():
            if mask.shape != array.shape:
                raise ValueError(f"{name} has the shape {mask.shape}, but the map has {array.shape}")
            self._masks[name] = mask.rechunk(array.chunks)
        self._options = {name: given for name, given in options.items() if name not in self._masks}
        self._token = tokenize(array, self._masks, self._options)
        self._places = list(np.ndindex(array.numblocks))

        # Wrong arguments are refused now, rather than on a worker.
        shape = (0, 0) if array.size else array.shape
        masks = {name: np.zeros(shape, mask.dtype) for name, mask in self._masks.items()}
        self._without_cells = label(np.zeros(shape, array.dtype), **masks, **self._options)

    def labels(self) -> da.Array:
        if not self._array.size:
            return _lazy(self._without_cells.labels())
        graph = self._finish("labels", _seams.numberings, _chunks.labels)
        return da.Array(graph, self._name("labels"), self._array.chunks, meta=np.empty((0, 0), np.uint32))

    def breach(self) -> da.Array:
        if not self._array.size:
            return _lazy(self._without_cells.breach())
        dtype = np.dtype(np.uint32 if self._array.size < 2**32 else np.uint64)
        graph = self._finish("breach", _seams.surroundings, _chunks.breach, dtype)
        return da.Array(graph, self._name("breach"), self._array.chunks, meta=np.empty((0, 0), dtype))

    def table(self) -> Delayed:
        if not self._array.size:
            empty: Delayed = delayed(dict)(self._without_cells.table())
            return empty
        graph, name = self._finish("rows", _seams.numberings, _chunks.rows), self._name("table")
        layers = {**graph.layers, name: {name: Task(name, _chunks.table, self._all("rows"))}}
        return Delayed(name, HighLevelGraph(layers, {**graph.dependencies, name: {self._name("rows")}}))

    def _name(self, step: str) -> str:
        return f"landbridge-{step}-{self._token}"

    def _all(self, step: str) -> List:
        return List(*(TaskRef((self._name(step), *place)) for place in self._places))

    def _each(self, step: str, function: Callable[..., Any], inputs: list[str], *constants: Any) -> _Layer:
        """A task for each chunk, on that chunk's part of each input."""
        keys = ((self._name(step), *place) for place in self._places)
        return {key: Task(key, function, *(TaskRef((name, *key[1:])) for name in inputs), *constants) for key in keys}

    def _finish(self, step: str, join: Callable[..., Any], finish: Callable[..., Any], *constants: Any) -> HighLevelGraph:
        sources = [self._array, *self._masks.values()]
        survey, bits, joined, row, share = (self._name(name) for name in ("survey", "bits", *(f"{join.__name__}{part}" for part in ("", "-row", "-share"))))
        connectivity = self._options["connectivity"]
        rows, cols = self._array.numblocks
        # Shares are handed out in two steps, so that few tasks could ever draw them all to another worker.
        steps: dict[str, tuple[_Layer, set[str]]] = {
            survey: (
                self._each("survey", _chunks.Surveyor(list(self._masks), self._options), [source.name for source in sources]),
                {source.name for source in sources},
            ),
            bits: (self._each("bits", getitem, [survey], 0), {survey}),
            self._name("border"): (self._each("border", getitem, [survey], 1), {survey}),
            joined: ({joined: Task(joined, join, self._all("border"), cols, connectivity)}, {self._name("border")}),
            row: ({(row, i): Task((row, i), getitem, TaskRef(joined), slice(i * cols, (i + 1) * cols)) for i in range(rows)}, {joined}),
            share: ({(share, i, j): Task((share, i, j), getitem, TaskRef((row, i)), j) for i, j in self._places}, {row}),
            self._name(step): (self._each(step, finish, [bits, share], connectivity, *constants), {bits, share}),
        }
        graph = HighLevelGraph.merge(*(source.dask for source in sources))
        return HighLevelGraph(
            {**graph.layers, **{name: layer for name, (layer, _) in steps.items()}},
            {**graph.dependencies, **{name: needs for name, (_, needs) in steps.items()}},
        )


def _lazy(array: Any) -> da.Array:
    lazy: da.Array = da.from_array(array, asarray=False) if isinstance(array, np.ma.MaskedArray) else da.asarray(array)
    return lazy
