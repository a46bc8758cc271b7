"""Draws examples/valley.tif, an invented land-cover map. It needs SciPy and rasterio."""

from pathlib import Path

import numpy as np
import rasterio
from scipy import ndimage

WATER, TOWN, FOREST, GRASS, CROPS = 11, 22, 41, 71, 82
SHAPE = 200, 360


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

    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500000, 0, -30, 5200000)}
    profile = {"height": SHAPE[0], "width": SHAPE[1], "count": 1, "dtype": "uint8", "compress": "deflate"}
    with rasterio.open(
        Path(__file__).parents[1] / "examples" / "valley.tif", "w", **profile, **place
    ) as dataset:
        dataset.write(cover.astype(np.uint8), 1)


if __name__ == "__main__":
    main()
