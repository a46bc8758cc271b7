"""Links, rankings and corridors of real rasters. Ours are whole processes; the peer is timed in this one."""

import json
from functools import partial
from pathlib import Path

import numpy as np
from measure import COMMAND, SCRATCH, print_table, process, race, reference_raster, require_equal

FOREST = [41, 42, 43]
COSTS = "2=1,3=2,5=20,6=3,7=3,9=10"


def against_landschaft() -> None:
    if paths := list(filter(None, map(reference_raster, ["augusta_nlcd.tif", "zion_nlcd2011.tif"]))):
        header = ["forest of", "patches", "our s", "landschaft s", "ratio"]
        print_table("From raster to every patch's dPC, one thread", header, map(landschaft_row, paths))


def landschaft_row(path: Path) -> tuple[object, ...]:
    import landschaft

    answers: dict[str, np.ndarray] = {}
    table = SCRATCH / "importance.csv"

    def ours() -> None:
        land = ["--land", ",".join(map(str, FOREST)), "-c", 8]
        links = ["--dispersal", 500, "--max-length", 1000]
        process([COMMAND, "rank", path, *land, *links, "--threads", 1, "-o", table, "--overwrite"])

    def theirs() -> None:
        graph = landschaft.HabitatGraph.from_raster(
            path, habitat=FOREST, distance="edge", max_distance=1000, convention="conefor", n_threads=1
        )
        answers["theirs"] = np.asarray(graph.node_importance("PC", distance=500, probability=0.5)["dPC"])

    # The peer is slow on the larger map, so the answers that are compared are those that were timed.
    our_time, their_time = race({"ours": ours, "theirs": theirs}, seconds=5, rounds=1).values()
    answers["ours"] = np.genfromtxt(table, delimiter=",", names=True, usecols="dPC")["dPC"]
    # The two number their patches differently.
    require_equal(path.name, np.allclose(*map(np.sort, answers.values()), rtol=1e-6, atol=1e-9))
    return path.stem, len(answers["ours"]), f"{our_time:.3f}", their_time, their_time / our_time


def new_guinea() -> None:
    jobs = [
        "rank --dispersal 1km --max-length 5km",
        "rank --dispersal 1km --max-length 5km --cutoff 1e-6",
        "rank --dispersal 1km --index iic",
        "links --route edge --max-length 5km",
        f"links --route cost --cost {COSTS} --max-length 5000",
        f"links --route cost --cost {COSTS} --max-length 20000",
        f"corridors --route cost --cost {COSTS}",
    ]
    if path := reference_raster("newguinea_landcover2015.tif"):
        rows = map(partial(new_guinea_row, path), jobs)
        print_table("New Guinea's 25,381 patches of class 1, all cores", ["job", "links", "s", "MB"], rows)


def new_guinea_row(path: Path, job: str) -> tuple[object, ...]:
    command = [COMMAND, *job.split(), path, "--land", 1, "-c", 8, "--json"]
    results: list[tuple[str, float]] = []
    seconds = race({job: lambda: results.append(process(command))}, seconds=0, rounds=1)[job]
    output, megabytes = results[0]
    return f"`{job}`", f"{json.loads(output)['bridge_count']:,}", seconds, round(megabytes)
