"""Review on the page: a video arrives from a browser or the paired phone, is refereed, and joins the matches."""

import math
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.base.errors import InputError
from referee.base.fingerprint import fingerprint
from referee.base.players import two_names
from referee.base.safe_writes import named_after, writing
from referee.base.validation import validated
from referee.live import commands
from referee.live.link import Link
from referee.media.marking import as_jpeg, shrunk
from referee.media.recording import LONGEST_SIDE, SPARE_BYTES
from referee.media.video import Video
from referee.review.reviewing import NoTable, Review
from referee.review.standings.index import Index
from referee.review.which_game import rules_for
from referee.rules.explained import preset_and_changes
from referee.storage import logfile
from referee.storage.archive import Archive
from referee.storage.draft import Draft, dated_folder, drafting
from referee.storage.locks import sole_writer
from referee.storage.workplace import workplace
from referee.vision.networks import Networks
from referee.web.jobs import Job, Jobs

MOST_BYTES = 8_000_000_000
TRY_AGAIN_AFTER = 1.0  # seconds
LATEST_DATE = 4e9  # seconds since 1970
KEEPS_NOTHING = "The demo keeps nothing: start `referee play` to review a video."
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]')


class Upload(commands.Request, frozen=True):
    name: str
    first: str | None = None  # the players, if they are not the remembered ones
    second: str | None = None
    modified: Annotated[float, Field(ge=0, le=LATEST_DATE)] | None = None  # the file's date, in seconds since 1970


class Uploads:
    def __init__(
        self, link: Link, networks: Networks, archive: Archive | None, index: Index | None, jobs: Jobs
    ) -> None:
        self._index = index
        self._link, self._networks, self._archive, self._jobs = link, networks, archive, jobs

    def from_phone(self, name: str, chunks: Iterator[bytes]) -> str:
        with self._receiving(Upload(name=name), None) as write:
            for chunk in chunks:
                write(chunk)
        return "The video has arrived. Its progress and its report are on the computer, under Matches."

    def routes(self) -> list[Route]:
        def terms(request: Request) -> Response:
            settings = self._link.snapshot.settings
            usual = {"players": settings.players, "rules": preset_and_changes(settings.rules), "mostBytes": MOST_BYTES}
            return JSONResponse(usual | {"refusal": None if self._archive else KEEPS_NOTHING})

        async def upload(request: Request) -> Response:
            asked = validated(Upload, _with_date(dict(request.query_params)))
            try:
                with self._receiving(asked, int(request.headers.get("content-length", 0))) as write:
                    async for chunk in request.stream():
                        await run_in_threadpool(write, chunk)
            except ClientDisconnect:
                raise InputError("The video broke off on its way: send it again.") from None
            return JSONResponse(None)

        return [Route("/review-terms", terms), Route("/review", upload, methods=["POST"])]

    @contextmanager
    def _receiving(self, upload: Upload, size: int | None) -> Iterator[Callable[[bytes], None]]:
        """Yields a function that takes the video's bytes. Once they have all come, it is reviewed."""
        if (archive := self._archive) is None:
            raise InputError(KEEPS_NOTHING)
        settings = self._link.snapshot.settings
        players = settings.players if upload.first is None else two_names([upload.first, upload.second])
        review = Review(
            settings.for_players(players).rules, players, self._networks, keeps_trace=True, keeps_marks=True
        )
        name = _file_name(upload.name)
        job = self._jobs.new(name)
        job.state, job.players = "receiving", players
        try:
            place = job.leftovers.enter_context(workplace(archive.root))
            path = place / "original" / name
            _check_room(name, size or 0, size or 0, place)
            with writing(path):
                path.parent.mkdir()
                with path.open("wb") as file:

                    def write(chunk: bytes) -> None:
                        job.check()
                        _check_room(name, file.tell() + len(chunk), len(chunk), place)
                        file.write(chunk)
                        job.share = file.tell() / size if size else None

                    yield write
                if upload.modified:
                    os.utime(path, (upload.modified, upload.modified))
        except BaseException:
            self._jobs.dismiss(job)
            job.leftovers.close()
            raise
        self._review_or_ask(job, review, path, archive)

    def _review_or_ask(self, job: Job, review: Review, path: Path, archive: Archive) -> None:
        assert self._index
        before = self._index.look(math.inf).review_of(fingerprint(path))
        job.if_agreed = lambda: self._review(job, review, path, before, archive)
        if before is None:
            self._jobs.start(job, job.if_agreed)
        else:
            job.state, job.link = "asking", _report_of(before)
            job.message = "This video has been reviewed already. A new review replaces that one, and its corrections."

    def _review(self, job: Job, review: Review, path: Path, before: Path | None, archive: Archive) -> None:
        with drafting(before or archive.root) as draft:
            self._watch(job, review, path, draft.path)
            job.check()
            draft.folder = before or dated_folder(archive.root, datetime.now())
            _put_in_place(draft, job)
        if before:
            self._jobs.dismiss_those_of(before.name)
        job.made, job.link = draft.folder.name, _report_of(draft.folder)

    def _watch(self, job: Job, review: Review, path: Path, folder: Path) -> None:
        try:
            with closing(Video(path)) as video:
                seconds, usual = video.seconds, review.rules
                review = replace(review, rules=rules_for(path, usual, self._networks))
                review.write(video, folder, job.stop, lambda t: self._jobs.advance(job, seconds and t / seconds))
        except InputError as error:
            if isinstance(error, NoTable):
                job.picture, job.advice = as_jpeg(shrunk(error.picture, LONGEST_SIDE)), error.advice
            raise InputError(str(error).replace(str(path), path.name)) from None
        if review.rules != usual:
            job.message = f"The table is laid out for {review.rules.game.title()}, so it was judged as that. "
        if video.speed_assumed:
            job.message += f"The video is tagged as slowed down {video.speed:g} times, and was reviewed so."


def _put_in_place(draft: Draft, job: Job) -> None:
    """Windows refuses while a virus scanner or a player has a file open. The review is kept until that is over."""
    message = job.message
    while True:
        try:
            with sole_writer(draft.folder / logfile.NAME):
                draft.replace_match()
            job.message = message
            return
        except InputError as error:
            job.message = f"The review is finished, and I keep trying to save it. {error}"
        job.stop.wait(TRY_AGAIN_AFTER)
        job.check()


def _report_of(folder: Path) -> str:
    return f"matches/{quote(folder.name)}/report.html"


def _with_date(query: dict[str, str]) -> dict[str, object]:
    """A date that makes no sense is no reason to refuse a video."""
    date = query.pop("modified", "")
    with suppress(ValueError):
        if 0 < float(date) < LATEST_DATE:
            return {**query, "modified": float(date)}
    return dict(query)


def _file_name(given: str) -> str:
    """The browser's name for a file, made fit to be one on any system."""
    name = Path(_UNFIT_FOR_A_NAME.sub("_", given).strip(". ") or "video")
    return named_after(name, name.suffix[:10])


def _check_room(name: str, size: int, to_come: int, folder: Path) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} is over {MOST_BYTES / 1e9:g} GB: trim it, or give it to `referee review`.")
    if (free := shutil.disk_usage(folder).free) < to_come + SPARE_BYTES:
        cure = "free some space, or give it to `referee review`, which needs no copy of it"
        raise InputError(f"There is no room for {name}, with {free / 1e6:.0f} MB free: {cure}.")
