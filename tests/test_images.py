"""Writing an image back as an image, and labels in the type that OpenCV wants."""

import cv2
import landbridge
import numpy as np
import pytest
import rasterio
from conftest import refusal, run, write_raster, write_text
from PIL import Image

BROKEN = np.array([[1, 0, 0, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0]])
MENDED = np.array([[1, 1, 1, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0]])

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


def depth_and_colour_type(path):
    with open(path, "rb") as file:
        return tuple(file.read(26)[24:])


@pytest.mark.parametrize("bits", [1, 2, 4, 8, 16])
def test_a_grey_image_keeps_its_depth(bits):
    white = 2**bits - 1
    values = (BROKEN * white).astype(np.uint16 if bits == 16 else np.uint8)
    write_raster("in.png", values, driver="PNG", crs=None, transform=None, nbits=bits)
    run("network", "in.png", "--fill", white, "-o", "out.png")
    assert depth_and_colour_type("out.png") == depth_and_colour_type("in.png") == (bits, 0)
    with rasterio.open("out.png") as dataset:
        np.testing.assert_array_equal(dataset.read(1), MENDED * white)
    assert "does not fit" in refusal("network", "in.png", "--fill", white + 1, "-o", "other.png", status=2)


def test_an_image_keeps_its_palette_and_its_clear_colour():
    values = BROKEN.astype(np.uint8)
    values[1, 5] = 2
    image = Image.fromarray(values)
    image.putpalette([0, 0, 0, 200, 30, 30, 9, 9, 9])
    image.save("in.png", transparency=2)
    run("network", "in.png", "--fill", 1, "-o", "out.png")
    assert depth_and_colour_type("out.png") == depth_and_colour_type("in.png")
    expected = np.array(Image.open("in.png").convert("RGBA"))
    expected[0, 1:3] = expected[0, 0]
    np.testing.assert_array_equal(Image.open("out.png").convert("RGBA"), expected)


def test_nodata_stays_clear():
    alpha = np.full(BROKEN.shape, 255)
    alpha[1, 5] = 0
    Image.fromarray(np.uint8(np.dstack([BROKEN, alpha]))).save("alpha.png")
    write_raster("nodata.tif", np.uint8(np.where(alpha, BROKEN, 7)), nodata=7)
    for source in "alpha.png", "nodata.tif":
        run("network", source, "--fill", 1, "-o", "out.png", "--overwrite")
        grey, clear = np.moveaxis(np.array(Image.open("out.png").convert("LA")), 2, 0)
        np.testing.assert_array_equal(clear, alpha)
        np.testing.assert_array_equal(grey[alpha > 0], MENDED[alpha > 0])


def test_an_array_is_saved_as_an_image_if_its_values_fit_one():
    landbridge.label(BROKEN * 300).network().save("out.png", fill=300)
    np.testing.assert_array_equal(Image.open("out.png"), MENDED * 300)
    with pytest.raises(ValueError, match="whole numbers from 0"):
        landbridge.label(BROKEN / 2).network().save("other.png", fill=1)
    symbols = write_text("cave.txt", ".#.\n")
    assert "symbols" in refusal("network", symbols, "--land", ".", "--fill", ".", "-o", "other.png", status=2)


def test_labels_fill_an_array_of_int32():
    for out in np.empty(BROKEN.shape, np.int32), np.empty(BROKEN.shape, np.int32, order="F"):
        assert landbridge.label(BROKEN).labels(out=out) is out
        np.testing.assert_array_equal(out, cv2.connectedComponents(np.uint8(BROKEN))[1])
    with pytest.raises(ValueError, match="does not fit"):
        landbridge.label(BROKEN, regions=BROKEN * 2**31).labels(out=out)
