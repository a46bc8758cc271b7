"""The Python API on generated grids, with one thread on both sides and allocation included."""

import functools
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import cv2
import grids
import landbridge
import numpy as np
import peers
from measure import Job, added_megabytes, print_table, race, require_equal
from scipy import ndimage

label = functools.partial(landbridge.label, threads=1)


class Contest(NamedTuple):
    grid_names: list[str]
    ours: Callable[[np.ndarray], Any]
    theirs: Callable[[np.ndarray], dict[str, Job]]
    agree: Callable[[Any, Any], object] = np.array_equal
    prepare: Callable[[np.ndarray], np.ndarray] = np.asarray


class Result(NamedTuple):
    grid: str
    peer: str
    # Nanoseconds, and bytes, a cell.
    our_time: float
    their_time: float
    our_memory: float
    their_memory: float

    @property
    def ratio(self) -> float:
        return self.their_time / self.our_time


def labellers(grid: np.ndarray, connectivity: int) -> dict[str, Job]:
    structure = ndimage.generate_binary_structure(2, connectivity // 4)
    return {**peers.labellers(grid, connectivity), "scipy": lambda: ndimage.label(grid, structure)}


def same_regions(ours: np.ndarray, theirs: Any) -> bool:
    """Peers number their regions in orders of their own."""
    parts = theirs if isinstance(theirs, tuple) else (theirs,)
    image = next(np.asarray(part) for part in parts if np.ndim(part) >= 2).reshape(ours.shape)
    renamed = np.zeros(int(image.max()) + 1, ours.dtype)
    renamed[image] = ours
    return bool(image.max() == ours.max() and np.array_equal(renamed[image], ours))


def with_obstacles(grid: np.ndarray) -> np.ndarray:
    """Blocks a quarter of the gap, in blobs."""
    field = cv2.GaussianBlur(np.random.default_rng(7).standard_normal(grid.shape, np.float32), (0, 0), 6)
    return np.where((grid == 0) & (field > 0.674 * field.std()), np.uint8(2), grid)


def against(
    name: str, pipeline: Callable[..., object], *arguments: object
) -> Callable[[np.ndarray], dict[str, Job]]:
    return lambda grid: {name: lambda: pipeline(grid, *arguments)}


def same_sizes(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return np.array_equal(np.sort(ours), np.sort(theirs))


def shortest_length(grid: np.ndarray) -> float:
    bridge = label(grid).bridge()
    return -1 if bridge is None else bridge.length


CONTESTS = {
    **{
        f"labels{c}": Contest(
            grids.LABEL_GRIDS,
            lambda grid, c=c: label(grid, connectivity=c).labels(),
            functools.partial(labellers, connectivity=c),
            same_regions,
        )
        for c in (4, 8)
    },
    **{
        f"sizes{c}": Contest(
            grids.LABEL_GRIDS,
            lambda grid, c=c: label(grid, connectivity=c).sizes,
            against("opencv", peers.sizes, c),
            same_sizes,
        )
        for c in (4, 8)
    },
    "breach": Contest(grids.LABEL_GRIDS, lambda grid: label(grid).breach(), against("opencv", peers.breach)),
    "bridge": Contest(grids.BRIDGE_GRIDS, shortest_length, against("opencv", peers.shortest_bridge)),
    "straight": Contest(
        grids.BRIDGE_GRIDS,
        lambda grid: label(grid).network(route="straight", min_length=2).total_length,
        against("scipy", peers.straight_network),
    ),
    "path": Contest(
        grids.BRIDGE_GRIDS,
        lambda grid: label(grid).network().total_length,
        against("scipy", peers.path_network),
    ),
    "blocked": Contest(
        ["noise0.5", "blob8", "isles"],
        lambda cells: label(cells, land=1, block=2).network().total_length,
        against("scipy", peers.blocked_path_network),
        prepare=with_obstacles,
    ),
}

make_grid = functools.cache(grids.make)


def contest(name: str, grid_name: str, grid: np.ndarray, rounds: int = 3) -> Result:
    rules = CONTESTS[name]
    grid = rules.prepare(grid)
    ours, theirs = functools.partial(rules.ours, grid), rules.theirs(grid)
    answer = ours()
    for peer, job in theirs.items():
        require_equal(f"{name} on {grid_name} against {peer}", rules.agree(answer, job()))
    times = race({"landbridge": ours, **theirs}, rounds=rounds)
    peer = min(theirs, key=times.__getitem__)
    memory = [added_megabytes(job) * 1e6 / grid.size for job in (ours, theirs[peer])]
    return Result(
        grid_name, peer, times["landbridge"] * 1e9 / grid.size, times[peer] * 1e9 / grid.size, *memory
    )


def compare(name: str, side: int, width: int, seed: int) -> list[Result]:
    results: list[Result] = []

    def rows() -> Iterator[tuple[object, ...]]:
        for grid_name in CONTESTS[name].grid_names:
            grid = np.ascontiguousarray(make_grid(grid_name, side, seed)[:, :width])
            results.append(contest(name, grid_name, grid, rounds=1 if name == "blocked" else 3))
            yield *results[-1], results[-1].ratio
        yield "**geometric mean**", *[""] * 5, statistics.geometric_mean(result.ratio for result in results)

    header = ["grid", "fastest peer", "our ns/cell", "its ns/cell", "our B/cell", "its B/cell", "ratio"]
    print_table(f"{name}, {side} x {width}", header, rows())
    return results


def floor(side: int, seed: int) -> None:
    grid = make_grid("noise0.5", side, seed)
    times = race(
        {"read the input": grid.max, "read it and write a fresh uint32 image": lambda: grid.astype(np.uint32)}
    )
    print_table(
        f"The floor, {side} x {side}",
        ["NumPy", "ns/cell"],
        [(n, t * 1e9 / grid.size) for n, t in times.items()],
    )


def threads(seed: int) -> None:
    """The gain of a second thread, beside what it gains on a plain copy into a fresh image."""
    grid = grids.make("noise0.5", 8000, seed)

    def copy(threads: int) -> np.ndarray:
        image = np.empty(grid.shape, np.uint32)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(np.copyto, np.array_split(image, threads), np.array_split(grid, threads)))
        return image

    works: dict[str, Callable[[int], np.ndarray]] = {
        "plain copy": copy,
        "labels": lambda threads: landbridge.label(grid, threads=threads).labels(),
        "breach": lambda threads: landbridge.label(grid, threads=threads).breach(),
    }
    for name, work in works.items():
        require_equal(f"{name} on two threads", np.array_equal(work(1), work(2)))
    times = race(
        {f"{name} {n}": functools.partial(work, n) for name, work in works.items() for n in (1, 2)}, rounds=9
    )

    def row(name: str) -> tuple[object, ...]:
        one, two = times[f"{name} 1"], times[f"{name} 2"]
        return (
            name,
            one * 1e3,
            two * 1e3,
            one / two,
            one / two / (times["plain copy 1"] / times["plain copy 2"]),
        )

    header = ["job", "one, ms", "two, ms", "gain", "share of the copy's gain"]
    print_table("Threads, noise at 8000 x 8000", header, map(row, works))


def growth(side: int, seed: int) -> None:
    def rows() -> Iterator[tuple[object, ...]]:
        for grid_name in "noise0.5", "blob8":
            small, large = (
                make_grid(grid_name, side, seed),
                grids.make(grid_name, round(side * 10**0.5), seed),
            )
            for name in "labels4", "labels8", "breach", "straight", "path":
                jobs = {
                    str(grid.size): functools.partial(CONTESTS[name].ours, grid) for grid in (small, large)
                }
                before, after = (seconds * 1e9 / int(cells) for cells, seconds in race(jobs).items())
                yield name, grid_name, before, after, after / before

    print_table(
        f"From {side} x {side} to ten times the cells", ["job", "grid", "ns/cell", "at 10x", "growth"], rows()
    )


def shapes(seed: int) -> None:
    def rows() -> Iterator[tuple[object, ...]]:
        noise = make_grid("noise0.5", 4096, seed)
        maps = [(name, make_grid(name, 64, seed)) for name in ("noise0.5", "blob2", "blob8", "maze")]
        maps += [
            ("noise0.5", noise.reshape(shape))
            for shape in ((1, -1), (16, -1), (-1, 64), (-1, 16), (-1, 4), (-1, 1))
        ]
        for grid_name, grid in maps:
            row: list[object] = [grid_name, f"{grid.shape[0]} x {grid.shape[1]}"]
            for c in 4, 8:
                jobs = {
                    "ours": lambda c=c, grid=grid: landbridge.label(grid, connectivity=c, threads=1).labels()
                }
                jobs["opencv"] = peers.labellers(grid, c)["opencv"]
                require_equal(f"labels of {row}", same_regions(jobs["ours"](), jobs["opencv"]()))
                ours, theirs = race(jobs, 0.5).values()
                row += [ours * 1e9 / grid.size, theirs / ours]
            yield tuple(row)

    print_table(
        "Small, wide and tall maps: labels against OpenCV",
        ["grid", "shape", "4: ns/cell", "ratio", "8: ns/cell", "ratio"],
        rows(),
    )
