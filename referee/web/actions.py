"""Routes that take a JSON object."""

import json
from collections.abc import Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.errors import InputError

MOST_BYTES = 20_000
Body = dict[str, Any]


async def body_of(request: Request) -> Body:
    data = b""
    try:
        async for part in request.stream():
            if len(data := data + part) > MOST_BYTES:
                raise InputError(f"That is over {MOST_BYTES // 1000} kB: send less.")
        body = json.loads(data or "{}")
    except (ValueError, RecursionError, ClientDisconnect):
        body = None
    if not isinstance(body, dict):
        raise InputError("That request is not a JSON object: reload the page.")
    return body


def action(path: str, work: Callable[[Body], Any]) -> Route:
    """`work` may take its time, and returns a Response or something to send as JSON."""

    async def endpoint(request: Request) -> Response:
        answer = await run_in_threadpool(work, await body_of(request))
        return answer if isinstance(answer, Response) else JSONResponse(answer)

    return Route(path, endpoint, methods=["POST"])
