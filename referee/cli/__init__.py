"""The `referee` command."""

import io
import sys

from referee.base.errors import InputError, unreadable
from referee.cli.commands import app
from referee.cli.console import as_a_shell_expands
from referee.cli.tuning import tune


def main() -> None:
    tune()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name that the terminal cannot show must not stop a game
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(as_a_shell_expands(sys.argv[1:]), prog_name="referee")
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:  # even asking whether a path exists fails in a locked folder, or for too long a name
        if error.filename is None:
            raise
        sys.exit(str(unreadable(error.filename, error)))
