"""Videos as people have them: each is the start of the bundled round, stored another way."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from referee.api import video_events
from referee.base.errors import InputError
from referee.media.choice import DEMO
from referee.media.photo import read_photo
from referee.media.video import Video
from tests.helpers.command import referee, refused
from tests.helpers.logs import log_of, of_type, plays
from tests.helpers.samples import DEMO_TRUTH

SECONDS = 15  # up to the foul
TRUTH = sorted(plays(event for event in DEMO_TRUTH if event["t"] < SECONDS))
QUICKLY = {
    "libx264": {"preset": "ultrafast", "crf": "24", "g": "30"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
    "libsvtav1": {"preset": "12", "crf": "30"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "b": "2M"},
}


def frames(seconds=SECONDS):
    return ((frame.t, frame.picture) for frame in Video(DEMO, stop=seconds).frames())


def stored(
    path,
    timed,
    codec="libx264",
    rate=30,
    rotation=0,
    flips=(),
    pixels="yuv420p",
    curve=None,
    tags=(),
    aspect=1,
    **options,
):
    with path.open("wb") as file, av.open(file, "w", container_options=options) as video:
        video.metadata.update(tags)
        stream = video.add_stream(codec, rate, QUICKLY[codec])
        stream.codec_context.pix_fmt, stream.codec_context.time_base = pixels, Fraction(1, 2400)
        stream.set_display_rotation(rotation, **dict.fromkeys(flips, True))
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)
        for n, (t, picture) in enumerate(timed):
            if n == 0:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="bgr24")
            frame.pts, frame.time_base = round(t * 2400), Fraction(1, 2400)
            if curve:
                frame.color_trc = stream.codec_context.color_trc = curve
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path


def wobbled(t, picture):
    warp = cv2.getRotationMatrix2D((640, 360), 1.2 * np.sin(1.9 * t), 1 + 0.015 * np.sin(1.1 * t))
    warp[:, 2] += 14 * np.sin(2.3 * t) + 3 * np.sin(11 * t), 10 * np.sin(1.7 * t + 1) + 2 * np.sin(13 * t)
    return cv2.warpAffine(picture, warp, (1280, 720), borderMode=cv2.BORDER_REFLECT)


def as_hlg(picture):
    light = (np.arange(256) / 255) ** 2.2 * 0.265
    signal = np.where(
        light <= 1 / 12, np.sqrt(3 * light), 0.17883 * np.log(np.maximum(12 * light - 0.28467, 1e-6)) + 0.55991
    )
    wide = np.array([[0.896, 0.088, 0.016], [0.011, 0.920, 0.069], [0.043, 0.329, 0.627]])
    return cv2.LUT(cv2.transform(picture, wide), (255 * signal).astype(np.uint8))


WAYS = {
    "HEVC, sideways, HDR": lambda folder: stored(
        folder / "IMG_0412.MOV",
        ((t, np.rot90(as_hlg(p))) for t, p in frames()),
        "libx265",
        rotation=-90,
        pixels="yuv420p10le",
        curve=18,
    ),
    "AV1 at 480p": lambda folder: stored(
        folder / "a.mkv",
        ((t, cv2.resize(p, (854, 480), interpolation=cv2.INTER_AREA)) for t, p in frames()),
        "libsvtav1",
    ),
    "VP9, variable rate": lambda folder: stored(
        folder / "a.webm", (frame for n, frame in enumerate(frames()) if n % 90 < 45 or n % 3), "libvpx-vp9"
    ),
    "120 fps, portrait, mirrored": lambda folder: stored(
        folder / "a.mp4", ((t + n / 120, p[:, 900:380:-1]) for t, p in frames() for n in range(4)), rate=120
    ),
    "stamped in bunches": lambda folder: stored(
        folder / "a.mp4", ((n // 10 / 3 + n % 10 * 0.002, p) for n, (_, p) in enumerate(frames()))
    ),
    "hand-held": lambda folder: stored(folder / "a.mp4", ((t, wobbled(t, p)) for t, p in frames())),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
def test_the_calls_are_the_same(tmp_path, way):
    assert sorted(plays(video_events(WAYS[way](tmp_path)))) == TRUTH


@pytest.mark.slow
def test_talk_before_the_deal_in_4k(tmp_path):
    table, size = next(frames())[1], (3840, 2160)
    pictures = [cv2.resize(table[:100, :300], size)] * 6 + [cv2.resize(table, size)] * 4
    log = list(video_events(stored(tmp_path / "a.mp4", ((n / 2, p) for n, p in enumerate(pictures)), rate=2)))
    assert [event["t"] for event in of_type(log, "deal")] == [3]


@pytest.mark.slow
def test_cards_that_are_too_small_get_a_warning_and_no_accusation(tmp_path):
    small = ((t, cv2.resize(picture, (512, 288), interpolation=cv2.INTER_AREA)) for t, picture in frames(16))
    run = referee("review", stored(tmp_path / "a.mp4", small), "--log-only", "--out", tmp_path)
    assert "too small" in run.stdout
    assert of_type(log_of(tmp_path), "play")
    assert not of_type(log_of(tmp_path), "foul")


@pytest.mark.slow
def test_more_than_4k_is_refused(tmp_path):
    refused(
        referee("review", stored(tmp_path / "a.mp4", [(0, np.zeros((2880, 5120, 3), np.uint8))]), cwd=tmp_path), "4K"
    )


@pytest.mark.slow
def test_hours_of_video_are_refused_unless_a_part_is_named(tmp_path):
    video = stored(tmp_path / "a.mkv", [(hours * 3600, np.zeros((64, 64, 3), np.uint8)) for hours in range(6)])
    refused(referee("review", video, cwd=tmp_path), "over 4 hours", "--from")


def test_a_title_that_is_not_utf8_is_no_obstacle(tmp_path):
    video = stored(tmp_path / "a.mp4", frames(0.5), tags={"title": "Zoe at cards"})
    video.write_bytes(video.read_bytes().replace(b"Zoe", "Zoë".encode("latin-1")))
    assert len(list(Video(video).frames())) > 10


@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.slow
def test_slow_motion_is_judged_at_lifes_speed_and_logged_at_the_videos(tmp_path, tagged):
    tags = {"com.android.capture.fps": "120.0"} if tagged else {}
    slowed = ((4 * t + n / 30, p[:, 380:900]) for t, p in frames(11) for n in range(4))
    video = stored(tmp_path / "a.mp4", slowed, tags=tags, movflags="use_metadata_tags")
    run = referee("review", video, "--out", tmp_path, "--log-only", *([] if tagged else ["--speed", 4]))
    assert ("slowed down 4 times" in run.stdout) == tagged
    (late,), true = of_type(log_of(tmp_path), "late", "foul"), of_type(DEMO_TRUTH, "late")[0]
    assert (late["type"], late["t"] / 4) == ("late", pytest.approx(true["t"], abs=0.3))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.slow
def test_a_cut_file_gives_a_report_that_says_where_it_ends(tmp_path, name):
    with av.open(DEMO) as source, av.open(tmp_path / name, "w", container_options={"movflags": "faststart"}) as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = stream
                copy.mux(packet)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:250_000])
    run = referee("review", tmp_path / name, "--out", tmp_path)
    assert (run.returncode, log_of(tmp_path)[-1]["reason"]) == (0, "cut")
    assert 2 <= len(plays(log_of(tmp_path))) < 15
    assert all(
        "could be read only up to 0:" in text for text in (run.stdout, (tmp_path / "report.html").read_text("utf-8"))
    )


@pytest.mark.slow
def test_a_cut_file_with_its_index_at_the_end_names_the_cause(tmp_path):
    video = stored(tmp_path / "a.mp4", frames(1))
    video.write_bytes(video.read_bytes()[:20_000])
    refused(referee("review", video, cwd=tmp_path), "cut short")


@pytest.mark.slow
def test_damage_in_the_middle_is_a_gap_in_which_nobody_is_accused(tmp_path):
    video = stored(tmp_path / "a.mp4", frames(13))
    data = bytearray(video.read_bytes())
    data[len(data) * 40 // 100 : len(data) * 55 // 100] = bytes(len(data) * 55 // 100 - len(data) * 40 // 100)
    video.write_bytes(data)
    assert "The video has gaps" in referee("review", video, "--out", tmp_path).stdout
    log = log_of(tmp_path)
    assert not of_type(log, "foul")
    assert of_type(log, "play")[-1]["t"] > of_type(log, "gap")[-1]["until"]


def joined(folder, *parts):
    """Each part is stored with a clock of its own, and the files are laid end to end."""
    files = [stored(folder / f"{n}.ts", ((t - part[0][0], p) for t, p in part)) for n, part in enumerate(parts)]
    (folder / "joined.ts").write_bytes(b"".join(file.read_bytes() for file in files))
    return folder / "joined.ts"


def rolling(first, count, size=(320, 180)):
    """Frames of a disc that crosses the picture."""
    for n in range(first, first + count):
        picture = cv2.circle(np.zeros((180, 320, 3), np.uint8), (30 + 3 * n, 90), 25, (255, 255, 255), -1)
        yield n / 30, cv2.resize(picture, size)


def disc_size(picture):
    return cv2.boundingRect((picture[..., 0] > 128).astype(np.uint8))[2:]


@pytest.mark.slow
def test_joined_files_with_a_change_of_size_give_the_same_calls(tmp_path):
    first = list(frames(8))
    second = [(t, cv2.resize(p, (960, 540), interpolation=cv2.INTER_AREA)) for t, p in frames() if t > first[-1][0]]
    log = list(video_events(joined(tmp_path, first, second)))
    assert sorted(plays(log)) == TRUTH
    assert not of_type(log, "gap", "reframed")


@pytest.mark.parametrize("left_out", [0, 30])
def test_joined_files_run_on_and_a_jump_at_the_join_is_a_gap(tmp_path, left_out):
    path = joined(tmp_path, list(rolling(0, 30)), list(rolling(30 + left_out, 20)))
    read = list((video := Video(path)).frames())
    assert [frame.t for frame in read] == pytest.approx([n / 30 for n in range(50)], abs=0.002)
    assert [n for n, frame in enumerate(read) if frame.missed] == ([30] if left_out else [])
    assert not video.cut_short
    assert next(Video(path, start=1.49).frames()).t == pytest.approx(1.5, abs=0.002)


@pytest.mark.parametrize(
    ("later", "shown"), [((240, 136), (320, 180)), ((480, 270), (320, 180)), ((128, 72),) * 2, ((180, 320),) * 2]
)
def test_a_modest_change_of_size_is_scaled_away(tmp_path, later, shown):
    path = joined(tmp_path, list(rolling(0, 15)), list(rolling(15, 5, later)))
    assert [frame.size for frame in Video(path).frames()] == [(320, 180)] * 15 + [shown] * 5


@pytest.mark.parametrize(("size", "aspect"), [((240, 180), Fraction(4, 3)), ((320, 120), Fraction(2, 3))])
def test_pixels_that_are_not_square_are_stretched(tmp_path, size, aspect):
    frame = next(Video(stored(tmp_path / "a.mp4", rolling(0, 3, size), aspect=aspect)).frames())
    assert (frame.size, disc_size(frame.picture)) == ((320, 180), pytest.approx((51, 51), abs=2))


def test_a_cover_picture_before_the_film_is_passed_over(tmp_path):
    with av.open(tmp_path / "a.mkv", "w") as video:
        cover, film = (video.add_stream("libx264", 30, QUICKLY["libx264"]) for _ in range(2))
        (cover.width, cover.height), (film.width, film.height) = (640, 360), (320, 180)
        for stream, pictures in ((cover, rolling(0, 1, (640, 360))), (film, rolling(0, 20))):
            for _, picture in pictures:
                video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
            video.mux(stream.encode())
    assert [frame.size for frame in Video(tmp_path / "a.mkv").frames()] == [(320, 180)] * 20


@pytest.mark.parametrize(("filmed_at", "given", "speed"), [(30, None, 1), (60, None, 1), (240, None, 8), (240, 1, 1)])
def test_only_a_high_capture_rate_means_slow_motion(tmp_path, filmed_at, given, speed):
    tags = {"com.android.capture.fps": f"{filmed_at:.6f}"}
    video = Video(stored(tmp_path / "a.mp4", rolling(0, 31), tags=tags, movflags="use_metadata_tags"), speed=given)
    assert (video.speed, video.speed_assumed) == (speed, speed != 1)
    assert list(video.frames())[-1].t == pytest.approx(1 / speed, abs=0.01)


@pytest.mark.parametrize("flips", [(), ("hflip",), ("vflip",)])
@pytest.mark.parametrize("rotation", [0, 90, 180, -90])
def test_all_eight_orientations_are_shown_as_a_player_shows_them(tmp_path, rotation, flips):
    picture = np.zeros((64, 96, 3), np.uint8)
    picture[:16, :32] = 255
    shown = np.rot90(picture, rotation // 90)  # PyAV turns first, and then mirrors
    shown = shown[:, ::-1] if "hflip" in flips else shown[::-1] if flips else shown
    video = stored(tmp_path / "a.mp4", [(0, picture), (0.1, picture)], rotation=rotation, flips=flips)
    for frame in Video(video).frames():
        assert np.array_equal(frame.picture > 128, shown > 128)


@pytest.mark.parametrize(
    "stamp", [lambda n: n // 10 / 3 + n % 10 * 0.002, lambda n: max(n, 26 * (20 < n < 26)) / 30 + n / 2400]
)
def test_frames_that_were_stamped_in_bunches_are_evened_out(tmp_path, stamp):
    video = stored(tmp_path / "a.mp4", ((stamp(n), np.zeros((64, 64, 3), np.uint8)) for n in range(150)))
    assert np.diff([frame.t for frame in Video(video).frames()]) == pytest.approx([1 / 30] * 149, abs=0.012)


def test_a_raw_stream_is_told_how_to_get_its_times(tmp_path):
    with pytest.raises(InputError, match=r"raw stream.*ffmpeg"):
        Video(stored(tmp_path / "a.h264", frames(0.1)))


def test_an_avif_photo_is_read(tmp_path):
    Image.new("RGB", (40, 30), "white").save(tmp_path / "a.avif")
    assert read_photo(tmp_path / "a.avif").shape == (30, 40, 3)
