"""`referee launcher`: a file to double-click, which runs `referee play` in a terminal."""

import os
import re
import shlex
import sys
from pathlib import Path

import platformdirs

from referee.storage.files import EXECUTABLE, save

NAME = "Spit referee"
ARGUMENTS = "-P -m referee play"  # -P: a folder called "referee" on the desktop must not be taken for the program


def make_launcher(folder: Path | None) -> None:
    """By default on the desktop, or at home if there is none."""
    desktop = platformdirs.user_desktop_path()
    suffix, text = launcher_for(sys.platform, sys.executable)
    path = (folder or (desktop if desktop.is_dir() else Path.home())) / (NAME + suffix)
    content = text.encode(errors="surrogateescape")
    is_current = path.is_file() and path.read_bytes() == content and os.access(path, os.X_OK)
    if not is_current and (earlier := save(path, content, EXECUTABLE)):
        print(f"The earlier launcher is now {earlier}")
    print(f"Double-click {path} to play.")
    if suffix == ".desktop":
        print("If it opens as text, right-click it and choose Allow Launching.")


def launcher_for(platform: str, python: str) -> tuple[str, str]:
    """Its suffix and its text. After an error the window stays open, so that the message can be read."""
    if platform == "win32":
        # Code page 65001 is UTF-8, for a user's name in the path.
        lines = ["@echo off", "chcp 65001 >nul", f'"{python.replace("%", "%%")}" {ARGUMENTS} || pause']
        return ".cmd", "\r\n".join(lines) + "\r\n"
    script = f'{shlex.quote(python)} {ARGUMENTS} || {{ echo "Press Enter to close."; read -r line; }}'
    if platform == "darwin":
        return ".command", f"#!/bin/sh\n{script}\n"
    # A desktop entry is unescaped twice: once as a value, and once as a command's argument.
    argument = re.sub(r'["`$\\]', r"\\\g<0>", script).replace("\\", "\\\\").replace("%", "%%")
    lines = ["[Desktop Entry]", "Type=Application", f"Name={NAME}", f'Exec=sh -c "{argument}"', "Terminal=true"]
    return ".desktop", "\n".join([*lines, "Icon=applications-games"]) + "\n"
