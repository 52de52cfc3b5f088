"""`referee report`."""

from contextlib import closing
from pathlib import Path

from referee.cli.review import summary
from referee.errors import InputError
from referee.record import recording
from referee.record.files import unused
from referee.record.logfile import log_in, read_log
from referee.record.recording import Recording
from referee.report import files
from referee.sources.video import Video


def report(log: Path, video: Path | None, clips: bool) -> None:
    path = log_in(log)
    events, folder = read_log(path).events, path.parent
    copies = [part for _, part in recording.recordings_in(folder)]
    if video and video.resolve() not in map(Path.resolve, copies):
        source = Video(video, stop=events[-1].decided + 1, speed=1)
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
    print(*summary(events, title), f"The report is in {files.write_report(events, folder, title, clips)}", sep="\n")
