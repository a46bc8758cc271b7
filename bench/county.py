"""Every question about a county's worth of land cover, and about ten times as much, as whole processes."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from measure import COMMAND, SCRATCH, print_table, reference_raster, require_equal
from national import FOREST, Arguments, measure, mirrored

SIDES = 2000, 6325
COSTS = "11=50,21=10,22..24=60,31=8,41..43=1,52..95=3"


def write_shapes(cover: Path, name: str, geometries: list[dict[str, Any]]) -> Path:
    """Shapes whose coordinates are given as shares of the map's width and height."""
    with rasterio.open(cover) as dataset:
        left, bottom, right, top = dataset.bounds
        crs = {"type": "name", "properties": {"name": dataset.crs.to_wkt()}}

    def feature(geometry: dict[str, Any]) -> dict[str, Any]:
        places = np.array(geometry["coordinates"]) * (right - left, top - bottom) + (left, bottom)
        return {"type": "Feature", "properties": {}, "geometry": {**geometry, "coordinates": places.tolist()}}

    path = SCRATCH / f"{cover.stem}_{name}.geojson"
    layer = {"type": "FeatureCollection", "crs": crs, "features": list(map(feature, geometries))}
    path.write_text(json.dumps(layer))
    return path


def questions(cover: Path) -> dict[str, Arguments]:
    square = 0.05 * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    corners = [(0.1, 0.1), (0.8, 0.15), (0.15, 0.8), (0.85, 0.85)]
    reserves = write_shapes(
        cover, "reserves", [{"type": "Polygon", "coordinates": [square + corner]} for corner in corners]
    )
    road = write_shapes(cover, "road", [{"type": "LineString", "coordinates": [(0.4, 0), (0.6, 1)]}])
    of_forest = [
        "label",
        "breach",
        "plan --steps 1000",
        "bridge",
        "nearest",
        "network",
        "links --max-length 1km",
        "corridors",
        "join",
        "restore --budget 50ha",
        "rank --dispersal 300m",
        "prioritize --dispersal 300m --min-area 10ha --only 81,82 --sites 4ha --budget 50ha",
    ]
    asked: dict[str, Arguments] = {f"`{words}`": [*words.split(), *FOREST] for words in of_forest}
    asked["`compare --dispersal 300m`, with a road"] = [
        *["compare", "--dispersal", "300m", *FOREST],
        *["--burn", f"{road}=99", "--block", 99],
    ]
    between = ["--regions", reserves]
    asked["`corridors -c 8 --route path`, four reserves"] = [
        "corridors",
        "-c",
        8,
        "--route",
        "path",
        *between,
    ]
    asked["`flow`, four reserves"] = ["flow", "--cost", COSTS, *between]
    asked["`flow --radius 50`"] = ["flow", "--cost", COSTS, *FOREST, "--radius", 50]
    return {name: [*arguments, cover] for name, arguments in asked.items()}


def growth() -> None:
    if not (augusta := reference_raster("augusta_nlcd.tif")):
        return
    small, large = (questions(mirrored(augusta, side, side)) for side in SIDES)

    def rows() -> Iterator[tuple[object, ...]]:
        for name in small:
            one, ten = measure({"1": [COMMAND, *small[name]], "10": [COMMAND, *large[name]]}, 1).values()
            times = (f"{run.seconds:.3g}" for run in (one, ten))
            yield name, *times, ten.seconds / one.seconds, round(one.megabytes), round(ten.megabytes)

    header = ["question", "s", "s at ten times the cells", "growth", "MB", "MB at ten times"]
    print_table("A county of 4 million cells, all cores", header, rows())

    endless = [COMMAND, "links", *FOREST, mirrored(augusta, SIDES[0], SIDES[0])]
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, endless)), stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        warning = process.stderr.readline().strip()
        process.kill()
    print(f"\nWith no greatest length, `links` says after {time.perf_counter() - start:.1f} s: {warning}")


def beside(baseline: Path | None, side: int) -> None:
    """`rank` and `restore` beside another build of the command."""
    if not baseline:
        print("\nThe comparison of builds is skipped: there is no --baseline.")
        return
    if not (augusta := reference_raster("augusta_nlcd.tif")):
        return
    asked = questions(mirrored(augusta, side, side))

    def row(name: str, key: str) -> tuple[object, ...]:
        commands = {"ours": [COMMAND, *asked[name]], "theirs": [baseline, *asked[name]]}
        ours, theirs = measure(commands, 1).values()
        answers = [float(str(run.facts[key])) for run in (ours, theirs)]
        if key == "equivalent_area":
            require_equal(name, np.isclose(*answers, rtol=1e-9))
        return name, *answers, ours.seconds, theirs.seconds, round(ours.megabytes), round(theirs.megabytes)

    jobs = {"`rank --dispersal 300m`": "equivalent_area", "`restore --budget 50ha`": "joined_area"}
    header = ["question", "our answer", "the baseline's", "our s", "its s", "our MB", "its MB"]
    print_table(f"{side} x {side} cells, beside the baseline", header, (row(*job) for job in jobs.items()))
