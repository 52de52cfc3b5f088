"""`referee doctor`."""

import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from referee.base.errors import InputError
from referee.base.folders import data_folder
from referee.base.players import SEATS
from referee.media.choice import DEMO, snapshot
from referee.media.devices import devices
from referee.media.video import Video
from referee.speech import engine
from referee.speech.lines import Line
from referee.speech.loudspeaker import Loudspeaker
from referee.speech.phrases import COUNT
from referee.speech.speech import Speech
from referee.storage.files import save
from referee.storage.settings import Settings, remembered
from referee.storage.workplace import workplace
from referee.vision.advice import advise
from referee.vision.recogniser import Recogniser
from referee.web.phone.network import OTHER, home_networks

DEMO_CARDS = 10  # face up in its first frame
Findings = Iterator[tuple[str, str]]  # "ok", "note" or "FAIL", and a sentence


def doctor(camera: str | None, models: Path | None) -> bool:
    """Whether the referee can work on this computer."""
    checks: dict[str, Callable[[], Findings]] = {
        "system": _system,
        "models": lambda: _models(models),
        "camera": lambda: _camera(camera),
        "speech": _speech,
        "network": _network,
        "files": _files,
    }
    well = True
    for name, check in checks.items():
        try:
            for verdict, text in check():
                print(f"{name:7} {verdict:5} {_without_names(text)}")
                well &= verdict != "FAIL"
        except InputError as error:
            print(f"{name:7} FAIL  {_without_names(str(error))}")
            well = False
    return well


def _without_names(text: str) -> str:
    """A home folder, a phone ("Ann's iPhone") and an address can each say who the family is."""
    text = re.sub(r"\w+://[^\s]*[^\s.:,]", "an address", text.replace(str(Path.home()), "~"))
    return re.sub(r"(?:[^\W\d]+ )?[^\W\d]+['\u2019]s (?=iPhone|iPad|Mac|[Pp]hone|[Cc]amera)", "someone's ", text)


def _system() -> Findings:
    computer = f"{platform.system()} {platform.release()} on {platform.machine()}, with {os.cpu_count()} cores"
    yield "ok", f"Spit referee {version('spit-referee')}, Python {platform.python_version()}, {computer}."
    yield "ok", ", ".join(f"{name} {version(name)}" for name in ("av", "onnxruntime", "opencv-python-headless")) + "."
    if sys.platform == "darwin":
        yield "note", 'A warning that a class "is implemented in both" is harmless: two libraries bring FFmpeg.'


def _network() -> Findings:
    kinds = [network.kind for network in home_networks()]
    if set(kinds) - {OTHER}:
        yield "ok", f"A phone can join by {kinds[0]}. The networks are: {', '.join(kinds)}."
    else:
        yield "note", f"There is no Wi-Fi or Ethernet for a phone to join by. Other networks: {len(kinds)}."


def _models(models: Path | None) -> Findings:
    recogniser = Recogniser(models, threads=2)
    with closing(Video(DEMO).frames()) as frames:
        picture = next(frames).picture
    began = time.perf_counter()
    read = sum(card.top and card.card not in (None, "back") for card in recogniser.cards_in(picture))
    text = f"Read {read} of the {DEMO_CARDS} cards in a test picture, in {time.perf_counter() - began:.2f} s."
    yield ("ok", text) if read >= DEMO_CARDS - 1 else ("FAIL", f"{text} Install the referee again, or check --models.")


def _camera(camera: str | None) -> Findings:
    for device in devices():
        yield "note", f"--camera {device.source} is {device.name}."
    device, picture, rate = snapshot(camera, (remembered() or Settings()).camera)
    yield "ok", f"{device.name} gives pictures of {picture.shape[1]} x {picture.shape[0]}."
    for tip in advise(Recogniser(threads=2), picture, rate)[0]:
        yield "ok" if tip.good else "note", tip.text


def _speech() -> Findings:
    count = Speech(SEATS).of(Line((), count=COUNT))
    if speaker := Loudspeaker.find():
        with closing(speaker):
            speaker.say(count, urgent=True)
            time.sleep(speaker.seconds_left + 0.2)
        yield "ok", 'You should have heard "one, two, three, spit". If not, turn the volume up.'
    else:
        yield "note", "Found no speakers, so only the page will speak."
    if engine.spoken("Ann", None) is None:
        yield "note", "No speech engine, so the players are called Blue and Red. On Linux, install espeak-ng."
    else:
        yield "ok", "The speech engine can say names."


def _files() -> Findings:
    with workplace(folder := data_folder()) as place:
        save(place / "trial", bytes(100_000))
    yield "ok", f"Matches are saved in {folder}"
