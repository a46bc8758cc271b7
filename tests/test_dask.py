"""Dask against the in-memory answers."""

import logging
import os
import time
from pathlib import Path

import dask
import dask.array as da
import landbridge
import landbridge.dask
import numpy as np
import pytest
from distributed import Client, LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st
from landbridge.dask import _chunks, _seams

QUESTIONS = landbridge.dask.labels, landbridge.dask.breach, landbridge.dask.table


def assert_equals_memory(values, chunks, scheduler="sync", **options):
    array, regions = da.from_array(values, chunks, asarray=False), landbridge.label(values, **options)
    labels, breach, table = dask.compute(
        *(question(array, **options) for question in QUESTIONS), scheduler=scheduler
    )
    np.testing.assert_array_equal(labels, regions.labels(), strict=True)
    np.testing.assert_array_equal(breach, regions.breach(), strict=True)
    assert list(table) == list(regions.table())
    for name, column in regions.table().items():
        np.testing.assert_array_equal(table[name], column, strict=True)


CHUNKS = st.lists(st.sampled_from([1, 1, 2, 3, 9]), min_size=1, max_size=5).map(tuple)


@pytest.mark.slow
@settings(max_examples=120)
@given(
    CHUNKS, CHUNKS, st.sampled_from([4, 8]), st.sampled_from([0, 0.2, 0.45, 0.6, 1]), st.integers(0, 2**32)
)
def test_any_chunking(rows, cols, connectivity, share, seed):
    rng, shape = np.random.default_rng(seed), (sum(rows), sum(cols))
    values = np.where(rng.random(shape) < share, 1, rng.choice([0, 0, 0, 2], shape))
    assert_equals_memory(values, (rows, cols), connectivity=connectivity, block=2)


def test_the_drawing_of_the_seams_holds():
    cells = np.uint8([[1, 0, 0, 1], [0, 1, 1, 1], [1, 0, 0, 0]])
    borders = [_chunks.Surveyor([], {})(chunk)[1] for chunk in np.hsplit(cells, 2)]
    left, right = _seams.numberings(borders, 2, 4)
    assert (left.earlier.tolist(), right.earlier.tolist()) == ([0, 2, 2], [1, 2, 3])
    assert (left.is_leader.tolist(), right.is_leader.tolist()) == ([True, False, True], [True])
    assert (left.of_all().tolist(), right.of_all().tolist()) == ([0, 1, 2, 3], [0, 2])


def test_diagonal_contacts_at_chunk_corners():
    cross = np.eye(6) + np.eye(6)[::-1]
    for chunks in 1, 2, 3:
        assert landbridge.dask.labels(da.from_array(cross, chunks), connectivity=8).max().compute() == 1


def test_the_other_arguments(cover):
    assert_equals_memory(np.ma.masked_equal(cover, 3), 20, land="1..2")
    assert_equals_memory(cover, 20, land=cover == 1, gap=[0], nodata=2, nodata_as="gap")
    assert_equals_memory(cover, ((30, 0, 39), (74,)), land=1)
    assert_equals_memory(np.zeros((0, 5)), 2)


def test_nothing_is_read_before_compute_and_the_answers_share_their_reading():
    reads = []

    def read(chunk):
        reads.append(chunk.shape)
        return chunk

    array = da.ones((4, 6), chunks=2).map_blocks(read, meta=np.empty((0, 0)))
    answers = [question(array) for question in QUESTIONS]
    surveys = [{key for key in answer.__dask_graph__() if "survey" in key[0]} for answer in answers]
    assert len(surveys[0]) == len(set.union(*surveys)) == 6
    with pytest.raises(ValueError, match="4 or 8"):
        landbridge.dask.labels(array, connectivity=6)
    with pytest.raises(ValueError, match="two dimensions"):
        landbridge.dask.labels(array[None])
    assert not reads
    dask.compute(*answers, scheduler="sync")
    assert len(reads) == 6


def test_an_iterator_of_values_serves_every_chunk(cover):
    labels = landbridge.dask.labels(
        da.from_array(cover, 20), land=iter([1, 2]), block=(value for value in [3])
    )
    np.testing.assert_array_equal(labels, landbridge.label(cover, land=[1, 2]).labels())


def test_the_graph_grows_as_the_chunks_do():
    small, large = (
        len(landbridge.dask.labels(da.ones(shape, chunks=1)).dask) for shape in [(20, 20), (50, 80)]
    )
    assert small < 7 * 400
    assert large < 10 * small


def test_too_many_regions_is_an_error():
    nothing = np.zeros(1, np.uint32)
    crowded = _seams.Border(
        nothing[:0], np.zeros(0, np.int64), _seams.Edges(*[nothing] * 4), np.uint32([2**31]), True
    )
    with pytest.raises(ValueError, match="4294967296 regions"):
        _seams.numberings([crowded, crowded], 2, 4)


@pytest.fixture
def client():
    options = {"threads_per_worker": 1, "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=2, host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.slow
def test_on_a_cluster(client):
    values = np.random.default_rng(1).random((700, 900)) < 0.55
    assert_equals_memory(values, (130, 250), scheduler=client, connectivity=8)
    landbridge.dask.labels(da.from_array(values, 256)).to_zarr(os.path.abspath("labels.zarr"))
    np.testing.assert_array_equal(
        da.from_zarr(os.path.abspath("labels.zarr")), landbridge.label(values).labels()
    )


@pytest.mark.slow
def test_a_worker_that_dies_in_mid_run_changes_nothing(client):
    values, marker = np.random.default_rng(2).random((600, 600)) < 0.58, Path("died").absolute()

    def die_once(chunk, block_id=None):
        if block_id == (3, 3) and not marker.exists():
            marker.touch()
            time.sleep(0.2)
            os._exit(1)
        return chunk

    labels = landbridge.dask.labels(da.from_array(values, 100)).map_blocks(
        die_once, meta=np.empty((0, 0), np.uint32)
    )
    np.testing.assert_array_equal(labels.compute(), landbridge.label(values).labels())
    assert marker.exists()


@pytest.mark.parametrize("last", [0, 1])
def test_nodata_is_gap_only_if_no_chunk_has_another(last):
    values = np.array([[1, 9, 1, 1, 1, last]], np.uint8)
    found = landbridge.dask.breach(da.from_array(values, chunks=3), nodata=9).compute()
    assert found[0, 1] == (6 if last else 0)
    assert (found == landbridge.label(values, nodata=9).breach()).all()
