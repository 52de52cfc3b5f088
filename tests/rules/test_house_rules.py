from dataclasses import replace

import pytest

from referee.base.errors import InputError
from referee.rules.explained import as_toml, explained
from referee.rules.house import PRESETS, Rules
from referee.rules.loading import load_rules


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_changes_its_preset(tmp_path, encoding, line_end):
    path = tmp_path / "ours.toml"
    lines = [
        "# Ours",
        'format = "1"',
        'Preset = "Pairs"',
        "wrap = false",
        'first_deal = "22-30"',
        "race-window = 1",
        "",
    ]
    path.write_bytes(line_end.join(lines).encode(encoding))
    assert load_rules(path) == replace(PRESETS["pairs"], wrap=False, first_deal=(22, 30), race_window=1.0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("stack_pears = true", "did you mean 'stack_pairs'"),
        ('preset = "solitare"', "did you mean 'solitaire'"),
        ('wrap = "no"', "true or false"),
        ('claim = "grab"', "'slap' or 'pick'"),
        ('game = "snap"', "'spit' or 'speed'"),
        ("first_deal = [20, 20]", "make 52"),
        ("max_rounds = true", "whole number"),
        ("race_window = nan", "race_window cannot be nan"),
        ("format = 2", "update the referee"),
        ('format = "one"', "make it 1"),
        ("a = " + "[" * 9000, "nested too deeply"),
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


def test_play_from_stock_is_explained_and_written(tmp_path):
    rules = Rules(play_from_stock=True)
    (path := tmp_path / "ours.toml").write_text(as_toml(rules))
    assert load_rules(path) == rules
    assert "you may turn stock cards" in explained(rules)


def test_speed_is_explained_without_the_switches_of_spit():
    text = explained(PRESETS["speed"])
    assert "laid all 20 cards" in text
    assert "slap" not in text
