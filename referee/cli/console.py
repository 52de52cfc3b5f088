"""What Windows' consoles need: they expand no wildcards, know only double quotes, and can block a program's output."""

import glob
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast


def as_a_shell_expands(arguments: Sequence[str]) -> list[str]:
    """On Windows, with `~` and wildcards expanded. Typer would also expand `$` and `%`, which passwords hold."""
    if sys.platform != "win32":
        return list(arguments)
    expanded = []
    for argument in map(os.path.expanduser, arguments):
        is_pattern = "://" not in argument and ("*" in argument or "?" in argument)
        pattern = argument.replace("[", "[[]")  # brackets are ordinary in a file's name
        expanded += (sorted(glob.glob(pattern)) if is_pattern else []) or [argument]  # noqa: PTH207 (it may be absolute)
    return expanded


def quoted(argument: str) -> str:
    """As it must be typed on this system."""
    if sys.platform != "win32" or shlex.quote(argument) == argument:
        return shlex.quote(argument)
    # A space makes list2cmdline quote it, as signs like & and ' also need.
    return '"' + subprocess.list2cmdline([" " + argument]).removeprefix('" ')


@contextmanager
def printing_in_background() -> Iterator[None]:
    """Selecting text in Windows' console blocks whoever prints to it, and that must not be the referee's thread."""
    with ThreadPoolExecutor(1) as printer:
        out, errors = (cast(TextIO, _Deferred(stream, printer)) for stream in (sys.stdout, sys.stderr))
        with redirect_stdout(out), redirect_stderr(errors):
            yield


class _Deferred:
    def __init__(self, stream: TextIO, printer: Executor) -> None:
        self._stream, self._printer = stream, printer

    def write(self, text: str) -> int:
        self._later(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._later(self._stream.flush)

    def _later(self, work: Any, *arguments: str) -> None:
        try:
            self._printer.submit(work, *arguments)
        except RuntimeError:  # a log handler has kept this stream since the game ended
            work(*arguments)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
