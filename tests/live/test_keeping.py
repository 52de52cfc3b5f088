"""What a live session keeps: through a full disk, a crash, a second referee and a clock that is put back."""

import errno
import shutil
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from referee.base.errors import InputError
from referee.judge import events
from referee.live import commands
from referee.media.choice import DEMO
from referee.media.video import Video
from referee.storage.archive import Archive
from referee.storage.correcting import wall_clock
from referee.storage.match_files import delete_footage, video_bytes
from referee.storage.settings import Settings
from tests.helpers.filmed import FilmCamera, Watching
from tests.helpers.logs import log_of, of_type
from tests.helpers.samples import FOUL
from tests.helpers.written import a_round

pytestmark = pytest.mark.slow


@pytest.fixture
def disk(monkeypatch):
    """While `full` is set, no folder can be made and no file opened for writing."""

    class Disk:
        full = False

    def refusing(method, writes):
        def checked(path, *arguments, **options):
            if Disk.full and writes(path, *arguments):
                raise OSError(errno.ENOSPC, "No space left on device")
            return method(path, *arguments, **options)

        return checked

    monkeypatch.setattr(Path, "open", refusing(Path.open, lambda path, mode="r", *_: mode not in ("r", "rb")))
    monkeypatch.setattr(Path, "mkdir", refusing(Path.mkdir, lambda path, *_: not path.exists()))
    return Disk


def test_matches_that_begin_and_end_on_a_full_disk_are_saved_whole_once_there_is_room(networks, disk):
    disk.full = True
    with closing(Watching(FilmCamera(), networks, None)) as watching:
        watching.run_to(5)
        first = watching.session.match.judge.lines
        watching.obey(commands.Rematch(players=("Cy", "Di")))
        watching.run_to(8)
        assert Archive(None).folders() == []
        disk.full = False
        watching.wait(0.1)
    logs = {log[0]["players"][0]: log for log in map(log_of, Archive(None).folders())}
    assert ([line["id"] for line in logs["Blue"]], logs["Blue"][-1]["type"]) == (list(range(len(first))), "end")
    assert (len(of_type(logs["Blue"], "spit")), logs["Cy"][-1]["type"]) == (2, "end")
    assert any("saved after all" in text for text in watching.printed)


def test_a_log_whose_folder_has_gone_is_written_afresh(networks, tmp_path):
    with closing(Watching(FilmCamera(), networks, tmp_path / "stick")) as watching:
        watching.run_to(2)
        shutil.rmtree(tmp_path / "stick")
        (tmp_path / "stick").touch()
        watching.run_to(5)
    (folder,) = Archive(None).folders()
    assert [event["type"] for event in of_type(log_of(folder), "start", "deal", "spit")] == [
        "start",
        "deal",
        "spit",
        "spit",
    ]


def test_a_second_referee_is_not_offered_the_match_of_the_first(networks, tmp_path):
    first = Watching(FilmCamera(), networks, tmp_path).run_to(5)
    assert Archive(tmp_path).unfinished() is None
    first.crash()
    offer = Archive(tmp_path).unfinished()
    with (
        closing(Watching(FilmCamera(), networks, tmp_path, offer=offer)) as late,
        closing(Watching(FilmCamera(), networks, tmp_path, resumed=offer.folder)),
        pytest.raises(InputError, match="it has been taken up"),
    ):
        late.obey(commands.AnswerOffer(resume=True))


@pytest.mark.parametrize(("second", "taken_up"), [(7, True), (0, False), (44, False)])
def test_with_no_page_a_match_is_taken_up_if_the_table_is_as_it_was_left(networks, tmp_path, second, taken_up):
    Watching(FilmCamera(), networks, tmp_path).run_to(7).crash()
    later = wall_clock() + timedelta(minutes=30)  # as the clock had it, before it was put back
    a_round().write(events.Live(when=later), events.MatchEnd(player=0, sure=True)).save(tmp_path / "finished")

    camera = FilmCamera(Video(DEMO, second).frames())
    with closing(Watching(camera, networks, tmp_path, offer=Archive(tmp_path).unfinished())) as watching:
        watching.session.evening.decides_alone = True
        assert watching.wait(5).session.link.snapshot.state.in_round
    assert bool(of_type(log_of(tmp_path), "restart")) == taken_up
    assert not taken_up or len(Archive(tmp_path).folders()) == 2


def test_a_recording_that_was_cut_off_at_its_first_byte_can_be_deleted(networks, tmp_path):
    watching = Watching(FilmCamera(), networks, tmp_path / "match", video=True).run_to(0.1)
    left = shutil.copytree(tmp_path / "match", tmp_path / "as a crash would leave it")
    watching.close()
    (left / "video.mp4").write_bytes(b"")
    assert video_bytes(left)
    delete_footage(left)
    assert [path.name for path in left.iterdir()] == ["events.jsonl"]


def test_after_a_rematch_the_terminal_has_the_new_names(networks, tmp_path):
    with closing(Watching(FilmCamera(), networks, tmp_path, Settings(players=("Ann", "Bo")))) as watching:
        watching.obey(commands.Rematch(players=("Cy", "Di")))
        printed = " ".join(watching.run_to(FOUL["t"] + 3).printed)
    assert ("Di, seven on an ace" in printed, "Ann" in printed, "Bo" in printed) == (True, False, False)
