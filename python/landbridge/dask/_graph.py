"""The task graph: a fixed number of tasks for each chunk, around one that joins the seams.

    chunk -> survey -+- border --> join -> each chunk's share -+
                     +- bits ----------------------------------+-> labels, breach or rows of the table

Only bits wait for the join, so the source is read once and need not fit in memory.
"""

from collections.abc import Callable, Iterable, Iterator
from operator import getitem
from typing import Any

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.delayed import Delayed, delayed
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import List, Task, TaskRef

from .. import _arguments, _native
from .._label import label
from .._sources import has_data_array
from . import _chunks, _seams


class Chunked:
    """A map in chunks, with the arguments of `label`."""

    def __init__(self, array: Any, **options: Any) -> None:
        if has_data_array(array, *options.values()):
            from ..xarray import _lazy_arguments

            array, options = _lazy_arguments(array, options)
        array = _lazy(array)
        if array.ndim != 2:
            raise ValueError(f"the map must have two dimensions, not the shape {array.shape}: choose a band")
        if np.isnan(array.shape).any():
            raise ValueError("the sizes of the map's chunks are not known: call compute_chunk_sizes() first")
        if array.size and any(0 in sizes for sizes in array.chunks):
            array = array.rechunk(tuple(tuple(size for size in sizes if size) for sizes in array.chunks))
        self._array = array
        # Every chunk reads the options, and an iterator can be read only once.
        options = {
            name: list(given) if isinstance(given, Iterator) else given for name, given in options.items()
        }
        self._masks = {name: _lazy(given) for name, given in options.items() if _arguments.is_mask(given)}
        for name, mask in self._masks.items():
            if mask.shape != array.shape:
                raise ValueError(f"{name} has the shape {mask.shape}, but the map has {array.shape}")
            self._masks[name] = mask.rechunk(array.chunks)
        self._options = {name: given for name, given in options.items() if name not in self._masks}
        self._token = tokenize(array, self._masks, self._options)
        self._sources, self._connectivity = [array, *self._masks.values()], options["connectivity"]
        self._places = list(np.ndindex(array.numblocks))
        self._layers: dict[str, Any] = {}
        self._inputs: dict[str, set[str]] = {}

        # Wrong arguments are refused now, rather than on a worker.
        shape = (0, 0) if array.size else array.shape
        masks: dict[str, Any] = {name: np.zeros(shape, mask.dtype) for name, mask in self._masks.items()}
        self._without_cells = label(np.zeros(shape, array.dtype), **(self._options | masks))

    def labels(self) -> da.Array:
        if not self._array.size:
            return _lazy(self._without_cells.labels())
        name = self._each("labels", _chunks.labels, self._prepare(_seams.numberings), self._connectivity)
        return da.Array(self._graph(), name, self._array.chunks, meta=np.empty((0, 0), np.uint32))

    def breach(self) -> da.Array:
        if not self._array.size:
            return _lazy(self._without_cells.breach())
        dtype = np.dtype(np.uint64 if _native.breach_needs_64_bits(self._array.shape) else np.uint32)
        name = self._each(
            "breach", _chunks.breach, self._prepare(_seams.surroundings), self._connectivity, dtype
        )
        return da.Array(self._graph(), name, self._array.chunks, meta=np.empty((0, 0), dtype))

    def table(self) -> Delayed:
        if not self._array.size:
            empty: Delayed = delayed(dict)(self._without_cells.table())
            return empty
        rows = self._each("rows", _chunks.rows, self._prepare(_seams.numberings), self._connectivity)
        name = self._gather("table", _chunks.table, rows)
        return Delayed(name, self._graph())

    def _prepare(self, join: Callable[..., Any]) -> list[str]:
        """Adds the steps up to each chunk's bits and its share of what `join` gives, and names those two."""
        survey = self._each(
            "survey",
            _chunks.Surveyor(list(self._masks), self._options),
            [source.name for source in self._sources],
        )
        bits, border = self._each("bits", getitem, [survey], 0), self._each("border", getitem, [survey], 1)
        rows, cols = self._array.numblocks
        joined = self._gather(join.__name__, join, border, cols, self._connectivity)

        # Shares are handed out in two steps, so that few tasks could ever draw them all to another worker.
        row, share = self._name(f"{join.__name__}-row"), self._name(f"{join.__name__}-share")
        parts = (
            Task((row, i), getitem, TaskRef(joined), slice(i * cols, (i + 1) * cols)) for i in range(rows)
        )
        self._add(row, parts, [joined])
        self._add(share, (Task((share, i, j), getitem, TaskRef((row, i)), j) for i, j in self._places), [row])
        return [bits, share]

    def _each(self, step: str, function: Callable[..., Any], inputs: list[str], *constants: Any) -> str:
        """Adds a task for each chunk, on that chunk's part of each input."""
        name = self._name(step)
        tasks = (
            Task((name, i, j), function, *(TaskRef((source, i, j)) for source in inputs), *constants)
            for i, j in self._places
        )
        return self._add(name, tasks, inputs)

    def _gather(self, step: str, function: Callable[..., Any], source: str, *constants: Any) -> str:
        """Adds one task, on the list of all chunks' parts of `source`."""
        name, parts = self._name(step), List(*(TaskRef((source, i, j)) for i, j in self._places))
        return self._add(name, [Task(name, function, parts, *constants)], [source])

    def _name(self, step: str) -> str:
        return f"landbridge-{step}-{self._token}"

    def _add(self, name: str, tasks: Iterable[Task], inputs: list[str]) -> str:
        self._layers[name], self._inputs[name] = {task.key: task for task in tasks}, set(inputs)
        return name

    def _graph(self) -> HighLevelGraph:
        sources = HighLevelGraph.merge(*(source.dask for source in self._sources))
        return HighLevelGraph({**sources.layers, **self._layers}, {**sources.dependencies, **self._inputs})


def _lazy(array: Any) -> da.Array:
    is_masked = isinstance(array, np.ma.MaskedArray)
    lazy: da.Array = da.from_array(array, asarray=False) if is_masked else da.asarray(array)
    return lazy
