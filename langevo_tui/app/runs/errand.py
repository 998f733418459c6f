"""Slow work, off the screen's thread."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from langevo_engine.errors import StoppedError

T = TypeVar("T")


class Errand(Generic[T]):
    """Does one job at a time, and skips to the newest of those that are waiting.

    Its thread is a daemon, so that quitting never waits for a compile.
    """

    def __init__(self, report: Callable[[], object]) -> None:
        self.result: T | None = None
        self.failure: Exception | None = None
        self.busy = False
        self._report, self._lock = report, threading.Lock()
        self._next: Callable[[], T] | None = None

    def start(self, job: Callable[[], T]) -> None:
        with self._lock:
            self._next = job
            if not self.busy:
                self.busy = True
                threading.Thread(target=self._work, name="langevo-errand", daemon=True).start()

    def _work(self) -> None:
        more = True
        while more:
            with self._lock:
                job, self._next = self._next, None
            try:
                self.result, self.failure = job() if job else None, None
            except StoppedError:
                pass
            except Exception as error:
                self.failure = error
            with self._lock:
                more = self.busy = self._next is not None
            self._report()
