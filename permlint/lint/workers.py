"""Worker processes that import nothing from the current folder, and do not outlive the run.

The standard pools lose every pending item when one worker is killed.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from permlint.errors import Terminated

# A fork starts at once, with the checks loaded. Elsewhere it is unsafe or absent.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_INTERRUPTIONS: frozendict[int, type[BaseException]] = frozendict(
    {signal.SIGINT: KeyboardInterrupt, signal.SIGTERM: Terminated}
)


@contextmanager
def in_workers[T, R](
    work: Callable[[T], R], items: Sequence[T], count: int, lost: Callable[[T, str], R]
) -> Iterator[Iterator[tuple[int, R]]]:
    """Each item's index and result, as they come. `work` must change nothing, since it can be killed."""
    pool = _Pool(work, items)
    usual = {number: signal.signal(number, pool.interrupt) for number in _INTERRUPTIONS}
    try:
        for first in range(count):
            pool.start(range(first, len(items), count))
        yield pool.answers(lost)
    finally:
        pool.stop()
        for number, handler in usual.items():
            signal.signal(number, handler)


class _Pool[T, R]:
    def __init__(self, work: Callable[[T], R], items: Sequence[T]) -> None:
        self._work, self._items = work, items
        self._owing: dict[Any, tuple[BaseProcess, range]] = {}  # by the pipe that a worker answers on
        self._is_starting = False
        self._deferred = 0

    def interrupt(self, number: int, _: object = None) -> None:
        """A signal waits while a worker starts, or that worker would be left behind."""
        if not self._is_starting:
            raise _INTERRUPTIONS[number]
        self._deferred = number

    def start(self, indexes: range) -> None:
        if not indexes:
            return
        background: Any = multiprocessing.get_context(START_METHOD)
        reader, writer = background.Pipe(duplex=False)
        share = [self._items[index] for index in indexes]
        arguments = (self._work, share, writer, [reader, *self._owing], os.getcwd())
        process = background.Process(target=_serve, args=arguments, daemon=True)
        self._is_starting = True
        with writer, chdir(sys.base_prefix):  # a new interpreter imports from the folder that it starts in
            process.start()
        self._owing[reader] = process, indexes
        self._is_starting = False
        if self._deferred:
            self.interrupt(self._deferred)

    def answers(self, lost: Callable[[T, str], R]) -> Iterator[tuple[int, R]]:
        while self._owing:
            reader: Any
            for reader in wait(list(self._owing)):
                process, indexes = self._owing[reader]
                try:
                    result = reader.recv()
                except EOFError, OSError:
                    self._end(reader)
                    result = lost(self._items[indexes[0]], _cause(process))
                    self.start(indexes[1:])
                else:
                    self._owing[reader] = process, indexes[1:]
                    if len(indexes) == 1:
                        self._end(reader)
                yield indexes[0], result

    def stop(self) -> None:
        for reader in list(self._owing):
            self._end(reader)

    def _end(self, reader: Any) -> None:
        process, _ = self._owing[reader]
        process.kill()
        process.join()
        del self._owing[reader]
        reader.close()


def _serve[T](
    work: Callable[[T], object], items: list[T], writer: Any, readers: list[Any], folder: str
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for reader in readers:  # so that the pipe breaks if the parent is killed
        reader.close()
    os.chdir(folder)
    with suppress(BrokenPipeError):
        for item in items:
            writer.send(work(item))


def _cause(process: BaseProcess) -> str:
    status = process.exitcode or 0
    if status < 0:
        return f"its process was killed by signal {-status}, perhaps for lack of memory"
    return f"its process ended with status {status}"
