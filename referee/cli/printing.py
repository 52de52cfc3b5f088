"""Printing that never stops the work."""

import os
import sys


def say(*lines: str) -> None:
    """Once the reader has gone, as `head` does, the rest is printed to nowhere."""
    try:
        print(*lines, sep="\n", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
