"""What is promised. A line here may be added to, but a change or a removal breaks someone's program."""

import inspect
import re
from pathlib import Path

import landbridge
import landbridge.dask
import landbridge.xarray
import pytest
from conftest import ask, run

READING = "--nodata --band --cell-size --format --header --json --threads -h --help"
CELLS = "--land --gap --block --nodata-as -c --connectivity --min-cells --min-area"
SHAPES = "--clip --burn --regions --id"
COMMON = f"{READING} {CELLS} {SHAPES} -o --output --overwrite --show --table --fill --course --bare"
COSTS = "--cost --cost-map"
ROUTES = f"--route --min-length --max-length {COSTS}"
FLAGS = {
    "info": COMMON,
    "label": f"{COMMON} --by-class",
    "bridge": f"{COMMON} {ROUTES}",
    "nearest": f"{COMMON} {ROUTES} --by-class",
    "network": f"{COMMON} {ROUTES}",
    "links": f"{COMMON} {ROUTES}",
    "rank": f"{COMMON} {ROUTES} --dispersal --index --probability --cutoff --weight",
    "corridors": f"{COMMON} {COSTS} --route --max-length --slack --between",
    "breach": COMMON,
    "plan": f"{COMMON} --steps",
    "join": f"{COMMON} {COSTS} --effort",
    "restore": f"{COMMON} {COSTS} --effort --budget --from",
    "judge": "--show -h --help",
}

MAP = "rows cols connectivity unit region_count land_cells largest_cells"
OWN_KEYS = {
    "label": "",
    "bridge": "route length_unit bridge",
    "nearest": "route length_unit bridge_count total_length",
    "network": "route length_unit bridge_count total_length group_count",
    "links": "route length_unit bridge_count total_length group_count",
    "rank --dispersal 1": "route length_unit index dispersal probability max_length cutoff bridge_count "
    "group_count numerator equivalent_area value",
    "corridors": "route length_unit bridge_count corridor_cells",
    "breach": "largest_if_opened",
    "plan": "steps",
    "join": "opened_cells site_count group_count cost cost_bound optimal",
    "restore --budget 1": "opened_cells site_count budget cost joined_cells joined_area area_bound optimal",
}
KEYS = {command: f"{MAP} {keys}" for command, keys in OWN_KEYS.items()} | {
    "info": "rows cols format type band_count unit cell_size cell_size_unit crs "
    "nodata nodata_cells min max values"
}

REGIONS = (
    "id,cells,area,perimeter,min_row,min_col,max_row,max_col,"
    "centroid_row,centroid_col,centroid_x,centroid_y,value"
)
BRIDGES = "from_id,to_id,length,start_row,start_col,end_row,end_col,ground_length"
BRIDGE = f"{BRIDGES}\n1,2,1,0,0,0,2,2\n"
SITES = "id,cells,area,cost,region_count,x,y"
# Each table's first lines.
TABLES = {
    "label": f"{REGIONS}\n1,1,1,4,0,0,0,0,0,0,,,\n2,2,2,6,0,2,0,3,0,2.5,,,\n",
    "bridge": BRIDGE,
    "nearest": BRIDGE + "2,1,1,0,2,0,0,2\n",
    "network": BRIDGE,
    "network --table regions": f"{REGIONS},group\n",
    "links": BRIDGE,
    "rank --dispersal 1": f"{REGIONS},group,dPC,dPCintra,dPCflux,dPCconnector\n",
    "rank --dispersal 1 --index iic": f"{REGIONS},group,dIIC,dIICintra,dIICflux,dIICconnector\n",
    "rank --dispersal 1 --table bridges": f"{BRIDGES},probability,dPC\n",
    "corridors": "from_id,to_id,length,cells,area,neck_cells\n1,2,1,1,1,1\n",
    "corridors --table necks": "from_id,to_id,row,col,x,y\n1,2,0,1,,\n",
    "corridors --table bridges": BRIDGE,
    "breach": "row,col,gain_cells,gain_area,merged_cells,x,y\n0,1,1,1,4,,\n",
    "plan": "step,row,col,gain_cells,gain_area,merged_cells,x,y\n1,0,1,1,1,4,,\n",
    "join": f"{SITES}\n1,1,1,1,2,,\n",
    "join --table cells": "row,col,x,y,site\n0,1,,,1\n",
    "restore --budget 1": f"{SITES},gain_area\n1,1,1,1,2,,,1\n",
}

VIEWS = f"{MAP} save table to_geopandas to_xarray"
ANSWER = f"{VIEWS} mask"
NAMES = {
    landbridge.Regions: f"{VIEWS} count shape sizes ids labels breach openings bridge nearest network "
    "links rank corridors plan join restore",
    landbridge.Bridge: f"{ANSWER} cells end from_id length length_unit route start to_id",
    landbridge.Nearest: f"{ANSWER} bridges {OWN_KEYS['nearest']}",
    landbridge.Network: f"{ANSWER} bridges {OWN_KEYS['network']}",
    landbridge.Links: f"{ANSWER} bridges {OWN_KEYS['links']}",
    landbridge.Ranking: f"{ANSWER} bridges {OWN_KEYS['rank --dispersal 1']}",
    landbridge.Corridors: f"{ANSWER} bridges {OWN_KEYS['corridors']}",
    landbridge.Openings: f"{ANSWER} largest_if_opened",
    landbridge.Plan: f"{ANSWER} step_count steps",
    landbridge.Join: f"{ANSWER} {OWN_KEYS['join']}",
    landbridge.Restoration: f"{ANSWER} {OWN_KEYS['restore --budget 1']}",
}

CHOICE = "connectivity=4, land=None, gap=None, block=None, nodata=None, nodata_as='blocked'"
QUESTION = "self, *, route='path', min_length=None, max_length=None"
SAVE = "self, path, *, overwrite=False, table=None, fill=None, course=False, bare=False"
SIGNATURES = {
    landbridge.label: f"source, *, {CHOICE}, band=None, by_class=False, min_cells=1, min_area=None, "
    "cell_size=None, transform=None, crs=None, cost=None, threads=None, clip=None, burn=None, regions=None, "
    "id=None, format=None, header=None",
    landbridge.Regions.labels: "self, *, out=None",
    landbridge.Regions.breach: "self, *, out=None",
    landbridge.Regions.openings: "self",
    landbridge.Regions.bridge: QUESTION,
    landbridge.Regions.nearest: QUESTION,
    landbridge.Regions.network: QUESTION,
    landbridge.Regions.links: QUESTION,
    landbridge.Regions.rank: "self, dispersal, *, route='edge', index='pc', probability=0.5, "
    "max_length=None, cutoff=0, weights=None",
    landbridge.Regions.corridors: "self, *, route='path', slack='10%', between='network', max_length=None",
    landbridge.Regions.plan: "self, steps=10",
    landbridge.Regions.join: "self, *, effort=1",
    landbridge.Regions.restore: "self, budget, *, start=None, effort=1",
    landbridge.Regions.save: SAVE,
    landbridge.Network.save: SAVE,
    landbridge.Network.table: "self, name=None",
    landbridge.Network.to_geopandas: "self, name=None",
    landbridge.Network.to_xarray: "self",
    landbridge.xarray.label: "data_array, **options",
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
    assert list(ask(*command.split(), "-", stdin="1 0 1 1")) == KEYS[command].split()


def test_nested_json_keys():
    bridge = {"from_id": 1, "to_id": 2, "length": 1, "start": [0, 0], "end": [0, 2], "cells": [[0, 1]]}
    step = {"row": 0, "col": 1, "gain_cells": 1, "gain_area": 1, "merged_cells": 4}
    assert ask("bridge", "-", stdin="1 0 1 1")["bridge"] == bridge
    assert ask("plan", "-", stdin="1 0 1 1")["steps"] == [step]


@pytest.mark.parametrize("command", TABLES)
def test_csv_columns(command):
    run(*command.split(), "-", "-o", "out.csv", stdin="1 0 1 1")
    assert Path("out.csv").read_text().startswith(TABLES[command])


def test_python_names():
    assert landbridge.__all__ == sorted([*(kind.__name__ for kind in NAMES), "label"])
    for kind, names in NAMES.items():
        assert {name for name in dir(kind) if not name.startswith("_")} == set(names.split())
        assert all(getattr(kind, name).__doc__ for name in names.split())


def test_python_signatures():
    for function, expected in SIGNATURES.items():
        parameters = inspect.signature(function).parameters.values()
        bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
        assert str(bare) == f"({expected})"
