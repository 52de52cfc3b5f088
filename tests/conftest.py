"""Fixtures for all tests. Each imports what it needs when it is used, so that a rules test loads no browser."""

import shutil

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.helpers")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Logs, settings, learned decks and cached speech must not land in the developer's own folders."""
    monkeypatch.setenv("SPIT_REFEREE_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture
def browser():
    from tests.helpers.chromium import chromium

    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def review(tmp_path_factory):
    """The folder of a full review of the demo."""
    from referee.media.choice import DEMO
    from tests.helpers.command import referee
    from tests.helpers.samples import ODD_NAME

    out = tmp_path_factory.mktemp("review")
    run = referee("review", DEMO, "--out", out, "--players", ODD_NAME, "=Al", "--clips", "--trace")
    assert run.returncode == 0, run.stderr
    return out


@pytest.fixture
def reviewed_copy(review, tmp_path):
    """The review's log, trace and video, to do with as a test likes."""
    (folder := tmp_path / "match").mkdir()
    for name in ("events.jsonl", "trace.jsonl", "video.mp4"):
        shutil.copy(review / name, folder)
    return folder


@pytest.fixture(scope="session")
def networks():
    from referee.vision.networks import Networks

    return Networks(threads=2)


@pytest.fixture
def egl():
    from simulation.drawing.renderer import can_draw
    from tests.helpers.command import need

    need(can_draw(), "no EGL driver to draw people with: install libegl1, libgl1 and libgl1-mesa-dri")
