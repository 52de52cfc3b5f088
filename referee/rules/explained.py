"""The switches in plain words."""

import json
from dataclasses import asdict

from referee.rules.house import PRESETS, Rules
from referee.rules.house_rules import FORMAT

# Each yes-or-no switch as a question, then what yes and no mean.
SWITCHES = {
    "build_down": (
        "May a card go on the next higher one of the other colour, in your own piles?",
        "In your own piles, a card or run may go on the next higher rank of the other colour.",
        "You may not build down in your own piles.",
    ),
    "stack_pairs": (
        "May cards of the same rank be stacked, in your own piles?",
        "In your own piles, cards of the same rank may be stacked.",
        "You may not stack equal ranks in your own piles.",
    ),
    "wrap": ("Does the ace join the king?", "The ace joins both the king and the two.", "The ace joins only the two."),
    "equal_ranks": (
        "May a card go on the same rank in the centre?",
        "A card of the same rank also fits in the centre.",
        "A card of the same rank does not fit in the centre.",
    ),
    "spit_to_tableau": (
        "After the first spit, may a turned stock card go on your own piles?",
        "After the first spit, a turned stock card may go on your own piles where it fits.",
        "Stock cards go only to the centre.",
    ),
    "play_from_stock": (
        "May you turn stock cards during play, and lay one that fits in the centre?",
        "During play you may turn stock cards, and lay one that fits in the centre.",
        "Stock cards are turned only when you spit.",
    ),
    "one_hand": (
        "Must you play with one hand?",
        "Play with one hand; using both is noted.",
        "You may play with both hands.",
    ),
    "out_wins": (
        "Does getting rid of your piles and stock win the match at once?",
        "Getting rid of your piles and stock wins the match at once.",
        "You win only when you have no cards left to deal.",
    ),
    "stuck_ends_match": (
        "Does the match end when both are stuck and one has no stock?",
        "When both are stuck and a stock is empty, the match ends and fewer cards wins.",
        "When one stock is empty, the other player spits alone.",
    ),
    "shuffle": ("Do you shuffle between rounds?", "Shuffle between rounds.", "Do not shuffle between rounds."),
}
_GAME = (
    "Deal piles of 1, 2, 3, 4 and 5 cards each, top cards face up; the rest are your stock.",
    'On "spit", each turn a stock card into the centre. Then, without turns, play one rank above or below either pile.',
    "When both are stuck, spit again. A round ends when someone's five piles are empty.",
)
_SPEED = (
    "Each holds five cards, and refills from a draw pile of 15. Between you lie face-down piles of 5, 1, 1 and 5.",
    'On "spit", turn the two middle cards. Then, without turns, play one rank above or below either of them.',
    "When both are stuck, each turns a card from an outer pile. Whoever has laid all 20 cards wins.",
)
SPEED_SWITCHES = ("wrap", "equal_ranks", "race_window")  # the others mean nothing in Speed


def sentences(rules: Rules) -> dict[str, str]:
    """One for each switch."""
    claims = {"slap": "At the end of a round, both slap for a centre pile.", "pick": "Whoever goes out picks a pile."}
    return {name: words[1 if getattr(rules, name) else 2] for name, words in SWITCHES.items()} | {
        "claim": claims[rules.claim],
        "race_window": f"A card beaten to a pile by under {rules.race_window:g} s is late, not a foul, and goes back.",
        "first_deal": "The players start with {} and {} cards.".format(*rules.first_deal),
        "max_rounds": f"After {rules.max_rounds} rounds, fewer cards wins.",
    }


def explained(rules: Rules) -> str:
    speed = rules.game == "speed"
    switches = [f"- {text}" for name, text in sentences(rules).items() if not speed or name in SPEED_SWITCHES]
    title = f"{rules.game.title()}, {preset_and_changes(rules)}"
    return "\n".join([title, "", *(_SPEED if speed else _GAME), "", *switches])


def nearest_preset(rules: Rules) -> tuple[str, list[str]]:
    """Its name, and the switches that differ."""
    own = asdict(rules)
    changes = (
        (name, [key for key, value in asdict(preset).items() if own[key] != value]) for name, preset in PRESETS.items()
    )
    return min(changes, key=lambda pair: len(pair[1]))


def preset_and_changes(rules: Rules) -> str:
    name, changes = nearest_preset(rules)
    return f"{name} rules" + f" with {', '.join(changes)} changed" * bool(changes)


def as_toml(rules: Rules) -> str:
    questions = {name: f"{words[0]} (true or false)" for name, words in SWITCHES.items()} | {
        "claim": 'At the end of a round, do both "slap", or does whoever went out "pick"?',
        "race_window": "For how many seconds is a card that was beaten to a pile late, and not a foul? (0 to 5)",
        "first_deal": "How many cards does each player start with? (52 in all)",
        "max_rounds": "After how many rounds does fewer cards win?",
        "game": 'Do you play "spit", with five piles each on the table, or "speed", with five cards in the hand?',
    }
    values = asdict(rules) | {"first_deal": "{}-{}".format(*rules.first_deal)}
    lines = [
        "# House rules for the Spit referee. Give this file to --rules.",
        f"# These are the {preset_and_changes(rules)}. Any line that you delete is as in the family rules.",
        f"format = {FORMAT}",
        *(f"\n# {question}\n{name} = {json.dumps(values[name])}" for name, question in questions.items()),
    ]
    return "\n".join(lines) + "\n"
