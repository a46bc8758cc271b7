"""The tasks that work on one chunk. The engine labels it twice: for its border, and then for the answer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arguments import Table
from .._label import label
from .._regions import Regions
from ._seams import Border, Edges, Numbering, Surroundings

_NO_SIZES = np.zeros(0, np.uint64)


class Bits(NamedTuple):
    """A chunk's cells, packed along its rows."""

    cols: int
    land: NDArray[np.uint8]
    blocked: NDArray[np.uint8] | None
    # Whether its gap cells are all nodata, which are gap only if no other chunk has a gap cell either.
    gap_is_nodata: bool

    def unpack(self, plane: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.unpackbits(plane, axis=1, count=self.cols)

    def label(self, connectivity: int) -> Regions:
        return label(self.unpack(self.land), connectivity=connectivity, threads=1)


class Surveyor:
    """Reads a chunk, with the chunks of the masks named in `mask_names`."""

    def __init__(self, mask_names: list[str], options: dict[str, Any]) -> None:
        self._mask_names, self._options = mask_names, options

    def __call__(self, chunk: NDArray[Any], *masks: NDArray[np.bool_]) -> tuple[Bits, Border]:
        options: dict[str, Any] = self._options | dict(zip(self._mask_names, masks, strict=True))
        regions = label(chunk, **options, threads=1)
        image = regions.labels()
        blocked = None
        if regions._native.has_blocked():
            blocked = np.empty(image.shape, bool)
            regions._native.fill_blocked(blocked)
        bits = Bits(
            image.shape[1],
            np.packbits(image != 0, axis=1),
            None if blocked is None else np.packbits(blocked, axis=1),
            regions._native.nodata_became_gap,
        )

        edges = image[0], image[-1], image[:, 0], image[:, -1]
        ids = np.unique(np.concatenate([np.zeros(1, np.uint32), *edges]))
        pieces = Edges(*(np.searchsorted(ids, edge).astype(np.uint32) for edge in edges))
        # Regions are numbered in scan order, so the highest number so far counts those that have begun.
        begun = np.maximum.accumulate(image.max(axis=1))
        return bits, Border(
            ids[1:],
            regions.sizes[ids[1:] - 1],
            pieces,
            begun,
            regions._native.has_gap() and not bits.gap_is_nodata,
        )


def labels(bits: Bits, numbering: Numbering, connectivity: int) -> NDArray[np.uint32]:
    regions = bits.label(connectivity)
    regions._native.renumber(numbering.of_all(), _NO_SIZES)
    return regions.labels()


def breach(bits: Bits, around: Surroundings, connectivity: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Adds a ring of the neighbours' cells, which every region that reaches further must meet."""
    land = np.pad(bits.unpack(bits.land), 1)
    ring: tuple[Any, ...] = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]
    for side, groups in zip(ring, around.ring, strict=True):
        land[side] = groups != 0
    blocked = None if bits.blocked is None else np.pad(bits.unpack(bits.blocked), 1).view(bool)
    if bits.gap_is_nodata and around.has_gap:
        blocked = land == 0
    regions = label(
        land, land=None if blocked is None else 1, block=blocked, connectivity=connectivity, threads=1
    )

    image = regions.labels()
    ids, groups = np.concatenate([image[side] for side in ring]), np.concatenate(around.ring)
    spokesman = np.zeros(len(around.sizes), np.uint32)
    spokesman[groups] = ids
    numbers, sizes = np.arange(regions.count + 1, dtype=np.uint32), np.r_[0, regions.sizes].astype(np.uint64)
    numbers[ids], sizes[ids] = spokesman[groups], around.sizes[groups]
    regions._native.renumber(numbers, sizes)
    return regions.breach(out=image if image.dtype == dtype else np.empty(land.shape, dtype))[
        1:-1, 1:-1
    ].copy()


def rows(bits: Bits, numbering: Numbering, connectivity: int) -> Table:
    """The chunk's part of each region, in whole numbers that add up exactly."""
    own = bits.label(connectivity).table()
    part = {
        "id": numbering.of_all()[1:],
        "cells": own["cells"],
        "perimeter": own["perimeter"].astype(np.int64),
    }
    part["perimeter"][numbering.border_ids - 1] -= numbering.shared_sides
    for axis, offset in zip(("row", "col"), numbering.origin, strict=True):
        part[f"min_{axis}"], part[f"max_{axis}"] = own[f"min_{axis}"] + offset, own[f"max_{axis}"] + offset
        part[f"sum_{axis}"] = (
            np.rint(own[f"centroid_{axis}"] * own["cells"]).astype(np.int64) + offset * own["cells"]
        )
    return part


def table(parts: list[Table]) -> Table:
    count = max(int(part["id"].max(initial=0)) for part in parts)

    def gather(column: str, combine: np.ufunc, start: int = 0) -> NDArray[np.int64]:
        whole = np.full(count, start, np.int64)
        for part in parts:
            combine.at(whole, part["id"] - 1, part[column])
        return whole

    cells = gather("cells", np.add)
    return {
        "id": np.arange(1, count + 1, dtype=np.int64),
        "cells": cells,
        "area": cells.astype(np.float64),
        "perimeter": gather("perimeter", np.add).astype(np.float64),
        **{column: gather(column, np.minimum, 2**62) for column in ("min_row", "min_col")},
        **{column: gather(column, np.maximum) for column in ("max_row", "max_col")},
        **{f"centroid_{axis}": gather(f"sum_{axis}", np.add) / cells for axis in ("row", "col")},
        **{column: np.full(count, np.nan) for column in ("centroid_x", "centroid_y", "value")},
    }
