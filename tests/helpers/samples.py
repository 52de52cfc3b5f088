"""The project's own sample files."""

import json
from itertools import takewhile
from pathlib import Path

import av

from referee.media.choice import DEMO

ROOT = Path(__file__).parents[2]
PHOTOS = ROOT / "fixtures" / "photos"
SHARED = ROOT.parent / "shared"
DEMO_TRUTH = json.loads((ROOT / "fixtures" / "demo-round.json").read_text())["events"]
FOUL = next(event for event in DEMO_TRUTH if event["type"] == "foul")
SLAP = next(event for event in DEMO_TRUTH if event["type"] == "slap")
ODD_NAME = '<b>Zoë & "Bo"</b>'


def start_of_the_demo(path, seconds):
    """Its very frames, since they are not encoded again."""
    with av.open(DEMO) as whole, av.open(path, "w") as part:
        stream = part.add_stream_from_template(whole.streams.video[0])
        for packet in takewhile(lambda packet: packet.dts * packet.time_base < seconds, whole.demux(video=0)):
            packet.stream = stream
            part.mux(packet)
    return path


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
