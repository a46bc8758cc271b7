"""From a raster to a GeoPackage of outlines, as whole processes. Run as a script, this file is the peer."""

import json
import math
import os
import statistics
import sys
from pathlib import Path

import pyogrio
from measure import COMMAND, SCRATCH, print_table, process, race, require_equal

FOREST = 2
OURS, THEIRS = SCRATCH / "outlines.gpkg", SCRATCH / "shapes.gpkg"


def compare() -> None:
    folder = Path(os.environ.get("LANDBRIDGE_REFERENCE_DATA", "")) / "rasters"
    globe, new_guinea = folder / "globe_land_30s.tif", folder / "newguinea_landcover2015.tif"
    if not (globe.exists() and new_guinea.exists()):
        print("\nOutlines are skipped: LANDBRIDGE_REFERENCE_DATA does not lead to the real rasters.")
        return
    rows = [forest_row(new_guinea, 4), forest_row(new_guinea, 8), globe_row(globe)]
    header = ["map", "outlines", "our s", "our MB", "rasterio and GeoPandas, s", "their MB", "ratio"]
    print_table("Outlines to GeoPackage, all cores", header, rows)


def our_command(*args: object) -> list[object]:
    return [COMMAND, "label", *args, "--overwrite", "-o", OURS]


def count_and_area(path: Path) -> tuple[int, float]:
    shapes = pyogrio.read_dataframe(path, columns=[]).geometry
    return len(shapes), shapes.area.sum()


def forest_row(path: Path, connectivity: int) -> tuple[object, ...]:
    title = f"New Guinea's forest, connectivity {connectivity}"
    command = our_command(path, "--land", FOREST, "-c", connectivity)
    _, our_memory = process(command)
    our_times, their_times = [], []
    for _ in range(3):
        # The peer times itself, so that starting Python and importing are not held against it.
        output, their_memory = process([sys.executable, __file__, path, connectivity])
        their_times.append(json.loads(output))
        our_times.append(race({title: lambda: process(command)}, 0.5, 1)[title])
    (count, area), (their_count, their_area) = count_and_area(OURS), count_and_area(THEIRS)
    require_equal(title, count == their_count and math.isclose(area, their_area, rel_tol=1e-9))
    ours, theirs = statistics.median(our_times), statistics.median(their_times)
    return title, count, ours, round(our_memory), theirs, round(their_memory), theirs / ours


def globe_row(path: Path) -> tuple[object, ...]:
    command = our_command(path, "-c", 8)
    _, memory = process(command)
    seconds = race({"globe": lambda: process(command)})["globe"]
    count = pyogrio.read_info(OURS)["features"]
    return "the globe, connectivity 8", count, seconds, round(memory), "", "", ""


def run_peer(path: str, connectivity: str) -> None:
    import geopandas
    import rasterio
    from rasterio import features
    from shapely.geometry import shape

    def work() -> None:
        with rasterio.open(path) as dataset:
            land, crs, transform = dataset.read(1) == FOREST, dataset.crs, dataset.transform
        found = features.shapes(land.view("uint8"), land, int(connectivity), transform)
        geopandas.GeoDataFrame(geometry=[shape(outline) for outline, _ in found], crs=crs).to_file(THEIRS)

    THEIRS.unlink(missing_ok=True)
    print(race({"peer": work}, 0, 1)["peer"])


if __name__ == "__main__":
    run_peer(*sys.argv[1:])
