"""The file to share shows the table, and nothing of the room."""

import base64
import io
import re

import av
import cv2
import numpy as np
import pytest

from referee.judge import events
from referee.media.recording import Recording
from referee.review.logged_match import read_match
from referee.review.report.footage import Footage
from referee.review.report.page import report_file
from tests.helpers.written import Written

TABLE = events.TableLayout(
    to_table=((1 / 20, 0, -16), (0, 1 / 20, -9), (0, 0, 1)),
    places=tuple(tuple((x, y) for x in (-2.6, -1.3, 0, 1.3, 2.6)) for y in (2.3, -2.3)),
    size=(640, 360),
)


def pictures_in(page):
    for kind, data in re.findall(r"data:(image|video)/\w+;base64,([^\"]+)", page):
        if kind == "image":
            yield cv2.imdecode(np.frombuffer(base64.b64decode(data), np.uint8), cv2.IMREAD_COLOR)
        else:
            yield from (
                frame.to_ndarray(format="bgr24")
                for frame in av.open(io.BytesIO(base64.b64decode(data))).decode(video=0)
            )


@pytest.mark.parametrize("layout", [[TABLE], []], ids=["with the table's place", "in a log that does not give it"])
def test_no_frame_or_clip_shows_the_room_and_the_video_is_not_named(tmp_path, layout):
    written = Written(video="Zoe in pyjamas.mp4").write(*layout).lay("foul", 0, "9S", 0)
    written.write(events.Doubt(reason="lost_card"), events.Doubt(reason="no_slap_seen")).save(tmp_path)
    picture = np.full((360, 640, 3), (255, 0, 0), np.uint8)  # the room is blue
    picture[60:300, 180:460] = (0, 160, 0)
    recording = Recording(tmp_path / "video.mp4")
    for frame in range(40):
        recording.add(frame / 5, picture)
    recording.finish()

    page = report_file(read_match(tmp_path), Footage.in_folder(tmp_path), alone=True)
    shown = list(pictures_in(page))
    assert (len(shown) > 8, "pyjamas" in page) == (bool(layout), False)
    assert not any(((each[..., 0] > 200) & (each[..., 1] < 60)).any() for each in shown)
