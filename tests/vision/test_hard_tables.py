"""Cameras and decks that the referee must adapt to, or else say what to change. The real networks watch them."""

import re
from dataclasses import replace

import numpy as np
import pytest

from referee.base.players import SEATS
from referee.engine.pipeline import Pipeline
from referee.evaluation.games import compare
from referee.media.frame import Frame
from referee.rules.house import PRESETS
from referee.table import shapes
from referee.table.layout import Layout
from referee.table.pinhole import CARD_WIDTH_CM
from referee.table.plane import CARD_HEIGHT, misfit
from referee.table.refining import PlaneRefiner
from referee.vision.advice import advise
from simulation.film import Film, Shot, propped_shot
from simulation.game import play_game
from simulation.habits import Habits
from simulation.printing import lettering, stamp
from simulation.surfaces import surface
from simulation.viewpoint import Viewpoint
from tests.helpers.decks import plain_deck
from tests.helpers.logs import of_type

RULES = PRESETS["family"]


@pytest.fixture(scope="module")
def game():
    return play_game(1, RULES, Habits().legal())


def topics(networks, picture):
    return {tip.topic: tip.text for tip in advise(networks, picture, None)[0] if not tip.good}


@pytest.mark.slow
def test_a_camera_that_is_too_low_is_told_how_far_to_rise(egl, networks, game):
    def advice_at(shot):
        return topics(networks, Film(plain_deck(), shot).picture(game.moments[0]))

    low = propped_shot(np.random.default_rng(1), tilt=72)
    rise = int(re.search(r"about (\d+) cm", advice_at(low)["height"])[1]) / CARD_WIDTH_CM
    x, y, height = low.viewpoint.lens
    across, raised = np.hypot(x, y), height + rise
    higher = Viewpoint(np.degrees(np.arctan2(across, raised)), low.viewpoint.bearing, np.hypot(across, raised))
    assert 45 < higher.tilt < 60
    assert "height" not in advice_at(replace(low, viewpoint=higher))


def deck_without_ranks():
    rng, faces = np.random.default_rng(0), []
    for plain in plain_deck().faces:
        face = np.full_like(plain, 255)
        face[30:-30, 45:-45] = surface(rng, (110, 220))
        for _ in range(2):
            stamp(face, lettering(rng.choice(list("#&%@$")), None, 2), np.array([20, 20, 20]), (24, 30), (24, 32))
            face[50:80, 10:40] = plain[50:80, 10:40]
            face = np.ascontiguousarray(face[::-1, ::-1])
        faces.append(face)
    return replace(plain_deck(), faces=faces)


@pytest.mark.slow
@pytest.mark.parametrize("strange", [False, True])
def test_a_deck_that_cannot_be_read_is_said_to_be_so(egl, networks, game, strange):
    picture = Film(deck_without_ranks() if strange else plain_deck(), Shot()).picture(game.moments[0])
    assert ("learn-deck" in topics(networks, picture).get("deck", "")) == strange
    log = list(Pipeline(RULES, SEATS, networks).run(Frame(n / 5, picture) for n in range(50)))
    assert [note["reason"] for note in of_type(log, "note")] == ["strange_deck"] * strange


def first_plays(game, shot, networks, seconds=12, crop=np.s_[:]):
    """The log and the score of the game's beginning, at 15 frames a second."""
    moments = [moment for moment in game.moments[::2] if moment.t < seconds]
    frames = (Frame(frame.t, frame.picture[crop].copy()) for frame in Film(plain_deck(), shot).frames(moments))
    log = list(Pipeline(RULES, SEATS, networks).run(frames))
    settled = seconds - 1.5
    return log, compare(*([event for event in events if event["t"] < settled] for events in (game.events, log)))


@pytest.mark.slow
def test_play_is_followed_through_a_shaking_camera(egl, networks, game):
    log, score = first_plays(game, Shot(viewpoint=Viewpoint(45, bearing=90), shake=12, flicker=0.06), networks)
    assert score["landings_right"] == score["landings"] >= 5
    assert not of_type(log, "foul", "reframed", "blind")


@pytest.mark.slow
def test_with_a_tableau_out_of_view_it_follows_the_centre_and_says_so(egl, networks, game):
    log, score = first_plays(game, Shot(), networks, seconds=20, crop=np.s_[250:])
    assert "centre_alone" in [note["reason"] for note in of_type(log, "note")]
    assert score["landings_right"] >= 3
    assert not of_type(log, "foul")


def test_a_plane_that_is_out_is_refined_by_the_cards_that_lie_on_it():
    true = Layout(np.linalg.inv(Shot(viewpoint=Viewpoint(50)).to_picture), (np.zeros((0, 2)),) * 2)
    spots = [complex(x, y) for x in (-2.6, 0, 2.6) for y in (-2.3, 0, 2.3)]
    in_picture = shapes.moved(np.array([shapes.upright(spot, 0.5, CARD_HEIGHT / 2) for spot in spots]), true.to_picture)
    to_table, refiner = np.array([[1.1, 0.1, 0], [0, 0.9, 0], [0, 0.04, 1]]) @ true.to_table, PlaneRefiner()
    assert misfit(shapes.moved(in_picture, to_table)).mean() > 0.15
    for second in range(12):
        outlines = dict(enumerate(shapes.moved(in_picture, to_table)))
        if (back := refiner.correction(second, outlines, np.linalg.inv(to_table))) is not None:
            to_table = back @ to_table
    assert misfit(shapes.moved(in_picture, to_table)).mean() < 0.04
