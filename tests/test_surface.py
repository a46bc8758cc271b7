"""What is promised. A line here may be added to, but a change or a removal breaks someone's program."""

import inspect
import re
from pathlib import Path

import landbridge
import landbridge.dask
import pytest
from conftest import ask, run

READING = "--nodata --band --cell-size --format --header --json --threads -h --help"
CELLS = "--land --gap --block --nodata-as -c --connectivity --min-cells --min-area"
SHAPES = "--clip --burn --regions --id"
COMMON = f"{READING} {CELLS} {SHAPES} -o --output --overwrite --show"
ROUTES = "--route --min-length --max-length --cost --cost-map"
FLAGS = {
    "info": COMMON,
    "label": f"{COMMON} --by-class",
    "bridge": f"{COMMON} {ROUTES}",
    "nearest": f"{COMMON} {ROUTES} --by-class",
    "network": f"{COMMON} {ROUTES}",
    "breach": COMMON,
    "plan": f"{COMMON} --steps",
}

MAP = "rows cols connectivity unit region_count land_cells largest_cells"
KEYS = {
    "info": "rows cols format type band_count unit cell_size cell_size_unit crs "
    "nodata nodata_cells min max values",
    "label": MAP,
    "bridge": f"{MAP} route length_unit bridge",
    "nearest": f"{MAP} route length_unit bridge_count total_length",
    "network": f"{MAP} route length_unit bridge_count total_length group_count",
    "breach": f"{MAP} largest_if_opened",
    "plan": f"{MAP} steps",
}

BRIDGES = "from_id,to_id,length,start_row,start_col,end_row,end_col\n1,2,1,0,0,0,2\n"
TABLES = {
    "label": "id,cells,area,perimeter,min_row,min_col,max_row,max_col,centroid_row,centroid_col,"
    "centroid_x,centroid_y,value\n1,1,1,4,0,0,0,0,0,0,,,\n2,2,2,6,0,2,0,3,0,2.5,,,\n",
    "bridge": BRIDGES,
    "nearest": BRIDGES + "2,1,1,0,2,0,0\n",
    "network": BRIDGES,
    "breach": "row,col,gain_cells,gain_area,merged_cells\n0,1,1,1,4\n",
    "plan": "step,row,col,gain_cells,gain_area,merged_cells\n1,0,1,1,1,4\n",
}

ANSWER = "mask save table"
NAMES = {
    landbridge.Regions: "breach bridge count labels nearest network plan save shape sizes table unit",
    landbridge.Bridge: f"{ANSWER} cells end from_id length length_unit start to_id",
    landbridge.Nearest: f"{ANSWER} bridge_count length_unit total_length",
    landbridge.Network: f"{ANSWER} bridge_count group_count length_unit total_length",
    landbridge.Plan: f"{ANSWER} step_count",
}

CHOICE = "connectivity=4, land=None, gap=None, block=None, nodata=None, nodata_as='blocked'"
QUESTION = "self, *, route='path', min_length=None, max_length=None"
SIGNATURES = {
    landbridge.label: f"source, *, {CHOICE}, band=None, by_class=False, min_cells=1, min_area=None, "
    "cell_size=None, transform=None, crs=None, cost=None, threads=None",
    landbridge.Regions.labels: "self, *, out=None",
    landbridge.Regions.breach: "self, *, out=None",
    landbridge.Regions.bridge: QUESTION,
    landbridge.Regions.nearest: QUESTION,
    landbridge.Regions.network: QUESTION,
    landbridge.Regions.plan: "self, steps=10",
    landbridge.Regions.save: "self, path, *, overwrite=False",
    landbridge.Network.save: "self, path, *, overwrite=False",
    landbridge.dask.labels: f"array, *, {CHOICE}",
    landbridge.dask.breach: f"array, *, {CHOICE}",
    landbridge.dask.table: f"array, *, {CHOICE}",
}


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    lines = re.findall(r"^ {2,6}(?:(-\w), )?(--[\w-]+)", run(command, "-h").stdout, re.MULTILINE)
    assert {flag for line in lines for flag in line if flag} == set(FLAGS[command].split())


@pytest.mark.parametrize("command", KEYS)
def test_json_keys(command):
    assert list(ask(command, "-", stdin="1 0 1 1")) == KEYS[command].split()


def test_nested_json_keys():
    bridge = {"from_id": 1, "to_id": 2, "length": 1, "start": [0, 0], "end": [0, 2], "cells": [[0, 1]]}
    step = {"row": 0, "col": 1, "gain_cells": 1, "gain_area": 1, "merged_cells": 4}
    assert ask("bridge", "-", stdin="1 0 1 1")["bridge"] == bridge
    assert ask("plan", "-", stdin="1 0 1 1")["steps"] == [step]


@pytest.mark.parametrize("command", TABLES)
def test_csv_columns(command):
    run(command, "-", "-o", "out.csv", stdin="1 0 1 1")
    assert Path("out.csv").read_text() == TABLES[command]


def test_python_names():
    assert landbridge.__all__ == ["Bridge", "Nearest", "Network", "Plan", "Regions", "label"]
    for kind, names in NAMES.items():
        assert {name for name in dir(kind) if not name.startswith("_")} == set(names.split())
        assert all(getattr(kind, name).__doc__ for name in names.split())


def test_python_signatures():
    for function, expected in SIGNATURES.items():
        parameters = inspect.signature(function).parameters.values()
        bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
        assert str(bare) == f"({expected})"
