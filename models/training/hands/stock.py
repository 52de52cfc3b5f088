"""The stock of cut-outs and tables on disk. Each sample is put together from it afresh."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from models.training.hands import green, photos, tables
from models.training.hands.cutouts import Who, rendered_cutout
from referee.base.arrays import Array, Picture
from referee.media.photo import read_photo
from simulation.chance import pick
from simulation.scenes import Props

# For each kind: how many are made for each rendered cut-out, and how often it is chosen among its like.
CUTOUTS = {"rendered-people": (1.0, 0.6), "green-hands": (0.4, 0.28), "masked-hands": (0.2, 0.12)}
TABLES = {"rendered-tables": (0.6, 0.72), "card-photos": (0.1, 0.08), "hand-photos": (0.2, 0.2)}


def stocked(folder: Path) -> bool:
    return (folder / "rendered-tables.npy").exists()


def make_stock(
    folder: Path, props: Props, count: int, hands: Path | None, green_hands: Path | None, card_sets: Sequence[Path]
) -> None:
    """Makes each kind that is still missing. `count` is the number of rendered cut-outs."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    props = tables.without_people(rng, props)

    def make(kind: str, one: Callable[[], Picture]) -> None:
        if not (path := folder / f"{kind}.npy").exists():
            made = [one() for _ in range(max(1, round(count * (CUTOUTS | TABLES)[kind][0])))]
            np.save(folder / "unfinished.npy", np.stack(made))
            (folder / "unfinished.npy").replace(path)
            print(f"{len(made)} {kind}", flush=True)

    if hands:
        masked = photos.masked_photos(hands)
        labelled = [(photo, photos.label(mask), photos.card_width_in(mask)) for photo, mask in masked]
        sprites = [sprite for photo, mask in masked for sprite in photos.hand_sprites(photo, mask)]
        make("hand-photos", lambda: photos.labelled_square(rng, *pick(rng, labelled)))
        make("masked-hands", lambda: _masked_cutout(rng, props, pick(rng, sprites)))
    if green_hands:
        keyed = [green.keyed(read_photo(path)) for path in sorted(green_hands.glob("*.jpg"))]
        make("green-hands", lambda: green.green_cutout(rng, props, pick(rng, keyed)))
    empty = [(p, np.zeros(p.shape[:2], np.uint8), w) for s in card_sets for p, w in tables.photographed_tables(s)]
    if empty:
        make("card-photos", lambda: photos.labelled_square(rng, *pick(rng, empty)))
    make("rendered-people", lambda: rendered_cutout(rng, props, Who()))
    make("rendered-tables", lambda: tables.rendered_table(rng, props))


def _masked_cutout(rng: Generator, props: Props, sprite: Picture) -> Picture:
    sprite = green.recoloured_skin(rng, sprite) if rng.random() < 0.6 else sprite
    return green.placed_cutout(rng, props, sprite, (sprite.shape[1] / 2, sprite.shape[0] * rng.choice([0.1, 0.9])))


class Stock:
    """Either the CUTOUTS or the TABLES, of the kinds that were made."""

    def __init__(self, folder: Path, kinds: dict[str, tuple[float, float]]) -> None:
        made = [kind for kind in kinds if (folder / f"{kind}.npy").exists()]
        self._pictures: list[Array] = [np.asarray(np.load(folder / f"{kind}.npy", mmap_mode="r")) for kind in made]
        self._shares = np.cumsum([kinds[kind][1] for kind in made])

    def any(self, rng: Generator) -> Picture:
        pictures = self._pictures[np.searchsorted(self._shares, rng.random() * self._shares[-1])]
        return np.asarray(pictures[rng.integers(len(pictures))])
