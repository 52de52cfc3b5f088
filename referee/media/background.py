"""Work on pictures that goes on beside the referee."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

BACKLOG = 6


class Background:
    def __init__(self, patient: bool) -> None:
        """When it falls behind, a `patient` one makes the caller wait, and any other leaves work out."""
        self.failure: Exception | None = None  # no more is done after one
        self._patient = patient
        self._room, self._worker = threading.Semaphore(BACKLOG), ThreadPoolExecutor(1)

    def do(self, work: Callable[[], None]) -> None:
        if self.failure is None and self._room.acquire(blocking=self._patient):
            self._worker.submit(self._try, work)

    def close(self) -> None:
        self._worker.shutdown()

    def _try(self, work: Callable[[], None]) -> None:
        try:
            if self.failure is None:
                work()
        except Exception as error:
            self.failure = error
        finally:
            self._room.release()
