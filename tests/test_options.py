"""Each option is declared once, and every front end and message keeps to that declaration."""

import inspect
import json
import re
from pathlib import Path

import landbridge
import pytest
from conftest import ROOT, refusal, run, write_text

OPTIONS = {
    command["name"]: {option["name"]: option for option in command["options"]}
    for command in json.loads(run("describe").stdout)["commands"]
}
QUESTIONS = [name for name, options in OPTIONS.items() if "map" in options and name != "info"]
# Python's names, where they are not the fields'.
FIELDS = {"source": "map", "path": "output", "start": "from", "weights": "weight"}
ONLY_IN_A_TERMINAL = {"show", "json"}


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {FIELDS.get(given.name, given.name): given.default for given in parameters if given.name != "self"}


@pytest.mark.parametrize("question", QUESTIONS)
def test_python_has_each_option_of_a_question_with_its_default(question):
    method = getattr(landbridge.Regions, {"breach": "openings"}.get(question, question), None)
    own = keywords(method) if method else {}
    offered = keywords(landbridge.label) | keywords(landbridge.Regions.save) | own
    declared = OPTIONS[question]
    assert set(own) <= set(declared)
    assert set(declared) - set(offered) <= ONLY_IN_A_TERMINAL
    for name, option in declared.items():
        if option["default"] is not None and offered[name] is not None:
            assert str(offered[name]) == option["default"], name


def test_messages_name_only_options_that_exist():
    sources = (ROOT / "crates").glob("*/src/**/*.rs")
    named = {name for path in sources for name in re.findall(r"\boption!\((\w+)\)", path.read_text())}
    assert "min_area" in named
    assert named <= {name for options in OPTIONS.values() for name in options}


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("plan", "--regions"),
        ("breach", "--fill"),
        ("label", "--fill"),
        ("label", "--cost"),
        ("info", "--table"),
        ("corridors", "--min-length"),
    ],
)
def test_a_flag_that_cannot_work_is_not_offered(command, flag):
    assert not re.search(rf"^ +{flag} ", run(command, "--help").stdout, re.MULTILINE)
    assert f"does not take {flag}" in refusal(command, "-", flag, "1", stdin="1 0 1", status=2)


def test_python_refuses_a_value_by_the_name_of_its_keyword():
    regions = landbridge.label([[1, 0, 1]])
    with pytest.raises(ValueError, match=r"^route=: 'far' is not path, "):
        regions.network(route="far")
    with pytest.raises(ValueError, match=r"^start=: give a row and a column"):
        regions.restore(1, start=(0, -1))


def test_each_run_in_one_process_quotes_its_own_command():
    write_text("map.txt", "1 0 1")
    for question in "label", "network":
        assert (
            landbridge._native.run_command(["landbridge", question, "map.txt", "-o", f"{question}.html"]) == 0
        )
    assert "landbridge network map.txt" in Path("network.html").read_text()


def test_every_public_name_has_a_docstring():
    for name in landbridge.__all__:
        public = getattr(landbridge, name)
        members = [getattr(public, member) for member in dir(public) if not member.startswith("_")]
        assert all(documented.__doc__ for documented in [public, *members]), name
