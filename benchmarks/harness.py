"""What every group of benchmarks uses."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

LANGEVO = (sys.executable, "-m", "langevo_tui")


class Finding(NamedTuple):
    """One line of the report."""

    name: str
    value: float
    unit: str
    target: str = ""


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best wall-clock time of a few runs. Noise only ever adds time."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


def langevo(*arguments: object) -> float:
    """Run the command, and return its peak memory in MB where the system reports it."""
    command = [*LANGEVO, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = float("nan")
    if hasattr(os, "wait4"):
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak
