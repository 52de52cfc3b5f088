"""Names on the command line."""

import os
import unicodedata

import pytest

from referee.review.logged_match import read_match
from referee.rules.house import PRESETS, Rules
from referee.storage.regulars import Regulars
from referee.storage.settings import Settings, remember, remembered
from referee.vision.learned import deck_path
from tests.helpers.command import referee, refused
from tests.helpers.written import Written

ANNS_HEAD_START = Settings(players=("Ann", "Bo"), rules=Rules(first_deal=(20, 32)), hints="Ann")


@pytest.mark.parametrize(
    ("named", "first_deal"),
    [
        ({"players": ("bo", "ANN")}, (32, 20)),
        ({"players": ("Cy", "Bo")}, (26, 26)),
        ({"rules": PRESETS["pairs"]}, (20, 32)),
        ({"rules": PRESETS["pairs"], "players": ("Bo", "Ann")}, (32, 20)),
        ({"rules": Rules(first_deal=(30, 22))}, (30, 22)),
    ],
)
def test_options_leave_a_head_start_with_its_player(named, first_deal):
    assert ANNS_HEAD_START.changed(Settings(**named)).rules.first_deal == first_deal


@pytest.mark.slow
def test_names_are_changed_swapped_and_renamed_and_the_date_stays(home):
    foul = Written(players=("Zoë", "Bo")).play_out().save(folder := home / "matches" / "a").only("foul")
    os.utime(folder / "events.jsonl", (1e9, 1e9))
    remember(ANNS_HEAD_START)
    Regulars(on_disk=True).add(["Ann", "Bo"])
    assert referee("correct", folder, foul.id, "--player", unicodedata.normalize("NFD", "zoë")).returncode == 0
    refused(referee("correct", folder, foul.id, "--cards", 1, 2), "52")
    for arguments, players in [
        ((folder, "--players", "Bo", "Ann"), ("Bo", "Ann")),
        ((folder, "--swap"), ("Ann", "Bo")),
        (("--rename", "ann", "Anna"), ("Anna", "Bo")),
    ]:
        assert referee("correct", *arguments).returncode == 0
        assert read_match(folder).players == players
    refused(referee("correct", "--rename", "Nobody", "Cy"), "Nobody")
    kept = remembered()
    assert (kept.players, kept.hints, kept.rules.first_deal) == (("Anna", "Bo"), "Anna", (20, 32))
    assert Regulars(on_disk=True).names == ("Anna", "Bo")
    (folder / "events.jsonl").touch()  # as a crash, or a copy, may
    assert read_match(folder).played.timestamp() == 1e9


@pytest.mark.parametrize("name", ["दादी", "Grandma\N{RIGHT SINGLE QUOTATION MARK}s", "Zoë"])
def test_a_deck_may_have_any_name_that_a_person_may(name):
    deck_path(name).parent.mkdir()
    deck_path(name).touch()
    assert deck_path(
        unicodedata.normalize("NFD", name.upper().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    ).exists()
