"""Serves video in ranges, without which Safari plays none.

Starlette's FileResponse would hold the file open for as long as a player is paused, and Windows could not delete it.
"""

import os
import re
from typing import BinaryIO

from starlette.responses import Response

MOST_BYTES = 2_000_000  # in one answer; a player then asks for more
_HEADERS = {"accept-ranges": "bytes"}


def video_range(file: BinaryIO, asked: str) -> Response:
    """`asked` is the request's Range header. With none that can be read, the whole file is given."""
    size, wanted = file.seek(0, os.SEEK_END), re.fullmatch(r"bytes=(?:(\d{1,15})-(\d{0,15})|-(\d{1,15}))", asked)
    if wanted is None:
        file.seek(0)
        return Response(file.read(), 200, _HEADERS, "video/mp4")
    first = max(size - int(wanted[3]), 0) if wanted[3] else int(wanted[1])
    last = min(int(wanted[2] or size), size - 1, first + MOST_BYTES - 1)
    if first > last:
        return Response(None, 416, {"content-range": f"bytes */{size}"})
    file.seek(first)
    headers = _HEADERS | {"content-range": f"bytes {first}-{last}/{size}"}
    return Response(file.read(last + 1 - first), 206, headers, "video/mp4")
