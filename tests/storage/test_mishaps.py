"""The referee is killed, or the disk fills, at random points. EVERY_POINT=1 tries them all, which takes minutes."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest

from referee.review.logged_match import read_match
from referee.storage.archive import Archive
from referee.storage.match_files import LIST, listed
from referee.storage.sweeping import sweep
from tests.helpers.command import referee
from tests.helpers.samples import ROOT, contents, start_of_the_demo

pytestmark = pytest.mark.slow
POINTS = 4  # of each kind of work, for each kind of mishap
THE_USERS_OWN = {"notes.txt": b"mine", "earlier drafts/report.html": b"mine too"}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A home with one review, and a video of another game."""
    folder = tmp_path_factory.mktemp("prepared")
    match, env = folder / "home" / "matches" / "ann-and-bo", os.environ | {"SPIT_REFEREE_HOME": str(folder / "home")}
    first = start_of_the_demo(folder / "first.mp4", 0.2)
    assert referee("review", first, "--out", match, "--players", "Ann", "Bo", env=env).returncode == 0
    for name, data in THE_USERS_OWN.items():
        (match / name).parent.mkdir(exist_ok=True)
        (match / name).write_bytes(data)
    return folder / "home", start_of_the_demo(folder / "second.mp4", 0.3)


@pytest.mark.parametrize("work", ["review", "upload", "correction", "deletion"])
def test_every_match_is_whole_or_absent_and_nothing_is_left_behind(prepared, home, work):
    def run(mishap, nth):
        shutil.rmtree(home)
        shutil.copytree(prepared[0], home)
        command = [sys.executable, "-m", "tests.helpers.mishaps", work, mishap, str(nth), prepared[1]]
        done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
        assert done.returncode in (0, 9), done.stderr
        sweep()
        check(home / "matches", prepared[0] / "matches" / "ann-and-bo", work, (mishap, nth))
        return done.stdout

    changes = range(1, int(run("kill", 10**6).split()[-1]) + 1)
    assert sorted(players_of_each(home / "matches")) == {
        "correction": [("Bo", "Ann")],
        "deletion": [],
    }.get(work, [("Ann", "Bo"), ("Cy", "Di")])
    chance = random.Random(work)
    for mishap in ("kill", "full"):
        for nth in changes if os.environ.get("EVERY_POINT") else chance.sample(changes, min(POINTS, len(changes))):
            run(mishap, nth)


def players_of_each(root):
    return [match.players for folder in Archive(root).folders() if (match := read_match(folder)).video_name]


def check(root, original, work, when):
    left = {name: data for name, data in contents(root).items() if data is not False}
    assert not list(root.parent.rglob(".*")), when
    assert {name: left.pop(f"ann-and-bo/{name}") for name in THE_USERS_OWN} == THE_USERS_OWN, when
    for folder in {log.parent for log in root.rglob("events.jsonl")}:
        own = {name: left.pop(f"{folder.relative_to(root)}/{name}") for name in ["events.jsonl", *listed(folder)]}
        if b'"video"' not in own["events.jsonl"]:  # the match on the table, in which nothing was played
            continue
        assert set(json.loads(left.pop(f"{folder.relative_to(root)}/{LIST}"))["files"]) | {"events.jsonl"} == set(own)
        assert ("video.mp4" in own, b'"type": "end"' in own["events.jsonl"]) == (True, True), when
        if "Ann" in (match := read_match(folder)).players:
            assert all(data.startswith((original / name).read_bytes()) for name, data in own.items()), when
            assert match.played == read_match(original).played, when
    assert left == {}, when
    assert work == "deletion" or any(b"Ann" in log.read_bytes() for log in root.rglob("events.jsonl")), when
