"""The JSON keys and the columns that the manual lists."""

from pathlib import Path

import pytest
from conftest import ask, run

MAP = "rows cols connectivity unit region_count land_cells largest_cells"
OWN_KEYS = {
    "label": "",
    "bridge": "route length_unit bridge",
    "nearest": "route length_unit bridge_count total_length",
    "network": "route length_unit bridge_count total_length group_count",
    "links": "route length_unit bridge_count total_length group_count",
    "rank --dispersal 1": "route length_unit index dispersal probability max_length cutoff bridge_count "
    "group_count numerator equivalent_area value",
    "corridors": "route length_unit bridge_count corridor_cells group_count",
    "prioritize --dispersal 1 --sites 1": "route length_unit dispersal candidate_count chosen_count "
    "budget cost equivalent_area_before equivalent_area_after optimal",
    "flow": "pair_count group_count largest_current",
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
