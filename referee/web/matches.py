"""The routes of the list of past matches."""

from datetime import datetime
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from referee.live.evening import Evening
from referee.record.logfile import NAME, read_story
from referee.record.recording import recordings_in
from referee.report.files import delete_footage
from referee.report.footage import Footage
from referee.report.page import POLICY, report_page
from referee.report.story import result
from referee.web.actions import Body, action


def routes(evening: Evening) -> list[Route]:
    archive = evening.keeping.archive

    def folder_named(name: object) -> Path:
        for folder in archive.folders() if archive else []:
            if folder.name == name:
                return folder
        raise HTTPException(404, "There is no such match.")

    def listing(request: Request) -> Response:
        rows = [
            {
                "name": past.folder.name,
                "when": past.ended,
                "players": past.state.players,
                "result": result(past.state),
                "current": past.folder == evening.match.folder,
                "videoBytes": sum(path.stat().st_size for _, path in recordings_in(past.folder)),
            }
            for past in (archive.matches() if archive else [])
            if past.state.begun or recordings_in(past.folder)
        ]
        return JSONResponse(rows)

    def report(request: Request) -> Response:
        folder = folder_named(request.path_params["name"])
        played = datetime.fromtimestamp((folder / NAME).stat().st_mtime)
        page = report_page(read_story(folder), Footage(folder), f"{played:%d %B %Y}")
        return HTMLResponse(page, headers={"content-security-policy": f"{POLICY}; frame-ancestors 'none'"})

    def video(request: Request) -> Response:
        for _, path in recordings_in(folder_named(request.path_params["name"])):
            if path.name == request.path_params["file"]:
                return FileResponse(path, media_type="video/mp4")
        raise HTTPException(404)

    def delete_video(body: Body) -> None:
        folder = folder_named(body.get("name"))
        if folder == evening.match.folder:
            evening.ask(evening.stop_recording)
        delete_footage(folder)

    return [
        Route("/matches", listing),
        Route("/matches/{name}/report.html", report),
        Route("/matches/{name}/{file}", video),
        action("/delete-video", delete_video),
    ]
