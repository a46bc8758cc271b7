"""Whole processes, from file to answer. Run as a script, this file is the peers' side."""

import json
import math
import subprocess
import sys

import numpy as np
from measure import COMMAND, ROOT, SCRATCH, print_table, process, race, reference_raster, require_equal

COSTS = {1: 4, 3: 2, 5: 20, 6: 3, 7: 3, 9: 10}


def judge(seed: int) -> None:
    program, problem = SCRATCH / "baekjoon_16946", SCRATCH / "16946.in"
    subprocess.run(["g++", "-O2", "-w", "-o", program, ROOT / "bench" / "baekjoon_16946.cpp"], check=True)

    def solve(args: list[object], output: int) -> bytes:
        with problem.open() as stdin:
            return subprocess.run(args, stdin=stdin, stdout=output, check=True).stdout

    def row(walls: float) -> tuple[object, ...]:
        digits = (np.random.default_rng(seed).random((1000, 1000)) < walls).astype(np.uint8) + ord("0")
        problem.write_bytes(b"1000 1000\n" + b"".join(line.tobytes() + b"\n" for line in digits))
        commands = {"ours": [COMMAND, "judge", "16946"], "theirs": [program]}
        require_equal("judge 16946", len({solve(args, subprocess.PIPE) for args in commands.values()}) == 1)
        jobs = {name: lambda args=args: solve(args, subprocess.DEVNULL) for name, args in commands.items()}
        ours, theirs = race(jobs, 3).values()
        return f"{walls:.0%}", ours * 1e3, theirs * 1e3, theirs / ours

    print_table("judge 16946, 1000 x 1000", ["walls", "our ms", "C++ ms", "ratio"], map(row, [0.3, 0.5, 0.7]))


def rasters() -> None:
    globe = reference_raster("globe_land_30s.tif")
    new_guinea = reference_raster("newguinea_landcover2015.tif")
    if not (globe and new_guinea):
        return
    forest = [new_guinea, "--land", 2, "-c", 8]
    costs = ",".join(f"{value}={cost}" for value, cost in COSTS.items())
    written = ["-c", 8, "--overwrite", "-o", SCRATCH / "globe.tif"]
    euclidean, cost = ["--route", "euclidean"], ["--route", "cost", "--cost", costs]
    jobs = [
        # A cell size makes the map flat, as the peer takes it: no land is joined across the date line.
        ("label the globe", ["label", globe, "-c", 8, "--cell-size", 1], "label"),
        ("... and write the labels", ["label", globe, *written]),
        ("... or the breach map", ["breach", globe, *written]),
        ("euclidean network of the globe", ["network", globe, "-c", 8, *euclidean]),
        ("euclidean network of New Guinea", ["network", *forest, "--min-cells", 12, *euclidean], "euclidean"),
        ("cost network of New Guinea", ["network", *forest, *cost], "cost"),
        ("path network of New Guinea", ["network", *forest]),
        ("plan of 10 steps for New Guinea", ["plan", *forest]),
        ("... until nothing is left to join", ["plan", *forest, "--steps", 10**6]),
    ]
    header = ["job", "our s", "our MB", "peer s", "peer MB", "ratio"]
    print_table("Real rasters, all cores", header, (raster_row(*job) for job in jobs))


def raster_row(title: str, args: list[object], peer: str | None = None) -> tuple[object, ...]:
    command = [COMMAND, *args, "--json"]
    output, our_memory = process(command)
    if peer is None:
        return title, f"{race({title: lambda: process(command)})[title]:.3f}", round(our_memory), "", "", ""
    answer = json.loads(output)["region_count" if peer == "label" else "total_length"]
    our_times, their_times = [], []
    for _ in range(3):
        # The peer times itself, so that starting Python and importing are not held against it.
        output, their_memory = process([sys.executable, __file__, peer, args[1]])
        require_equal(title, math.isclose(answer, json.loads(output)["answer"], rel_tol=1e-9))
        their_times.append(json.loads(output)["seconds"])
        our_times.append(race({title: lambda: process(command)}, 0.5, 1)[title])
    ours, theirs = np.median(our_times), np.median(their_times)
    return title, f"{ours:.3f}", round(our_memory), theirs, round(their_memory), theirs / ours


def run_peer(job: str, path: str) -> None:
    import cc3d
    import peers
    import rasterio

    def work() -> None:
        with rasterio.open(path) as dataset:
            values, side = dataset.read(1), dataset.res[0]
        if job == "label":
            answers.append(
                cc3d.connected_components(values, connectivity=8, out_dtype=np.uint32, return_N=True)[1]
            )
        elif job == "euclidean":
            answers.append(side * peers.euclidean_network((values == 2).view(np.uint8), 12))
        else:
            prices = np.full(256, np.nan)
            prices[list(COSTS)] = list(COSTS.values())
            answers.append(side * peers.cost_network((values == 2).view(np.uint8), prices[values]))

    answers: list[float] = []
    seconds = race({job: work}, 0, 1)[job]
    print(json.dumps({"answer": answers[0], "seconds": seconds}))


if __name__ == "__main__":
    run_peer(*sys.argv[1:])
