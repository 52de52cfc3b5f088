"""The routes of the list of past matches, and of the standings."""

import math
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from referee.base.errors import InputError
from referee.base.players import name_key
from referee.live import commands
from referee.live.link import Link
from referee.media.recording import recordings_in
from referee.review.report.files import delete_footage, delete_match
from referee.review.standings import trends
from referee.review.standings.index import Index, Summaries
from referee.review.standings.spreadsheets import matches_csv, players_csv
from referee.review.standings.summaries import Summary
from referee.review.standings.table import SETTLES_AFTER, Standings
from referee.storage.archive import Archive
from referee.web.actions import action
from referee.web.jobs import Jobs

LISTED_AT_ONCE = 40
SERIES_LENGTHS = (3, 5, 7, 9)
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters["day"] = lambda when: f"{when.day} {when:%b %Y}"
_TEMPLATES.filters["report"] = lambda result: f"matches/{quote(result.folder)}/report.html"


class Named(commands.Request, frozen=True):
    name: str


def folder_named(archive: Archive | None, name: str) -> Path:
    if folder := archive and archive.folder_named(name):
        return folder
    raise HTTPException(404, "There is no such match: it may have been deleted.")


def download(data: bytes, name: str, media_type: str) -> Response:
    return Response(data, 200, {"content-disposition": f"attachment; filename*=utf-8''{quote(name)}"}, media_type)


class Matches:
    def __init__(self, link: Link, archive: Archive | None, jobs: Jobs) -> None:
        self._link, self._archive, self._jobs = link, archive, jobs
        self._index = Index(archive) if archive else None

    def routes(self) -> list[Route]:
        def everything() -> Standings:
            return Standings(self._summaries(whole=True).results)

        return [
            Route("/matches", self._listing),
            Route("/standings", self._standings),
            Route("/standings.csv", lambda _: download(players_csv(everything()), "standings.csv", "text/csv")),
            Route("/matches.csv", lambda _: download(matches_csv(everything()), "matches.csv", "text/csv")),
            action("/delete-video", Named, self._delete_video),
            action("/delete-match", Named, self._delete_match),
            action("/delete-player", Named, self._delete_player),
        ]

    def _summaries(self, whole: bool = False) -> Summaries:
        if self._index is None:
            return Summaries({}, 0)
        return self._index.look(math.inf) if whole else self._index.look()

    def _listing(self, request: Request) -> Response:
        pages, summaries = request.query_params.get("pages", ""), self._summaries()
        most = LISTED_AT_ONCE * (int(pages[:6]) if pages.isdecimal() else 1)
        listed = [
            (folder, summary)
            for folder, summary in summaries.by_folder.items()
            if summary.results or summary.trouble or summary.video_name or recordings_in(folder)
        ]
        rows = [self._row(folder, summary) for folder, summary in listed[:most]]
        return JSONResponse({"matches": rows, "more": len(listed) - len(rows), "unread": summaries.unread})

    def _row(self, folder: Path, summary: Summary) -> dict[str, Any]:
        results = summary.results
        return {
            "name": folder.name,
            "when": summary.played and summary.played.timestamp(),
            "players": summary.players,
            "result": "; ".join(result.headline for result in results) or "Nothing was played",
            "trouble": summary.trouble,
            "video": summary.video_name,
            "corrected": any(result.corrected for result in results),
            "unsure": any(result.unsure for result in results),
            "current": folder == self._link.snapshot.folder,
            "videoBytes": sum(path.stat().st_size for _, path in recordings_in(folder)),
        }

    def _standings(self, request: Request) -> Response:
        summaries, query = self._summaries(), request.query_params
        standings = Standings(summaries.results)
        player = standings.player(query.get("player", ""))
        best_of = next((n for n in SERIES_LENGTHS if str(n) == query.get("best-of")), SERIES_LENGTHS[0])
        rivalries = standings.rivalries(best_of)
        page = _TEMPLATES.get_template("standings.html").render(
            players=standings.players,
            player=player,
            rivalries=[rivalry for rivalry in rivalries if player is None or player.name in rivalry.players],
            trends=trends.trends_of(player) if player else [],
            box=trends,
            best_of=best_of,
            series_lengths=SERIES_LENGTHS,
            settles_after=SETTLES_AFTER,
            unread=summaries.unread,
        )
        return HTMLResponse(page.encode(errors="replace"))

    def _delete_video(self, match: Named) -> None:
        folder = folder_named(self._archive, match.name)
        if folder == self._link.snapshot.folder:
            self._link.ask(commands.SwitchRecording(on=False, this_match_only=True))
        self._jobs.dismiss_those_of(match.name)
        delete_footage(folder)

    def _delete_match(self, match: Named) -> None:
        self._delete([folder_named(self._archive, match.name)])

    def _delete_player(self, named: Named) -> None:
        """Their name is in the log of each of their matches, so those go too."""
        summaries = self._summaries(whole=True).by_folder
        theirs = [
            folder
            for folder, summary in summaries.items()
            if name_key(named.name) in map(name_key, summary.players)
            and (summary.results or folder != self._link.snapshot.folder)
        ]
        self._delete(theirs)
        self._link.ask(commands.ForgetPlayer(name=named.name))

    def _delete(self, folders: list[Path]) -> None:
        if self._link.snapshot.folder in folders:
            raise InputError("That would delete the match that is on the table: start a new match first.")
        for folder in folders:
            self._jobs.dismiss_those_of(folder.name)
            delete_match(folder)
        self._summaries()  # or the names would linger in the cache
