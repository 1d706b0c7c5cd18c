"""Spreads a large job over the machine's cores, with a progress bar in a terminal."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

lazy from rich.console import Console
lazy from rich.progress import Progress

lazy from permlint.lint.workers import in_workers

_WORTH_PROCESSES = 60  # fewer items are done before the processes have started
_WORTH_A_BAR = 100
_MOST_WORKERS = 32


def in_parallel[T, R](
    work: Callable[[T], R], items: Sequence[T], description: str, lost: Callable[[T, str], R]
) -> list[R]:
    """Each item's result, in order. Where a worker dies, `lost` makes one from the item and the cause."""
    workers = min(os.process_cpu_count() or 1, len(items) // _WORTH_PROCESSES + 1, _MOST_WORKERS)
    if workers < 2:
        return list(_with_progress(map(work, items), len(items), description))
    with in_workers(work, items, workers, lost) as answers:
        results = dict(_with_progress(answers, len(items), description))
    return [results[index] for index in range(len(items))]


def _with_progress[R](results: Iterable[R], total: int, description: str) -> Iterator[R]:
    if total < _WORTH_A_BAR or not sys.stderr.isatty():
        yield from results
        return
    # Refreshing by itself takes a thread, beside which a fork is unsafe.
    with Progress(console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task(description, total=total)
        for done, result in enumerate(results):
            bar.update(task, completed=done, refresh=done % (total // 100) == 0)
            yield result
