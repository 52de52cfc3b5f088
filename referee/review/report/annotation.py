"""Draws the cards and the corrected calls into the video: into all of it, or into a clip of each foul and slap."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from referee.base.clock import clock
from referee.base.safe_writes import next_free_path, writing
from referee.media.marking import Mark, captioned, marked
from referee.media.recording import Recording
from referee.review.logged_match import LoggedMatch
from referee.review.report.footage import Footage, ringed
from referee.review.report.timeline import Moment, moments, speed_of
from referee.storage.marks_file import read_marks

CALL_STAYS = 2.5  # seconds, before a mere play may take its place
CLIP_BEFORE, CLIP_AFTER = 2.0, 2.0  # seconds around a call
ROUNDING = 0.002  # seconds
_CLIPPED = ("foul", "slap", "too_close")
Progress = Callable[[float], None]  # is given the share that is done


def annotate(match: LoggedMatch, footage: Footage, path: Path, progress: Progress = lambda _: None) -> None:
    coming = deque(moment for moment in moments(match) if moment.mark != "removed")
    lines = read_marks(match.folder)
    next_line, stays = next(lines, None), CALL_STAYS * speed_of(match.events)
    marks: list[Mark] = []
    held: Moment | None = None  # a call, which plays may not replace
    text = ""
    with closing(Recording(path)) as video:
        for frame in footage.frames():
            while next_line and next_line[0] <= frame.t + ROUNDING:
                marks = [mark._replace(corners=mark.corners * frame.size) for mark in next_line[1]]
                next_line = next(lines, None)
            if held and frame.t - held.t >= stays:
                held, text = None, ""
            while coming and coming[0].t <= frame.t:
                moment = coming.popleft()
                if moment.group != "play":
                    together = held is not None and moment.t == held.t
                    held, text = moment, f"{text} {_caption(moment)}" if together else _caption(moment)
                elif held is None:
                    text = _caption(moment)
            call = held.event if held else None
            alarm = call is not None and call.type == "foul"
            video.add(frame.t, captioned(ringed(marked(frame.picture, marks), call), text, alarm))
            progress(frame.t / max(match.events[-1].decided, 1))
        video.finish()


def cut_clips(match: LoggedMatch, footage: Footage, folder: Path) -> None:
    """Of the calls that stand."""
    speed = speed_of(match.events)
    for moment in moments(match):
        if (call := moment.event).type not in _CLIPPED:
            continue
        with writing(folder):
            folder.mkdir(exist_ok=True)
        path = next_free_path(folder / f"{clock(call.t).replace(':', 'm').zfill(5)}s-{call.type}.mp4")
        with closing(Recording(path)) as clip:
            for frame in footage.frames(call.t - CLIP_BEFORE * speed, call.t + CLIP_AFTER * speed):
                clip.add(frame.t, captioned(ringed(frame.picture, call), _caption(moment), call.type == "foul"))
            clip.finish()


def _caption(moment: Moment) -> str:
    return f"{moment.mark.capitalize()}: {moment.text}" if moment.mark else moment.text
