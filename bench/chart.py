"""The chart in docs/performance.md."""

import statistics
from pathlib import Path

from matplotlib.figure import Figure

TITLES = {
    "labels4": "label image, 4",
    "labels8": "label image, 8",
    "sizes4": "region sizes, 4",
    "sizes8": "region sizes, 8",
    "breach": "breach map",
    "bridge": "shortest bridge",
    "straight": "straight network",
    "path": "path network",
    "blocked": "path network, blocked",
}


def draw(ratios: dict[str, list[float]], path: Path) -> None:
    figure = Figure(figsize=(8, 3.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    for row, values in enumerate(ratios.values()):
        mean = statistics.geometric_mean(values)
        axes.barh(row, mean - 1, 0.6, left=1, color="#9cc9b4")
        axes.plot(values, [row] * len(values), "o", color="#1d4f43", markersize=3.5)
        axes.annotate(
            f"{mean:.1f}x", (1, row), xycoords=("axes fraction", "data"), va="center", weight="bold"
        )
    ticks = [1, 2, 5, 10, 20, 50, 100]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick}x" for tick in ticks])
    axes.set_yticks(range(len(ratios)), [TITLES[name] for name in ratios])
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.set_xlabel("speed against the fastest peer (bar: geometric mean; dots: grids)")
    figure.savefig(path)
