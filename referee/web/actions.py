"""Routes that take a JSON object."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from referee.base.errors import InputError
from referee.base.validation import validated
from referee.live.commands import Command
from referee.live.link import Link
from referee.speech.written import with_suits

MOST_BYTES = 20_000
Body = TypeVar("Body")


async def body_of(request: Request, kind: type[Body]) -> Body:
    try:
        body = json.loads(await request.body() or "{}")
    except (ValueError, RecursionError, ClientDisconnect):
        raise InputError("That request is not JSON: reload the page.") from None
    return validated(kind, body)


def refused(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error) or "The referee is busy or has stopped: try again.", 400)


REFUSALS = dict.fromkeys((InputError, TimeoutError, ClientDisconnect), refused)


def action(path: str, kind: type[Body], work: Callable[[Body], Any]) -> Route:
    """`work` may take its time, and returns a Response or something to send as JSON."""

    async def endpoint(request: Request) -> Response:
        answer = await run_in_threadpool(work, await body_of(request, kind))
        return answer if isinstance(answer, Response) else JSONResponse(answer)

    return Route(path, endpoint, methods=["POST"], max_body_size=MOST_BYTES)


def command(path: str, kind: type[Command], link: Link) -> Route:
    """A route whose body goes straight to the session."""
    return action(path, kind, lambda asked: {"warnings": [with_suits(text) for text in link.ask(asked)]})
