"""Spreads a large job over the machine's cores, with a progress bar in a terminal."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar
lazy import signal
lazy from concurrent.futures import ProcessPoolExecutor

lazy from rich.console import Console
lazy from rich.progress import track

T = TypeVar("T")
R = TypeVar("R")

_WORTH_PROCESSES = 60  # fewer items are done before the processes have started
_WORTH_A_BAR = 500


def in_parallel[T, R](work: Callable[[T], R], items: Sequence[T], description: str) -> list[R]:
    workers = min(_cores(), len(items) // _WORTH_PROCESSES + 1)
    if workers < 2:
        return list(_with_progress(map(work, items), len(items), description))

    first = work(items[0])  # loads the checks and their data once, where processes are forked
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        others = pool.map(work, items[1:], chunksize=25)
        return [first, *_with_progress(others, len(items) - 1, description)]
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else min(os.cpu_count() or 1, 32)


def _with_progress[R](results: Iterable[R], total: int, description: str) -> Iterable[R]:
    if total < _WORTH_A_BAR or not sys.stderr.isatty():
        return results
    return track(results, description, total, console=Console(stderr=True), transient=True)
