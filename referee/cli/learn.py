"""`referee learn-deck`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from referee.base.arrays import Picture
from referee.base.errors import InputError
from referee.base.safe_writes import next_free_path
from referee.cli.console import quoted
from referee.media.camera import Camera
from referee.media.contact_sheet import contact_sheet
from referee.media.devices import device_for, is_camera
from referee.media.marking import as_jpeg
from referee.media.photo import read_photo
from referee.rules.cards import DECK, NUMBERS
from referee.rules.names import standard_name
from referee.storage.files import overwrite, save
from referee.vision.learned import deck_path, packed
from referee.vision.recogniser import FEWEST_LEARNED_CARDS, Recogniser
from referee.vision.survey import SKIP, SURE_MARGIN, Survey

MOST_PHOTOS, MOST_CARDS = 60, 160


def learn_deck(name: str, photos: list[Path], camera: str | None, models: Path | None, guess: bool) -> None:
    path = deck_path(name)
    if len(photos) > MOST_PHOTOS:
        raise InputError(f"That is over {MOST_PHOTOS} photos: a few that show every card once are enough.")
    survey = Survey(Recogniser(models, threads=2))
    for label, picture in _pictures(photos, camera):
        print(f"{label}: {survey.add(picture)} cards, {len(survey.specimens)} different so far")
        if len(survey.specimens) > MOST_CARDS:
            raise InputError(f"There are over {MOST_CARDS} different cards here: show one deck at a time.")
    if len(survey.specimens) < FEWEST_LEARNED_CARDS:
        raise InputError(
            f"Found only {len(survey.specimens)} cards: "
            f"lay at least {FEWEST_LEARNED_CARDS} face up, apart, on a plain table."
        )
    numbers = _named(survey, next_free_path(path.with_suffix(".jpg")), guess)
    missing = [str(card) for card in DECK if card.number not in numbers]
    if 52 - len(missing) < FEWEST_LEARNED_CARDS:
        raise InputError(
            "Too few cards could be named: run this at a terminal and answer its questions, or add --guess."
        )
    if earlier := save(path, packed(survey.deck(numbers))):
        print(f"The earlier deck is now called {earlier.stem}.")
    Recogniser(models, name, threads=2)  # fits it now, so that play starts quickly
    print(f"Learned {52 - len(missing)} cards. Use them with --deck {quoted(name)}")
    if missing:
        print(f"Not learned, and so read as before: {' '.join(missing)}")


def _pictures(photos: list[Path], camera: str | None) -> Iterator[tuple[str, Picture]]:
    for photo in photos:
        try:
            yield str(photo), read_photo(photo)
        except InputError as error:
            print(error, file=sys.stderr)
    if camera and not is_camera(camera):
        raise InputError(f"{camera!r} is not a camera: give its number or its stream's address.")
    while camera and _ask("Lay out some cards and press Enter, or type done:") == "":
        with closing(Camera(device_for(camera))) as source:
            yield "Camera", source.settled()


def _named(survey: Survey, sheet: Path, guess: bool) -> list[int]:
    """Asks about the most doubtful card first, since each answer settles others."""
    print(f"Open {sheet} to see the cards, numbered.")
    while True:
        guesses = survey.guesses()
        _draw(survey, guesses, sheet)
        at = min(range(len(guesses)), key=lambda n: guesses[n][1])
        doubtful = guesses[at][1] < SURE_MARGIN
        question = "Press Enter if they are all right, or correct one, like 14 JH:"
        if doubtful:
            question = (
                f"Which card is number {at + 1}? Enter for {_name(guesses[at][0])}, a name like QH, skip, or done:"
            )
        reply = None if guess else _ask(question)
        if reply is None or reply.lower() == "done" or not (reply or doubtful):
            return [number if guess or margin >= SURE_MARGIN else SKIP for number, margin in guesses]
        which, _, rest = reply.partition(" ")
        if which.isdecimal() and (rest.lower() == "skip" or standard_name(rest) in (*NUMBERS, "JOKER")):
            at, reply = int(which) - 1, rest
        elif not doubtful:
            at = -1
        card = standard_name(reply) or reply.lower() or _name(guesses[at][0])
        if 0 <= at < len(guesses) and card in (*NUMBERS, "JOKER", "skip"):
            survey.answer(survey.specimens[at], NUMBERS.get(card, SKIP))
        else:
            print("I didn't understand that. Cards are written like AS, 10H or QD.")


def _draw(survey: Survey, guesses: list[tuple[int, float]], sheet: Path) -> None:
    captions = [
        f"{n}: {_name(number)}{' ?' * bool(margin < SURE_MARGIN)}" for n, (number, margin) in enumerate(guesses, 1)
    ]
    overwrite(
        sheet, as_jpeg(contact_sheet((s.pictures[0], [c]) for s, c in zip(survey.specimens, captions, strict=True)))
    )


def _name(number: int) -> str:
    return "skip" if number == SKIP else str(DECK[number])


def _ask(question: str) -> str | None:
    """None when nobody is there to answer."""
    try:
        return input(question + " ").strip()
    except EOFError:
        print()
        return None
