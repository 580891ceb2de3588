"""What the comparison scripts share."""

import statistics
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def run(*command: str, timeout: float | None = None) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=timeout).stdout


def median_time(work: Callable[[], T], runs: int, before: Callable[[], object] = lambda: None) -> tuple[float, T]:
    """The median wall time of some runs, and the last one's result."""
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def report(work: str, ours: float, peer: str, theirs: float, finished: bool = True) -> None:
    more = " " if finished else ">"
    line = f"{work:36} nocomm {ours:8.4f} s   {peer:22}{more}{theirs:8.3f} s  {more}{theirs / ours:8.2f}x"
    print(line, flush=True)
