"""The link to a phone, over real HTTPS on loopback. test_phone_page.py has the browser's side."""

import hashlib
import json
import os
import socket
import ssl
from datetime import timedelta
from functools import partial
from http.client import HTTPSConnection
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from cryptography import x509

from referee.base.errors import InputError
from referee.base.folders import config_folder
from referee.live import commands
from referee.live.snapshot import Network
from referee.web import polling, uploads
from referee.web.phone import advice, camera, certificate, network, routes
from referee.web.phone.listener import Phone
from tests.helpers.command import until
from tests.helpers.phoning import phone_of_a_session
from tests.helpers.written import Written

KEY, OTHER_KEY = "the-first-phone-0123", "the-second-phone-456"
TABLE = np.zeros((240, 320, 3), np.uint8)
TABLE[:60, :80] = 255  # its top left corner


def jpeg(picture=TABLE):
    return cv2.imencode(".jpg", picture)[1].tobytes()


@pytest.fixture
def on_loopback(networks):
    return partial(phone_of_a_session, networks)


def connection_to(address):
    """Checks the certificate, and that it names this address."""
    trusting = ssl.create_default_context(cafile=config_folder() / "phone-certificate.pem")
    return HTTPSConnection(urlsplit(address).netloc, context=trusting, timeout=30)


def ask(address, route, body=b"", key=KEY, method="POST", headers=()):
    connection = connection_to(address)
    body = json.dumps(body) if isinstance(body, dict) else body
    connection.request(method, urlsplit(address).path + route, body, {"x-phone": key, **dict(headers)})
    reply = connection.getresponse()
    answer = reply.status, reply.read().decode()
    connection.close()
    return answer


def send_frame(phone, captured, body=None, page="a", angle=0, **options):
    route = f"frame?page={page}&captured={captured}&angle={angle}"
    return ask(phone.address, route, jpeg() if body is None else body, **options)[0]


def news(phone, heard=0, speaks=False):
    return json.loads(ask(phone.address, "poll", {"after": heard, "speaks": speaks})[1])


@pytest.fixture
def phone(on_loopback):
    with on_loopback() as phone:
        assert ask(phone.address, "pair")[0] == 204
        yield phone


def test_only_the_first_phone_is_paired_and_opening_the_page_pairs_none(on_loopback):
    with on_loopback() as phone:
        assert ask(phone.address, "", method="GET", key=OTHER_KEY)[0] == 200
        assert (phone.view().paired, send_frame(phone, 1), ask(phone.address, "pair", key="")[0]) == (False, 409, 400)
        assert [ask(phone.address, "pair", key=key)[0] for key in (KEY, OTHER_KEY, KEY)] == [204, 409, 204]
        for route in ("frame", "poll", "press", "video"):
            assert ask(phone.address, route, key=OTHER_KEY) == (409, routes.ANOTHER_PHONE)


def test_a_new_code_shuts_out_the_old_phone(phone):
    old = phone.address
    phone.new_code()
    assert ask(old, "pair")[0] == 403
    assert ask(phone.address, "pair", key=OTHER_KEY)[0] == 204


def test_a_wrong_secret_host_or_site_is_refused(phone):
    wrong = phone.address[:-1] + "%C3%A9/"
    assert ask(wrong, "", method="GET")[0] == ask(wrong, "pair")[0] == 403
    assert send_frame(phone, 1, headers={"host": "other.test"}) == 403
    assert send_frame(phone, 1, headers={"origin": "https://other.test"}) == 403
    assert phone.camera.next(0) is None


@pytest.mark.parametrize("route", ["picture.jpg", "set-up", "matches", "../routes.py", "%2e%2e/routes.py"])
def test_the_secret_reaches_nothing_else(phone, route):
    assert ask(phone.address, route, method="GET")[0] == 404


def test_frames_beyond_the_limits_are_refused(phone):
    assert send_frame(phone, 1, b"", headers={"content-length": str(routes.FRAME_BYTES + 1)}) == 413
    assert send_frame(phone, 1, iter([bytes(routes.FRAME_BYTES), b"more"])) == 413
    png = cv2.imencode(".png", TABLE)[1].tobytes()
    for body in (jpeg(np.zeros((200, 4000, 3), np.uint8)), jpeg(TABLE[:8]), png, b"", jpeg()[:100]):
        assert send_frame(phone, 1, body) == 400
    assert [send_frame(phone, "nan"), send_frame(phone, "inf"), send_frame(phone, 1, angle=45)] == [400] * 3
    assert phone.camera.next(0) is None
    assert send_frame(phone, 1) == 204
    assert phone.camera.next(0).size == (320, 240)


@pytest.fixture
def clock(monkeypatch):
    """The computer's clock, as the phone's camera reads it."""
    now = [1000.0]
    monkeypatch.setattr(camera.PhoneCamera, "now", property(lambda _: now[0]))
    return now


def test_too_many_frames_a_second_are_refused(clock, phone):
    assert all(phone.camera.has_room() for _ in range(camera.MOST_A_SECOND))
    assert send_frame(phone, 1) == 429
    clock[0] += 1 / 30
    assert send_frame(phone, 1) == 204


def test_frames_keep_the_phones_times_through_bursts_sleep_and_reloads(clock, phone):
    def time_of(captured, arrived, page="a"):
        clock[0] = arrived
        send_frame(phone, captured, page=page)
        frame = phone.camera.next(0)
        return frame and round(frame.t, 3)

    assert time_of(5.0, 1000) == 1000
    assert [time_of(captured, 1000.4) for captured in (5.1, 5.3, 5.2, 5.4)] == [1000.1, 1000.3, None, 1000.4]
    assert time_of(5.5, 1060) == 1060  # its clock stood still while it was locked
    assert time_of(0.2, 1061, page="reloaded") == 1061


@pytest.mark.parametrize("angle", [0, 180, -90])
@pytest.mark.parametrize("in_match", [True, False])
def test_a_picture_that_flips_in_a_match_is_turned_back(on_loopback, tmp_path, angle, in_match):
    Written().save(tmp_path)
    with on_loopback(tmp_path if in_match else None) as phone:
        ask(phone.address, "pair")
        send_frame(phone, 1, angle=90)
        first = phone.camera.next(0).picture
        flipped = np.ascontiguousarray(np.rot90(TABLE, (angle - 90) // 90))
        send_frame(phone, 2, jpeg(flipped), angle=angle)
        assert cv2.absdiff(phone.camera.next(0).picture, first if in_match else flipped).mean() < 1
    ((x, y),) = phone.camera.on_the_screen(np.full((1, 2), 0.1))
    assert not in_match or flipped[int(y * flipped.shape[0]), int(x * flipped.shape[1])].all()


def test_a_call_is_given_once_and_never_stale(phone, monkeypatch):
    monkeypatch.setattr(polling, "HEARD_WITHIN", 600)
    news(phone, speaks=True)
    phone.session.link.ask(commands.Count())
    (call,) = news(phone)["calls"]
    assert (call["text"], call["wav"][:5]) == ("One, two, three, spit!", "UklGR")
    assert news(phone, heard=call["number"])["calls"] == []
    monkeypatch.setattr(polling, "HEARD_WITHIN", 0)
    assert [call["wav"] for call in news(phone)["calls"]] == [None]


def test_a_button_that_cannot_be_obeyed_says_why(phone):
    status, why = ask(phone.address, "press", {"button": "overrule", "target": "1 0 Overrule"})
    assert (status, why) == (400, "That call is no longer open: look at the button again.")
    assert ask(phone.address, "press", {"button": "rematch"})[0] == ask(phone.address, "press", b"[")[0] == 400


def test_a_video_is_streamed_to_its_callback_only_if_there_is_one(phone, on_loopback):
    video, outcomes = np.random.default_rng(0).bytes(3_000_000), []

    def on_video(name, chunks):
        outcomes.append("began")
        try:
            return f"{name} {hashlib.sha256(b''.join(chunks)).hexdigest()}"
        except InputError as error:
            outcomes.append(str(error))
            raise

    assert ask(phone.address, "video", b"film")[0] == 404
    with on_loopback(on_video=on_video) as taker:
        ask(taker.address, "pair")
        assert ask(taker.address, "video?name=a.mov", video) == (200, f"a.mov {hashlib.sha256(video).hexdigest()}")
        assert ask(taker.address, "video", headers={"content-length": str(uploads.MOST_BYTES + 1)})[0] == 413
        outcomes.clear()
        cut = connection_to(taker.address)
        cut.request("POST", urlsplit(taker.address).path + "video", b"half", {"x-phone": KEY, "content-length": "8"})
        until(lambda: outcomes == ["began"])
        cut.close()
        until(lambda: "broke off" in outcomes[-1])


def test_the_advice_follows_how_far_the_phone_got(clock, monkeypatch, on_loopback):
    monkeypatch.setattr(advice, "PATIENCE", 600)
    with on_loopback() as phone:
        assert phone.view().advice == ()
        monkeypatch.setattr(advice, "PATIENCE", 0)
        assert phone.view().advice == advice.NOT_REACHED
        ask(phone.address, "", method="GET")
        assert phone.view().advice == advice.NOT_STARTED
        ask(phone.address, "pair")
        send_frame(phone, 1)
        assert phone.view().advice == ()
        clock[0] += 5
        assert phone.view().advice == advice.LOST
        ask(phone.address, "", method="GET")
        assert phone.view().advice == advice.RELOADED


def test_the_certificate_suits_apple_and_is_kept_while_it_serves(monkeypatch):
    path = certificate.certificate_for(["192.168.1.5"])
    first = path.read_bytes()
    made = x509.load_pem_x509_certificate(first)
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert x509.OID_SERVER_AUTH in made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    assert certificate.certificate_for(["192.168.1.5"]).read_bytes() == first
    moved = certificate.certificate_for(["192.168.1.6"]).read_bytes()
    assert moved != first
    path.write_bytes(moved[:-80])  # its key is cut short
    monkeypatch.setattr(certificate, "LIFETIME", timedelta(days=3))
    ending = certificate.certificate_for(["192.168.1.6"]).read_bytes()
    assert ending != moved[:-80]
    assert certificate.certificate_for(["192.168.1.6"]).read_bytes() != ending


def test_each_launch_has_a_new_secret_on_the_same_port_unless_that_is_taken(on_loopback):
    with on_loopback() as first:
        port = urlsplit(first.address).port
        with on_loopback(port=port) as beside:
            assert urlsplit(beside.address).port != port
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    with on_loopback(port=port) as second:
        assert (urlsplit(second.address).port, second.address != first.address) == (port, True)


def test_it_listens_on_one_network_looks_again_for_each_code_and_on_a_vpn_only_if_asked(on_loopback):
    def is_listening(address):
        with socket.socket() as probe:
            return probe.connect_ex((urlsplit(address).hostname, urlsplit(address).port)) == 0

    found = [Network("127.0.0.2", network.OTHER)]
    with on_loopback(networks_found=lambda: list(found)) as phone:
        assert (phone.address, phone.view().advice) == (None, advice.ONLY_VIRTUAL)
        found.insert(0, Network("127.0.0.1", "Wi-Fi"))
        phone.new_code()
        assert is_listening(wifi := phone.address)
        assert not is_listening(wifi.replace("127.0.0.1", "127.0.0.2"))
        phone.new_code("127.0.0.2")
        assert (is_listening(wifi), ask(phone.address, "pair")[0]) == (False, 204)
        with pytest.raises(InputError, match=r"choose 127\.0\.0\.1 or 127\.0\.0\.2"):
            phone.new_code("0.0.0.0")
    with pytest.raises(InputError, match="no home network"):
        Phone(None, networks=list)
