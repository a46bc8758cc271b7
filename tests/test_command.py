"""Options, messages and the judge's formats."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import (
    COMMAND,
    ROOT,
    ask,
    capped,
    labels_of,
    needs_posix,
    refusal,
    run,
    write_raster,
    write_text,
)

ROW = "1 0 2 0 0 3 9 1\n"


@pytest.mark.parametrize(
    ("options", "cells"),
    [
        ([], "A . B . . C C C"),
        (["--land", "1..2"], "A . B . . . . C"),
        (["--block", "9"], "A . B . . C x D"),
        (["--gap", "2"], "A x . x x B B B"),
        (["--land", "1", "--gap", "0,3"], "A . x . . . x B"),
        (["--land", "1..", "--nodata", "9"], "A . B . . C x D"),
        (["--land", "1", "--gap", "2", "--nodata", "9", "--nodata-as", "gap"], "A x . x x x . B"),
        (["--gap", "9", "--min-cells", "2"], ". x . x x . . ."),
        (["--cell-size", "10,40", "--min-area", "0.12ha"], ". . . . . A A A"),
        (["--land", "-5..1", "--nodata", "-9999"], "A A . B B . . C"),
        (["--by-class"], "A . B . . C D E"),
    ],
)
def test_choosing_cells(options, cells):
    assert run("label", "-", *options, "--show", stdin=ROW).stdout.splitlines()[0] == cells


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("label --land 1..3 --block 2", "value 2 is named by both --land and --block"),
        ("label --land forest", "'forest' is not a number"),
        ("label --land 3..1", "backwards"),
        ("label --min-area 5ha", "--cell-size"),
        ("label --min-area 5acres", "5ha"),
        ("label --cell-size 0", "above 0"),
        ("label -c 6", "possible values"),
        ("label --threads 0", "--threads"),
        ("label --route path", "--route"),
        ("network --by-class", "--by-class"),
        ("network --min-length 2", "only to --route straight"),
        ("network --route cost --cost 0=1 --max-length 5km", "give a plain number"),
        ("network --route euclidean --max-length 5km", "--cell-size"),
        ("network --route cost", "needs costs"),
        ("network --route path --cost 0=1", "only to --route cost"),
        ("network --route cost --cost 0=-1", "value 0 costs -1"),
        ("network --route cost --cost 0..3=1,2=5", "value 2 has two costs"),
    ],
)
def test_wrong_usage(args, cause):
    assert cause in refusal(*args.split(), write_text("map.txt", ROW), status=2)


@pytest.mark.parametrize(
    ("text", "args", "advice"),
    [
        ("0 0 0", "label", "--land"),
        ("4 2 7", "label", "--land"),
        ("1 0 1", "label --min-cells 2", "--min-cells"),
        ("1 NA 1", "network --nodata-as blocked", "--nodata-as gap"),
        ("1 2 1", "network --land 1 --block 2 --route euclidean", "pass over blocked cells"),
    ],
)
def test_doubtful_answers_come_with_advice(text, args, advice):
    assert advice in run(*args.split(), "-", stdin=text).stderr


def test_a_plain_answer_comes_with_no_warning():
    assert run("network", "-", stdin=ROW).stderr == ""


def test_symbols_need_land():
    assert "'#' '.'" in refusal("label", write_text("cave.txt", "#.#\n..#\n"))
    assert labels_of("cave.txt", "--land", "#").tolist() == [[1, 0, 2], [0, 0, 2]]
    write_text("city.map", "type octile\nheight 1\nwidth 5\nmap\n.GTS@\n")
    assert labels_of("city.map").tolist() == [[1, 1, 0, 2, 0]]
    assert labels_of("city.map", "--block", "G").tolist() == [[1, 0, 0, 2, 0]]


def test_costs():
    write_raster("map.tif", np.uint8([[1, 5, 1], [6, 6, 7]]), nodata=7)
    write_text("costs.csv", "\ufeffClass;Cost\r\n5;10,5\r\n6;1\r\n")
    options = "bridge", "map.tif", "--land", 1, "--moves", 4
    assert ask(*options, "--cost", "costs.csv")["bridge"]["length"] == 315
    for table in "5=10,6..7=1", "5=10,6=1,nodata=1":
        assert ask(*options, "--cost", table, "--nodata-as", "gap")["bridge"]["length"] == 90
    assert "value 6 has no cost" in refusal(*options, "--cost", "5=1")
    assert "value 7 has no cost" in refusal(*options, "--cost", "5,6=1", "--nodata-as", "gap")
    assert "value 1 has no cost" in refusal(*options, "--cost", "5,6=1", "--min-cells", 2)
    assert "costs.csv, line 2: the cost '1,000' may" in refusal(
        *options, "--cost", write_text("costs.csv", '5,1\n6,"1,000"')
    )
    assert ask(*options, "--cost", write_text("costs.csv", "cost,value\n2,5\n9,6"))["bridge"]["length"] == 60

    costs = np.float32([[0, np.nan, 0], [1, 1, 1]])
    assert (
        ask(*options, "--nodata-as", "gap", "--cost-map", write_raster("costs.tif", costs))["bridge"][
            "length"
        ]
        == 90
    )
    assert ask(*options, "--cost-map", "costs.tif")["bridge"] is None
    message = refusal(*options, "--cost-map", write_raster("costs.tif", -costs))
    assert "costs.tif: the gap cell at row 1, column 0 costs -1" in message


def test_summaries_tell_how_the_map_joins_up():
    lines = run(
        "network", "-", "--route", "euclidean", "--cell-size", 100, stdin="1 0 1 0 0 1 0 0 0 1"
    ).stdout.splitlines()
    assert (
        lines[1] == "4 regions with connectivity 4, of 4 cells (4 ha) in all; the largest has 1 cell (1 ha)."
    )
    assert [line.split() for line in lines[4:]] == [["200", "m", "3"], ["300", "m", "2"], ["400", "m", "1"]]
    assert "grows the largest region from 3 to 8 cells" in run("plan", "-", stdin="10111011").stdout


@pytest.mark.parametrize("command", ["label", "network", "network --route euclidean", "breach", "plan"])
def test_threads_change_no_byte(cover, command):
    np.save("map.npy", np.tile(cover, (25, 20)))
    for threads in 1, 3:
        run(
            *command.split(),
            "map.npy",
            "--land",
            1,
            "--threads",
            threads,
            "-o",
            f"{threads}.csv",
            "-o",
            f"{threads}.tif",
        )
    for extension in "csv", "tif":
        assert Path(f"1.{extension}").read_bytes() == Path(f"3.{extension}").read_bytes()


@pytest.mark.parametrize(
    ("problem", "text", "answer"),
    [
        (2146, "3\n1 0 0\n0 0 0\n0 0 1", "3\n"),
        (17472, "\ufeff2 4\r\n1 0 0 1 \r\n\r\n0 0 0 0\r\n", "2\n"),
        (17472, "1 3\n1 0 1", "-1\n"),
        (17472, "1 3\n1 1 1", "-1\n"),
        (16946, "2 11\r00000100000\r11111111111\r", "00000100000\n66666166666\n"),
    ],
)
def test_judge(problem, text, answer):
    assert run("judge", problem, stdin=text).stdout == answer


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the input is empty"),
        ("2\n01\n10", "line 1: '2' is not the size N M"),
        ("2 2\n01\n1", "line 3: this row has 1 cells"),
        ("2 2\n01\n1x", "line 3: 'x' is not 0 or 1"),
        ("1 2\n01\n10", "line 3: there are more rows"),
        ("9000000000 2\n01", "line 1: a map of 9000000000 x 2 cells is too large"),
        ("1000000 1000000\n01", "line 2: this row has 2 cells"),
    ],
)
def test_judge_refuses_bad_input(text, message):
    assert f"standard input, {message}" in refusal("judge", 16946, stdin=text)


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([COMMAND, "label", "-"], input=b"1 0 1", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


@needs_posix
def test_a_terminal_gets_a_progress_bar():
    """The map comes only once the quiet time is over, so the test does not depend on how long work takes."""
    screen, terminal = os.openpty()
    script = f"(sleep 1; echo 1 0 1) | TERM=xterm '{COMMAND}' label -"
    subprocess.run(script, shell=True, check=True, stdout=subprocess.DEVNULL, stderr=terminal)
    os.close(terminal)
    assert b"%" in os.read(screen, 4096)


def test_completions_and_the_man_page():
    for args in ["man"], ["completions", "bash"], ["completions", "zsh"], ["completions", "fish"]:
        assert "min-area" in run(*args).stdout.replace("\\", "")


def test_nearest_leaves_a_lone_regions_row_empty():
    found = ask("nearest", "-", "--max-length", 1, "-o", "out.csv", stdin="1 0 1 0 0 1")
    assert (found["bridge_count"], found["total_length"]) == (2, 2)
    assert Path("out.csv").read_text().splitlines()[1:] == ["1,2,1,0,0,0,2,2", "2,1,1,0,2,0,0,2", "3,,,,,,,"]
    assert pd.read_csv("out.csv")["length"].mean() == 1


def test_each_length_in_a_networks_summary_holds_as_a_limit():
    args = ["network", ROOT / "examples" / "valley.tif", "--land", 41, "--route", "euclidean"]
    rows = re.findall(r"^ +([\d.]+) m +(\d+)$", run(*args).stdout, re.MULTILINE)
    assert len(rows) > 3
    for length, groups in rows:
        assert ask(*args, "--max-length", f"{length}m")["group_count"] == int(groups)
    assert "within 2 m" in run(*args, "--max-length", 2).stdout


def test_all_values_without_a_cost_are_named_at_once():
    args = ["bridge", "-", "--land", 1, "--block", 9, "--route", "cost", "--cost", "0=1"]
    message = refusal(*args, stdin="1 0 7 9\n5 7 3 1")
    assert "the value 7 has no cost" in message
    assert message.endswith("Likewise 3, 5\n")


def test_an_area_without_its_unit_is_doubted():
    assert "5ha" in run("label", "-", "--cell-size", 30, "--min-area", 5, stdin="1 0 1").stderr


def test_the_json_of_a_long_bridge_takes_little_memory():
    np.save("map.npy", np.pad(np.zeros((1, 2_000_000), np.uint8), [(0, 0), (1, 1)], constant_values=1))
    little_memory = capped(DATA=300 << 20)
    assert len(ask("bridge", "map.npy", preexec_fn=little_memory)["bridge"]["cells"]) == 2_000_000
