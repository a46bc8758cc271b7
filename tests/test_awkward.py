"""Small files that are sound but unusual, each with its answer."""

import json
import re
import shutil
import subprocess

import pytest
import rasterio
from conftest import COMMAND, DATA

CASES = json.loads((DATA / "awkward" / "cases.json").read_text())


def assert_holds(found, expected):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    else:
        assert found == (expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-12))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["command"])
def test_an_awkward_file(case):
    shutil.copytree(DATA / "awkward", ".", dirs_exist_ok=True)
    result = subprocess.run([COMMAND, *case["command"].split(), "--json"], capture_output=True, text=True)
    if "says" in case:
        assert re.search(case["says"], result.stderr)
        return
    assert result.returncode == 0, result.stderr
    assert_holds(json.loads(result.stdout), case.get("json", {}))
    if "output_nodata_cells" in case:
        with rasterio.open("OUT.asc") as written:
            assert (written.read_masks(1) == 0).sum() == case["output_nodata_cells"]
