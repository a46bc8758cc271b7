"""Small files that are sound but unusual, each with its answer in a `cases.json` beside it.

A case names the `feature` whose tests run it. It must give `json`, or else be refused with a message
that matches `or_says`; or it must end with `status`, by default 1, and a message that matches `says`.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import rasterio
from conftest import COMMAND, DATA, ROOT

CASES = [
    {**case, "folder": path.parent}
    for path in sorted((DATA / "awkward").rglob("cases.json"))
    for case in json.loads(path.read_text())
]
for feature in {case["feature"] for case in CASES}:
    assert f'cases_of("{feature}")' in (ROOT / "tests" / f"test_{feature}.py").read_text()


def cases_of(feature):
    cases = [case for case in CASES if case["feature"] == feature]
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["command"])


def assert_keys(found, expected, tolerance):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_keys(found[key], value, tolerance)
    else:
        assert found == expected or found == pytest.approx(expected, rel=tolerance)


def assert_case_holds(case):
    shutil.copytree(case["folder"], ".", dirs_exist_ok=True)
    words = case["command"].split()
    result = subprocess.run([COMMAND, *words, "--json"], capture_output=True, text=True, timeout=60)
    # A file's name often holds the very word that is looked for.
    message = result.stderr
    for name in filter(lambda word: Path(word).exists(), words):
        message = message.replace(name, "FILE")
    pattern = case.get("says") or (result.returncode != 0 and case.get("or_says"))
    assert result.returncode == (case.get("status", 1) if pattern else 0), message
    if pattern:
        assert re.search(pattern, message), message
    elif "output_nodata_cells" in case:
        with rasterio.open("OUT.asc") as written:
            assert (written.read_masks(1) == 0).sum() == case["output_nodata_cells"]
    else:
        assert_keys(json.loads(result.stdout), case["json"], case.get("tolerance", 1e-12))
