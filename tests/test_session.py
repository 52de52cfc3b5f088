"""A live session, driven by the commands that a page sends, on the demo served as a camera stream."""

from contextlib import closing, contextmanager

import pytest
from conftest import log_of, of_type, until
from written import a_round

from referee.judge import events
from referee.judge.changes import Changes
from referee.live import commands
from referee.live.archive import Archive
from referee.live.match import Storage
from referee.live.session import LiveSession
from referee.live.settings import Settings
from referee.record.logfile import read_log
from referee.record.recording import recordings_in
from referee.rules.house import PRESETS
from referee.simulation.stream import Stream, served
from referee.sources.camera import Camera
from referee.sources.choice import DEMO
from referee.sources.devices import device_for
from referee.sources.video import Video


@pytest.fixture
def resumed(tmp_path, networks):
    """Takes up the match in `tmp_path`, before a camera that shows a round in play."""

    @contextmanager
    def session(told):
        with served(Stream(Video(DEMO, 6, 7).frames())) as stream:
            camera, storage = Camera(device_for(stream.address)), Storage(Archive(tmp_path))
            with closing(LiveSession(Settings(), networks, camera, None, storage, told.append, tmp_path)) as live:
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
