"""The judge's input as a file, and the explanation of `--show`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, ROOT, refusal, run, write_text
from scipy import ndimage


def explained(problem, rows):
    rows = rows.split()
    header = f"{len(rows)}" if problem == 2146 else f"{len(rows)} {len(rows[0])}"
    text = "\n".join([header, *rows])
    result = run("judge", problem, "--show", stdin=text)
    assert result.stdout == run("judge", problem, stdin=text).stdout
    return result.stdout, result.stderr


def drawing_of(explanation, rows):
    return np.array([line.split()[1:] for line in explanation.splitlines()[1 : 1 + rows]])


def test_the_input_may_be_a_file():
    assert run("judge", 2146, write_text("in.txt", "2\n1 0\n0 1\n")).stdout == "1\n"
    assert run("judge", 2146, "-", stdin="2\n1 0\n0 1\n").stdout == "1\n"
    assert "bad.txt, line 2: '7' is not 0 or 1" in refusal("judge", 2146, write_text("bad.txt", "1\n7\n"))
    assert "absent.txt" in refusal("judge", 2146, "absent.txt")


@pytest.mark.parametrize("shape", [(1, 1), (333, 99), (4096, 7), (3, 40_000)])
def test_a_breach_map_is_read_and_written_in_batches(shape):
    walls = np.random.default_rng(16946).random(shape) < 0.45
    labels = np.pad(ndimage.label(~walls)[0], 1)
    sizes = np.r_[0, np.bincount(labels.ravel())[1:]]
    sides = np.sort([labels[:-2, 1:-1], labels[2:, 1:-1], labels[1:-1, :-2], labels[1:-1, 2:]], axis=0)
    digits = walls * (1 + (sizes[sides] * (np.diff(sides, axis=0, prepend=0) != 0)).sum(axis=0)) % 10
    text, expected = (
        "".join("".join(map(str, row)) + "\n" for row in rows) for rows in (walls.view("u1"), digits)
    )
    for file in [], ["-"]:
        assert run("judge", 16946, *file, stdin=f"{shape[0]} {shape[1]}\n{text}").stdout == expected


def test_the_shortest_bridge_is_shown_among_the_candidates():
    answer, explanation = explained(2146, "10011 00000 00000 00000 00001")
    assert answer == "2\n"
    assert " ".join(drawing_of(explanation, 5)[0]) == "A * * B B"
    assert "  A at 0,0 to B at 0,3, length 2: taken\n  B at 0,4 to C at 4,4, length 3\n\n" in explanation


def test_a_network_lists_the_candidates_that_it_takes_and_those_that_it_does_not():
    answer, explanation = explained(17472, "110011 100000 100000 100001 111001")
    assert answer == "4\n"
    assert re.findall(r"length 2: (.*)", explanation) == ["taken", "taken", "already joined"]
    assert (drawing_of(explanation, 5) == "*").sum() == 4
    assert "total length: 2 + 2 = 4." in explanation


@pytest.mark.parametrize(
    ("problem", "rows", "reason"),
    [
        (2146, "11 00", "fewer than two regions"),
        (17472, "000", "0 regions.\n\nNo bridge can be built"),
        (17472, "100101", "2 groups, so the answer is -1:\n  A, B\n  C\n"),
        (17472, "100101", "needs 2:\n  B at 0,3 to C at 0,5, length 1\n"),
        (17472, "100 000 001", "There is no candidate"),
        (17472, "100 000 001", "No row or column leads from one group to another"),
    ],
)
def test_minus_one_comes_with_its_reason(problem, rows, reason):
    answer, explanation = explained(problem, rows)
    assert answer == "-1\n"
    assert reason in explanation


@pytest.mark.parametrize("seed", range(10))
def test_the_listed_candidates_replay_to_the_answer(seed):
    land = np.random.default_rng(seed).random((8, 9)) < 0.13
    answer, explanation = explained(17472, " ".join("".join(map(str, row)) for row in land.astype(int)))
    drawing = drawing_of(explanation, 8)
    group = {name: name for name in drawing[land]}
    lengths, total = [], 0
    for line in re.findall(r"(\w+) at (\d),(\d) to (\w+) at (\d),(\d), length (\d): (.*)", explanation):
        start, row, col, end, end_row, end_col, length, verdict = line
        assert (drawing[int(row), int(col)], drawing[int(end_row), int(end_col)]) == (start, end)
        assert verdict == ("already joined" if group[start] == group[end] else "taken")
        total += int(length) * (verdict == "taken")
        group = {name: group[start] if own == group[end] else own for name, own in group.items()}
        lengths.append(int(length))
    assert lengths == sorted(lengths) != []
    assert int(answer) == (total if len({*group.values()}) == 1 else -1)


def test_each_wall_shows_its_sum():
    answer, explanation = explained(16946, "000001 000010 110111")
    assert answer.splitlines()[1] == "000020"
    assert " ".join(drawing_of(explanation, 3)[1]) == "A A A A # B"
    assert "  A: 10 cells\n  B: 1 cell\n" in explanation
    assert "  1,4: 1 + 10 (A) + 1 (B) = 12, printed as 2\n" in explanation
    assert "  2,1: 1 + 10 (A) = 11, printed as 1\n" in explanation


def test_no_two_regions_share_a_name():
    walls = np.random.default_rng(1).random((30, 30)) < 0.6
    _, explanation = explained(16946, " ".join("".join(map(str, row)) for row in walls.astype(int)))
    drawing = drawing_of(explanation, 30)
    labels, count = ndimage.label(~walls)
    assert len({*zip(drawing.ravel(), labels.ravel(), strict=True)}) == len({*drawing.ravel()}) == count + 1
    sizes = re.findall(r"^  ([A-Z]+): (\d+) cell", explanation, re.MULTILINE)
    assert [name for name, _ in sizes[25:28]] == ["Z", "AA", "AB"]
    assert all((drawing == name).sum() == int(size) for name, size in sizes)
    assert f"  and {count - len(sizes)} more\n" in explanation


def test_a_large_map_is_explained_in_a_few_screens():
    _, explanation = explained(16946, " ".join(["01" * 150] * 200))
    assert "(only the first 100 rows and 100 columns)" in explanation
    assert len(explanation.splitlines()) < 200


@pytest.mark.parametrize(
    ("problem", "solution", "status", "words"),
    [
        (2146, ["landbridge", "judge", "2146"], 0, "No difference"),
        (17472, ["echo", "-1"], 1, "your program prints -1"),
        (16946, ["tail", "-n", "+2"], 1, "A wall counts itself"),
    ],
)
def test_the_manuals_loop_finds_a_wrong_solution(problem, solution, status, words):
    [script] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "baekjoon.md").read_text(), re.DOTALL)
    write_text("check.py", script.replace("range(500)", "range(15)"))
    environment = {**os.environ, "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "check.py", str(problem), *solution]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, words in result.stdout + result.stderr) == (status, True)
