"""What `scripts/package` packs around a command that is already built."""

import configparser
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import COMMAND, ROOT, run


@pytest.mark.slow
def test_the_archive_and_the_zips_hold_what_they_need():
    package = [sys.executable, ROOT / "scripts" / "package", "--only", "command", "qgis"]
    subprocess.run([*package, "--command", COMMAND, "--out", "dist"], check=True)
    archive, without_command, with_command = sorted(Path("dist").iterdir())
    description = json.loads(run("describe").stdout)

    shutil.unpack_archive(archive, "unpacked")
    [command] = Path("unpacked").glob("*/landbridge*")
    assert description["version"] in subprocess.check_output([command, "--version"], text=True)
    assert (command.parent / "NOTICE").is_file()

    with zipfile.ZipFile(with_command) as whole, zipfile.ZipFile(without_command) as bare:
        extra = set(whole.namelist()) - set(bare.namelist())
        assert extra == {"landbridge_qgis/bin/", f"landbridge_qgis/bin/{command.name}"}
        assert json.loads(bare.read("landbridge_qgis/description.json")) == description
        metadata = configparser.ConfigParser()
        metadata.read_string(bare.read("landbridge_qgis/metadata.txt").decode())
        assert metadata["general"]["version"] == description["version"]
