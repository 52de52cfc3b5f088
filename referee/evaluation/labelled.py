"""Photos and their labels, whichever kind of file they came from."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.rules.cards import NUMBERS, RANKS
from referee.rules.names import standard_name

MOST_BYTES = 20_000_000  # of any file of labels


@dataclass(frozen=True)
class Label:
    card: str  # like "10H", or "10" when only the rank is known
    points: Array | None = None  # around the card, as shares of the photo's width and height


@dataclass(frozen=True)
class LabelledSet:
    photos: dict[Path, list[Label]]
    ranks_only: bool = False
    tops_only: bool = False
    split: str | None = None  # the part of a larger set that these are

    @cached_property
    def has_boxes(self) -> bool:
        return any(label.points is not None for labels in self.photos.values() for label in labels)

    def named(self, card: str | None) -> str:
        """As the labels would have it."""
        return str(card)[:-1] if self.ranks_only and card in NUMBERS else str(card)


def card_name(name: object) -> str:
    if (card := standard_name(str(name))) is None:
        raise InputError(f"{str(name)[:40]!r} is not a card: write names like 10H, TH or 'ten of hearts'.")
    return card


CardName = Annotated[str, BeforeValidator(card_name)]


def lacks_suits(photos: dict[Path, list[Label]]) -> bool:
    return any(label.card in RANKS for labels in photos.values() for label in labels)


def files_in(folder: Path, suffixes: Collection[str], deep: bool = False) -> list[Path]:
    """In order, without hidden files such as the `._` twins that macOS adds to a copy or an archive."""
    found = (path for path in folder.glob("**/*" if deep else "*") if path.suffix.lower() in suffixes)
    return sorted(path for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts))


def entry_named(folder: Path, name: str) -> Path | None:
    """The file or folder of this name in any letter case, as Windows and macOS would find it."""
    if (folder / name).exists():
        return folder / name
    return next((path for path in sorted(folder.glob("*")) if path.name.lower() == name.lower()), None)
