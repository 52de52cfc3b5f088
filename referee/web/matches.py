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

from referee.live.link import Link
from referee.review.standings import trends
from referee.review.standings.index import Index, Summaries
from referee.review.standings.spreadsheets import matches_csv, players_csv
from referee.review.standings.summaries import Summary
from referee.review.standings.table import SETTLES_AFTER, Standings
from referee.storage.archive import Archive
from referee.storage.match_files import video_bytes

LISTED_AT_ONCE = 40
SERIES_LENGTHS = (3, 5, 7, 9)
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters["day"] = lambda when: f"{when.day} {when:%b %Y}"
_TEMPLATES.filters["report"] = lambda result: f"matches/{quote(result.folder)}/report.html"


def folder_named(archive: Archive | None, name: str) -> Path:
    if folder := archive and archive.folder_named(name):
        return folder
    raise HTTPException(404, "There is no such match: it may have been deleted.")


def download(data: bytes, name: str, media_type: str) -> Response:
    return Response(data, 200, {"content-disposition": f"attachment; filename*=utf-8''{quote(name)}"}, media_type)


class Matches:
    def __init__(self, link: Link, index: Index | None) -> None:
        self._link, self._index = link, index

    def routes(self) -> list[Route]:
        def everything() -> Standings:
            return Standings(self._summaries(whole=True).results)

        return [
            Route("/matches", self._listing),
            Route("/standings", self._standings),
            Route("/standings.csv", lambda _: download(players_csv(everything()), "standings.csv", "text/csv")),
            Route("/matches.csv", lambda _: download(matches_csv(everything()), "matches.csv", "text/csv")),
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
            if summary.results or summary.trouble or summary.video_name or video_bytes(folder)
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
            "videoBytes": video_bytes(folder),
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
