"""The `referee` command."""

import io
import sys

from referee.cli.commands import app
from referee.cli.tuning import tune
from referee.errors import InputError


def main() -> None:
    tune()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name that the terminal cannot show must not stop a game
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(prog_name="referee")
    except InputError as error:
        sys.exit(str(error))
