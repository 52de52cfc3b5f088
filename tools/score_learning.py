"""The gain from learning a deck that no network was trained on: `python -m tools.score_learning SHEET`.

It learns from four rendered photos, answering questions truthfully, and scores on sixteen rougher ones.
"""

import os
import sys
import tempfile
import time
from collections import Counter

import numpy as np

from referee.rules.cards import DECK
from referee.storage.files import save
from referee.vision.learned import deck_path, packed
from referee.vision.recogniser import Recogniser
from referee.vision.survey import SURE_MARGIN, Survey
from simulation.decks import from_sheet
from simulation.spreads import spread


def main() -> None:
    deck, rng = from_sheet(sys.argv[1]), np.random.default_rng(0)
    photos = [spread(rng, deck, DECK[first : first + 13], 130) for first in range(0, 52, 13)]
    began, survey = time.perf_counter(), Survey(Recogniser(threads=2))
    if sum(map(survey.add, photos)) != 52 or len(survey.specimens) != 52:
        sys.exit(f"{len(survey.specimens)} different cards were found, so their true names are not known.")
    asked = 0
    while (margins := [margin for _, margin in survey.guesses()]) and min(margins) < SURE_MARGIN:
        number = margins.index(min(margins))
        survey.answer(survey.specimens[number], number)
        asked += 1
    wrong = sum(guess != number for number, (guess, _) in enumerate(survey.guesses()))
    save(deck_path("trial"), packed(survey.deck(list(range(52)))))
    learned = Recogniser(deck="trial", threads=2)
    print(f"{time.perf_counter() - began:.0f} s, {asked} questions, {wrong} more to correct on the sheet")
    hands = [[DECK[n] for n in part] for _ in range(4) for part in rng.permutation(52).reshape(4, 13)]
    pictures = [spread(rng, deck, cards, rng.uniform(60, 110), rough=True) for cards in hands]
    for name, recogniser in (("before", Recogniser(threads=2)), ("after", learned)):
        score: Counter[str] = Counter()
        for cards, picture in zip(hands, pictures, strict=True):
            read = Counter(
                card.card for card in recogniser.cards_in(picture) if card.card not in (None, "back", "JOKER")
            )
            right = sum(str(card) in read for card in cards)
            score.update(cards=len(cards), right=right, wrong=read.total() - right)
        print(name, dict(score))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SPIT_REFEREE_HOME"]:
        main()
