"""The peer for current flow: pyamg, with one set-up, k - 1 solves, and every pair by superposition.

It is `flow --squeeze` on square cells, and NaN blocks. Smoothed aggregation is Circuitscape's own method,
though that solves once for each pair. The tolerance is what makes currents right to 1e-5.
"""

from itertools import combinations

import numpy as np
import pyamg
from numpy.typing import NDArray
from scipy import ndimage, sparse

Floats = NDArray[np.float64]


def flow(resistance: Floats, focal: NDArray[np.int32]) -> tuple[Floats, Floats]:
    """The effective resistances and the cumulative current, for focal ids 1 to k that are all connected."""
    parts = ndimage.label(np.isfinite(resistance), np.ones((3, 3)))[0]
    live = np.isin(parts, parts[focal > 0]) & (parts > 0)
    r = np.pad(np.where(live, resistance, np.inf), 1, constant_values=np.inf).ravel()
    ids, width, k = np.pad(focal * live, 1).ravel(), focal.shape[1] + 2, int(focal.max())
    steps = {1: 1.0, width - 1: 2**0.5, width: 1.0, width + 1: 2**0.5}
    edges = {s: 2 / (length * (r[:-s] + r[s:])) for s, length in steps.items()}
    graph = sparse.diags_array([*edges.values()] * 2, offsets=[*steps, *(-s for s in steps)], format="csr")
    laplacian = sparse.diags_array(graph.sum(axis=1), format="csr") - graph
    del graph
    free, fixed = np.flatnonzero(np.isfinite(r) & (ids == 0)), np.flatnonzero(ids)
    matrix, rim = laplacian[free][:, free], laplacian[fixed]
    del laplacian
    solver = pyamg.smoothed_aggregation_solver(matrix)
    fields = np.zeros((k - 1, r.size))  # Field j has 1 volt on region j + 1, and 0 on the others.
    for j, field in enumerate(fields):
        field[ids == j + 1] = 1
        load = -(field[fixed] @ rim)[free]
        field[free] = solver.solve(load, tol=1e-8, maxiter=5000, accel="cg")
    del solver, matrix
    volts = np.zeros((k, k))  # The last region is the ground.
    volts[:-1, :-1] = np.linalg.inv([np.bincount(ids[fixed], rim @ field)[1:k] for field in fields])
    total = np.zeros(r.size)
    for a, b in combinations(range(k), 2):
        v, through = (volts[a] - volts[b])[:-1] @ fields, np.zeros(r.size)
        for s, conductance in edges.items():
            half = np.abs(v[:-s] - v[s:]) * conductance / 2
            through[:-s] += half
            through[s:] += half
        regions = np.bincount(ids[fixed], through[fixed])
        regions[[a + 1, b + 1]] = 1
        through[fixed] = regions[ids[fixed]]
        total += through
    return np.add.outer(volts.diagonal(), volts.diagonal()) - volts - volts.T, total.reshape(-1, width)[
        1:-1, 1:-1
    ]


def window(resistance: Floats) -> Floats:
    """The current in the disc that fills a square, for one ampere from all its cells to its centre."""
    radius = len(resistance) // 2
    disc = np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius
    r, width = np.pad(np.where(disc, resistance, np.inf), 1, constant_values=np.inf).ravel(), len(disc) + 2
    steps = {1: 1.0, width - 1: 2**0.5, width: 1.0, width + 1: 2**0.5}
    edges = {s: 2 / (length * (r[:-s] + r[s:])) for s, length in steps.items()}
    graph = sparse.diags_array([*edges.values()] * 2, offsets=[*steps, *(-s for s in steps)], format="csr")
    free = np.flatnonzero(np.isfinite(r) & (np.arange(r.size) != r.size // 2))
    matrix = (sparse.diags_array(graph.sum(axis=1), format="csr") - graph)[free][:, free]
    volts, through = np.zeros(r.size), np.zeros(r.size)
    through[free], through[r.size // 2] = 1 / len(free), 1
    volts[free] = pyamg.smoothed_aggregation_solver(matrix).solve(
        through[free], tol=1e-8, maxiter=5000, accel="cg"
    )
    for s, conductance in edges.items():
        amps = np.abs(volts[:-s] - volts[s:]) * conductance
        through[:-s] += amps
        through[s:] += amps
    return through.reshape(-1, width)[1:-1, 1:-1] / 2
