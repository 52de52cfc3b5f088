"""The routes of the play screen: the table, the voice, replays and corrections."""

import json
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.base.errors import InputError
from referee.judge.corrections import event_with_id
from referee.judge.plain_events import as_plain
from referee.live import commands
from referee.live.link import Link
from referee.live.overruling import overruling
from referee.live.snapshot import Still
from referee.review.report.evidence import evidence_frames
from referee.speech.written import reason_for, sentence
from referee.storage.sightings_file import packed_sightings
from referee.web import board
from referee.web.actions import action, command
from referee.web.correctable import correctable
from referee.web.matches import download
from referee.web.polling import poll_route


class ReplayWanted(commands.Request, frozen=True):
    id: int | None = None  # of a call; with none, the last few seconds


def routes(link: Link) -> list[Route]:
    async def picture(request: Request) -> Response:
        still = link.snapshot.still
        if still is None:
            return Response(status_code=204)
        return Response(still.jpeg, media_type="image/jpeg", headers={"x-marks": json.dumps(_marks(still))})

    def replay(wanted: ReplayWanted) -> dict[str, Any]:
        if wanted.id is None:
            link.ask(commands.KeepLastMoments())
        snapshot = link.snapshot
        if not (stills := snapshot.replays.get(wanted.id)):
            raise InputError("That replay is gone: only the last few are kept, and only while the referee runs.")
        frames = [{"t": still.t, "marks": _marks(still)} for still in stills]
        if wanted.id is None:
            return {"id": None, "frames": frames, "text": "The last few seconds", "why": "", "evidence": []}
        call, players = event_with_id(snapshot.events, wanted.id), snapshot.state.players
        return as_plain(call) | {
            "text": sentence(call, players),
            "why": reason_for(call),
            "evidence": evidence_frames(call),
            "frames": frames,
            "verdicts": board.verdicts_on(call),
            "overrule": board.as_button(overruling(call, players)),
        }

    async def replay_frame(request: Request) -> Response:
        target, number = request.path_params.get("id"), request.path_params["number"]
        stills = link.snapshot.replays.get(target, ())[number:]
        return Response(stills[0].jpeg, media_type="image/jpeg") if stills else Response(status_code=404)

    def corrections(request: Request) -> Response:
        snapshot = link.snapshot
        return JSONResponse(correctable(snapshot.lines) | {"match": snapshot.match_number})

    def rehearsal_case(request: Request) -> Response:
        case = link.snapshot.rehearsal and link.snapshot.rehearsal.case
        if not case:
            raise InputError("There is no rehearsal to save: it is kept only until the next deal.")
        return download(packed_sightings(case), "rehearsal.npz", "application/octet-stream")

    return [
        Route("/rehearsal.npz", rehearsal_case),
        command("/rehearse", commands.Rehearse, link),
        poll_route(link, board.view),
        Route("/picture.jpg", picture),
        Route("/replay/{id:int}/{number:int}.jpg", replay_frame),
        Route("/replay/recent/{number:int}.jpg", replay_frame),
        action("/replay", ReplayWanted, replay),
        Route("/correctable", corrections),
        command("/correct", commands.Correct, link),
        command("/confirm-deal", commands.ConfirmDeal, link),
        command("/count", commands.Count, link),
        command("/pause", commands.Pause, link),
        command("/rematch", commands.Rematch, link),
        command("/offer", commands.AnswerOffer, link),
        command("/forget-player", commands.ForgetPlayer, link),
        command("/recording", commands.SwitchRecording, link),
        command("/leave", commands.PageSeen, link),
    ]


def _marks(still: Still) -> list[dict[str, Any]]:
    return [{"card": mark.card, "corners": mark.corners.astype(float).round(4).tolist()} for mark in still.marks]
