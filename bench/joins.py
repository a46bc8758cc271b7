"""`join` and `restore` on the reference cases: their quality and time, beside `network` and `plan`."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from measure import COMMAND, SCRATCH, print_table, process, require_equal
from scipy import ndimage

Case = dict[str, Any]


@dataclass
class Result:
    """One case, solved. For `restore` the amounts are land cells, and the shares are of the gain."""

    case: Case
    answer: float
    bound: float
    seconds: float
    megabytes: float

    @property
    def shortfall(self) -> float:
        """How much worse than the best known, as a share; below 0 if it is better."""
        best = self.case["best"]
        if "before" in self.case:
            return (best - self.answer) / max(best - self.case["before"], 1)
        return self.answer / best - 1

    @property
    def gap(self) -> float:
        if "before" in self.case:
            return (self.bound - self.answer) / max(self.answer - self.case["before"], 1)
        return self.answer / self.bound - 1


def timed(args: Sequence[object]) -> tuple[dict[str, Any], float, float]:
    start = time.perf_counter()
    output, megabytes = process([COMMAND, *args, "--json"])
    return json.loads(output), time.perf_counter() - start, megabytes


def solve(case: Case, folder: Path) -> Result:
    question, name, *options = case["command"].split()
    facts, seconds, megabytes = timed([question, folder / name, *options])
    if question == "join":
        answer, bound = facts["cost"], facts["cost_bound"]
        is_possible = bound <= case["best"] and answer >= case["bound"]
    else:
        answer = facts["joined_cells"]
        bound = round(answer * facts["area_bound"] / facts["joined_area"])
        is_possible = bound >= case["best"] and answer <= case["bound"]
    require_equal(case["command"], is_possible)
    return Result(case, answer, bound, seconds, megabytes)


def exact_or_greedy(case: Case, folder: Path) -> tuple[object, object]:
    """What `network` or `plan` makes of a case, in the same measure, and its seconds."""
    question, name, *words = case["command"].split()
    options = dict(zip(words[::2], words[1::2], strict=True))
    if "--cost" in options:
        return "", ""
    budget, start = options.pop("--budget", None), options.pop("--from", None)
    older = ["network"] if question == "join" else ["plan", "--steps", budget]
    args = [*older, folder / name, *(word for pair in options.items() for word in pair)]
    facts, seconds, _ = timed(args)
    process([COMMAND, *args, "-o", SCRATCH / "opened.npy", "--overwrite"])
    after = np.load(SCRATCH / "opened.npy")
    if question == "join":
        return f"{np.count_nonzero(after == 2):,}", seconds
    labels, _ = ndimage.label(
        (after == 1) | (after == 2), np.ones((3, 3)) if facts["connectivity"] == 8 else None
    )
    land = np.bincount(labels[after == 1])
    return f"{land[labels[tuple(map(int, start.split(',')))]] if start else land.max():,}", seconds


def case_rows(results: Sequence[Result], folder: Path) -> Iterator[list[object]]:
    for result in results:
        if result.case["kind"] != "small":
            _, name, *options = result.case["command"].split(" --cost")[0].split()
            amounts = [f"{amount:,.0f}" for amount in (result.answer, result.bound, result.case["best"])]
            label = " ".join([Path(name).stem, *options])
            yield [
                label,
                *amounts,
                result.seconds,
                round(result.megabytes),
                *exact_or_greedy(result.case, folder),
            ]


def kind_rows(results: Sequence[Result]) -> Iterator[list[object]]:
    for kind in dict.fromkeys(result.case["kind"] for result in results):
        own = [result for result in results if result.case["kind"] == kind]
        yield [
            kind,
            len(own),
            sum(result.shortfall <= 0 for result in own),
            sum(result.gap == 0 for result in own),
            f"{max(result.shortfall for result in own):.2%}",
            f"{max(result.gap for result in own):.2%}",
            max(result.seconds for result in own),
        ]


def reference_cases(question: str) -> None:
    if not (data := os.environ.get("LANDBRIDGE_REFERENCE_DATA")):
        print(f"\nThe cases of {question} are skipped: LANDBRIDGE_REFERENCE_DATA is not set.")
        return
    folder = Path(data) / "joins"
    cases = json.loads((folder / "cases.json").read_text())
    results = [solve(case, folder) for case in cases if case["command"].startswith(question)]
    header = ["cases", "count", "best known", "proven", "worst shortfall", "widest gap", "most seconds"]
    print_table(f"{question}, by kind", header, kind_rows(results))
    older = "network" if question == "join" else "plan"
    header = ["case", "answer", "bound", "best known", "seconds", "MB", older, "its seconds"]
    print_table(f"{question}, beside {older}", header, case_rows(results, folder))
