"""Each job as a skilled user writes it today, on OpenCV, cc3d, kornia-rs, NumPy and SciPy.

Grids are uint8 with 1 for land; connectivity is 4 where it is not an argument. Set RAYON_NUM_THREADS=1
and call cv2.setNumThreads(1) for one-thread figures. A job's baseline is the fastest of its pipelines.
"""

from collections.abc import Callable, Iterable

import cc3d
import cv2
import kornia_rs
import numpy as np
from scipy import ndimage, sparse, spatial
from scipy.sparse import csgraph

Edges = tuple[np.ndarray, np.ndarray, np.ndarray]
STRIP = 32  # rows at a time, to stay in cache


def labellers(grid: np.ndarray, connectivity: int) -> dict[str, Callable[[], object]]:
    return {
        "opencv": lambda: cv2.connectedComponents(grid, connectivity=connectivity),
        "cc3d": lambda: cc3d.connected_components(grid, connectivity=connectivity, out_dtype=np.uint32),
        "kornia": lambda: kornia_rs.imgproc.connected_components(grid[:, :, None], connectivity),
    }


def sizes(grid: np.ndarray, connectivity: int) -> np.ndarray:
    return np.bincount(cv2.connectedComponents(grid, connectivity=connectivity)[1].ravel())[1:]


def breach(grid: np.ndarray) -> np.ndarray:
    _, labels = cv2.connectedComponents(np.pad(grid, 1), connectivity=4)
    size = np.bincount(labels.ravel()).astype(np.int32)
    size[0] = 0
    result = np.empty(grid.shape, np.int32)
    for row in range(0, len(grid), STRIP):
        strip = labels[row : row + STRIP + 2]
        cells = size.take(strip)
        up, down, left, right = strip[:-2, 1:-1], strip[2:, 1:-1], strip[1:-1, :-2], strip[1:-1, 2:]
        total = cells[:-2, 1:-1] + 1
        total += cells[2:, 1:-1] * (down != up)
        total += cells[1:-1, :-2] * ((left != up) & (left != down))
        total += cells[1:-1, 2:] * ((right != up) & (right != down) & (right != left))
        np.multiply(total, grid[row : row + STRIP] == 0, out=result[row : row + STRIP])
    return result


def shortest_bridge(grid: np.ndarray) -> int:
    _, labels = cv2.connectedComponents(grid, connectivity=4)
    for row in range(0, len(grid), STRIP):
        s = labels[row : row + STRIP + 2]
        for a, b in (
            (s[:, :-2], s[:, 2:]),
            (s[:-2], s[2:]),
            (s[:-1, :-1], s[1:, 1:]),
            (s[:-1, 1:], s[1:, :-1]),
        ):
            if ((a != b) & (a > 0) & (b > 0)).any():
                return 1
    return min((int(length.min()) for *_, length in _borders(grid, labels) if length.size), default=-1)


def path_network(grid: np.ndarray) -> int:
    count, labels = cv2.connectedComponents(grid, connectivity=4)
    return _spanning_total(count, _borders(grid, labels))


def straight_network(grid: np.ndarray) -> int:
    """Bridges of length 2 or more."""
    count, labels = cv2.connectedComponents(grid, connectivity=4)
    edges = []
    for turned, lines in enumerate((grid, cv2.transpose(grid))):
        height, width = lines.shape
        flat = lines.ravel()
        changes = np.flatnonzero(flat[1:] != flat[:-1])[1 - int(flat[0]) :]
        after = changes[1::2] + 1
        before = changes[::2][: after.size]
        keep = (after - before > 2) & (after // width == before // width)
        before, after = before[keep], after[keep]
        length = after - before - 1
        if turned:
            before, after = (at % width * height + at // width for at in (before, after))
        a, b = labels.take(before), labels.take(after)
        edges.append((a[a != b], b[a != b], length[a != b]))
    return _spanning_total(count, edges)


def euclidean_network(land: np.ndarray, min_cells: int = 1) -> float:
    """Connectivity 8, in cells: a Delaunay triangulation of the coast holds the spanning tree."""
    count, labels = cv2.connectedComponents(land, connectivity=8)
    kept = np.r_[False, np.bincount(labels.ravel())[1:] >= min_cells][labels]
    coast = np.argwhere(kept & ~ndimage.binary_erosion(kept))
    region = labels[tuple(coast.T)].astype(np.int64)
    corners = spatial.Delaunay(coast).simplices
    i, j = corners.ravel(), corners[:, [1, 2, 0]].ravel()
    i, j = i[region[i] != region[j]], j[region[i] != region[j]]
    return _spanning_length(count, region[i], region[j], np.hypot(*(coast[i] - coast[j]).T))


def cost_network(land: np.ndarray, cost: np.ndarray) -> float:
    """Connectivity 8, in cells; a NaN cost blocks. One Dijkstra from every coast, over gap cells only."""
    count, labels = cv2.connectedComponents(np.pad(land, 1), connectivity=8)
    width, labels = labels.shape[1], labels.ravel()
    price = np.pad(np.where(land, 0, cost), 1, constant_values=np.nan).ravel()
    gap = np.flatnonzero((labels == 0) & ~np.isnan(price))
    steps = []
    for down, across in (0, 1), (1, -1), (1, 0), (1, 1), (0, -1), (-1, 1), (-1, 0), (-1, -1):
        offset = down * width + across
        tail = gap[~np.isnan(price[gap + offset]) if offset > 0 else labels[gap + offset] > 0]
        steps.append((tail, tail + offset, np.hypot(down, across) * (price[tail] + price[tail + offset]) / 2))
    tail, head, weight = map(np.concatenate, zip(*steps, strict=True))
    used = np.zeros(labels.size, bool)
    used[tail] = used[head] = True
    node, region = np.cumsum(used, dtype=np.int32) - 1, labels[used].astype(np.int64)
    tail, head = node[tail], node[head]
    graph = sparse.csr_matrix((weight, (tail, head)), (region.size, region.size))
    distance, _, source = csgraph.dijkstra(graph, False, np.flatnonzero(region), True, min_only=True)
    owner = np.where(source >= 0, region[source.clip(0)], 0)
    border = owner[tail] != owner[head]
    tail, head = tail[border], head[border]
    return _spanning_length(count, owner[tail], owner[head], distance[tail] + weight[border] + distance[head])


def blocked_path_network(cells: np.ndarray) -> int:
    """0 is gap, 1 land and 2 blocked. A distance transform cannot go around, so this is one graph search."""
    count, labels = cv2.connectedComponents(np.pad(cells == 1, 1).view(np.uint8), connectivity=4)
    width, labels, kind = labels.shape[1], labels.ravel(), np.pad(cells, 1, constant_values=2).ravel()
    gap = np.flatnonzero(kind == 0)
    steps = [
        (gap[kind[gap + step] <= 1 if step > 0 else kind[gap + step] == 1], step)
        for step in (1, width, -1, -width)
    ]
    tail, head = (
        np.concatenate([tail for tail, _ in steps]),
        np.concatenate([tail + step for tail, step in steps]),
    )
    used = np.zeros(labels.size, bool)
    used[tail] = used[head] = True
    node, region = np.cumsum(used, dtype=np.int32) - 1, labels[used].astype(np.int64)
    tail, head = node[tail], node[head]
    graph = sparse.csr_matrix((np.ones(tail.size), (tail, head)), (region.size, region.size))
    distance, _, source = csgraph.dijkstra(graph, False, np.flatnonzero(region), True, min_only=True)
    owner = np.where(source >= 0, region[source.clip(0)], 0)
    border = owner[tail] != owner[head]
    tail, head = tail[border], head[border]
    return _spanning_total(count, [(owner[tail], owner[head], distance[tail] + distance[head])])


def _spanning_length(count: int, a: np.ndarray, b: np.ndarray, length: np.ndarray) -> float:
    pair = np.minimum(a, b) * count + np.maximum(a, b)
    order = np.argsort(length)
    least = order[np.unique(pair[order], return_index=True)[1]]
    graph = sparse.csr_matrix((length[least], np.divmod(pair[least], count)), (count, count))
    return float(csgraph.minimum_spanning_tree(graph).sum())


def _borders(grid: np.ndarray, labels: np.ndarray) -> Iterable[Edges]:
    """Neighbouring cells that are nearest to different regions, with the bridge through them."""
    distance, pixel = cv2.distanceTransformWithLabels(
        grid ^ 1, cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    owner = np.r_[np.int32(0), labels.take(np.flatnonzero(grid.view(bool)))].take(pixel)
    width = grid.shape[1]
    across = np.zeros(grid.shape, bool)
    np.not_equal(owner[:, :-1], owner[:, 1:], out=across[:, :-1])
    distance, owner = distance.ravel(), owner.ravel()
    for at, step in (np.flatnonzero(across), 1), (np.flatnonzero(owner[:-width] != owner[width:]), width):
        yield owner.take(at), owner[step:].take(at), distance.take(at) + distance[step:].take(at)


def _spanning_total(count: int, edges: Iterable[Edges]) -> int:
    """One sort of (a: 25 bits, b: 25, length: 14) keeps the shortest bridge of each pair."""
    a, b, length = (np.concatenate(column).astype(np.uint64) for column in zip(*edges, strict=True))
    if not a.size:
        return 0
    key = np.minimum(a, b) << 39 | np.maximum(a, b) << 14 | length
    key.sort()
    pair = key >> 14
    key = key[np.r_[True, pair[1:] != pair[:-1]]]
    starts = np.r_[0, np.bincount((key >> 39).astype(np.intp), minlength=count).cumsum()].astype(np.int32)
    others = (key >> 14 & 2**25 - 1).astype(np.int32)
    graph = sparse.csr_matrix(((key & 2**14 - 1).astype(float), others, starts), (count, count))
    return int(csgraph.minimum_spanning_tree(graph, overwrite=True).sum())
