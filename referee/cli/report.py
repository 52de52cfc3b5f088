"""`referee report` and `referee correct`."""

from contextlib import closing
from pathlib import Path
from typing import Any

from referee.cli.review import summary
from referee.errors import InputError
from referee.judge.corrections import correction
from referee.judge.log import Log
from referee.record import recording
from referee.record.files import unused
from referee.record.logfile import LogFile, log_in, read_story, sole_writer
from referee.record.recording import Recording
from referee.report import files
from referee.sources.video import Video
from referee.voice.transcript import described


def report(log: Path, video: Path | None, clips: bool) -> None:
    path = log_in(log)
    story, folder = read_story(path), path.parent
    copies = [part for _, part in recording.recordings_in(folder)]
    if video and video.resolve() not in map(Path.resolve, copies):
        source = Video(video, stop=story[-1]["decided"] + 1, speed=1)
        if earlier := files.set_aside(folder, [part.name for part in copies]):
            print(f"The earlier video has been moved to {earlier}")
        with closing(Recording(unused(folder / recording.NAME))) as copy:
            for frame in source.frames():
                copy.add(frame.t, frame.picture)
    if clips and not recording.recordings_in(folder):
        raise InputError(f"There is no video beside {path} to cut clips from: name it with --video.")
    clips |= (folder / files.CLIPS).is_dir() and bool(recording.recordings_in(folder))  # they may show overruled calls
    if earlier := files.set_aside(folder, (files.PAGE, files.SPREADSHEET, *[files.CLIPS] * clips)):
        print(f"The earlier report has been moved to {earlier}")
    title = folder.resolve().name
    try:
        print(*summary(story, title), f"The report is in {files.write_report(story, folder, title, clips)}", sep="\n")
    except KeyError as error:
        raise InputError(f"An event in {path} lacks its {error}: give an unedited events.jsonl.") from None


def correct(log: Path, target: int, wish: dict[str, Any]) -> None:
    path = log_in(log)
    read_story(path)  # refuses what is no log, before anything is written
    with sole_writer(path):
        file = LogFile(path)
        events = Log(file.history)
        events.write("correction", **correction(events.story, target, _by_number(wish, events.state.players)))
        file.write(events.collect())
    print(f"Event {target} now reads: {described(events.story[target], events.state.players)}")
    print("Run `referee report` on the log to bring the report up to date.")


def _by_number(wish: dict[str, Any], players: tuple[str, str]) -> dict[str, Any]:
    if "winner" not in wish:
        return wish
    names = [name.casefold() for name in players]
    if wish["winner"].casefold() not in names:
        raise InputError("{!r} did not play: name {} or {}.".format(wish["winner"], *players))
    return {"winner": names.index(wish["winner"].casefold())}
