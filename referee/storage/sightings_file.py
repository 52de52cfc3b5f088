"""The file in which a game's sightings are stored: a NumPy archive of these.

index           JSON: the `format`, the `rules`, the `truth`, and the `tables`, each with its `places` (none when the
                centre is followed alone), `in_play` and `sightings`. A sighting is its time, the numbers of its cards,
                `upper`, `joker`, and the numbers of its corner indices.
arms, grids     The cells of every sighting, one after another, and each table's rows and columns.
outlines        For each card: its corners and score. `chances` has its readings, all zero for a back.
index_spots     For each corner index: x, y and its score. `index_chances` has its readings.
"""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from referee.base.arrays import Array
from referee.base.errors import InputError
from referee.base.numpy_files import read_arrays
from referee.judge.plain_events import PlainEvent
from referee.rules.cards import DECK
from referee.rules.house import Rules
from referee.rules.loading import rules_from
from referee.storage.upgrades import upgrade_test_case
from referee.table.layout import Layout
from referee.table.looks import Table
from referee.table.sighting import SeenCard, SeenIndex, Sighting

FORMAT = 2
MOST_BYTES = 2_000_000_000  # unpacked, which is enough for hours of play
LEAST_STORED = 1e-4  # a smaller chance is stored as zero, which packs far better
LEAST_CHANCE = 1e-6  # and is read back as this, because the networks never rule a card out

Seen = TypeVar("Seen", SeenCard, SeenIndex)


class StoredGame(NamedTuple):
    rules: Rules
    truth: list[PlainEvent]
    tables: list[Table]


def packed_sightings(game: StoredGame) -> bytes:
    sightings = [sighting for table in game.tables for sighting in table.sightings]
    cards = _numbered(card for sighting in sightings for card in sighting.cards)
    indices = _numbered(index for sighting in sightings for index in sighting.indices)

    def row(sighting: Sighting) -> list[object]:
        own_cards, own_indices = [cards[card] for card in sighting.cards], [indices[i] for i in sighting.indices]
        return [sighting.t, own_cards, sighting.upper, sighting.joker, own_indices]

    tables = [
        {
            "places": [places.tolist() for places in table.layout.places],
            "in_play": table.in_play,
            "sightings": [row(sighting) for sighting in table.sightings],
        }
        for table in game.tables
    ]
    file = io.BytesIO()
    np.savez_compressed(
        file,
        index=json.dumps(
            {"format": FORMAT, "rules": asdict(game.rules), "truth": game.truth, "tables": tables}
        ).encode(),
        arms=np.concatenate([sighting.arms.ravel() for sighting in sightings]),
        grids=np.array([table.sightings[0].arms.shape for table in game.tables]),
        outlines=np.array([[*card.corners.ravel(), card.score] for card in cards], np.float16),
        chances=_packed(card.chances for card in cards),
        index_spots=np.array([[index.middle.real, index.middle.imag, index.score] for index in indices], np.float16),
        index_chances=_packed(index.chances for index in indices),
    )
    return file.getvalue()


def read_sightings(path: Path) -> StoredGame:
    """A card or an index that stayed the same from one sighting to the next is one object again."""
    stored = read_arrays(path, MOST_BYTES)
    try:
        contents = json.loads(stored["index"].item())
        if contents.get("format", 1) > FORMAT:
            raise InputError(f"{path} is of a format later than {FORMAT}: update the referee.")
        upgrade_test_case(contents, stored)
        return StoredGame(rules_from(contents["rules"], str(path)), contents["truth"], _tables(contents, stored))
    except (LookupError, ValueError, TypeError, AttributeError):
        raise InputError(f"{path} is not a whole test case: make it again with `referee export-case`.") from None


def _tables(contents: dict[str, Any], stored: Mapping[str, Array]) -> list[Table]:
    cards, indices, arms = _cards(stored), _indices(stored), stored["arms"]
    tables = []
    for table, grid in zip(contents["tables"], stored["grids"], strict=True):
        sightings = []
        for row in table["sightings"]:
            cells, arms = np.split(arms, [grid.prod()])
            sightings.append(_sighting(row, cells.reshape(grid), cards, indices))
        near, far = (np.reshape(places, (-1, 2)) for places in table["places"])
        tables.append(Table(Layout(np.eye(3), (near, far)), table["in_play"], sightings))
    return tables


def _numbered(things: Iterable[Seen]) -> dict[Seen, int]:
    return {thing: number for number, thing in enumerate(dict.fromkeys(things))}


def _packed(readings: Iterable[Array | None]) -> Array:
    chances = np.array([np.zeros(len(DECK)) if reading is None else reading for reading in readings])
    return np.where(chances < LEAST_STORED, 0, chances).astype(np.float16)


def _unpacked(chances: Array) -> Array:
    return np.asarray(np.maximum(chances.astype(float), LEAST_CHANCE))


def _cards(stored: Mapping[str, Array]) -> list[SeenCard]:
    return [
        SeenCard(outline[:-1].reshape(4, 2), outline[-1], _unpacked(chances) if chances.any() else None)
        for outline, chances in zip(stored["outlines"].astype(float), stored["chances"], strict=True)
    ]


def _indices(stored: Mapping[str, Array]) -> list[SeenIndex]:
    return [
        SeenIndex(complex(x, y), score, _unpacked(chances))
        for (x, y, score), chances in zip(stored["index_spots"].tolist(), stored["index_chances"], strict=True)
    ]


def _sighting(row: list[Any], arms: Array, cards: list[SeenCard], indices: list[SeenIndex]) -> Sighting:
    t, card_numbers, upper, joker, index_numbers = row
    return Sighting(t, [cards[n] for n in card_numbers], arms, upper, joker, tuple(indices[n] for n in index_numbers))
