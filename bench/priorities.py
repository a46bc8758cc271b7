"""`prioritize` on the reference cases, beside the best singles and the greedy plan; and on a large map."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
from joins import Case, timed
from measure import SCRATCH, print_table, reference_raster, require_equal


def row(case: Case, folder: Path) -> list[object]:
    words = [folder / word if word.endswith((".tif", ".gz")) else word for word in case["command"].split()]
    facts, seconds, megabytes = timed(words)
    require_equal(case["command"], np.isclose(facts["equivalent_area_before"], case["before"]))
    areas = facts["equivalent_area_after"], case["best_singles"], case["greedy"]
    shares = [100 * (area - case["before"]) / (case["best"] - case["before"]) for area in areas]
    name = Path(words[words.index("--candidates") + 1]).name.partition(".")[0]
    return [name, f"{case['candidates']:,}", *shares, facts["optimal"], seconds, round(megabytes)]


def reference_cases() -> None:
    if not (data := os.environ.get("LANDBRIDGE_REFERENCE_DATA")):
        print("\nThe cases of prioritize are skipped: LANDBRIDGE_REFERENCE_DATA is not set.")
        return
    folder = Path(data) / "parcels"
    rows = (row(case, folder) for case in json.loads((folder / "cases.json").read_text()))
    header = ["case", "candidates", "ours", "best singles", "greedy", "proven", "s", "MB"]
    print_table("prioritize, in per cent of the best known gain", header, rows)


def parcels(path: Path, count: int, seed: int) -> Iterator[dict[str, object]]:
    """Rectangles of 2 to 6 cells a side, each at a cell of class 2, priced by their size."""
    rng = np.random.default_rng(seed)
    with rasterio.open(path) as dataset:
        places, transform = np.argwhere(dataset.read(1) == 2), dataset.transform
    for (row, col), (rows, cols) in zip(
        rng.choice(places, count, False), rng.integers(2, 7, (count, 2)), strict=True
    ):
        corners = [(col, row), (col, row + rows), (col + cols, row + rows), (col + cols, row), (col, row)]
        shape = {"type": "Polygon", "coordinates": [[transform * corner for corner in corners]]}
        yield {
            "type": "Feature",
            "properties": {"price": rows * cols * rng.uniform(5, 15)},
            "geometry": shape,
        }


def new_guinea(seed: int) -> None:
    if not (path := reference_raster("newguinea_landcover2015.tif")):
        return
    with rasterio.open(path) as dataset:
        crs = {"type": "name", "properties": {"name": dataset.crs.to_wkt()}}
    layer = {"type": "FeatureCollection", "crs": crs, "features": list(parcels(path, 10_000, seed))}
    (SCRATCH / "parcels.geojson").write_text(json.dumps(layer))
    options = ["--land", 1, "-c", 8, "--dispersal", "1km", "--price", "price", "--budget", 10_000]
    facts, seconds, megabytes = timed(
        ["prioritize", path, "--candidates", SCRATCH / "parcels.geojson", *options]
    )
    counts = [f"{facts[key]:,}" for key in ("region_count", "candidate_count", "chosen_count")]
    header = ["patches", "candidates", "chosen", "s", "MB"]
    print_table("prioritize on New Guinea", header, [[*counts, seconds, round(megabytes)]])
