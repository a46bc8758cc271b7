"""The shape of the code that docs/architecture.md describes."""

import re

import pytest
from conftest import ROOT

ORDER = {
    "landbridge": "grid regions terrain breach bridges graph planning current steiner",
    "landbridge-io": "message error geo raster read vector view write",
    "landbridge-app": "spelling amount options words facts landscape route habitat views answer figure "
    "questions info save",
}


def sources(crate):
    return sorted((ROOT / "crates" / crate / "src").rglob("*.rs"))


@pytest.mark.parametrize("crate", ORDER)
def test_a_folder_imports_only_from_those_before_it_by_real_paths(crate):
    order = ORDER[crate].split()
    for path in sources(crate):
        parts = path.relative_to(ROOT / "crates" / crate / "src").with_suffix("").parts
        if parts == ("lib",) or "tests" in parts:
            continue
        code = path.read_text().split("#[cfg(test)]\nmod tests {")[0]
        code = re.sub(r"//.*|\$crate::", "", code)
        allowed = order[: order.index(parts[0]) + 1]
        assert set(re.findall(r"\bcrate::(\w+|\{)", code)) <= set(allowed), path


@pytest.mark.parametrize("crate", [*ORDER, "landbridge-support", "landbridge-cli", "landbridge-py"])
def test_every_module_says_what_it_is_for(crate):
    assert [path for path in sources(crate) if not path.read_text().startswith("//! ")] == []
