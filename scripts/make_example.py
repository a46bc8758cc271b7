"""Draws an invented land-cover map for the examples, whole and as two tiles, and parcels on it.

It needs SciPy and rasterio.
"""

import json
from pathlib import Path

import numpy as np
import rasterio
from scipy import ndimage

WATER, TOWN, FOREST, GRASS, CROPS = 11, 22, 41, 71, 82
SHAPE = 200, 360
CRS, WEST, NORTH, CELL = "EPSG:32633", 500000, 5200000, 30
EXAMPLES = Path(__file__).parents[1] / "examples"


def main() -> None:
    rng = np.random.default_rng(8)

    def field(*scales: float) -> np.ndarray:
        layers = [ndimage.gaussian_filter(rng.standard_normal(SHAPE), scale) for scale in scales]
        total = sum(layer / layer.std() * scale**0.8 for layer, scale in zip(layers, scales, strict=True))
        return (total - total.mean()) / total.std()

    rows, cols = np.indices(SHAPE)
    from_river = abs(rows - 100 - 38 * np.sin(cols / 47) - 9 * np.sin(cols / 13))
    cover = np.where(field(9, 2) > 0, GRASS, CROPS)
    cover[field(8, 3, 1) + from_river / 130 > 0.95] = FOREST
    cover[(field(7, 1.5) > 1.35) & (from_river < 45)] = TOWN
    cover[(from_river < 3) & (cols < 290) | (np.hypot(rows - 92, (cols - 290) / 1.6) + 3 * field(4) < 14)] = (
        WATER
    )

    write(EXAMPLES / "valley.tif", cover, first_col=0)
    write(EXAMPLES / "tiles" / "west.tif", cover[:, :180], first_col=0)
    write(EXAMPLES / "tiles" / "east.tif", cover[:, 180:], first_col=180)
    write_parcels(cover, rng)


def write_parcels(cover: np.ndarray, rng: np.random.Generator) -> None:
    """Some of the fields of a coarse grid, as if they were for sale. Crops are dearer than grass."""
    features = []
    for row, col in np.argwhere(rng.random((SHAPE[0] // 8, SHAPE[1] // 10)) < 0.25) * (8, 10):
        rows, cols = rng.integers(5, (9, 11))
        field = cover[row : row + rows, col : col + cols]
        if np.isin(field, (GRASS, CROPS)).mean() < 0.7:
            continue
        price = (900 * (field == GRASS).sum() + 1800 * (field == CROPS).sum()) * rng.uniform(0.8, 1.2)
        west, north = WEST + CELL * int(col), NORTH - CELL * int(row)
        east, south = west + CELL * int(cols), north - CELL * int(rows)
        ring = [[west, north], [west, south], [east, south], [east, north], [west, north]]
        shape = {"type": "Polygon", "coordinates": [ring]}
        features.append(
            {"type": "Feature", "properties": {"price": int(round(price, -2))}, "geometry": shape}
        )
    head = json.dumps({"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": CRS}}})
    lines = ",\n".join(json.dumps(feature, separators=(",", ":")) for feature in features)
    (EXAMPLES / "parcels.geojson").write_text(f'{head[:-1]}, "features": [\n{lines}\n]}}\n')


def write(path: Path, cover: np.ndarray, first_col: int) -> None:
    place = {"crs": CRS, "transform": rasterio.Affine(CELL, 0, WEST + CELL * first_col, 0, -CELL, NORTH)}
    rows, cols = cover.shape
    path.parent.mkdir(exist_ok=True)
    with rasterio.open(
        path, "w", "GTiff", cols, rows, 1, dtype="uint8", compress="deflate", **place
    ) as dataset:
        dataset.write(cover.astype(np.uint8), 1)


if __name__ == "__main__":
    main()
