"""Questions about a nation's worth of land cover, as whole processes on all cores."""

import json
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rasterio
from measure import COMMAND, SCRATCH, print_table, process, reference_raster, require_equal
from rasterio.transform import Affine
from rasterio.windows import Window

FOREST = ["--land", "41..43", "-c", 8]
COST = ["--block", "11,22..24", "--route", "cost", "--cost", "21=5,31..95=2"]
ALL_CLASSES = ["--land", "..", "-c", 8, "--by-class"]
LAYOUT = {"tiled": True, "blockxsize": 512, "blockysize": 512, "compress": "zstd", "zstd_level": 1}

Arguments = Sequence[object]


class Question(NamedTuple):
    arguments: Arguments
    # The targets: bytes a cell, and time in multiples of `label`'s.
    memory: float | None = None
    time: float | None = None


QUESTIONS = {
    "`label`": Question(["label", *FOREST]),
    "`bridge --route euclidean`": Question(["bridge", *FOREST, "--route", "euclidean"], 0.8, 2),
    "`bridge`, with costs": Question(["bridge", *FOREST, *COST], 1, 3),
    "`network`": Question(["network", *FOREST], 0.8, 3),
    "`network --route euclidean`": Question(["network", *FOREST, "--route", "euclidean"], 0.8, 5),
    "`network --route edge`": Question(["network", *FOREST, "--route", "edge"], 0.8, 5),
    "`network`, with costs": Question(["network", *FOREST, *COST], 1, 8),
    "`plan --steps 1000`": Question(["plan", *FOREST, "--steps", 1000], 0.8, 3),
    "`label --by-class`": Question(["label", *ALL_CLASSES], 3, 5),
}
NETWORKS = ["`label`", "`network`", "`network --route euclidean`", "`network`, with costs"]


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    facts: dict[str, object]


def measure(commands: Mapping[str, Arguments], rounds: int = 3) -> dict[str, Measure]:
    """The median time and the greatest memory of each command. They take turns."""
    runs: dict[str, list[Measure]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            start = time.perf_counter()
            output, megabytes = process([*command, "--json"])
            runs[name].append(Measure(time.perf_counter() - start, megabytes, json.loads(output)))
    return {
        name: Measure(
            statistics.median(run.seconds for run in own), max(run.megabytes for run in own), own[0].facts
        )
        for name, own in runs.items()
    }


def ask(questions: Mapping[str, Question], path: Path, rounds: int = 3) -> dict[str, Measure]:
    return measure(
        {name: [COMMAND, *question.arguments, path] for name, question in questions.items()}, rounds
    )


def mirrored(source: Path, rows: int, cols: int) -> Path:
    """A real map reflected until it has this size, so that it is as fragmented as real land is."""
    path = SCRATCH / f"{source.stem}_{rows}x{cols}.tif"
    if path.exists():
        return path
    with rasterio.open(source) as small:
        cover = small.read(1)
        profile = {**small.profile, **LAYOUT, "height": rows, "width": cols, "BIGTIFF": "IF_SAFER"}
    band = np.pad(cover, ((0, 0), (0, cols - cover.shape[1])), "symmetric")
    source_rows = np.pad(np.arange(len(cover)), (0, rows - len(cover)), "symmetric")
    unfinished = path.with_suffix(".part")
    with rasterio.open(unfinished, "w", **profile) as large:
        for first in range(0, rows, 512):
            values = band[source_rows[first : first + 512]]
            large.write(values, 1, window=Window(0, first, cols, len(values)))
    return unfinished.rename(path)


def far_islands(side: int = 8000) -> Path:
    """Four specks of forest, thousands of cells apart in pasture."""
    values = np.full((side, side), 81, np.uint8)
    for row, col in (np.array([(0.12, 0.15), (0.19, 0.62), (0.75, 0.37), (0.87, 0.87)]) * side).astype(int):
        values[row : row + 20, col : col + 20] = 41
    path = SCRATCH / "far_islands.tif"
    place = {"crs": "EPSG:5070", "transform": Affine.scale(30, -30)}
    with rasterio.open(path, "w", "GTiff", side, side, 1, dtype="uint8", **LAYOUT, **place) as file:
        file.write(values, 1)
    return path


def targets() -> None:
    """The questions on 400 million cells, beside their targets, and their growth from 40 million."""
    if not (augusta := reference_raster("augusta_nlcd.tif")):
        return
    questions = {**QUESTIONS, "`nearest --by-class`": Question(["nearest", *ALL_CLASSES], time=15)}
    small = ask(questions, mirrored(augusta, 5_000, 8_000))
    large = ask(questions, mirrored(augusta, 20_000, 20_000))

    def rows() -> Iterator[tuple[object, ...]]:
        for name, question in questions.items():
            seconds, megabytes, _ = large[name]
            memory = (megabytes / 400, question.memory or "")
            times = (seconds, seconds / large["`label`"].seconds, question.time or "")
            yield name, *memory, *times, seconds / small[name].seconds, megabytes / small[name].megabytes

    header = ["question", "bytes a cell", "target", "seconds", "times `label`'s", "target"]
    growth = ["time over that of 40 million", "memory, likewise"]
    print_table("400 million cells of land cover", header + growth, rows())


def continent() -> None:
    """The three networks on 4 billion cells, once each."""
    if not (augusta := reference_raster("augusta_nlcd.tif")):
        return
    results = ask({name: QUESTIONS[name] for name in NETWORKS}, mirrored(augusta, 50_000, 80_000), rounds=1)
    rows = (
        (name, megabytes / 4000, seconds, seconds / results["`label`"].seconds)
        for name, (seconds, megabytes, _) in results.items()
    )
    print_table(
        "4 billion cells of land cover", ["question", "bytes a cell", "seconds", "times `label`'s"], rows
    )


def sparse(baseline: Path | None) -> None:
    """Maps whose bridges are long, beside another build of the command if there is one."""
    islands = [far_islands(), *FOREST]
    euclidean = ["--route", "euclidean"]
    maps = {
        "far islands": islands,
        "far islands, `euclidean`": [*islands, *euclidean],
        "far islands, `cost`": [*islands, "--route", "cost", "--cost", "81=2"],
    }
    if new_guinea := reference_raster("newguinea_landcover2015.tif"):
        forest = [new_guinea, "--land", 2, "-c", 8]
        maps["New Guinea"] = forest
        maps["New Guinea, `euclidean`"] = [*forest, *euclidean]
        maps["New Guinea, `cost`"] = [*forest, "--route", "cost", "--cost", "1=4,3=2,5=20,6..7=3,9=10"]
    if globe := reference_raster("globe_land_30s.tif"):
        maps["the globe"] = [globe, "-c", 8]
        maps["the globe, `euclidean`"] = [globe, "-c", 8, *euclidean]
    commands = {"ours": COMMAND, "baseline": baseline} if baseline else {"ours": COMMAND}

    def row(title: str, arguments: Arguments) -> tuple[object, ...]:
        results = measure(
            {name: [command, "network", *arguments] for name, command in commands.items()}
        ).values()
        lengths = [result.facts["total_length"] for result in results]
        require_equal(title, np.allclose(lengths, lengths[0], rtol=1e-9))
        return title, *(figure for result in results for figure in (result.seconds, round(result.megabytes)))

    header = ["network of", "seconds", "MB", "the baseline's seconds", "its MB"][: 1 + 2 * len(commands)]
    print_table("Sparse maps", header, (row(*entry) for entry in maps.items()))
