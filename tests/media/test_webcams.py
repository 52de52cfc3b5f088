"""Webcams and streams. The fakes behave as OpenCV's V4L2, DirectShow and AVFoundation drivers do."""

import itertools
import sys
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee.base.errors import InputError
from referee.live.cameras import Cameras, no_camera
from referee.media import camera, devices, opening, webcams
from referee.media.camera import Camera
from referee.media.choice import opened_in_place_of, preview_of, source_for
from referee.media.clocks import BurstSpreader
from referee.media.devices import Device, device_for, device_named, found_again
from referee.media.frame import Frame
from referee.media.freezing import FreezeWatch
from simulation.stream import Stream, served
from tests.helpers.command import until

STILL = np.full((120, 160, 3), 100, np.uint8)
EMPTY_BUFFER = cv2.error("(-215:Assertion failed) !buf.empty() in function 'imdecode_'")
YUYV = cv2.VideoWriter.fourcc(*"YUYV")
WIDTH, HEIGHT, RATE, FOURCC = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS, cv2.CAP_PROP_FOURCC


def grain():
    rng = np.random.default_rng(0)
    while True:
        yield rng.integers(90, 130, STILL.shape, np.uint8)


class Computer:
    """Stands in for cv2.VideoCapture and for the list of cameras."""

    def __init__(self, monkeypatch, sysfs):
        self.monkeypatch, self.sysfs = monkeypatch, sysfs
        self.plugged, self.captures = {}, []
        self.readings = grain  # gives a new capture its pictures; None is a failed read
        self.usb_pixels = 10**9  # what the bus can carry at once
        self.allowed = lambda: True
        monkeypatch.setattr(cv2, "VideoCapture", lambda *arguments: Capture(self, *arguments))
        monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", self.listed)
        monkeypatch.setattr(webcams, "_numbers_in_use", set())
        monkeypatch.setattr(devices, "VIDEO_DEVICES", sysfs)
        monkeypatch.setattr(camera, "RETRY", 0.01)

    def runs(self, platform):
        self.monkeypatch.setattr(sys, "platform", platform)

    def plug(self, *cameras):
        """Each is its name and its USB socket, and is numbered by its place."""
        self.plugged = dict(enumerate(cameras))
        for number, (_, socket) in self.plugged.items():
            link = self.sysfs / f"video{number}" / "device"
            link.parent.mkdir(exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(self.sysfs / socket)

    def listed(self, backend):
        """Newest first, as Linux's folder of devices gives them."""
        return [
            SimpleNamespace(index=n, name=name, path=f"/dev/video{n}" if backend == cv2.CAP_V4L2 else socket)
            for n, (name, socket) in reversed(self.plugged.items())
        ]


class Capture:
    def __init__(self, computer, source, backend, parameters=()):
        self.computer, self.backend, self.readings = computer, backend, computer.readings()
        self.settings = {WIDTH: 640, HEIGHT: 480, RATE: 30, FOURCC: YUYV}
        self.settings |= dict(zip(parameters[::2], parameters[1::2], strict=True))
        there = backend != cv2.CAP_FFMPEG and source in computer.plugged  # some wheels have no FFmpeg
        self.source = source
        self.open = there and backend != cv2.CAP_MSMF and computer.allowed()
        computer.captures.append(self)

    def set(self, name, value):
        self.settings[name] = value
        if self.backend == cv2.CAP_DSHOW and name != FOURCC:
            self.settings[FOURCC] = YUYV
        if self.settings[FOURCC] == YUYV and self.settings[HEIGHT] == 720:
            self.settings[RATE] = 10

    def get(self, name):
        return self.settings[name]

    def isOpened(self):
        return self.open

    def release(self):
        """DirectShow has one table by number, so this frees any other capture of that number too."""
        for other in self.computer.captures if self.backend == cv2.CAP_DSHOW else [self]:
            other.open &= other.source != self.source

    def read(self):
        time.sleep(0.002)
        before_it = self.computer.captures[: self.computer.captures.index(self) + 1]
        if sum(other.get(WIDTH) * other.get(HEIGHT) for other in before_it if other.open) > self.computer.usb_pixels:
            return False, None
        if isinstance(reading := next(self.readings, None), Exception):
            raise reading
        return reading is not None, reading


@pytest.fixture
def computer(monkeypatch, tmp_path):
    computer = Computer(monkeypatch, tmp_path)
    computer.runs("linux")
    computer.plug(("Table", "usb-1"))
    return computer


def frames_from(source, count):
    return [until(lambda: source.next(0.1), poll=0) for _ in range(count)]


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_a_webcam_gets_720p_at_30_frames_a_second(computer, platform):
    computer.runs(platform)
    settings = opening.opened(device_for("0")).capture.settings
    assert [settings[name] for name in (WIDTH, HEIGHT, RATE, FOURCC)] == [1280, 720, 30, webcams.MJPG]


def test_bad_frames_are_passed_over_without_reconnecting(computer):
    computer.readings = lambda: (reading for picture in grain() for reading in (EMPTY_BUFFER, picture, None))
    with closing(Camera(device_for("0"))) as source:
        frames_from(source, 25)
    assert len(computer.captures) == 1


def test_a_slow_starter_is_waited_for_and_a_camera_with_no_picture_is_refused(computer, monkeypatch):
    computer.runs("win32")
    computer.readings = lambda: itertools.chain([None] * 25, grain())
    with closing(Camera(device_for("0"))) as source:
        frames_from(source, 3)
    assert len(computer.captures) == 1
    computer.readings = lambda: iter(())
    monkeypatch.setattr(opening, "FIRST_PICTURE_SECONDS", 0.05)
    with pytest.raises(InputError, match="did not open"):
        Camera(device_for("0"))
    assert not computer.captures[-1].open


def test_a_virtual_camera_on_a_still_table_is_not_lost(computer):
    computer.readings = lambda: itertools.repeat(STILL[..., 0])  # in one channel, as DirectShow gives a grey camera
    with closing(Camera(device_for("0"))) as source:
        assert frames_from(source, 30)[-1].picture.shape == STILL.shape


def test_a_repeated_picture_is_frozen_only_from_a_camera_with_grain():
    def still_fresh_after(pictures):
        watch = FreezeWatch()
        return [watch.is_fresh(picture) for picture in [*pictures, *[pictures[-1]] * 30]][-1]

    grainy = list(itertools.islice(grain(), 20))
    assert not still_fresh_after(grainy)
    assert not still_fresh_after([picture for picture in grainy for _ in range(2)])  # a virtual camera doubles them
    assert still_fresh_after([picture for picture in grainy for _ in range(30)])  # only key frames differ


def test_a_timed_stream_keeps_its_own_times(monkeypatch):
    class Rtsp:
        sent_at, is_open, pictures = 0, True, grain()

        def picture(self):
            time.sleep(0.002)
            self.sent_at += 0.001
            return next(self.pictures)

        def release(self):
            pass

    monkeypatch.setattr("referee.media.clocks.LONGEST_DELAY", 600)
    monkeypatch.setattr(opening, "Stream", lambda address: Rtsp())
    with closing(Camera(device_for("127.0.0.1:8554/live"))) as source:
        steps = np.diff([frame.t for frame in frames_from(source, 12)])
    assert np.median(steps) == pytest.approx(0.001)  # though they were read 2 ms or more apart


def test_a_preview_never_opens_the_number_that_the_running_camera_had(computer):
    computer.runs("win32")
    with closing(Camera(device_for("0"))) as running:
        computer.plug(("New", "usb-2"), ("Table", "usb-1"))
        with pytest.raises(InputError):
            preview_of(device_for("0"))
        frames_from(running, 15)
        assert [capture.open for capture in computer.captures] == [True]


def test_a_webcam_is_found_by_part_of_its_name_and_a_wrong_one_waits_for_the_page(computer):
    computer.plug(("Face", "usb-1"), ("Logitech C920", "usb-2"))
    with closing(source_for("logitech", None, can_wait=False)) as source:
        assert source.device.source == "1"
    with pytest.raises(InputError, match="Face, Logitech C920"):
        source_for("Razer", None, can_wait=False)
    for wrong in ("Razer", "7"):
        with closing(source_for(wrong, None, can_wait=True)) as source:
            assert (source.opened_at_first, source.next(0.1)) == (False, None)


def test_windows_n_has_no_list_of_cameras_but_opens_one_by_number(computer, monkeypatch):
    computer.runs("win32")
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)  # which makes importing it fail
    with closing(source_for(None, None, can_wait=False)) as source:
        assert source.device.name == "Camera 0"


def test_a_burst_is_spread_over_its_gap_but_a_frame_after_lost_ones_is_not_moved():
    def times_given(arrivals):
        spreader = BurstSpreader()
        return [frame.t for arrived in arrivals for frame in spreader.frames_ready(STILL, arrived)]

    taken = [n / 30 for n in range(60)]
    held_up = [taken[38] + n / 10_000 if 30 <= n <= 38 else t for n, t in enumerate(taken)]
    assert times_given(held_up) == pytest.approx(taken, abs=0.01)
    some_lost = taken[:30] + taken[38:]
    assert times_given(some_lost) == some_lost


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_two_webcams_of_one_model_are_never_confused(computer, platform):
    computer.runs(platform)
    face, table = ("C920", "usb-1"), ("C920", "usb-2")
    computer.plug(face, table)
    chosen = device_for("1")
    assert chosen.name != device_for("0").name
    computer.plug(face)
    assert found_again(chosen, devices.devices()) is device_named(chosen.name) is None
    for plugged in ([table], [table, face]):
        computer.plug(*plugged)
        assert found_again(chosen, devices.devices()).source == device_named(chosen.name).source == "0"
    assert device_named("C920").source == "0"  # as an earlier release remembered it


def test_a_webcam_with_no_twin_is_found_in_another_socket(computer):
    chosen = device_for("0")
    computer.plug(("Face", "usb-1"), ("Table", "usb-3"))
    assert found_again(chosen, devices.devices()).source == "1"


@pytest.mark.parametrize("names", [("Integrated IR Camera", "Webcam"), ("Webcam", "Webcam: second sensor")])
def test_the_first_camera_is_not_the_infrared_one(computer, names):
    computer.plug(*zip(names, ("usb-1", "usb-2"), strict=True))
    with closing(source_for(None, None, can_wait=False)) as source:
        assert source.device.name == "Webcam"


def test_a_second_webcam_is_previewed_and_chosen_on_a_full_usb_bus(computer, monkeypatch):
    computer.plug(("Face", "usb-1"), ("Table", "usb-2"))
    computer.usb_pixels = 1280 * 720 * 1.5
    monkeypatch.setattr(opening, "FIRST_PICTURE_SECONDS", 0.05)
    with closing(Camera(device_for("0"))) as running:
        assert preview_of(device_for("1")).shape == STILL.shape
        with pytest.raises(InputError):
            opened_in_place_of(running, device_for("7"))
        since = running.now
        until(lambda: frames_from(running, 1)[0].t > since, poll=0)
        with closing(opened_in_place_of(running, device_for("1"))) as chosen:
            frames_from(chosen, 3)


@pytest.fixture
def mac(computer, monkeypatch):
    """Its dialog is answered a moment after it is shown. What is `arriving` is noticed when the run loop runs."""
    mac = SimpleNamespace(status=0, arriving=[])

    def run_loop(_):
        assert threading.current_thread() is threading.main_thread()
        if mac.arriving:
            computer.plug(mac.arriving.pop())

    def show_dialog(*_):
        threading.Timer(0.3, lambda: setattr(mac, "status", 3)).start()

    framework = SimpleNamespace(
        AVMediaTypeVideo="vide",
        AVAuthorizationStatusNotDetermined=0,
        AVAuthorizationStatusRestricted=1,
        AVAuthorizationStatusDenied=2,
        AVCaptureDevice=SimpleNamespace(
            authorizationStatusForMediaType_=lambda _: mac.status,
            requestAccessForMediaType_completionHandler_=show_dialog,
        ),
        NSRunLoop=SimpleNamespace(mainRunLoop=lambda: SimpleNamespace(runUntilDate_=run_loop)),
        NSDate=SimpleNamespace(date=time.time),
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    computer.allowed = lambda: mac.status == 3
    computer.runs("darwin")
    return mac


def test_a_mac_is_given_time_to_ask_for_permission(mac):
    with closing(Camera(device_for("0"))) as source:
        frames_from(source, 1)


def test_a_mac_notices_a_camera_that_is_plugged_in(computer, mac):
    computer.plug()
    with closing(Camera(Device("Table", "0"), must_open=False)) as source:
        assert not source.has_delivered
        mac.arriving.append(("Table", "usb-1"))
        frames_from(source, 1)


def test_a_camera_that_macos_refuses_is_not_tried_and_the_cure_is_permission(computer, mac):
    mac.status = 2
    with pytest.raises(InputError, match="Privacy & Security"):
        Camera(device_for("0"))
    assert computer.captures == []


def test_a_mac_notices_a_webcam_while_a_phone_is_the_camera(computer, mac):
    mac.arriving.append(("New", "usb-2"))
    Cameras(no_camera()).next(0, since=0)
    assert [device.name for device in devices.devices()] == ["New"]


def test_a_phone_apps_bare_address_is_enough(computer):
    class App(BaseHTTPRequestHandler):
        """Its own page is at the top, and its stream at /video."""

        def do_GET(self):
            self.send_response(302 if self.path == "/video" else 200)
            self.send_header(
                *(("Location", stream.address) if self.path == "/video" else ("Content-Type", "text/html"))
            )
            self.end_headers()
            self.wfile.write(b"<html>The camera app</html>")

    with served(Stream([Frame(0, STILL)])) as stream, ThreadingHTTPServer(("127.0.0.1", 0), App) as app:
        threading.Thread(target=app.serve_forever, daemon=True).start()
        for typed in (f"127.0.0.1:{app.server_port}", f"http://127.0.0.1:{app.server_port}/", stream.address[7:]):
            with closing(source_for(typed, None, can_wait=False)) as source:
                assert frames_from(source, 1)[0].size == (160, 120)
        app.shutdown()
    assert device_for("me:sesame@127.0.0.1:8080").name == "http://127.0.0.1:8080"
    assert not any(map(devices.is_camera, ["game-12:30.mp4", r"C:\games\1.mp4", "notes.txt"]))
