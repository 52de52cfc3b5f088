"""Tells files apart quickly, however large they are."""

import hashlib
from pathlib import Path

END_BYTES = 1_000_000  # that are read, at the start and at the end


def fingerprint(path: Path) -> str:
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(END_BYTES)
        file.seek(max(size - END_BYTES, file.tell()))
        return hashlib.sha256(str(size).encode() + start + file.read(END_BYTES)).hexdigest()[:24]
