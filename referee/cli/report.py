"""`referee report` and `referee correct`."""

from contextlib import closing
from pathlib import Path
from typing import Any

from referee.cli.review import summary
from referee.errors import InputError
from referee.judge.corrections import corrected, correction
from referee.judge.log import Log
from referee.record import recording
from referee.record.files import unused
from referee.record.logfile import LogFile, log_in, read_log
from referee.record.recording import Recording
from referee.report import writing
from referee.sources.video import Video
from referee.voice.transcript import described


def report(log: Path, video: Path | None, clips: bool) -> None:
    path = log_in(log)
    story, folder = corrected(read_log(path)), path.parent
    if video and not recording.recordings_in(folder):
        source = Video(video, stop=story[-1]["decided"] + 1, speed=1)
        with closing(Recording(unused(folder / recording.NAME))) as copy:
            for frame in source.frames():
                copy.add(frame.t, frame.picture)
    if clips and not recording.recordings_in(folder):
        raise InputError(f"There is no video beside {path} to cut clips from: name it with --video.")
    if earlier := writing.set_aside(folder, (writing.PAGE, writing.SPREADSHEET, *[writing.CLIPS] * clips)):
        print(f"The earlier report has been moved to {earlier}")
    title = folder.resolve().name
    print(*summary(story, title), f"The report is in {writing.write_report(story, folder, title, clips)}", sep="\n")


def correct(log: Path, target: int, wish: dict[str, Any]) -> None:
    path = log_in(log)
    events = Log(read_log(path))
    if "winner" in wish:
        names = [name.casefold() for name in events.state.players]
        if wish["winner"].casefold() not in names:
            raise InputError("{!r} did not play: name {} or {}.".format(wish["winner"], *events.state.players))
        wish = {"winner": names.index(wish["winner"].casefold())}
    events.write("correction", **correction(events.story, target, wish))
    LogFile(path).write(events.collect())
    print(f"Event {target} now reads: {described(events.story[target], events.state.players)}")
    print("Run `referee report` on the log to bring the report up to date.")
