"""Regions and answers pass between processes whole."""

import copy
import multiprocessing
import os
import pickle
from pathlib import Path

import geopandas
import landbridge
import numpy as np
import pytest
import shapely
from conftest import UTM, write_raster

CORES = geopandas.GeoDataFrame(
    {"name": ["north", "south"], "worth": [2, 5]},
    geometry=[shapely.box(500000, y, 500300, y + 300) for y in (4649700, 4648500)],
    crs=32633,
)
QUESTIONS = {
    "bridge": lambda regions: regions.bridge(),
    "nearest": lambda regions: regions.nearest(route="edge"),
    "network": lambda regions: regions.network(),
    "one of its bridges": lambda regions: regions.network().bridges[-1],
    "links": lambda regions: regions.links(max_length=3),
    "rank": lambda regions: regions.rank("100m"),
    "flow": lambda regions: regions.flow(),
    "corridors": lambda regions: regions.corridors(),
    "openings": lambda regions: regions.openings(),
    "plan": lambda regions: regions.plan(),
    "join": lambda regions: regions.join(),
    "restore": lambda regions: regions.restore(5),
}


def through_a_pickle(thing):
    return pickle.loads(pickle.dumps(thing))


def assert_same_files(first, second):
    assert repr(first) == repr(second)
    for extension in "tif", "gpkg":
        for name, answer in ("first", first), ("second", second):
            answer.save(f"{name}.{extension}", overwrite=True)
        assert Path(f"first.{extension}").read_bytes() == Path(f"second.{extension}").read_bytes()


@pytest.mark.parametrize(
    "options",
    [
        {"land": 1, "block": 2, "connectivity": 8, "min_cells": 7},
        {"by_class": True, "cell_size": (10, 40)},
        {"land": 1, "cost": {0: 1, 2: 5}, "clip": CORES.buffer(400)},
        {"land": 1, "cost": np.float32(np.arange(69 * 74).reshape(69, 74) % 7)},
        {"regions": CORES, "id": "name", "cost": "0..2=3"},
    ],
    ids=lambda options: " ".join(options),
)
def test_regions_need_their_file_no_longer(cover, options):
    regions = landbridge.label(write_raster("map.tif", cover, nodata=3), **options)
    os.remove("map.tif")
    loaded = through_a_pickle(regions)
    assert_same_files(regions, loaded)
    route = "cost" if "cost" in options else "euclidean"
    assert_same_files(regions.nearest(route=route), loaded.nearest(route=route))


def test_an_array_may_have_changed_and_may_be_empty():
    values = np.uint8([[1, 0, 1]])
    regions = landbridge.label(values)
    values[:] = 0
    assert copy.deepcopy(regions).labels().tolist() == [[1, 0, 2]]
    for shape in (0, 3), (3, 0):
        assert through_a_pickle(landbridge.label(np.zeros(shape))).shape == shape


def test_weights_resistance_and_values_are_still_at_hand(cover):
    regions = landbridge.label(cover + 1, regions=CORES, id="name", **UTM)
    loaded = through_a_pickle(regions)
    assert loaded.rank("2km", weights="worth").numerator == regions.rank("2km", weights=[2, 5]).numerator
    assert loaded.bridge(route="cost").length == regions.bridge(route="cost").length
    loaded.bridge().save("after.npy", fill=9)
    np.testing.assert_array_equal(np.load("after.npy"), np.where(regions.bridge().mask(), 9, cover + 1))


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_every_answer(cover, question):
    cover[::7, ::5] = 0
    answer = question(landbridge.label(cover[:30, :30], land=1, **UTM))
    loaded = through_a_pickle(answer)
    np.testing.assert_equal(loaded.table(), answer.table())
    np.testing.assert_array_equal(loaded.mask(), answer.mask())
    assert_same_files(answer, loaded)


def test_an_answer_comes_back_from_another_process(cover):
    regions = landbridge.label(cover, land=1)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(regions.network).get(60).total_length == regions.network().total_length


def test_a_pickle_of_another_version_is_refused():
    version = landbridge.__version__.encode()
    with pytest.raises(ValueError, match="not for keeping"):
        pickle.loads(pickle.dumps(landbridge.label([[1]])).replace(version, b"9" * len(version)))
