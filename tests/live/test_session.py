"""A live session, driven by the commands that a page sends, on the demo served as a camera stream."""

import subprocess
from contextlib import closing, contextmanager
from itertools import count

import numpy as np
import pytest

from referee.judge import events
from referee.judge.changes import Changes
from referee.live import commands
from referee.live.cameras import no_camera
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.media.camera import Camera
from referee.media.choice import DEMO
from referee.media.devices import device_for
from referee.media.frame import Frame
from referee.media.recording import recordings_in
from referee.media.video import Video
from referee.rules.house import PRESETS
from referee.storage.archive import Archive
from referee.storage.logfile import read_log
from referee.storage.settings import Settings
from simulation.stream import Stream, served
from tests.helpers.command import COMMAND, referee, refused, until
from tests.helpers.logs import log_of, of_type
from tests.helpers.written import a_round


@pytest.fixture
def resumed(tmp_path, networks):
    """Takes up the match in `tmp_path`, before a camera that shows a round in play."""

    @contextmanager
    def session(told):
        with served(Stream(Video(DEMO, 6, 7).frames())) as stream:
            camera, storage = Camera(device_for(stream.address)), Storage(Archive(tmp_path))
            with closing(
                LiveSession(Settings(), networks, camera, None, storage, lambda t, text: told.append(text), tmp_path)
            ) as live:
                yield live

    return session


def obey(session, command):
    done = session.link.tell(command)
    session.serve_commands()
    return done.result()


@pytest.mark.slow
def test_a_finished_match_keeps_its_names_and_rules_and_the_next_has_the_new_ones(tmp_path, resumed):
    round_end = a_round().write(events.Live()).save(tmp_path).only("round_end")
    with resumed([]) as session:
        obey(session, commands.Correct(match=1, id=round_end.id, changes=Changes(cards=(0, 52))))
        obey(session, commands.ChangeSettings(Settings(players=("Cy", "Di"), rules=PRESETS["pairs"])))
        finished = session.link.snapshot.state
        obey(session, commands.Rematch())
        following = session.link.snapshot.state
    assert (finished.phase, finished.players) == ("over", ("Blue", "Red"))
    assert (read_log(tmp_path).state.players, of_type(log_of(tmp_path), "settings")) == (("Blue", "Red"), [])
    assert (following.players, following.rules) == (("Cy", "Di"), PRESETS["pairs"])


@pytest.mark.slow
def test_a_match_that_was_paused_and_recording_is_taken_up_so(tmp_path, resumed):
    a_round().write(events.Live(), events.RecordingSwitched(on=True), events.Break(type="pause")).save(tmp_path)
    with resumed(told := []) as session:
        until(lambda: session.step() or session.link.snapshot.still, poll=0)
        paused = session.link.snapshot.state
        assert (paused.paused, paused.recording, recordings_in(tmp_path)) == (True, True, [])
        obey(session, commands.Pause(paused=False))
        until(lambda: session.step() or list(tmp_path.glob("video*.mp4")), poll=0)
    assert "This match was being recorded, so the recording goes on." in told
    assert len(recordings_in(tmp_path)) == 1


def test_a_snapshot_does_not_change_once_it_is_published(tmp_path, resumed):
    foul = a_round().save(tmp_path).only("foul")
    with resumed([]) as session:
        before = session.link.snapshot
        obey(session, commands.Correct(match=1, id=foul.id, changes=Changes(overruled=True)))
        after = session.link.snapshot
    assert (foul in before.events, foul in after.events, len(after.events) - len(before.events)) == (True, False, 1)


@pytest.mark.slow
def test_while_a_match_is_on_offer_its_round_is_left_alone_and_a_fresh_deal_starts_a_new_match(tmp_path, networks):
    def watched(second):
        """The state once the table of that second of the demo has been in view for a while."""
        picture = next(Video(DEMO, second).frames()).picture
        for _ in range(3):
            camera.deliver(next(times), picture)
            session.step()
        return session.link.snapshot.state

    a_round().write(events.Live()).save(tmp_path)
    archive, camera, before = Archive(tmp_path), no_camera(), log_of(tmp_path)
    settings, offer = Settings(players=("Cy", "Di")), archive.unfinished()
    with closing(LiveSession(settings, networks, camera, None, Storage(archive), print, offer=offer)) as session:
        times = count(camera.now + 1)
        assert watched(7).phase == "waiting"
        fresh = watched(0)
    assert (fresh.phase, fresh.rounds, fresh.players, log_of(tmp_path)) == ("dealt", 0, ("Cy", "Di"), before)


@pytest.mark.slow
def test_resume_takes_a_match_up_without_looking_at_the_table(tmp_path):
    def first_line(*options):
        command = [*COMMAND, "play", "--camera", stream.address, "--out", tmp_path, "--no-page", *options]
        logs = len(list(tmp_path.rglob("*.jsonl")))
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                until(lambda: of_type(log_of(tmp_path), "restart") or len(list(tmp_path.rglob("*.jsonl"))) > logs)
                return process.stdout.readline()
            finally:
                process.kill()

    a_round().write(events.Live()).save(tmp_path)
    before = log_of(tmp_path)
    with served(Stream([Frame(0, np.zeros((120, 160, 3), np.uint8))])) as stream:
        assert "if the cards are as they were left" in first_line()
        assert log_of(tmp_path) == before
        others = referee("play", "--camera", stream.address, "--out", tmp_path, "--resume", "--players", "Cy", "Di")
        refused(others, "other players")
        assert first_line("--resume") == "Carrying on with the match of Blue and Red.\n"
    assert log_of(tmp_path)[len(before)]["type"] == "restart"
