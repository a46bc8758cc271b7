"""What the command tells a program that runs it: its keys beforehand, and events as it works."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, ROOT, ask, run, write_raster

KEYS = {command["name"]: command["keys"] for command in json.loads(run("describe").stdout)["commands"]}
ON_MAPS = [name for name in KEYS if "<MAP>" in run(name, "--help").stdout]
WITH_EVENTS = {**os.environ, "LANDBRIDGE_EVENTS": "1"}
VALLEY = ROOT / "examples" / "valley.tif"
# Each command's ways of being asked, where it needs options or has several.
WAYS = {
    "rank": ["--dispersal 300m"],
    "compare": ["--dispersal 300m --after map.tif"],
    "prioritize": ["--dispersal 300m --sites 900m2 --budget 1"],
    "flow": ["", "--radius 90m --land 1"],
    "restore": ["--budget 1"],
}
KINDS = {"number": (int, float), "string": str, "boolean": bool, "array": list, "object": dict}


def events(*args, status=0):
    return [
        json.loads(line).popitem() for line in run(*args, status=status, env=WITH_EVENTS).stderr.splitlines()
    ]


@pytest.mark.parametrize("command", ON_MAPS)
def test_every_key_is_described_with_its_kind(command):
    write_raster("map.tif", np.uint8([[1, 0, 1], [1, 0, 0], [0, 0, 1]]))
    clip = "--clip", "499000,4649000,501000,4651000"
    facts = {}
    for way in WAYS.get(command, [""]):
        facts |= ask(command, "map.tif", *clip, *way.split())
    assert set(facts) <= set(KEYS[command])
    assert all(value is None or isinstance(value, KINDS[KEYS[command][key]]) for key, value in facts.items())


def test_a_run_gives_its_progress_warnings_summary_and_layers():
    question = "rank", VALLEY, "--land", "41,99", "--min-area", "9ha", "--dispersal", "300m"
    heard = dict(events(*question, "--json", "-o", "out.tif"))
    assert 0 <= heard["progress"]["done"] <= heard["progress"]["total"]
    assert {"option": "land", "value": None} in heard["warning"]
    assert ["".join(line) for line in heard["summary"]] == run(*question).stdout.splitlines()
    raster, *tables = heard["layers"]
    assert [(table["table"], table["title"]) for table in tables] == [
        ("regions", "Patches"),
        ("bridges", "Links"),
    ]
    values = [value for value, _, _ in raster["stops"]]
    assert (raster["colouring"], values) == ("ramp", sorted(set(values)))


@pytest.mark.parametrize(
    ("flags", "options"),
    [("--min-area wide", ["min_area"]), ("--id a", ["id", "regions"])],
)
def test_an_error_names_its_options_as_data(flags, options):
    [(event, parts)] = events("network", VALLEY, *flags.split(), status=2)
    assert (event, [part["option"] for part in parts if isinstance(part, dict)]) == ("error", options)


def test_closing_the_pipe_cancels_the_run():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([COMMAND, "label", VALLEY, "-o", "out.gpkg"], stderr=writer, env=WITH_EVENTS)
    os.close(writer)
    assert (result.returncode, list(Path.cwd().iterdir())) == (130, [])
