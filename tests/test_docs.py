"""The examples in the README, the manual and the docstrings do what they show."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import landbridge
import landbridge.dask
import landbridge.xarray
import pytest
from conftest import COMMAND, ROOT, needs_posix

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def _examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
@needs_posix
def test_commands(page):
    environment = {**os.environ, "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
    for block in blocks(page, "console"):
        for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            command = command.replace("cargo run -q --release --", "landbridge")
            assert subprocess.check_output(command, shell=True, env=environment, text=True) == expected


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, None)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize(
    "module",
    [
        landbridge,
        landbridge._graph,
        landbridge._label,
        landbridge._regions,
        landbridge._views,
        landbridge.dask,
        landbridge.xarray,
    ],
    ids=lambda module: module.__name__,
)
def test_docstrings(module):
    failed, attempted = doctest.testmod(module, extraglobs={"landbridge": landbridge})
    assert (failed, attempted > 0) == (0, True)


def test_rust_blocks_are_examples_that_cargo_runs():
    examples = [path.read_text() for path in (ROOT / "crates" / "landbridge" / "examples").glob("*.rs")]
    shown = [block for page in PAGES for block in blocks(page, "rust")]
    assert len(shown) == len(examples)
    for block in shown:
        assert any(example.endswith(block) for example in examples), block


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CONTRIBUTING.md"]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            assert not anchor or anchor in anchors(linked), f"{page.name}: {target}#{anchor}"
