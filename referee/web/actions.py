"""Routes that take a JSON object."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.errors import InputError
from referee.live.commands import Command
from referee.live.link import Link
from referee.validation import validated
from referee.voice.transcript import with_suits

MOST_BYTES = 20_000
Body = TypeVar("Body")


async def body_of(request: Request, kind: type[Body]) -> Body:
    data = b""
    try:
        async for part in request.stream():
            if len(data := data + part) > MOST_BYTES:
                raise InputError(f"That is over {MOST_BYTES // 1000} kB: send less.")
        body = json.loads(data or "{}")
    except (ValueError, RecursionError, ClientDisconnect):
        raise InputError("That request is not JSON: reload the page.") from None
    return validated(kind, body)


def action(path: str, kind: type[Body], work: Callable[[Body], Any]) -> Route:
    """`work` may take its time, and returns a Response or something to send as JSON."""

    async def endpoint(request: Request) -> Response:
        answer = await run_in_threadpool(work, await body_of(request, kind))
        return answer if isinstance(answer, Response) else JSONResponse(answer)

    return Route(path, endpoint, methods=["POST"])


def command(path: str, kind: type[Command], link: Link) -> Route:
    """A route whose body goes straight to the session."""
    return action(path, kind, lambda asked: {"warnings": [with_suits(text) for text in link.ask(asked)]})
