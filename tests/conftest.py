import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from referee.simulation.printing import printed
from referee.vision.networks import Networks

ROOT = Path(__file__).parents[1]
PHOTOS = ROOT / "fixtures" / "photos"
SHARED = ROOT.parent / "shared"
DEMO_TRUTH = json.loads((ROOT / "fixtures" / "demo-round.json").read_text())["events"]
COMMAND = [sys.executable, "-m", "referee"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_folders(tmp_path_factory):
    """Logs, learned decks and cached speech must not land in the developer's own folders."""
    os.environ["SPIT_REFEREE_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def networks():
    return Networks(threads=2)


@cache
def plain_deck():
    """A deck that needs no installed art or fonts."""
    return printed(np.random.default_rng(2))


def referee(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def plays(events):
    kinds = ("spit", "play", "late", "foul", "take_back")
    return [(e["type"], e["player"], e["card"], e["pile"]) for e in events if e["type"] in kinds]


def refused(run, *words):
    """Checks for one plain sentence that has these words in it."""
    assert run.returncode == 1, run.stderr
    assert len(run.stderr.strip().splitlines()) == 1, run.stderr
    for word in words:
        assert word in run.stderr


def need(present, why):
    """Skips without something optional, except in CI, which installs it all."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(why)
