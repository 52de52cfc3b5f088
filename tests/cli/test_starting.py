"""What a newcomer meets first: the help, and the launcher."""

import configparser
import re
import shlex
import subprocess

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from referee.cli.commands import app
from referee.cli.help import EXAMPLES
from referee.cli.launcher import launcher_for
from tests.helpers.command import referee, refused

COMMANDS = get_command(app).commands


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_has_examples_and_no_types(command):
    text = CliRunner().invoke(app, [*command, "--help"], prog_name="referee").output
    assert re.search(r"Examples:\n +referee \w", text)
    assert not re.search(r"<\w+>|\b(int|str|float|None|INTEGER|Path)\b|[a-z]\.\.\.$", text, re.MULTILINE)


@pytest.mark.parametrize("example", [line for lines in EXAMPLES.values() for line in lines if "--help" not in line])
def test_each_example_is_a_real_command(example):
    name, *arguments = shlex.split(example)
    assert COMMANDS[name].make_context(name, arguments).args == []


@pytest.fixture
def python(tmp_path):
    """Stands for Python, in a folder with an awkward name. It prints its arguments, and fails."""
    path = tmp_path / """Zoë's "100%" $HOME `x` \\n""" / "python"
    path.parent.mkdir()
    path.write_text('#!/bin/sh\necho "$@"\nexit 1\n')
    path.chmod(0o755)
    return str(path)


def as_a_desktop_reads(entry):
    """By the Desktop Entry Specification."""
    (parser := configparser.RawConfigParser()).read_string(entry)
    value = re.sub(r"\\(.)", lambda m: {"\\": "\\", "n": "\n"}[m[1]], parser["Desktop Entry"]["Exec"])
    program, argument = re.fullmatch(r'([^"]+)"((?:[^"`$\\%]|\\.|%%)*)"', value).groups()
    return [*program.split(), re.sub(r"\\(.)", r"\1", argument).replace("%%", "%")]


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_launcher_starts_the_game_and_waits_after_an_error(python, platform):
    _, text = launcher_for(platform, python)
    command = as_a_desktop_reads(text) if platform == "linux" else ["sh", "-c", text]
    run = subprocess.run(command, input="\n", capture_output=True, text=True)
    assert run.stdout == "-P -m referee play\nPress Enter to close.\n"


def test_windows_launcher_keeps_a_percent_sign_in_the_path():
    suffix, text = launcher_for("win32", r"C:\Users\Zoë 100%\python.exe")
    assert (suffix, text.split("\r\n")[2]) == (".cmd", r'"C:\Users\Zoë 100%%\python.exe" -P -m referee play || pause')


@pytest.mark.slow
def test_the_launcher_is_made_once_and_can_be_run(tmp_path):
    runs = [referee("launcher", "--out", tmp_path) for _ in range(2)]
    (made,) = tmp_path.iterdir()
    assert str(made) in runs[1].stdout
    assert made.stat().st_mode & 0o100
    refused(referee("launcher", "--out", made), made.name)
