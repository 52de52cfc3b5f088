"""The many ways in which people and data sets name a card."""

import re

from referee.rules.cards import RANKS

RANK_WORDS = tuple("ace two three four five six seven eight nine ten jack queen king".split())
_RANKS = {rank.lower(): rank for rank in RANKS} | dict(zip(RANK_WORDS, RANKS, strict=True)) | {"t": "10", "1": "A"}
_SUITS = {
    name: word[0].upper()
    for word, signs in (("club", "♣♧"), ("diamond", "♦♢"), ("heart", "♥♡"), ("spade", "♠♤"))
    for name in (word[0], word, word + "s", *signs)
}
_RANK, _SUIT = "|".join(_RANKS), "|".join(_SUITS)
_FORMS = [rf"(?P<rank>{_RANK})(of)?(?P<suit>{_SUIT})?", rf"(?P<suit>{_SUIT})(?P<rank>{_RANK})"]


def standard_name(text: str) -> str | None:
    """`10H` for `10h`, `TH` or `ten of hearts`; a rank alone stays a rank. None if it names no card."""
    squeezed = re.sub(r"[\s_\-.\ufe0f]", "", text.lower())
    if "joker" in squeezed:
        return "JOKER"
    if squeezed in ("back", "cardback", "facedown"):
        return "back"
    for form in _FORMS:
        if found := re.fullmatch(form, squeezed):
            return _RANKS[found["rank"]] + _SUITS.get(found["suit"], "")
    return None
