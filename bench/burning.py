"""Many polygons, from their file to the size of each on a large map."""

import json

import geopandas
import numpy as np
import rasterio
import rasterio.features
import shapely
from measure import COMMAND, SCRATCH, added_megabytes, print_table, process, race, require_equal

SIDE = 16384
FEATURES = 100_000
PLACE = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 400000, 0, -10, 5200000)}


def burning(seed: int) -> None:
    map_file = SCRATCH / "blank.tif"
    profile = {
        "height": SIDE,
        "width": SIDE,
        "count": 1,
        "dtype": "uint8",
        "tiled": True,
        "compress": "deflate",
    }
    with rasterio.open(map_file, "w", **profile, **PLACE) as dataset:
        dataset.write(np.zeros((SIDE, SIDE), np.uint8), 1)
    rng = np.random.default_rng(seed)
    centres = shapely.points(*(PLACE["transform"] * rng.uniform(0, SIDE, (2, FEATURES))))
    discs = shapely.buffer(centres, rng.uniform(20, 300, FEATURES), quad_segs=8)
    discs = geopandas.GeoDataFrame(geometry=discs, crs=PLACE["crs"])

    def row(name: str, crs: str) -> tuple[object, ...]:
        def theirs() -> int:
            shapes = geopandas.read_file(SCRATCH / name).to_crs(PLACE["crs"]).geometry
            numbered = zip(shapes, range(1, FEATURES + 1), strict=True)
            ids = rasterio.features.rasterize(
                numbered, (SIDE, SIDE), transform=PLACE["transform"], dtype="uint32"
            )
            return np.count_nonzero(ids)

        discs.to_crs(crs).to_file(SCRATCH / name)
        command = [COMMAND, "label", map_file, "--regions", SCRATCH / name, "--json"]
        output, our_memory = process(command)
        counts: list[int] = []
        their_memory = added_megabytes(lambda: counts.append(theirs()))
        require_equal(name, json.loads(output)["land_cells"] == counts[0])
        ours, peer = race({"ours": lambda: process(command), "theirs": theirs}, 0, 1).values()
        return name, crs, ours, round(our_memory), peer, round(their_memory), peer / ours

    files = [("discs.gpkg", PLACE["crs"]), ("discs.shp", "EPSG:4326")]
    header = ["file", "its CRS", "our s", "our MB", "GeoPandas and rasterio s", "their MB", "ratio"]
    print_table(
        f"{FEATURES:,} given regions on {SIDE} x {SIDE} cells", header, (row(*file) for file in files)
    )
