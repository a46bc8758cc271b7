"""TIFF strips and tiles: what libtiff decodes is decoded alike, and what is short is refused."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import rasterio
from cases import assert_case_holds, cases_of
from conftest import DATA, ask, labels_of, refusal, write_raster
from PIL import Image
from scipy import ndimage


def assert_reads_as_gdal_does(path, band=1):
    with rasterio.open(path) as dataset:
        assert_reads_as(path, dataset.read(band), band)


def assert_reads_as(path, values, band=1):
    middle = np.sort(values, axis=None)[values.size // 2]
    found = labels_of(path, "--band", band, f"--land={middle}..")
    np.testing.assert_array_equal(found, ndimage.label(values >= middle)[0])
    counts = {row["value"]: row["cells"] for row in ask("info", path, "--band", band)["values"]}
    assert counts == dict(zip(*np.unique(values, return_counts=True), strict=True))


def write_strips(shape, strip_rows, compression, strips, fill_order=1):
    """A TIFF file of bytes, with two or more strips that are stored as they are given."""
    offsets = np.cumsum([8, *map(len, strips)])
    lists = struct.pack(f"<{2 * len(strips)}I", *offsets[:-1], *map(len, strips))
    tags = {256: shape[1], 257: shape[0], 258: 8, 259: compression, 262: 1, 266: fill_order, 278: strip_rows}
    tags |= {273: offsets[-1], 279: offsets[-1] + len(lists) // 2}
    entries = [
        struct.pack("<HHII", tag, 4, len(strips) if tag in (273, 279) else 1, tags[tag])
        for tag in sorted(tags)
    ]
    head = b"II*\0" + struct.pack("<I", offsets[-1] + len(lists))
    Path("map.tif").write_bytes(
        b"".join([head, *strips, lists, struct.pack("<H", len(tags)), *entries, bytes(4)])
    )
    return "map.tif"


def lzw(data):
    """Each byte after a clear code, and no end code."""
    bits = "".join(f"{256:09b}{byte:09b}" for byte in data)
    return np.packbits([bit == "1" for bit in bits]).tobytes()


CODECS = {
    1: bytes,
    5: lzw,
    8: zlib.compress,
    32773: lambda data: b"".join(bytes([0, byte]) for byte in data),
}


@pytest.mark.parametrize("code", CODECS)
def test_a_block_may_be_too_long_but_not_too_short(cover, code):
    pack, first, last = CODECS[code], cover[:40].tobytes(), cover[40:].tobytes()
    padded = last + first[len(last) :]
    assert_reads_as(write_strips(cover.shape, 40, code, [pack(first), pack(padded)]), cover)
    assert "map.tif" in refusal("label", write_strips(cover.shape, 40, code, [pack(first), pack(last[:-1])]))


def test_a_padded_strip_has_the_cells_that_it_stores():
    # GDAL built with libdeflate gives 0 for the last cell: it drops a repeat that runs on into the padding.
    path = DATA / "awkward" / "strip_padded.tif"
    tags = Image.open(path).tag_v2
    stored = b"".join(
        zlib.decompress(path.read_bytes()[offset:][:size])
        for offset, size in zip(tags[273], tags[279], strict=True)
    )
    assert_reads_as(path, np.frombuffer(stored, np.uint8).reshape(6, 6)[:5])


def test_a_wrong_sum_is_refused(cover):
    strips = [zlib.compress(cover[:40].tobytes())[:-1] + b"?", zlib.compress(cover[40:].tobytes())]
    assert "damaged" in refusal("label", write_strips(cover.shape, 40, 8, strips))


def test_bits_in_reverse(cover):
    packed = [np.frombuffer(lzw(part.tobytes()), np.uint8) for part in (cover[:40], cover[40:])]
    strips = [np.packbits(np.unpackbits(part), bitorder="little").tobytes() for part in packed]
    assert_reads_as_gdal_does(write_strips(cover.shape, 40, 5, strips, fill_order=2))


@pytest.mark.parametrize("name", ["lzw-end-code-a.tif", "lzw-no-end-code-a.tif", "lerc_big_endian.tif"])
def test_odd_blocks_of_other_programs(name):
    assert_reads_as_gdal_does(DATA / "awkward" / name)


@pytest.mark.parametrize(
    "compress", ["none", "lzw", "deflate", "packbits", "zstd", "lzma", "lerc", "lerc_zstd"]
)
def test_every_layout_of_a_compression(cover, compress):
    bands = np.array([cover, cover[::-1], 3 - cover])
    tiles = {"tiled": True, "blockxsize": 32, "blockysize": 16}
    for dtype, profile in [
        ("uint8", {"blockysize": 7}),
        ("int16", {"endianness": "big", "interleave": "band", **tiles}),
        ("uint32", {"endianness": "big", "interleave": "pixel", "predictor": 2, **tiles}),
        ("float64", {"interleave": "band", "predictor": 3}),
    ]:
        if compress not in ("lzw", "deflate", "zstd"):
            profile.pop("predictor", None)
        assert_reads_as_gdal_does(
            write_raster("map.tif", bands.astype(dtype), compress=compress, **profile), band=2
        )


@pytest.mark.parametrize("bits", [1, 3, 7, 9, 15])
def test_samples_of_odd_sizes(cover, bits):
    values = (cover.astype(int) * 21845 >> 16 - bits).astype(np.uint8 if bits < 8 else np.uint16)
    assert_reads_as_gdal_does(
        write_raster("map.tif", [values[::-1], values], nbits=bits, interleave="pixel"), band=2
    )


def test_a_resistance_map_whose_end_codes_are_short(reference):
    path = next(reference.rglob("ls_corridors_resistance.tif"))
    with rasterio.open(path) as dataset:
        values = dataset.read(1, masked=True)
    found = ask("info", path)
    assert (found["min"], found["max"]) == pytest.approx((values.min(), values.max()))


@cases_of("tiff_blocks")
def test_a_sample_file(case):
    assert_case_holds(case)
