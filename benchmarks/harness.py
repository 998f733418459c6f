"""What every group of benchmarks uses."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

LANGEVO = (sys.executable, "-m", "langevo_tui")
# A child's peak memory starts from its parent's, so a small process must stand between.
_WEIGH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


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


def langevo(*arguments: object) -> None:
    subprocess.run([*LANGEVO, *map(str, arguments)], check=True, capture_output=True)


def megabytes(*arguments: object) -> float:
    """Run the command, and return its peak memory, or NaN on Windows."""
    if sys.platform == "win32":
        langevo(*arguments)
        return float("nan")
    peak = subprocess.check_output([sys.executable, "-c", _WEIGH, *LANGEVO, *map(str, arguments)])
    return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)
