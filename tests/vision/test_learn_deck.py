"""Learning a deck whose court cards have strange letters and strange pictures."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.rules.cards import DECK
from simulation.printing import lettering, stamp
from simulation.spreads import spread
from simulation.surfaces import surface
from tests.helpers.command import referee, refused
from tests.helpers.decks import plain_deck

COURTS = [card for card in DECK if card.rank > 10]


@pytest.fixture(scope="module")
def novelty():
    rng, faces = np.random.default_rng(4), list(plain_deck().faces)
    for card in COURTS:
        face = np.full_like(faces[0], 255)
        face[30:-30, 45:-45] = surface(rng, (110, 220))
        for _ in range(2):
            stamp(
                face, lettering("@%&"[card.rank - 11], None, 2), np.array([20, 20, 200 * card.red]), (24, 30), (24, 32)
            )
            face[50:80, 10:40] = cv2.resize(faces[card.number - card.rank + 3][110:170, 70:130], (30, 30))
            face = np.ascontiguousarray(face[::-1, ::-1])
        faces[card.number] = face
    return replace(plain_deck(), faces=faces)


@pytest.fixture(scope="module")
def photos(novelty, tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("spreads"), np.random.default_rng(0)
    for suit in range(4):
        cv2.imwrite(str(folder / f"{suit}.jpg"), spread(rng, novelty, DECK[13 * suit :][:13], 130))
    return sorted(folder.iterdir())


@pytest.mark.slow
def test_a_learned_deck_is_read_better_in_other_pictures(novelty, photos, tmp_path):
    # The cards are numbered as they lie, so the courts can be named without looking at the sheet.
    answers = "".join(f"{card.number + 1} {card}\n" for card in COURTS) + "done\n"
    run = referee("learn-deck", "Dad's Novelty", *photos, photos[0], input=answers)
    assert "Learned 52 cards" in run.stdout, run.stdout + run.stderr
    rng, labels = np.random.default_rng(1), {}
    for n in range(3):
        cv2.imwrite(str(tmp_path / f"{n}.jpg"), spread(rng, novelty, COURTS, 85, rough=True))
        labels[f"{n}.jpg"] = list(map(str, COURTS))
    (tmp_path / "labels.json").write_text(json.dumps({"photos": labels}))
    before, after = (
        json.loads(referee("eval", tmp_path, "--json", *deck, cwd=tmp_path).stdout)
        for deck in ([], ["--deck", "dad's novelty"])
    )
    assert before["recall"] < 0.7
    assert after["recall"] >= 0.9


@pytest.mark.slow
def test_with_nobody_to_ask_doubtful_cards_are_left_out(photos):
    run = referee("learn-deck", "unasked", photos[3], input="")
    assert run.returncode == 0, run.stderr
    assert "Which card is number" in run.stdout
    spades_left_out = {card for card in run.stdout.split("Not learned")[1].split() if card.endswith("S")}
    assert set() < spades_left_out <= {"JS", "QS", "KS"}


@pytest.mark.slow
def test_an_unknown_or_ill_named_deck_is_refused(photos):
    refused(referee("detect", photos[0], "--deck", "never made"), "learn-deck")
    refused(referee("learn-deck", "../elsewhere", photos[0]), "cannot name a deck")
