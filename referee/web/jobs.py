"""Long work that a page has asked for, done one job at a time beside the referee."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Literal

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from referee.base.errors import InputError
from referee.base.players import seat_of
from referee.live import commands
from referee.live.link import Link
from referee.live.snapshot import Snapshot
from referee.web.actions import action

QUIET = 20  # seconds with nothing logged, after which a round is taken to have been left
LOOK_EVERY = 0.5  # seconds, while a job gives way to a round
MOST_UNFINISHED = 12
LEAVING_OFF_TAKES = 30  # seconds, at most


class Cancelled(InputError):
    pass


@dataclass
class Job:
    number: int
    title: str
    match: str | None = None  # the name of the match that it makes a file of
    players: tuple[str, ...] = ()  # of a video that is reviewed
    made: str | None = None  # the name of the match that this has become
    if_agreed: Callable[[], None] | None = None  # the work, while it is asking whether to do it
    state: Literal["receiving", "asking", "waiting", "working", "giving way", "done", "failed"] = "waiting"
    share: float | None = None  # that is done
    message: str = ""
    advice: list[str] = field(default_factory=list)
    picture: bytes | None = None  # a JPEG that goes with the advice
    link: str | None = None  # to what it has made
    file: Path | None = None  # to download
    stop: threading.Event = field(default_factory=threading.Event)
    left_off: threading.Event = field(default_factory=threading.Event)
    leftovers: ExitStack = field(default_factory=ExitStack)  # cleared away when it is dismissed

    @property
    def over(self) -> bool:
        return self.state in ("done", "failed")

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled("That was cancelled.")


class JobNamed(commands.Request, frozen=True):
    number: int


class Jobs:
    def __init__(self, link: Link) -> None:
        self._link, self._worker, self._numbers = link, ThreadPoolExecutor(1), count(1)
        self._jobs: dict[int, Job] = {}
        self._working: list[Job] = []  # the one, if any

    def new(self, title: str, match: str | None = None) -> Job:
        if match is None and sum(not job.over for job in list(self._jobs.values())) >= MOST_UNFINISHED:
            raise InputError(f"{MOST_UNFINISHED} videos are already waiting: try again when one is done.")
        job = Job(next(self._numbers), title, match)
        self._jobs[job.number] = job
        return job

    def start(self, job: Job, work: Callable[[], None]) -> None:
        """`work` calls `advance` often."""
        job.state, job.share = "waiting", None
        self._worker.submit(self._do, job, work)

    def advance(self, job: Job, share: float | None) -> None:
        """Raises Cancelled if the job has been. It waits while a round is played, so that no call comes late."""
        job.share = share and min(share, 1)
        while _is_in_play(self._link.snapshot) and not job.stop.is_set():
            job.state = "giving way"
            job.stop.wait(LOOK_EVERY)
        job.check()
        job.state = "working"

    def dismiss(self, job: Job) -> None:
        """Cancels it, if it is not over."""
        job.stop.set()
        self._jobs.pop(job.number, None)
        if job.state not in ("working", "giving way", "receiving"):  # those clear away for themselves
            job.leftovers.close()

    def dismiss_those_of(self, match: str, files_only: bool = False) -> None:
        """For a match that has changed or gone, so that no file of it as it was can be downloaded."""
        for job in list(self._jobs.values()):
            if match == job.match or (match == job.made and not files_only):
                self.dismiss(job)

    def dismiss_those_with(self, player: str) -> None:
        for job in list(self._jobs.values()):
            if seat_of(player, job.players) is not None:
                self.dismiss(job)

    def wait_for_those_dismissed(self) -> None:
        """Until they have let go of their files."""
        for job in list(self._working):
            if job.stop.is_set():
                job.left_off.wait(LEAVING_OFF_TAKES)

    def close(self) -> None:
        for job in list(self._jobs.values()):
            self.dismiss(job)
        self._worker.shutdown()

    def routes(self) -> list[Route]:
        def numbered(request: Request) -> Job:
            if job := self._jobs.get(request.path_params["number"]):
                return job
            raise HTTPException(404, "That is no longer here.")

        def download(request: Request) -> Response:
            if file := numbered(request).file:
                return FileResponse(file, filename=file.name)
            raise HTTPException(404)

        def dismiss(named: JobNamed) -> None:
            if job := self._jobs.get(named.number):
                self.dismiss(job)

        def agree(named: JobNamed) -> None:
            if (job := self._jobs.get(named.number)) and job.state == "asking" and job.if_agreed:
                job.message, job.link = "", None
                self.start(job, job.if_agreed)

        return [
            action("/agree-to-job", JobNamed, agree),
            Route("/jobs", lambda _: JSONResponse([_as_json(job) for job in list(self._jobs.values())])),
            Route("/jobs/{number:int}/seen.jpg", lambda got: Response(numbered(got).picture, media_type="image/jpeg")),
            Route("/jobs/{number:int}/file", download),
            action("/dismiss-job", JobNamed, dismiss),
        ]

    def _do(self, job: Job, work: Callable[[], None]) -> None:
        self._working = [job]
        try:
            self.advance(job, None)
            work()
            job.state = "done"
        except InputError as error:
            job.message, job.state = str(error), "failed"
        except Exception as error:  # whatever a video does, the game and the other jobs go on
            traceback.print_exc()
            job.message, job.state = f"Something went wrong that should not have: {error}", "failed"
        if job.stop.is_set() or job.file is None:
            job.leftovers.close()
        job.left_off.set()


def _is_in_play(snapshot: Snapshot) -> bool:
    state = snapshot.state
    watched = (
        snapshot.from_camera and state.phase in ("playing", "claiming") and not state.break_reason and not state.paused
    )
    return watched and snapshot.now - snapshot.events[-1].decided < QUIET


def _as_json(job: Job) -> dict[str, Any]:
    shown = {name: getattr(job, name) for name in ("number", "title", "match", "state", "share", "message", "advice")}
    picture = job.picture and f"jobs/{job.number}/seen.jpg"
    return shown | {"picture": picture, "report": job.link, "file": job.file and f"jobs/{job.number}/file"}
