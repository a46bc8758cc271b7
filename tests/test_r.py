"""The manual's page for R prints what it shows."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND, ROOT


@pytest.mark.slow
def test_the_page_for_r_runs():
    needs = ["Rscript", "-e", 'stopifnot(all(c("jsonlite", "sf", "terra") %in% .packages(TRUE)))']
    if not shutil.which("Rscript") or subprocess.run(needs, capture_output=True).returncode != 0:
        pytest.skip("R with jsonlite, sf and terra is not installed")
    page = (ROOT / "docs" / "r.md").read_text()
    code = "\n".join(re.findall(r"^```r\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    # The second run is for the message of a failure.
    failure = 'cat(tryCatch(landbridge("info", "no such map.tif"), error = conditionMessage))'
    Path("page.R").write_text(code + failure)
    shutil.copytree(ROOT / "examples", "examples")
    environment = {**os.environ, "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(["Rscript", "page.R"], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    shown = re.findall(r"^#> (.*)", code, re.MULTILINE)
    assert result.stdout.splitlines() == [*shown, "landbridge failed; its message is above"]
    assert "error: no such map.tif" in result.stderr
