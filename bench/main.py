"""Measures landbridge beside its peers, and prints Markdown. Answers are compared before they are timed."""

import argparse
import os
from importlib.metadata import version
from pathlib import Path

os.environ["RAYON_NUM_THREADS"] = "1"

import arrays
import burning
import chart
import cluster
import county
import cv2
import files
import flow
import graphs
import joins
import national
import outlines
import priorities
from measure import SCRATCH

PACKAGES = "landbridge numpy scipy opencv-python-headless connected-components-3d kornia-rs dask dask-image"


def main() -> None:
    others = {
        "floor": lambda: arrays.floor(args.side, args.seed),
        "threads": lambda: arrays.threads(args.seed),
        "growth": lambda: arrays.growth(args.side, args.seed),
        "shapes": lambda: arrays.shapes(args.seed),
        "judge": lambda: files.judge(args.seed),
        "rasters": files.rasters,
        "landschaft": graphs.against_landschaft,
        "habitat": graphs.new_guinea,
        "prioritize": priorities.reference_cases,
        "prioritize-large": lambda: priorities.new_guinea(args.seed),
        "flow": flow.between_regions,
        "flow-large": flow.four_million,
        "flow-window": flow.windows,
        "flow-growth": flow.growth,
        "outlines": outlines.compare,
        "burning": lambda: burning.burning(args.seed),
        "county": county.growth,
        "county-baseline": lambda: county.beside(args.baseline, county.SIDES[0]),
        "county-baseline-large": lambda: county.beside(args.baseline, county.SIDES[1]),
        "national": national.targets,
        "sparse": lambda: national.sparse(args.baseline),
        "continent": national.continent,
        "restore": lambda: joins.reference_cases("restore"),
        "join": lambda: joins.reference_cases("join"),
        "dask": lambda: cluster.against_dask_image(args.seed),
        "dask-graph": cluster.graph_growth,
        "dask-memory": cluster.beyond_memory,
    }
    known = [*arrays.CONTESTS, *others]
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(known)}; by default all but continent"
    )
    parser.add_argument(
        "--side", type=int, default=4096, help="of the grids, which also run 3 columns narrower"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--baseline", type=Path, help="another build of the command, to run beside ours where a part can"
    )
    args = parser.parse_args()
    if unknown := set(args.parts) - set(known):
        parser.error(f"there is no part {unknown.pop()}")

    cv2.setNumThreads(1)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    print(", ".join(f"{package} {version(package)}" for package in PACKAGES.split()))
    ratios = {}
    for part in args.parts or [part for part in known if part != "continent"]:
        if part in others:
            others[part]()
        else:
            runs = [arrays.compare(part, args.side, width, args.seed) for width in (args.side, args.side - 3)]
            ratios[part] = [result.ratio for result in runs[0]]
    if ratios:
        chart.draw(ratios, SCRATCH / "performance.png")


if __name__ == "__main__":
    main()
