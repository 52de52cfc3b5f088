"""Reads NumPy archives that may be damaged, or may not be archives at all."""

import io
import lzma
import zipfile
import zlib
from pathlib import Path

import numpy as np

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.base.typed_files import read_bytes

# Which of these a damaged ZIP file raises depends on the byte that is hit.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def read_arrays(path: Path, most_bytes: int) -> dict[str, Array]:
    """The arrays of an .npz file by name, or none if it is damaged. The limit also holds once it is unpacked."""
    data = read_bytes(path, most_bytes)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > most_bytes:
                raise InputError(f"{path} unpacks to over {most_bytes // 10**6} MB: check that it is the right file.")
            # Reading a member whole tests its checksum before NumPy trusts its header.
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
        return {name: np.lib.format.read_array(io.BytesIO(member)) for name, member in members.items()}
    except _DAMAGE:
        return {}
