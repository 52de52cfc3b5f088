"""`referee play` on a simulated round served as an MJPEG stream, with no browser."""

import http.client
import json
import shutil
import signal
import subprocess
from contextlib import closing
from itertools import islice
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest

from referee.base.errors import InputError
from referee.live import replay
from referee.media import camera
from referee.media.choice import DEMO, source_for
from referee.media.devices import Device, device_for
from referee.media.frame import Frame
from referee.media.video import Video
from referee.storage.settings import Settings
from referee.web.app import Site, routes_of
from referee.web.records import Records
from simulation.stream import Stream, served
from tests.helpers.command import running, until
from tests.helpers.filmed import FilmCamera, Watching
from tests.helpers.logs import log_of, of_type, plays, state_of
from tests.helpers.samples import DEMO_TRUTH, FOUL, SLAP

PILES_READ_AGAIN = 1.5  # seconds of a still picture, in which what is being weighed reaches the log


def demo_stream(seconds=None, **options):
    return served(Stream(Video(DEMO, stop=seconds).frames(), **options))


def ask(address, path, body=None, **headers):
    page = urlsplit(address)
    connection = http.client.HTTPConnection("127.0.0.1", page.port, timeout=60)
    path = path if path.startswith("/") else page.path + path
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
    reply = connection.getresponse()
    return reply.status, reply.read()


@pytest.mark.slow
@pytest.mark.real_time
def test_a_stream_is_refereed_as_a_webcam_would_be_and_no_video_is_kept(tmp_path):
    with demo_stream() as stream, running("play", "--camera", stream.address, "--out", tmp_path) as (process, _):
        until(lambda: of_type(log_of(tmp_path), "round_end"))
        process.send_signal(signal.SIGINT)
        printed = process.communicate(timeout=60)[0]
    true, said = plays(DEMO_TRUTH), plays(log_of(tmp_path))
    # A busy machine drops frames, so this allows for a few cards that were never seen.
    assert len(set(true) & set(said)) >= 0.9 * len(set(true))
    assert [play for play in said if play[0] == "foul"] == plays([FOUL])
    assert "One, two, three, spit!" in printed
    assert "was first" in printed
    assert (process.returncode, [path.name for path in tmp_path.iterdir()]) == (0, ["events.jsonl"])


@pytest.mark.slow
def test_a_round_gets_the_same_calls_although_the_referee_crashes_again_and_again(tmp_path, networks):
    """It crashes after the spits, with the foul card still on its pile, and in a jam."""
    camera, resumed = FilmCamera(), None
    for stop in (6.9, FOUL["t"] + 1.5, 46, 58):
        before = log_of(tmp_path)
        watching = Watching(camera, networks, tmp_path, Settings(players=("Ann", "Bo")), resumed=resumed)
        watching.wait(PILES_READ_AGAIN * bool(resumed)).run_to(stop).crash()
        assert log_of(tmp_path)[: len(before)] == before
        resumed = tmp_path
    log = log_of(tmp_path)
    assert sorted(plays(log)) == sorted(plays(DEMO_TRUTH))
    assert [(end["type"], end["target"]) for end in of_type(log, "play_on", "stands")] == [
        ("play_on", of_type(log, "foul")[0]["id"])
    ]
    assert [event["type"] for event in of_type(log, "deal", "slap")] == ["deal", "slap"]
    assert (state_of(log).players, of_type(log, "slap")[0]["player"]) == (("Ann", "Bo"), SLAP["player"])


@pytest.mark.slow
def test_a_full_disk_stops_the_recording_and_not_the_game(tmp_path, networks, monkeypatch):
    with closing(Watching(FilmCamera(), networks, tmp_path, video=True)) as watching:
        watching.run_to(2)
        monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
        snapshot = watching.run_to(FOUL["t"] + 1.5).session.link.snapshot
    assert [notice.split(".")[0] for notice in snapshot.notices] == ["The recording has stopped, and the game goes on"]
    assert (snapshot.state.recording, len(of_type(log_of(tmp_path), "foul"))) == (False, 1)


@pytest.mark.slow
def test_every_route_needs_the_token_and_our_own_host_and_origin():
    routes = routes_of(Site(None, None, Records(None, None, None), None, False))
    assert len(routes) > 20
    with running("demo") as (_, address):
        assert ask(address, "")[0] == ask(address, "poll", {"now": 1})[0] == 200
        for route in routes:
            path = route.path_format.format(**dict.fromkeys(route.param_convertors, 1))
            body = {} if "POST" in route.methods else None
            assert ask(address, path, body)[0] == ask(address, f"/guess{path}", body)[0] == 403
            assert ask(address, path[1:], body, Host="elsewhere.example")[0] == 403
            assert ask(address, path[1:], body, Origin="http://elsewhere.example")[0] == 403
        assert ask(address, "count")[0] in (404, 405)


@pytest.mark.slow
def test_bad_requests_are_refused_in_a_sentence_and_change_nothing():
    bad = [
        ("settings", {"players": ["Al", "al"]}),
        ("settings", {"rules": {"warp": False}}),
        ("settings", {"calibration": {"square": [], "piles": 3}}),
        ("settings", [1]),
        ("correct", {"match": 1, "id": 0, "changes": {"overruled": True}}),
        ("correct", {"match": 1, "id": "all"}),
        ("correct", {"match": 1, "id": 0.5, "changes": {"card": "8H"}}),
        ("camera", {"source": "notes.txt"}),
        ("replay", {"id": 999}),
    ]
    with running("demo") as (_, address):
        before = ask(address, "set-up")
        assert [ask(address, *request)[0] for request in bad] == [400] * len(bad)
        assert ask(address, "settings", {"voice": "x" * 30_000})[0] == 413
        assert ask(address, "set-up") == before
        assert ask(address, "delete-video", {"name": ".."})[0] == 404


@pytest.mark.slow
def test_a_password_is_never_shown_logged_or_remembered(home):
    with demo_stream(1) as stream:
        secret = stream.address.replace("//", "//me:sesame@") + "?key=sesame"
        with running("play", "--camera", secret, stderr=subprocess.STDOUT) as (process, address):
            assert ask(address, "set-up/done", {})[0] == ask(address, "camera", {"source": secret})[0] == 200
            shown = [ask(address, "set-up")[1], ask(address, "advice")[1], ask(address, "poll", {"now": 1})[1]]
            shown += [path.read_bytes() for path in home.rglob("*.json*")]
            process.terminate()
            shown.append(process.communicate(timeout=60)[0].encode())
    assert len(shown) == 6
    assert not any(b"sesame" in text for text in shown)


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://cam/user=me_Password=sesame",
        "http://cam/video?pwd=P@sesame",
        "http://me:a/b?sesame@cam/video",
        "http://me:sesame@cam",
    ],
)
def test_no_form_of_address_shows_its_password(address):
    assert "sesame" not in device_for(address).name


def test_a_camera_that_repeats_its_last_frame_is_lost():
    rng = np.random.default_rng(0)
    grainy = [Frame(n / 30, rng.integers(90, 130, (120, 160, 3), np.uint8)) for n in range(90)]
    with served(Stream(grainy, until=1)) as stream:
        source = camera.Camera(device_for(stream.address))
        until(lambda: stream.waiting and source.lost)
        stream.until = 3
        until(lambda: not source.lost)
        source.close()


def test_a_replugged_webcam_is_found_by_name_and_never_swapped(monkeypatch):
    plugged, opened = [Device("Face", "0"), Device("Table", "1")], []
    with demo_stream(1) as stream:
        real = camera.opened
        monkeypatch.setattr(camera, "devices", lambda: list(plugged))
        monkeypatch.setattr(camera, "opened", lambda found, _: opened.append(found) or real(device_for(stream.address)))
        source = camera.Camera(plugged[1])
        plugged[:], stream.closed = [Device("Face", "1")], True
        until(lambda: source.lost)
        plugged[:], stream.closed = [Device("Face", "1"), Device("Table", "2")], False
        until(lambda: len(opened) > 1)
        source.close()
    assert opened[:2] == [Device("Table", "1"), Device("Table", "2")]


def test_a_remembered_camera_that_is_missing_is_waited_for_or_named():
    with pytest.raises(InputError, match="'Table' is not there"):
        source_for(None, "Table", can_wait=False)
    source = source_for(None, "Table", can_wait=True)
    until(lambda: source.lost)
    source.close()


def test_replays_are_bounded_and_keep_the_moments_around_a_call():
    kept, picture = replay.Replay(), next(islice(Video(DEMO).frames(), 1)).picture[:90, :160]
    for n in range(600):
        kept.add(Frame(n / 10, picture), [])
        until(lambda n=n: kept.latest and kept.latest.t == n / 10, poll=0)
        if n % 50 == 30:
            kept.keep(n, n / 10 - 0.5)
    kept.keep_the_last_moments()
    assert list(kept.clips()) == [430, 480, 530, 580, None]
    assert [kept.clips()[430][end].t for end in (0, -1)] == pytest.approx([41, 43.7], abs=0.11)
    assert [kept.clips()[None][end].t for end in (0, -1)] == pytest.approx([59.9 - replay.RECENT, 59.9], abs=0.11)
