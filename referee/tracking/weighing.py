"""What the tracker saw and weighed in one frame, as plain values that can be kept and shown."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from referee.rules.landings import UNKNOWN
from referee.tracking.evidence import Cue
from referee.tracking.hypothesis import Hypothesis
from referee.tracking.moves import Found, Landed, Lost, Move, Shifted, TakenBack
from referee.tracking.spots import Spot
from referee.tracking.tracks import Track


class Confidence(NamedTuple):
    """In a foul: the product of these chances."""

    share: float  # of the explanations that hold it
    read_rightly: float  # that its cards were, and that it was really there
    our_game: float  # that this is the game being played

    @property
    def total(self) -> float:
        return self.share * self.read_rightly * self.our_game


class Reading(TypedDict):
    what: str  # a card, "back", "bare", or "index" and a card
    spot: str
    hold: str | None
    evidence: float  # in all, so far


class WeighedMove(TypedDict):
    card: str
    text: str
    cost: float


class Explanation(TypedDict):
    share: float
    cost: float  # above the best
    moves: list[WeighedMove]  # that had not been reported
    in_hand: list[str]
    unexplained: dict[str, float]  # what it has lately paid for each reading


class Weighing(TypedDict):
    t: float
    seen: list[Reading]  # in the centre, and wherever an explanation disagrees
    explanations: list[Explanation]
    reported: dict[str, list[float]]  # for each card whose move was reported, a Confidence


def reading(cue: Cue) -> Reading:
    hold = cue.track.hold.value if cue.track else None
    return Reading(what=_what(cue.subject), spot=str(cue.spot), hold=hold, evidence=round(cue.before + cue.gained, 1))


def explanations(hypotheses: list[Hypothesis], shares: list[float]) -> Iterator[Explanation]:
    for hypothesis, share in zip(hypotheses, shares, strict=True):
        yield Explanation(
            share=round(share, 4),
            cost=round(hypothesis.cost - hypotheses[0].cost, 1),
            moves=[
                WeighedMove(card=str(step.move.card), text=_told(step.move), cost=round(step.cost, 1))
                for step in hypothesis.steps
            ],
            in_hand=[str(lifted.card) for lifted in hypothesis.air if not lifted.lost],
            unexplained={_what(subject): round(paid, 1) for subject, paid in hypothesis.unexplained.items()},
        )


def _what(subject: Track | Spot) -> str:
    if isinstance(subject, Spot):
        return "bare"
    return f"{'index ' * subject.is_index}{subject.card or 'back'}"


def _told(move: Move) -> str:
    """What became of a card. `{0}` and `{1}` stand for the players' names."""
    match move:
        case Landed(understood=False):
            return f"is on pile {move.pile}, and I don't understand how"
        case Landed():
            on = "" if move.on is None else " on an unseen card" if move.on == UNKNOWN else f" on {move.on}"
            call = f"foul ({move.reason})" if move.reason else move.verdict.value
            return f"was laid by {{{move.player}}}{on}{', unseen' * move.inferred}, on pile {move.pile}: {call}"
        case Found():
            return f"is on pile {move.pile}, and I don't understand how or whose it is"
        case TakenBack():
            return f"was taken back from pile {move.pile}"
        case Shifted():
            return f"was moved by {{{move.player}}} to {move.onto or 'an empty place'}{': foul' * bool(move.reason)}"
        case Lost():
            return "was lost from sight"
