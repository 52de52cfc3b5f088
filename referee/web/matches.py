"""The routes of the list of past matches."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from referee.live import commands
from referee.live.archive import Archive
from referee.live.link import Link
from referee.record.logged_match import read_match
from referee.record.recording import recordings_in
from referee.report.files import delete_footage
from referee.report.footage import Footage
from referee.report.page import FILE_POLICY, report_file
from referee.report.timeline import result
from referee.web.actions import action


class MatchNamed(commands.Request, frozen=True):
    name: str


def routes(link: Link, archive: Archive | None) -> list[Route]:
    def folder_named(name: str) -> Path:
        for folder in archive.folders() if archive else []:
            if folder.name == name:
                return folder
        raise HTTPException(404, "There is no such match.")

    def listing(request: Request) -> Response:
        rows = [
            {
                "name": past.folder.name,
                "when": past.ended.timestamp(),
                "players": past.state.players,
                "result": result(past.state),
                "current": past.folder == link.snapshot.folder,
                "videoBytes": sum(path.stat().st_size for _, path in recordings_in(past.folder)),
            }
            for past in (archive.matches() if archive else [])
            if past.state.begun or recordings_in(past.folder)
        ]
        return JSONResponse(rows)

    def report(request: Request) -> Response:
        folder = folder_named(request.path_params["name"])
        page = report_file(read_match(folder), Footage.in_folder(folder))
        return HTMLResponse(page, headers={"content-security-policy": f"{FILE_POLICY}; frame-ancestors 'none'"})

    def video(request: Request) -> Response:
        for _, path in recordings_in(folder_named(request.path_params["name"])):
            if path.name == request.path_params["file"]:
                return FileResponse(path, media_type="video/mp4")
        raise HTTPException(404)

    def delete_video(match: MatchNamed) -> None:
        folder = folder_named(match.name)
        if folder == link.snapshot.folder:
            link.ask(commands.SwitchRecording(on=False, this_match_only=True))
        delete_footage(folder)

    return [
        Route("/matches", listing),
        Route("/matches/{name}/report.html", report),
        Route("/matches/{name}/{file}", video),
        action("/delete-video", MatchNamed, delete_video),
    ]
