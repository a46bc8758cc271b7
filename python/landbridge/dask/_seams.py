"""Joining chunks at their seams.

The plain way is to label each chunk, join all the labels that touch over a seam in one union-find, and sort
the joined regions by their first cells. That gathers every region of the map on one worker. Here nothing
grows with the inside of a chunk.

A *piece* is a chunk's region that reaches the chunk's edge, and a *group* is a set of pieces that touch: one
region of the whole map. Only pieces can be joined, so only they go into the union-find.

That leaves the numbering. A region of the map begins where one of its chunk's regions does: an inner one, or
the first piece of a group in scan order, its *leader*. The other pieces are *followers*, and begin nothing.
Cut each row of the map at the seams, and count the regions that begin in each part. The parts are in scan
order, so a running sum gives how many regions come before each, and a region's number is that plus its place
within its part:

    cells        chunks' own    begin in     come      the map's
                 numbers        each part    before    numbers
    # . | . #    1 . | . 1        1 | 1      0 | 1     1 . | . 2
    . # | # #    . 2 | 1 1        0 | 0      2 | 2     . 2 | 2 2
    # . | . .    3 . | . .        1 | 0      2 | 3     3 . | . .

The left chunk's 2 follows the right chunk's 1, which begins a row earlier. A chunk numbers its own regions in
scan order too, so it needs only the sums for its rows and the numbers of its pieces to renumber them all.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _native

MOST_REGIONS = 2**32 - 2

_Ids: TypeAlias = NDArray[np.uint32]
_Counts: TypeAlias = NDArray[np.int64]


class Edges(NamedTuple):
    top: _Ids
    bottom: _Ids
    left: _Ids
    right: _Ids


class Border(NamedTuple):
    """What a chunk tells of itself."""

    # Each piece's number among the chunk's regions, in order, and its cells.
    ids: _Ids
    sizes: _Counts
    # The piece at each cell of the edges, from 1; 0 where there is no land.
    edges: Edges
    # For each row, how many of the chunk's regions have begun by its end.
    begun: _Ids
    # Whether it has a gap cell, not counting nodata that is gap for want of one.
    has_gap: bool


class Numbering(NamedTuple):
    """What a chunk needs to give its regions the map's numbers."""

    origin: tuple[int, int]
    begun: _Ids
    # For each row, how many regions of the map begin before the chunk's part of it.
    earlier: _Counts
    # For each piece: its number in the chunk and in the map, whether its region begins in it, and how many
    # of its cell sides face land in another chunk.
    border_ids: _Ids
    border_numbers: _Ids
    is_leader: NDArray[np.bool_]
    shared_sides: _Counts

    def of_all(self) -> _Ids:
        """The map's number for each of the chunk's, with 0 for 0."""
        followers = self.border_ids[~self.is_leader]
        # Counting all but the followers numbers the regions that begin here. Those of each row are then
        # shifted from the count at the row's start to the map's count there.
        starts = np.r_[0, self.begun[:-1]].astype(np.int64)
        shifts = self.earlier - (starts - np.searchsorted(followers, starts, "right"))
        steps = np.ones(int(self.begun[-1]) + 1, np.uint32)
        steps[0] = steps[followers] = 0
        numbers = np.cumsum(steps, dtype=np.uint32)
        # A shift may be negative, which wraps to the right sum in 32 bits.
        numbers[1:] += np.repeat(shifts.astype(np.uint32), self.begun - starts)
        numbers[self.border_ids] = self.border_numbers
        return numbers


class Surroundings(NamedTuple):
    """The ring of cells just outside a chunk, corners included."""

    # The group at each cell, counted from 1 within this ring; 0 where there is no land.
    ring: Edges
    # The cells of each of those groups, in the whole map.
    sizes: NDArray[np.uint64]
    # Whether any chunk has a gap cell, so that nodata is blocked by default.
    has_gap: bool


class _Groups:
    """The pieces of all chunks, counted from 1 in the order of the chunks, and their groups."""

    def __init__(self, borders: list[Border], across: int, connectivity: int) -> None:
        self.first_piece = np.cumsum([1] + [len(border.ids) for border in borders])
        _check_count(int(self.first_piece[-1]) - 1, "pieces of regions on the seams of its chunks")
        self.tops = np.cumsum([0] + [len(border.begun) for border in borders[::across]])
        self.lefts = np.cumsum([0] + [len(border.edges.top) for border in borders[:across]])
        down = len(borders) // across

        def line(chunks: range, side: int) -> _Ids:
            edges = ((borders[chunk].edges[side], np.uint32(self.first_piece[chunk] - 1)) for chunk in chunks)
            return np.pad(np.concatenate([(edge + offset) * (edge != 0) for edge, offset in edges]), 1)

        # Each edge of each row or column of chunks, along the whole map, with a 0 at both ends.
        chunk_rows = [range(i * across, (i + 1) * across) for i in range(down)]
        chunk_cols = [range(j, len(borders), across) for j in range(across)]
        self.lines = [
            [line(chunks, side) for chunks in (chunk_rows, chunk_cols)[side // 2]] for side in range(4)
        ]

        # Pieces begin in the order of their first rows, then of their chunks, then of their numbers. They are
        # listed by chunk and number already, so a stable sort by row is enough. Piece 0, for no land, stays
        # first.
        self.rows = np.concatenate(
            [[-1]]
            + [
                self.tops[k // across] + np.searchsorted(border.begun, border.ids)
                for k, border in enumerate(borders)
            ]
        )
        order = np.argsort(self.rows, kind="stable")
        rank = np.empty(len(order), np.uint32)
        rank[order] = np.arange(len(order))
        firsts, seconds = self.contacts((0,) if connectivity == 4 else (-1, 0, 1))
        by_rank = _native.number_sets(len(order), rank[firsts], rank[seconds]) - np.uint32(1)
        self.of_piece = by_rank[rank]
        # Sets are numbered by their first members, so a leader is where the highest number so far goes up.
        self.is_leader = np.diff(np.maximum.accumulate(by_rank), prepend=np.uint32(0)).astype(bool)[rank]

    def contacts(self, slants: tuple[int, ...]) -> tuple[_Ids, _Ids]:
        """The pieces on both sides of each pair of land cells that face each other over a seam."""
        top, bottom, left, right = self.lines
        firsts, seconds = [np.zeros(0, np.uint32)], [np.zeros(0, np.uint32)]
        for before, after in [*zip(bottom, top[1:], strict=False), *zip(right, left[1:], strict=False)]:
            for slant in slants:
                # What rolls round is the 0 at a line's end. A line spans the map, so chunks that meet only at
                # a corner need no care.
                facing = np.roll(after, slant)
                both_land = (before != 0) & (facing != 0)
                firsts.append(before[both_land])
                seconds.append(facing[both_land])
        return np.concatenate(firsts), np.concatenate(seconds)

    def chunks(self) -> Iterator[tuple[int, int, slice]]:
        """Each chunk's row and column among the chunks, and its pieces."""
        for k, (i, j) in enumerate(np.ndindex(len(self.tops) - 1, len(self.lefts) - 1)):
            yield i, j, slice(self.first_piece[k], self.first_piece[k + 1])


def numberings(borders: list[Border], across: int, connectivity: int) -> tuple[Numbering, ...]:
    """For each chunk, from the borders of all, which are in scan order with `across` in a row."""
    groups = _Groups(borders, across, connectivity)
    # How many regions begin in each chunk's part of each row; in this layout, those parts are in scan order.
    beginning = np.zeros((groups.tops[-1], across), np.int64)
    place_in_row = np.zeros(len(groups.rows), np.int64)
    column = np.zeros(len(groups.rows), np.intp)
    for border, (i, j, own) in zip(borders, groups.chunks(), strict=True):
        followers = border.ids[~groups.is_leader[own]]
        begun = np.r_[0, border.begun].astype(np.int64)
        # Before each row, and after the last: how many of the chunk's regions have begun one of the map's.
        leading = begun - np.searchsorted(followers, begun, "right")
        beginning[groups.tops[i] : groups.tops[i + 1], j] = np.diff(leading)
        place_in_row[own] = (
            border.ids - np.searchsorted(followers, border.ids) - leading[groups.rows[own] - groups.tops[i]]
        )
        column[own] = j
    _check_count(int(beginning.sum()), "regions")
    earlier = np.cumsum(beginning).reshape(beginning.shape) - beginning

    leaders = np.flatnonzero(groups.is_leader)
    numbers = np.zeros(len(leaders) + 1, np.uint32)
    numbers[groups.of_piece[leaders]] = earlier[groups.rows[leaders], column[leaders]] + place_in_row[leaders]
    # A chunk counts these sides into its perimeters, since it cannot see the land beyond them.
    shared_sides = np.bincount(np.concatenate(groups.contacts((0,))), minlength=len(groups.rows))
    return tuple(
        Numbering(
            (int(groups.tops[i]), int(groups.lefts[j])),
            border.begun,
            earlier[groups.tops[i] : groups.tops[i + 1], j].copy(),
            border.ids,
            numbers[groups.of_piece[own]],
            groups.is_leader[own].copy(),
            shared_sides[own].copy(),
        )
        for border, (i, j, own) in zip(borders, groups.chunks(), strict=True)
    )


def surroundings(borders: list[Border], across: int, connectivity: int) -> tuple[Surroundings, ...]:
    """For each chunk, what its breach map needs: a gap cell touches nothing beyond the ring around it."""
    groups = _Groups(borders, across, connectivity)
    sizes = np.zeros(len(groups.rows), np.int64)
    np.add.at(sizes, groups.of_piece[1:], np.concatenate([border.sizes for border in borders]))
    top, bottom, left, right = groups.lines
    has_gap = any(border.has_gap for border in borders)

    def facing(lines: list[_Ids], index: int, starts: _Counts, place: int) -> _Ids:
        """The groups along one side, and a cell more at each end. The 0s of a line make room for those."""
        if not 0 <= index < len(lines):
            return np.zeros(starts[place + 1] - starts[place] + 2, np.uint32)
        return groups.of_piece[lines[index][starts[place] : starts[place + 1] + 2]]

    def around(i: int, j: int) -> Surroundings:
        ring = (
            facing(bottom, i - 1, groups.lefts, j),
            facing(top, i + 1, groups.lefts, j),
            facing(right, j - 1, groups.tops, i),
            facing(left, j + 1, groups.tops, i),
        )
        present = np.unique(np.concatenate([np.zeros(1, np.uint32), *ring]))
        return Surroundings(
            Edges(*(np.searchsorted(present, side).astype(np.uint32) for side in ring)),
            sizes[present].astype(np.uint64),
            has_gap,
        )

    return tuple(around(i, j) for i, j, _ in groups.chunks())


def _check_count(count: int, what: str) -> None:
    if count > MOST_REGIONS:
        raise ValueError(
            f"the map has {count} {what}, more than the {MOST_REGIONS} that uint32 labels can number"
        )
