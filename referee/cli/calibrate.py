"""`referee calibrate`."""

from pathlib import Path

from referee.base.players import SEATS
from referee.media.choice import snapshot
from referee.media.marking import Mark, as_jpeg, marked
from referee.media.photo import read_photo
from referee.storage.files import save
from referee.storage.settings import Settings, remembered
from referee.table import shapes
from referee.table.calibration import Calibration
from referee.table.layout import no_table
from referee.vision.advice import advise
from referee.vision.recogniser import Recogniser


def calibrate(photo: Path | None, camera: str | None, out: Path) -> None:
    picture, rate = (read_photo(photo), None) if photo else snapshot(camera, (remembered() or Settings()).camera)[1:]
    advice, layout = advise(Recogniser(threads=2), picture, rate)
    if layout is None:
        raise no_table(photo or "the camera's picture")
    if earlier := save(out, Calibration.of(layout, (picture.shape[1], picture.shape[0])).as_text().encode()):
        print(f"The earlier calibration is now {earlier}")
    piles = [
        Mark(shapes.moved(shapes.upright(complex(*middle), 0.55, 0.78), layout.to_picture), f"{seat} {number}")
        for seat, places in zip(SEATS, layout.places, strict=True)
        for number, middle in enumerate(places, 1)
    ]
    save(shown := out.with_name(f"{out.stem}-piles.jpg"), as_jpeg(marked(picture, piles)))
    print(*(tip.text for tip in advice), f"Saved {out}, for --calibration. Check the piles in {shown}", sep="\n")
