import pytest

from referee.base.errors import InputError
from referee.base.players import two_names


@pytest.mark.parametrize(
    "name",
    ["山田\u3000太郎", "Mary\u00a0Ann", "علی\u200cمحمد", "Mia \U0001fa77", "👩\u200d👧", "❤\ufe0f", "=1+1<b>"],
    ids=["ideographic space", "no-break space", "non-joiner", "new emoji", "joined emoji", "heart", "markup"],
)
def test_a_name_in_any_script_is_kept_as_typed(name):
    assert two_names([name, " Bo\u3000"]) == (name, "Bo")


def test_a_pasted_name_cannot_turn_a_sentence_round():
    assert two_names(["\u202aAnn\u202c", "\u202eBo"]) == ("Ann", "Bo")


@pytest.mark.parametrize("name", ["", "\u3000", "\u200b\u200c", "A\nB", "A\u2028B", "\x1b[2J", "\udce9", "x" * 41, 7])
def test_a_name_that_cannot_be_shown_is_refused(name):
    with pytest.raises(InputError, match="1 to 40"):
        two_names([name, "Bo"])


@pytest.mark.parametrize("names", [("Zoë", "ZOE\u0308"), ("A B", "a\u00a0b")])
def test_names_that_look_the_same_are_refused(names):
    with pytest.raises(InputError, match="the same"):
        two_names(names)
