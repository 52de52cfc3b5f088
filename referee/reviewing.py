"""Referees a video file."""

import threading
from collections.abc import Iterator
from contextlib import closing

from referee.judge.events import Break, Call, Event, Start
from referee.judge.fields import EndReason
from referee.pipeline import Pipeline
from referee.sources.frame import Frame
from referee.sources.video import Video


def reviewed(
    pipeline: Pipeline, video: Video, stop: threading.Event | None = None
) -> Iterator[tuple[Frame | None, list[Event]]]:
    """Each frame with the events it decided, and last those that the end decides. Times are as a player shows them."""
    reason: EndReason | None = None
    with closing(video.frames(pipeline.prepare)) as frames:
        for frame in frames:
            events = [_in_video_time(event, video.speed) for event in pipeline.step(frame)]
            yield Frame(frame.t * video.speed, frame.picture), events
            if stop and stop.is_set():
                reason = "stopped"
                break
    events = pipeline.finish(reason or ("cut" if video.cut_short else "finished"), settle=video.stop is None)
    yield None, [_in_video_time(event, video.speed) for event in events]


def _in_video_time(event: Event, speed: float) -> Event:
    if speed == 1:
        return event

    def slowed(t: float) -> float:
        return round(t * speed, 3)

    event = event.changed(t=slowed(event.t), decided=slowed(event.decided))
    match event:
        case Start():
            return event.changed(speed=speed)
        case Call():
            return event.changed(frames=tuple(map(slowed, event.frames)))
        case Break() if event.until is not None:
            return event.changed(until=slowed(event.until))
    return event
