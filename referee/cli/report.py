"""`referee report`."""

from contextlib import closing
from pathlib import Path

from referee.base.errors import InputError
from referee.cli.printing import say
from referee.cli.review import summary
from referee.media import recording
from referee.media.recording import Recording
from referee.media.video import Video
from referee.review.logged_match import LoggedMatch, read_match
from referee.review.report import files
from referee.review.report.evidence import Exhibits
from referee.review.report.files import Extras
from referee.review.report.footage import Footage
from referee.review.report.stills import still
from referee.storage.draft import drafting
from referee.storage.match_files import PAGE, check_not_in_use, listed, report_files
from referee.storage.sweeping import sweep

CARDS_LOOKED_FOR = 8  # in a video, to tell whether it is of this game. Half of them must be found.


def report(log: Path, video: Path | None, clips: bool) -> None:
    sweep(log)
    match = read_match(log)
    folder, footage = match.folder, Footage.in_folder(match.folder)
    copies = [path for _, path in footage.parts]
    new_video = video if video and video.resolve() not in map(Path.resolve, copies) else None
    if clips and not copies and not new_video:
        raise InputError(f"There is no video beside {log} to cut clips from: name it with --video.")
    old, made_before = report_files(folder), Extras.found_in(folder)
    old += [path.name for path in copies if new_video and path.name in listed(folder)]
    check_not_in_use(folder / name for name in old)
    with drafting(folder) as draft:
        if new_video:
            _copy(match, new_video, draft.path / draft.name_for(recording.NAME, old))
            footage = Footage.in_folder(draft.path)
        files.write_report(match, footage, draft.path, Extras(clips or made_before.clips, made_before.annotated))
        earlier = draft.replace_files(old)
    if earlier:
        say(f"The earlier report has been moved to {earlier}")
    say(*summary(match), f"The report is in {folder / draft.names[PAGE]}")


def _copy(match: LoggedMatch, video: Path, path: Path) -> None:
    with closing(Video(video, stop=match.events[-1].decided + 1, speed=1)) as source:
        if not _shows_the_game(match, Footage(((0, video),))):
            name = match.video_name or "the video that was reviewed"
            raise InputError(f"{video} does not show the cards that this log tells of: give {name}, uncut.")
        with closing(Recording(path)) as copy:
            for frame in source.frames():
                copy.add(frame.t, frame.picture)
            copy.finish()


def _shows_the_game(match: LoggedMatch, footage: Footage) -> bool:
    """It looks for the cards that lay longest."""
    shots = sorted(Exhibits(match).sightings(), key=lambda shot: round(shot.since - shot.until, 1))[:CARDS_LOOKED_FOR]
    found = sum(bool((taken := still(footage, shot)) and taken.legible) for shot in shots)
    return 2 * found >= len(shots)
