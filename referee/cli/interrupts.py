"""Ctrl-C and a closed terminal, taken between frames so that every file is left whole."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

CONSOLE_CLOSED = 2  # Windows' number for it. Those for logging off and shutting down are higher.
WINDOWS_WAITS = 4.5  # seconds, of the five that it gives a program whose console has been closed


@contextmanager
def interruptible(stop: threading.Event) -> Iterator[None]:
    """The first Ctrl-C sets `stop`; a second ends the program as usual. A closing terminal may hang up twice."""

    def interrupted(number: int, _: object) -> None:
        stop.set()
        if number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, before[number])

    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    # One that is ignored was meant to be, as by nohup.
    before = {
        n: signal.signal(n, interrupted) for n in numbers if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN
    }
    try:
        with _stopping_with_the_console(stop):
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _stopping_with_the_console(stop: threading.Event) -> Iterator[None]:
    """Windows ends the program as soon as this handler returns, so it waits until the files are closed."""
    if sys.platform == "win32":
        finished = threading.Event()

        def closed(event: int) -> bool:
            if event >= CONSOLE_CLOSED:
                stop.set()
                finished.wait(WINDOWS_WAITS)
            return event >= CONSOLE_CLOSED

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(closed)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            finished.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
