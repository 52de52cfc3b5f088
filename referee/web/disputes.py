"""The routes of a match's report: its frames, why each call was made, corrections, and files to take away."""

import io
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from referee.base.errors import InputError
from referee.judge.changes import Changes, Reason
from referee.live import commands
from referee.live.link import Link, Warnings
from referee.media.recording import recordings_in
from referee.review.logged_match import read_match
from referee.review.report import files
from referee.review.report.annotation import annotate
from referee.review.report.evidence import Exhibit
from referee.review.report.explanation import explained, in_short, subject_of
from referee.review.report.films import Film, films_of
from referee.review.report.footage import Footage
from referee.review.report.games import games_in
from referee.review.report.page import PAGE_POLICY, entries_of, name_to_share, report_file, report_page
from referee.review.report.spreadsheet import events_csv
from referee.review.report.stills import short_clip, still
from referee.review.test_cases import export_case
from referee.speech.written import with_suits
from referee.storage import logfile, trace
from referee.storage.archive import Archive
from referee.storage.correcting import correct_log
from referee.storage.match_files import SPREADSHEET, report_files
from referee.storage.workplace import workplace
from referee.vision.networks import Networks
from referee.web.actions import action
from referee.web.correctable import correctable
from referee.web.jobs import Job, Jobs
from referee.web.matches import download, folder_named
from referee.web.ranges import video_range

NO_TRACE = "My working was not kept for this match. It is kept for every video that is reviewed with a report."
_FILES = {"annotated": ("The video with its calls drawn in", "annotated.mp4"), "case": ("A test case", "test-case.npz")}


class Dispute(commands.Request, frozen=True):
    match: str  # its name
    id: int
    changes: Changes
    reason: Reason | None = None


class FileWanted(commands.Request, frozen=True):
    match: str
    kind: Literal["annotated", "case"]


class Disputes:
    def __init__(self, link: Link, networks: Networks, archive: Archive | None, jobs: Jobs) -> None:
        self._link, self._networks, self._archive, self._jobs = link, networks, archive, jobs
        self._one_at_a_time = threading.Lock()  # a report asks for many frames at once, and a game may be going on

    def routes(self) -> list[Route]:
        def route(path: str, answer: Callable[..., Response]) -> Route:
            """`answer` is given the match's folder, and the rest of the path's parameters."""

            def endpoint(request: Request) -> Response:
                parameters = dict(request.path_params)
                return answer(folder_named(self._archive, parameters.pop("name")), **parameters)

            return Route(f"/matches/{{name}}/{path}", endpoint)

        return [
            route("report.html", _report),
            route("share", _report_to_share),
            route("events.csv", lambda folder: download(events_csv(read_match(folder)), SPREADSHEET, "text/csv")),
            route("correctable", lambda folder: JSONResponse(correctable(read_match(folder).lines))),
            route("why/{number:int}", _why),
            route("evidence/{number:int}/{shot:int}.jpg", self._frame),
            Route("/matches/{name}/evidence/{number:int}/clip.mp4", self._clip),
            Route("/matches/{name}/films/{film}.mp4", self._clip),
            Route("/matches/{name}/{file}", self._video),
            action("/dispute", Dispute, self._dispute),
            action("/make-file", FileWanted, self._make_file),
        ]

    def _frame(self, folder: Path, number: int, shot: int) -> Response:
        with self._one_at_a_time:
            exhibit = _exhibit(folder, number)
            wanted = (*exhibit.shots, exhibit.action)[shot:]
            taken = still(Footage.in_folder(folder), wanted[0]) if wanted else None
        return Response(taken.jpeg, media_type="image/jpeg") if taken else Response(status_code=404)

    def _clip(self, request: Request) -> Response:
        """A call's, or one of the films. They are remembered, since Safari asks for each several times."""
        folder, named = folder_named(self._archive, request.path_params["name"]), request.path_params
        with self._one_at_a_time:
            if "film" in named:
                film = _films(folder, logfile.stamp_of(folder)).get(named["film"], ())
            else:
                film = _exhibit(folder, named["number"]).film
            clip = short_clip(Footage.in_folder(folder), film)
        return video_range(io.BytesIO(clip), request.headers.get("range", "")) if clip else Response(status_code=404)

    def _video(self, request: Request) -> Response:
        for _, path in recordings_in(folder_named(self._archive, request.path_params["name"])):
            if path.name == request.path_params["file"] and "range" in request.headers:
                with path.open("rb") as file:
                    return video_range(file, request.headers["range"])
            if path.name == request.path_params["file"]:  # a download
                return FileResponse(path, media_type="video/mp4")
        raise HTTPException(404)

    def _dispute(self, dispute: Dispute) -> dict[str, Any]:
        folder = folder_named(self._archive, dispute.match)
        warnings = correct_match(self._link, self._jobs, folder, dispute.id, dispute.changes, dispute.reason)
        return {"warnings": [with_suits(warning) for warning in warnings]}

    def _make_file(self, wanted: FileWanted) -> None:
        folder = folder_named(self._archive, wanted.match)
        if not recordings_in(folder):
            raise InputError("That needs the match's video, and none was kept.")
        job = self._jobs.new(_FILES[wanted.kind][0], folder.name)
        self._jobs.start(job, lambda: self._make(job, folder, wanted.kind))

    def _make(self, job: Job, folder: Path, kind: str) -> None:
        def progress(share: float) -> None:
            self._jobs.advance(job, share)

        assert self._archive
        path = job.leftovers.enter_context(workplace(self._archive.root)) / _FILES[kind][1]
        if kind == "annotated":
            annotate(read_match(folder), Footage.in_folder(folder), path, progress)
        else:
            export_case(folder, path, networks=self._networks, progress=progress)
            job.message = "It holds no pictures and no names."
        job.file = path


def correct_match(
    link: Link, jobs: Jobs, folder: Path, number: int, changes: Changes, reason: str | None = None
) -> Warnings:
    """The report's files in its folder follow in a while."""
    if folder == (snapshot := link.snapshot).folder:  # the session holds its log
        warnings = link.ask(commands.Correct(match=snapshot.match_number, id=number, changes=changes, reason=reason))
    else:
        warnings = correct_log(folder, number, changes, reason).conflicts
        link.tell(commands.MatchesChanged())
    jobs.dismiss_those_of(folder.name, files_only=True)
    if report_files(folder):
        job = jobs.new("The report's files in the match's folder", folder.name)
        jobs.start(job, lambda: files.renew_report(folder, lambda share: jobs.advance(job, share)))
    return warnings


def _report(folder: Path) -> Response:
    page = report_page(read_match(folder), Footage.in_folder(folder))
    policy = f"{PAGE_POLICY}; frame-ancestors 'none'"
    return HTMLResponse(page.encode(errors="replace"), headers={"content-security-policy": policy})


def _report_to_share(folder: Path) -> Response:
    match = read_match(folder)
    page = report_file(match, Footage.in_folder(folder), alone=True)
    return download(page.encode(errors="replace"), name_to_share(match), "text/html")


def _why(folder: Path, number: int) -> Response:
    match = read_match(folder)
    event = subject_of(match, number)
    told = explained(match, number) if (folder / trace.NAME).exists() else [NO_TRACE]
    answer = {"event": match.sentence(event), "short": in_short(match, number), "working": "\n".join(told).strip()}
    return JSONResponse(answer)


@lru_cache(4)
def _films(folder: Path, stamp: tuple[int, int]) -> dict[str, Film]:
    match = read_match(folder)
    return films_of(match, games_in(match.events))


def _exhibit(folder: Path, number: int) -> Exhibit:
    if exhibit := _exhibits(folder, logfile.stamp_of(folder)).get(number):
        return exhibit
    raise HTTPException(404)


@lru_cache(4)
def _exhibits(folder: Path, stamp: tuple[int, int]) -> dict[int, Exhibit]:
    """`stamp` tells when they are out of date."""
    return {entry.moment.event.id: entry.exhibit for entry in entries_of(read_match(folder))}
