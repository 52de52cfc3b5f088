from dataclasses import replace

import pytest

from referee.errors import InputError
from referee.rules.house import PRESETS, load_rules


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_changes_its_preset(tmp_path, encoding):
    path = tmp_path / "ours.toml"
    path.write_text('Preset = "Pairs"\r\nwrap = false\r\nfirst_deal = "22-30"\r\nrace-window = 1\r\n', encoding)
    assert load_rules(path) == replace(PRESETS["pairs"], wrap=False, first_deal=(22, 30), race_window=1.0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("stack_pears = true", "did you mean 'stack_pairs'"),
        ('preset = "solitare"', "did you mean 'solitaire'"),
        ('wrap = "no"', "true or false"),
        ('claim = "grab"', '"slap" or "pick"'),
        ("first_deal = [20, 20]", "make 52"),
        ("max_rounds = true", "whole number"),
        ("race_window = nan", "seconds"),
        ("format = 2", "update the referee"),
        ("wrap: false", "not valid TOML"),
        ("#" * 200_000, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_cure(tmp_path, text, words):
    path = tmp_path / "ours.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=words):
        load_rules(path)


def test_a_misspelt_preset_is_named():
    with pytest.raises(InputError, match="did you mean 'family'"):
        load_rules("famly")
