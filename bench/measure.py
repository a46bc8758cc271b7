"""Timing contenders in turn, and their peak memory."""

import ctypes
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]
SCRATCH = ROOT / "target" / "bench"
COMMAND = ROOT / "target" / "release" / "landbridge"

Job = Callable[[], object]


def race(jobs: Mapping[str, Job], seconds: float = 1.0, rounds: int = 3) -> dict[str, float]:
    """The median time of each job. They take turns for at least `rounds` rounds and `seconds` in all."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    deadline = time.perf_counter() + seconds
    while rounds > 0 or time.perf_counter() < deadline:
        rounds -= 1
        for name, job in jobs.items():
            start = time.perf_counter()
            result = job()
            times[name].append(time.perf_counter() - start)
            del result
    return {name: statistics.median(samples) for name, samples in times.items()}


def added_megabytes(job: Job) -> float:
    """How far a job raises this process's resident memory. It needs Linux and glibc, and else gives NaN."""

    def status(key: str) -> int:
        return int(re.findall(rf"{key}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024

    try:
        ctypes.CDLL("libc.so.6").malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return float("nan")
    before = status("VmRSS")
    job()
    return (status("VmHWM") - before) / 1e6


def process(args: Sequence[object]) -> tuple[str, float]:
    """A command's output and peak megabytes, by GNU time: a child of ours would inherit our own peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        command = ["time", "-f", "%M", "-o", report.name, *map(str, args)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return output, int(report.read()) * 1024 / 1e6


def reference_raster(name: str) -> Path | None:
    """A real raster, or a line that says that it is skipped."""
    path = Path(os.environ.get("LANDBRIDGE_REFERENCE_DATA", "")) / "rasters" / name
    if path.exists():
        return path
    print(f"\n{name} is skipped: LANDBRIDGE_REFERENCE_DATA does not lead to it.")
    return None


def require_equal(what: str, is_equal: object) -> None:
    if not is_equal:
        raise SystemExit(f"{what}: the answers differ, so nothing is timed")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, row by row as they are measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(f'{x:,.2f}' if isinstance(x, float) else str(x) for x in row)} |", flush=True)
