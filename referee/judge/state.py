"""All that the judge knows of a match. `state_changes.py` works it out from the log, so a restart loses none of it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from referee.base.players import SEATS
from referee.judge.events import (
    AnyLanding,
    Claimed,
    EarlySlap,
    Foul,
    Found,
    Late,
    Misplaced,
    Ruling,
    Slap,
    Spit,
    Stands,
    TableauFoul,
    TableLayout,
    TooClose,
)
from referee.judge.fields import Certainty, CheckReason, EndReason
from referee.judge.holdings import ANY_HOLDING, EVEN_DEAL, Estimate, Shown, estimate_holdings
from referee.rules.cards import DECK, Card
from referee.rules.endings import Counts, Pair
from referee.rules.house import Rules
from referee.rules.landings import UNKNOWN, Laid
from referee.rules.position import FULL_TABLEAU, Pile, Position, Side

Phase = Literal["waiting", "dealt", "playing", "claiming", "over"]
Tableaus = tuple[tuple[Pile, ...], tuple[Pile, ...]]
CentreCardEvent = AnyLanding | Found  # how a card came to be on a centre pile
SAME_COUNT = 2.5  # seconds within which two players' spits belong together


@dataclass(frozen=True)
class State:
    # The match
    rules: Rules = field(default_factory=Rules)
    players: tuple[str, str] = SEATS
    speed: float = 1  # how many times slower than life the log's clock runs
    phase: Phase = "waiting"
    rounds: int = 0  # that are finished
    went_out: tuple[int | None, ...] = ()  # who cleared their tableau in each of them
    prior_holdings: Estimate = EVEN_DEAL  # the holdings at this round's deal, before any of it was played
    certainty: Certainty = "known"  # of the first deal seen, on which all later counts rest
    unseen_cards: int = 0  # how many the counts may be out by, for what went unseen in this round
    winner: int | None = None
    live: bool = False  # it is played before a camera
    recording: bool = False
    paused: bool = False
    camera_lost: bool = False
    ended: EndReason | None = None  # why the referee stopped watching, if it has
    layout: TableLayout | None = None
    misreadings: tuple[tuple[Card, Card], ...] = ()  # what a card is read as, and what the players or play say it is
    uncounted_spits: int = 0  # in a row, that the players have not waited for the referee's count
    own_count: bool = False  # so they are left to count for themselves

    # This round's cards
    tableaus: Tableaus = ((), ())
    turned_up: tuple[frozenset[Card], frozenset[Card]] = (frozenset(), frozenset())  # ever, on each tableau
    landings: tuple[tuple[CentreCardEvent, ...], tuple[CentreCardEvent, ...]] = (
        (),
        (),
    )  # of the cards on each centre pile
    taken_back: tuple[Laid | None, Laid | None] = (None, None)  # the last from each pile, and when it left
    lost_at: tuple[float, float] = (0.0, 0.0)  # when each player's last card that was lost from sight left

    # This round's calls
    outstanding: tuple[Misplaced, ...] = ()  # cards that should still go back
    rulings: tuple[Ruling, ...] = ()  # since the game was last stopped
    reminded: frozenset[int] = frozenset()  # the ids of late cards whose players have been told
    last_card_asked: Stands | None = None  # the round waits for a misplaced last card to go back, or for a slap
    checking: bool = False  # the players have been asked to check the deck or the deal
    passed_checks: frozenset[CheckReason] = frozenset()  # they say that these are all right
    reads_poorly: bool = False  # the cards are too small in the picture, or too strange, to accuse anyone by

    # The count, since a card last moved
    counted_at: float | None = None
    times_counted: int = 0
    offered: bool = False

    # This round's end
    early_slaps: tuple[EarlySlap, ...] = ()
    claim: Claimed | None = None
    too_close: TooClose | None = None
    slap: Slap | None = None

    # This round's breaks
    break_reason: str | None = None  # the type of the break that is going on
    breaks: tuple[tuple[float, float], ...] = ()  # when each began and ended
    tableaus_before_break: Tableaus | None = None  # set once the table may have changed unseen

    @property
    def in_round(self) -> bool:
        return self.phase not in ("waiting", "over")

    @property
    def begun(self) -> bool:
        """Whether any card has been played in this match."""
        return bool(self.rounds or any(self.landings))

    @property
    def held(self) -> Pair:
        """The best estimate of each player's cards at this round's deal, or between rounds at the next."""
        return self.dealt.held

    @property
    def count_uncertainty(self) -> int:
        """How many cards the counts may be out by."""
        return self.dealt.uncertainty + self.unseen_cards

    @cached_property
    def dealt(self) -> Estimate:
        """The supposed holdings, in the light of this round's play."""
        rules, assumed = self.rules, self.certainty != "known"
        stocks_only_spat = rules.game == "spit" and not rules.spit_to_tableau and not rules.play_from_stock
        all_watched = not self.tableaus_before_break and not any(isinstance(card, Found) for card in self.centre_cards)
        if self.in_round and (assumed or self.prior_holdings.uncertainty) and stocks_only_spat and all_watched:
            return estimate_holdings(self.prior_holdings, assumed, (self._shown(0), self._shown(1)))
        return self.prior_holdings

    @property
    def exact(self) -> bool:
        return self.count_uncertainty == 0

    @property
    def score_is_unknown(self) -> bool:
        """Whether the counts may be so far out that naming a leader would be a guess."""
        return self.count_uncertainty >= min(max(abs(self.held[0] - self.held[1]), 1), ANY_HOLDING)

    @property
    def centre_cards(self) -> tuple[CentreCardEvent, ...]:
        return self.landings[0] + self.landings[1]

    @property
    def position(self) -> Position:
        """The table, with UNKNOWN for each card of a stock."""
        sides = zip(self.tableaus, self.counts().stocks, self.held, strict=True)
        near, far = (Side(tableau, (UNKNOWN,) * stock, held) for tableau, stock, held in sides)
        left, right = (tuple(lying.card for lying in pile) for pile in self.landings)
        return Position((near, far), (left, right))

    @property
    def tally(self) -> Pair:
        """How many cards each player has laid in the centre, apart from spits."""
        players = [lying.player for lying in self.centre_cards if not isinstance(lying, Spit)]
        return players.count(0), players.count(1)

    @property
    def tableau_tops(self) -> frozenset[str]:
        return frozenset(str(pile.up[-1]) for tableau in self.tableaus for pile in tableau if pile.up)

    @property
    def fouls(self) -> list[Foul | TableauFoul]:
        """Those that the game is stopped for."""
        return [card for card in self.outstanding if not isinstance(card, Late)]

    @property
    def going_back(self) -> list[CentreCardEvent | TableauFoul]:
        """Those fouls and the cards that lie on them, each pile's from the top down."""
        cards = (card for foul in self.fouls for card in reversed((foul, *self.on_top_of(foul))))
        return list({card.id: card for card in cards}.values())

    def on_top_of(self, card: Misplaced) -> tuple[CentreCardEvent, ...]:
        pile = () if card.pile is None else self.landings[card.pile]
        return next((pile[height + 1 :] for height, lying in enumerate(pile) if lying.id == card.id), ())

    def top(self, pile: int, under: int = 0) -> CentreCardEvent | None:
        """The top card of a centre pile, or the one that lies `under` so many others."""
        cards = self.landings[pile]
        return cards[-1 - under] if under < len(cards) else None

    def laid(self, pile: int) -> list[Laid]:
        """A centre pile as the rules take it."""
        return [as_laid(lying) for lying in self.landings[pile]]

    def played_from_tableau(self, player: int) -> int:
        return sum(owner_of(lying) == player and not is_from_stock(lying) for lying in self.centre_cards)

    def seconds_watched(self, since: float, now: float) -> float:
        """The time that has passed, less any pause or other break."""
        unwatched = sum(max(min(end, now) - max(start, since), 0) for start, end in self.breaks)
        return now - since - unwatched

    def counts(self, cleared: int | None = None) -> Counts:
        """The best estimate. A cleared tableau is known to be empty, which reveals any plays that were missed."""
        tableaus, stocks, centre = [], [], [len(pile) for pile in self.landings]
        for player, held in enumerate(self.held):
            laid = [lying for lying in self.centre_cards if owner_of(lying) == player]
            spits = sum(map(is_from_stock, laid))
            left = max(held - len(laid), 0)
            stock = min(max(held - FULL_TABLEAU - spits, 0), left)
            if player == cleared:
                stock = stock if spits else 0
                centre[centre.index(max(centre))] += left - stock
            tableaus.append(0 if player == cleared else max(left - stock, 1))
            stocks.append(stock)
        # Cards of unknown owner came from somebody's stock, or failing that their tableau.
        for counts, fewest in ((stocks, 0), (tableaus, 1)):
            while sum(tableaus + stocks + centre) > len(DECK) and max(counts) > fewest:
                counts[counts.index(max(counts))] -= 1
        return Counts((tableaus[0], tableaus[1]), (stocks[0], stocks[1]), (centre[0], centre[1]), self.held)

    def _shown(self, player: int) -> Shown:
        spits = [lying for lying in self.centre_cards if is_from_stock(lying)]
        last_spat = max((spit.t for spit in spits if spit.player != 1 - player), default=-math.inf)
        return Shown(
            spits=sum(spit.player == player for spit in spits),
            sat_out=sum(spit.t > last_spat + SAME_COUNT * self.speed for spit in spits),
            played=self.played_from_tableau(player),
            cleared=self.claim is not None and self.claim.cleared == player,
        )


def as_laid(lying: CentreCardEvent) -> Laid:
    return Laid(lying.card, lying.player, lying.t, fair=not isinstance(lying, Late | Foul))


def owner_of(lying: CentreCardEvent) -> int | None:
    """Whose card it was, which is not always who laid it."""
    return lying.owner if isinstance(lying, Foul) and lying.owner is not None else lying.player


def is_from_stock(lying: CentreCardEvent) -> bool:
    return isinstance(lying, Spit) or (isinstance(lying, Foul) and lying.reason == "lone_spit")
