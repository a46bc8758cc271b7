"""Reachable area on flat maps, by the edge route, slowly and straight from the manual."""

import math

import numpy as np
from scipy import ndimage
from scipy.sparse import csgraph


def labelled(land, connectivity):
    return ndimage.label(land, ndimage.generate_binary_structure(2, connectivity // 4))[0]


def reach(labels, dispersal):
    """For each two regions, the probability of the best chain of links between them. Cells are 1 by 1."""
    lengths = np.full((labels.max(),) * 2, np.inf)
    for index in range(labels.max()):
        # Outlines are as far apart as centres are once one region has grown by a cell all round.
        grown = ndimage.binary_dilation(labels == index + 1, np.ones((3, 3), bool))
        distance = ndimage.distance_transform_edt(~grown)
        near = (labels > 0) & (distance <= dispersal * math.log2(100))
        np.minimum.at(lengths[index], labels[near] - 1, distance[near])
    return 0.5 ** (csgraph.dijkstra(csgraph.csgraph_from_dense(lengths, null_value=np.inf)) / dispersal)


def reachable(land, connectivity, dispersal, quality=1.0):
    labels = labelled(land, connectivity)
    worth = np.bincount(labels.ravel(), (land * quality).ravel())[1:]
    return np.r_[0, reach(labels, dispersal) @ worth][labels]


def equivalent_area(land, connectivity, dispersal, quality=1.0):
    return math.sqrt((reachable(land, connectivity, dispersal, quality) * quality).sum())


def patchy(seed, shape=(24, 31)):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), 1.0)
    return noise > np.quantile(noise, 0.7)
