"""Turns a clip into what the landing model learns from: for each track, its features and the truth at every look."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from models.training.landings.clips import Clip
from referee.base.arrays import Array
from referee.tracking.features import Features
from referee.tracking.tracks import ALIKE, INDEX_WITHIN, Belief, Track

SAME_PLACE = 0.6  # card widths from a track to the true card, and between two cards of which one covers the other
OLDEST = 3.0  # seconds; no greater age is told apart
JUST_LAID = 2.5  # seconds for which it is asked who laid a card, and how
LONGEST = 300  # looks at one track
UNASKED = np.nan


class Sample(NamedTuple):
    features: Array  # a row for each look
    truth: Array  # likewise, with a column for each field of a Belief


def samples(clip: Clip) -> list[Sample]:
    features, old = Features(clip.seen[0].t), clip.landed[0] > -np.inf
    rows: dict[Track, list[Array]] = defaultdict(list)
    truths: dict[Track, list[Belief]] = defaultdict(list)
    was_covered = np.zeros_like(old)
    for frame, sighting in enumerate(clip.seen):
        spots, landed = clip.spots[frame], clip.landed[frame]
        covered = ((abs(spots[:, None] - spots) < SAME_PLACE) & (landed[:, None] < landed)).any(1)
        old = (old | (was_covered & ~covered)) & ~np.isnan(spots)
        was_covered = covered
        for track, row in zip(*features.see(sighting), strict=True):
            if len(rows[track]) < LONGEST:
                rows[track].append(row)
                truths[track].append(_truth(track, features.tracks.all, clip, frame, covered, old))
    return [Sample(np.array(rows[track], np.float16), np.array(truths[track], np.float16)) for track in rows]


def _truth(track: Track, tracks: list[Track], clip: Clip, frame: int, covered: Array, old: Array) -> Belief:
    """With chances in place of log odds."""
    there = abs(clip.spots[frame] - track.middle) < (SAME_PLACE if track.whole else INDEX_WITHIN)
    card = int((track.chances * there).argmax())
    named_rightly = (other for other in tracks if other.card.number == card and abs(other.middle - track.middle) < 1)
    is_its_track = track.card.number == card or (track.chances[card] > ALIKE and not any(named_rightly))
    if not there[card] or not is_its_track:
        return Belief(0, *[UNASKED] * (len(Belief._fields) - 1))
    age = clip.seen[frame].t - clip.landed[frame, card]
    player = clip.players[frame, card]
    return Belief(
        lying=1,
        covered=covered[card],
        old=old[card],
        player_1=player if age < JUST_LAID and player >= 0 else UNASKED,
        turned=clip.turned[frame, card] if age < JUST_LAID else UNASKED,
        on_unread=_is_on_an_unread_card(card, tracks, clip, frame) if age < JUST_LAID else UNASKED,
        age=min(age, OLDEST),
    )


def _is_on_an_unread_card(card: int, tracks: list[Track], clip: Clip, frame: int) -> bool:
    spots, landed = clip.spots[frame], clip.landed[frame]
    earlier = landed[card] - landed
    just_before = np.flatnonzero((abs(spots - spots[card]) < INDEX_WITHIN) & (earlier > 0) & (earlier < JUST_LAID))
    if not len(just_before):
        return False
    beneath = just_before[earlier[just_before].argmin()]
    its_tracks = (track for track in tracks if track.card.number == beneath and track.last_whole >= landed[beneath])
    return not any(its_tracks)
