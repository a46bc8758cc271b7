"""The command under test is the debug build, whose overflow checks are on. `cargo build` makes it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio
from hypothesis import settings

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
PROGRAM = "landbridge.exe" if os.name == "nt" else "landbridge"
COMMAND = os.environ.get("LANDBRIDGE_COMMAND", str(ROOT / "target" / "debug" / PROGRAM))
UTM = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500000, 0, -30, 4650000)}

needs_posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's pipes, signals or shell")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


def run(*args, status=0, stdin=None, **options):
    command = [COMMAND, *map(str, args)]
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == status, result.stderr
    assert "panicked" not in result.stderr
    return result


def ask(*args, **options):
    return json.loads(run(*args, "--json", **options).stdout)


def refusal(*args, status=1, **options):
    result = run(*args, status=status, **options)
    assert result.stdout == ""
    return result.stderr


def capped(**limits):
    """A `preexec_fn` that sets limits such as `DATA=2**30`. Only Linux keeps to them all."""
    if sys.platform != "linux":
        pytest.skip("it limits a process as Linux does")
    import resource

    def cap():
        for name, limit in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))

    return cap


def labels_of(path, *options):
    run("label", path, *options, "-o", "labels.npy", "--overwrite")
    return np.load("labels.npy")


def write_raster(path, values, mask=None, **profile):
    bands = np.asarray(values).reshape(-1, *np.shape(values)[-2:])
    count, height, width = bands.shape
    profile = {"driver": "GTiff", "dtype": bands.dtype, **UTM, **profile}
    with rasterio.open(path, "w", count=count, height=height, width=width, **profile) as dataset:
        dataset.write(bands)
        if mask is not None:
            dataset.write_mask(mask)
    return path


def write_text(path, text):
    Path(path).write_text(text)
    return path


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reference():
    """Public data that may not be kept in the repository."""
    folder = os.environ.get("LANDBRIDGE_REFERENCE_DATA")
    if not folder:
        pytest.skip("LANDBRIDGE_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture
def cover():
    """Values from 0 to 3, in patches."""
    rng = np.random.default_rng(1)
    return np.kron(rng.integers(0, 4, (23, 37)), np.ones((3, 2))).astype(np.uint8)


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A shell's background job ignores Ctrl-C, and so would every command that a test means to interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
