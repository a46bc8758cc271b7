"""Clips, burns and given regions on real maps, with answers that were computed independently."""

import json

import pandas as pd
import pytest
from conftest import ask


def test_the_answers_for_real_shapes(reference, tmp_path):
    rows = json.loads((reference / "places.json").read_text())
    assert rows
    for row in rows:
        command = row["command"]
        found = ask(*command.split(), "-o", tmp_path / "out.csv", "--overwrite", cwd=reference / "rasters")
        assert {key: found[key] for key in row["json"]} == pytest.approx(row["json"], rel=row["tolerance"]), (
            command
        )
        table = pd.read_csv("out.csv")
        sums = {product: table.eval(product).sum() for product in row["csv_sums"]}
        assert sums == pytest.approx(row["csv_sums"], rel=row["tolerance"]), command
