"""`referee detect` and `referee eval`, with the shipped weights, on decks they were not trained on."""

import json
import shutil
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from referee.media.photo import read_photo
from referee.rules.cards import Card
from referee.rules.names import standard_name
from referee.vision.photos import all_cards
from simulation.canvas import card_sprite, lay, placement
from simulation.surfaces import surface, wood
from tests.helpers.command import referee, refused
from tests.helpers.decks import plain_deck
from tests.helpers.logs import lines_of
from tests.helpers.samples import PHOTOS

PHOTO = PHOTOS / "table-01.jpg"


def laid_out(*cards, width=110, size=(640, 480)):
    picture = wood(np.random.default_rng(1), size)
    for name, x, y, turn in cards:
        sprite = card_sprite(plain_deck().faces[Card.parse(name).number], np.full(3, 0.95))
        lay(picture, sprite, placement(x, y, turn, width, width * 1.4))
    return picture


def names(row):
    return sorted(str(card["card"]) for card in row["cards"])


def test_each_card_of_a_fan_is_one_entry_and_only_the_last_is_on_top(networks):
    fan = [(name, 230 + 34 * n, 240 + 4 * n, 0.08 * n) for n, name in enumerate(["KS", "7D", "10C", "2H"])]
    found = {card.card: card for card in all_cards(networks, laid_out(*fan))}
    assert {name: card.top for name, card in found.items()} == {"KS": False, "7D": False, "10C": False, "2H": True}
    assert found["2H"].corners.mean(0) == pytest.approx(fan[-1][1:3], abs=5)


@pytest.mark.parametrize("shown", [55, 70, 85])
def test_only_the_last_card_of_a_cascade_is_on_top(networks, shown):
    run = ["KC", "QD", "JS", "10H", "9C", "8D"]
    cascade = [(name, 320, 110 + shown * n, 0) for n, name in enumerate(run)]
    found = all_cards(networks, laid_out(*cascade, size=(640, 720)))
    assert {card.card: card.top for card in found} == {name: name == run[-1] for name in run}


def test_a_remote_control_is_not_a_black_card(networks):
    picture = laid_out(("AC", 150, 240, 0.1))
    cv2.rectangle(picture, (380, 150), (490, 310), (30, 30, 30), -1)
    for column, row in np.ndindex(3, 4):
        cv2.ellipse(picture, ((403 + 32 * column, 179 + 34 * row), (16, 12), 0), (215, 215, 215), -1)
    assert [card.card for card in all_cards(networks, picture) if card.card] == ["AC"]


@pytest.mark.parametrize("width", [45, 90, 200, 335])
def test_cards_are_read_from_small_to_filling_the_picture(networks, width):
    assert [card.card for card in all_cards(networks, laid_out(("8D", 320, 240, 0.03), width=width))] == ["8D"]


@pytest.mark.slow
def test_bare_cloths_and_newsprint_are_not_cards(networks):
    rng = np.random.default_rng(99)
    assert [card.card for _ in range(20) for card in all_cards(networks, surface(rng, (480, 480))) if card.card] == []


@pytest.mark.slow
def test_every_way_of_saving_a_photo_gives_the_same_cards(tmp_path):
    picture = laid_out(("QH", 150, 200, 0.2), ("5S", 330, 260, -0.4), ("AD", 500, 200, 0))
    photo = Image.fromarray(picture[..., ::-1])
    for name in ("plain.png", "a.jpg", "a.webp", "a.heic"):
        photo.save(tmp_path / name, quality=92)
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned é 12:30.jpg", exif=exif, quality=92)
    photo.convert("L").save(tmp_path / "grey.png")
    photo.convert("RGBA").save(tmp_path / "alpha.png")
    cv2.imwrite(str(tmp_path / "deep.png"), picture.astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "deep-grey.png"), np.asarray(photo.convert("L"), np.uint16) * 257)
    rows = lines_of(referee("detect", "--json", *tmp_path.iterdir()).stdout)
    assert {row["image"]: names(row) for row in rows} == {str(path): ["5S", "AD", "QH"] for path in tmp_path.iterdir()}
    for row in rows:
        assert np.mean(row["cards"][0]["corners"], 0) == pytest.approx((150, 200), abs=8)


@pytest.mark.slow
def test_an_unreadable_photo_is_named_and_the_rest_are_done(tmp_path):
    (tmp_path / "cut.jpg").write_bytes(PHOTO.read_bytes()[:9000])
    run = referee("detect", tmp_path / "cut.jpg", PHOTO, "--draw", tmp_path / "marked")
    refused(run, "cut.jpg")
    assert "confidence" in run.stdout
    assert read_photo(tmp_path / "marked" / "table-01-cards.jpg").shape == read_photo(PHOTO).shape


@pytest.mark.slow
def test_a_huge_image_is_refused_from_its_header(tmp_path):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 10_000, 9_000, 8, 2, 0, 0, 0))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b""))
    refused(referee("detect", tmp_path / "huge.png"), "80 million pixels")


def test_the_fixtures_are_read(tmp_path):
    run = referee("eval", PHOTOS, "--json", "--min-recall", 0.9, cwd=tmp_path)
    assert run.returncode == 0, run.stdout
    assert json.loads(run.stdout)["precision"] >= 0.95


@pytest.mark.parametrize("oriented", [False, True])
@pytest.mark.slow
def test_a_yolo_set_is_scored_and_its_confusions_named(tmp_path, oriented):
    for part in ("images", "labels"):
        (tmp_path / "valid" / part).mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "valid/images/a.png"), laid_out(("10H", 160, 240, 0), ("5S", 480, 240, 0)))
    boxes = ["0 .16 .34 .34 .34 .34 .66 .16 .66", "1 .66 .34 .84 .34 .84 .66 .66 .66"]
    boxes = boxes if oriented else ["0 .25 .5 .17 .32", "0 .2 .4 .03 .08", "1 .75 .5 .17 .32"]
    (tmp_path / "valid/labels/a.txt").write_text("\n".join(boxes))
    (tmp_path / "data.yaml").write_text("val: ../valid/images\nnames: {0: TH, 1: six of spades}\n", "utf-16")
    run = referee("eval", tmp_path, "--json", "--min-recall", 0.6, cwd=tmp_path)
    refused(run, "--min-recall")
    score = json.loads(run.stdout)
    assert (score["precision"], score["recall"]) == (0.5, 0.5)
    assert score["confusions"] == [{"label": "6S", "read": "5S", "times": 1}]
    assert read_photo(tmp_path / score["sheet"]).size


@pytest.mark.parametrize(
    ("labels", "words"),
    [('{"fotos": {}}', "did you mean 'photos'"), ('{"photos": {"a.jpg": ["11H"]}}', "not a card"), ("{", "line 1")],
)
@pytest.mark.slow
def test_bad_labels_are_explained(tmp_path, labels, words):
    shutil.copy(PHOTO, tmp_path / "a.jpg")
    (tmp_path / "labels.json").write_text(labels)
    refused(referee("eval", tmp_path), words)


@pytest.mark.parametrize("name", ["10h", "TH", "ten of hearts", "Ten_Hearts", "h10", "10♥", "hearts-10"])
def test_the_names_of_a_card(name):
    assert standard_name(name) == "10H"
