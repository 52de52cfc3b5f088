"""`referee review`."""

from collections import Counter
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from referee.cli.transcript import no_table, transcribed
from referee.judge.events import Event
from referee.pipeline import Pipeline
from referee.record.files import save
from referee.record.logfile import LogFile
from referee.sources.video import Video

# Nobody was listening, so what steers live play is left out.
_TOLD = (
    "foul",
    "too_close",
    "slap",
    "round_end",
    "match_end",
    "doubt",
    "note",
    "check",
    "early_slap",
    "blind",
    "sighted",
)


def review_video(pipeline: Pipeline, path: Path, out: Path, log_only: bool) -> None:
    video, players, log = Video(path), pipeline.players, LogFile(out)
    if log.earlier:
        print(f"The earlier log is now {log.earlier}")
    story: list[str] = []
    tally: Counter[str] = Counter()

    def keep(events: list[Event]) -> None:
        log.write(events)
        tally.update(event["type"] for event in events)
        story.extend(text for event in events if event["type"] in _TOLD and (text := transcribed(event, players)))

    console, reached = Console(stderr=True), 0.0
    with (
        closing(video.frames()) as frames,
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("Reviewing", total=video.seconds)
        for frame in frames:
            keep(pipeline.step(frame))
            bar.update(task, completed=(reached := frame.t))
    keep(pipeline.finish())
    if pipeline.watcher is None:
        raise no_table(path)
    if video.damaged or reached < (video.seconds or 0) - 2:
        story.append(f"Part of the video is damaged or missing; the last picture read is at {reached:.0f} s.")
    counted = {"Rounds": "round_end", "plays": "play", "lost races": "late", "fouls": "foul", "doubts": "doubt"}
    story.append(", ".join(f"{name}: {tally[kind]}" for name, kind in counted.items()) + ".")
    if not log_only:
        save(out / "calls.txt", "".join(f"{line}\n" for line in story).encode(errors="replace"))
    print(*story, f"The log is in {log.path}", sep="\n")
