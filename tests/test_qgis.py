"""The plug-in's zip, in an empty profile of a real QGIS. The checks in `in_qgis` run inside its window."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import COMMAND, ROOT, ask

# Debian's `qgis_process` is a wrapper that adds an argument which the program refuses.
QGIS_PROCESS = (found := shutil.which("qgis_process")) and (shutil.which(f"{found}.bin") or found)
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (QGIS_PROCESS and shutil.which("qgis") and shutil.which("xvfb-run")),
        reason="qgis, qgis_process and xvfb-run are not all on PATH",
    ),
]
# These keep QGIS from fetching news, fonts and lists of plug-ins.
SETTINGS = r"""
[core]
NewsFeed\httpsfeedqgisorg\disabled=true
[app]
news-feed\items\httpsfeedqgisorg\disabled=true
plugin_installer\checkOnStart=false
[plugin-manager]
automatically-check-for-updates=false
[fonts]
downloadMissingFonts=false
[PythonPlugins]
processing=true
db_manager=false
MetaSearch=false
grassprovider=false
sagaprovider=false
otbprovider=false
"""


@pytest.fixture(scope="module")
def plugin_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    package = [sys.executable, ROOT / "scripts" / "package", "--only", "qgis"]
    subprocess.run([*package, "--command", COMMAND, "--out", folder], check=True)
    [path] = folder.glob("landbridge-qgis*.zip")
    return path


@pytest.fixture
def profile():
    folder = Path("home/profiles/default").resolve()
    (folder / "QGIS").mkdir(parents=True)
    for version in 3, 4:
        (folder / "QGIS" / f"QGIS{version}.ini").write_text(SETTINGS)
    return folder


def in_qgis(profile, *command, **variables):
    """Runs with QGIS's own Python, and with no landbridge on the path."""
    folders = [folder for folder in os.get_exec_path() if not folder.startswith(sys.prefix + os.sep)]
    path = os.pathsep.join(folder for folder in folders if not Path(folder, "landbridge").exists())
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")
    }
    home = str(profile.parents[1])
    environment |= {"PATH": path, "HOME": home, "QGIS_CUSTOM_CONFIG_PATH": home, **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=1200)


def test_the_checks_pass_in_the_window(plugin_zip, profile):
    screen = ["xvfb-run", "-a", "-f", Path("xauthority").resolve(), "-s", "-screen 0 1500x950x24"]
    window = [*screen, "qgis", "--nologo", "--noversioncheck"]
    # QGIS writes its statistics beside a raster, so it gets copies.
    examples = shutil.copytree(ROOT / "examples", Path("examples").resolve())
    job = {"zip": plugin_zip, "command": COMMAND, "examples": examples}
    job |= {"checks": ROOT / "tests" / "in_qgis", "packages": Path(pytest.__file__).parents[1]}
    start = job["checks"] / "start.py"
    result = in_qgis(profile, *window, "--code", start, LANDBRIDGE_JOB=json.dumps(job, default=str))
    print(result.stdout, result.stderr[-2000:])
    assert result.returncode == 0
    assert " passed" in result.stdout


@pytest.mark.parametrize("place", ["valley", "augusta"])
def test_qgis_process_gives_the_numbers_of_the_command(plugin_zip, profile, place, request):
    path = ROOT / "examples" / "valley.tif"
    if place == "augusta":
        path = request.getfixturevalue("reference") / "rasters" / "augusta_nlcd.tif"
    path = shutil.copy(path, Path.cwd())
    with zipfile.ZipFile(plugin_zip) as archive:
        archive.extractall(profile / "python" / "plugins")
    for settings in (profile / "QGIS").iterdir():
        settings.write_text(SETTINGS + "landbridge_qgis=true\n")
    given = f"MAP={path}", "LAND=41..43", "CONNECTIVITY=8", "MIN_AREA=5ha", "DISPERSAL=300", "OUTPUT=out.gpkg"
    result = in_qgis(
        profile, QGIS_PROCESS, "run", "landbridge:rank", "--json", "--", *given, QT_QPA_PLATFORM="offscreen"
    )
    assert result.returncode == 0, result.stderr
    results = json.loads(result.stdout)["results"]
    facts = ask("rank", path, "--land", "41..43", "-c", 8, "--min-area", "5ha", "--dispersal", "300m")
    assert {key: results[key.upper()] for key in facts} == facts
    assert Path(results["OUTPUT"]).samefile("out.gpkg")
