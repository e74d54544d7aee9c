"""Timing whole processes and calls."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

# A child inherits the peak memory of the process that starts it, so a small one stands between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float = 0.0  # the peak of the largest process
    output: str = ""


Job = Callable[[], Timing]


def process(arguments: Sequence[object], cores: int) -> Job:
    """Run Python with these arguments, pinned to this many cores. Needs Linux."""
    command = [sys.executable, "-c", _WATCHER, sys.executable, *map(str, arguments)]
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    # An installed package is compiled once, not at every start.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def job() -> Timing:
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            env=environment,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        if done.returncode:
            raise SystemExit(done.stderr)
        *output, last = done.stdout.splitlines()
        seconds, megabytes = map(float, last.split())
        return Timing(seconds, megabytes, "\n".join(output))

    return job


def command_job(command: str, benchmark: Path, cores: int = 2) -> Job:
    """Run a command on a benchmark file, with an output folder beside that file."""
    return process(["-m", "harness", command, benchmark, "--output", benchmark.with_suffix("")], cores)


def call(function: Callable[[], object]) -> Job:
    def job() -> Timing:
        start = time.perf_counter()
        function()
        return Timing(time.perf_counter() - start)

    return job


def fastest(*jobs: Job, rounds: int = 3) -> list[Timing]:
    """Return each job's best round. The jobs take turns, so that a slow minute of the machine falls on all of them."""
    return [min(timings) for timings in zip(*([job() for job in jobs] for _ in range(rounds)), strict=True)]


class Finding(NamedTuple):
    case: str
    ours: Timing
    against: str = ""
    other: Timing | None = None
    floor: float = 0.0  # of other / ours
    megabytes: float = math.inf

    @property
    def holds(self) -> bool:
        is_fast = self.other is None or self.other.seconds >= self.floor * self.ours.seconds
        return is_fast and self.ours.megabytes < self.megabytes

    def row(self) -> str:
        memory = f"{self.ours.megabytes:.0f} MB" if self.ours.megabytes else ""
        other = f"{self.against}: {self.other.seconds:.2f} s" if self.other else ""
        ratio = _as_ratio(self.other.seconds / self.ours.seconds) if self.other else ""
        bounds = [_as_ratio(self.floor)] if self.floor else []
        if self.megabytes < math.inf:
            bounds.append(f"under {self.megabytes} MB")
        required = ", ".join(bounds) + ("" if self.holds else " MISSED")
        return f"| {self.case} | {self.ours.seconds:.3f} s | {memory} | {other} | {ratio} | {required} |"


def _as_ratio(speed: float) -> str:
    return f"{speed:.3g}x faster" if speed >= 1 else f"{1 / speed:.3g}x the time"
