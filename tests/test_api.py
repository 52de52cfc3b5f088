"""The examples in docs/api.md run as they are written."""

import re
import shutil

import numpy as np
import pytest

from referee.api import InputError, read_cards, video_events
from referee.media.choice import DEMO
from referee.media.photo import read_photo
from referee.media.video import Video
from tests.helpers.samples import PHOTOS, ROOT

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    ("number", "printed"), [(0, r"^\w{2,3} [01]\.\d+ (True|False)$"), (1, "7S is not one rank"), (2, "^rank$")]
)
@pytest.mark.slow
def test_the_examples(number, printed, tmp_path, monkeypatch, capsys):
    shutil.copy(PHOTOS / "table-01.jpg", tmp_path / "table.jpg")
    shutil.copy(DEMO, tmp_path / "game.mp4")
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLES[number], {})
    assert re.search(printed, capsys.readouterr().out, re.MULTILINE)


def test_an_array_reads_as_its_file_does():
    path = PHOTOS / "table-02.jpg"
    assert [card.card for card in read_cards(read_photo(path))] == [card.card for card in read_cards(str(path))] != []


def test_bad_input_is_refused_at_the_call():
    with pytest.raises(InputError, match="no picture"):
        read_cards(np.zeros((9, 9)))
    with pytest.raises(InputError, match="no file called"):
        video_events("gone.mp4")


@pytest.mark.slow
def test_frames_with_their_times_and_the_holdings_can_be_given():
    frames = ((100 + frame.t, frame.picture) for frame in Video(DEMO, stop=6).frames())
    log = list(video_events(frames, cards=(20, 32)))
    assert [event["cards"] for event in log if event["type"] == "deal"] == [[20, 32]]
    assert log[0]["weights"].startswith("shipped")
    assert [event["type"] for event in log].count("spit") == 2
