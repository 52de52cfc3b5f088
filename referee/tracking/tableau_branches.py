"""The ways to explain what a tableau place shows, when an explanation has something else there."""

from collections.abc import Iterator

from referee.rules.cards import Card
from referee.rules.fitting import builds, moves_together
from referee.rules.position import Cards
from referee.tracking.context import Context
from referee.tracking.costs import along
from referee.tracking.evidence import Cue
from referee.tracking.hypothesis import Hypothesis, Lifted
from referee.tracking.moves import Lost, Shifted
from referee.tracking.renaming import renamed
from referee.tracking.spots import Shows, Spot
from referee.tracking.tracks import Track

TOP_REPLACED = 0.5  # seconds after a card was last read, at which its place showed a back or nothing
TURN_UP_SWAP = 0.4  # how much of a swap's cost a turn-up bears: the hand need not leave the place for it


def tableau_branches(context: Context, puzzled: list[Hypothesis], cue: Cue) -> Iterator[Hypothesis]:
    for hypothesis in puzzled:
        for branch in filter(context.beam.admits, _branches(context, hypothesis.explaining(cue.subject), cue)):
            yield context.backdated(branch, hypothesis, cue)


def _branches(context: Context, hypothesis: Hypothesis, cue: Cue) -> Iterator[Hypothesis]:
    place, cards = cue.spot, hypothesis.cards_at(cue.spot)
    if cue.track is None or cue.card is None:
        yield hypothesis.lifting(place, len(cards), context.costs.move)
        yield _gone(context, hypothesis, place)
    elif cue.card in cards:
        yield hypothesis.lifting(place, cards[::-1].index(cue.card), context.costs.move)
    else:
        yield from _new_face(context, hypothesis, place, cue.track, cue.card)


def _new_face(context: Context, hypothesis: Hypothesis, place: Spot, track: Track, card: Card) -> Iterator[Hypothesis]:
    assert place.player is not None
    costs, cards, twin = context.costs, hypothesis.cards_at(place), context.twin_cost(hypothesis, card)

    cleared = hypothesis.lifting(place, len(cards), costs.move)
    swap = TURN_UP_SWAP * _swap_cost(context, cleared, place, track)
    none_left = costs.face_from_bare_place * (place.beneath == Shows.BARE)
    yield cleared.with_place(place, (card,)).paying(costs.move + twin + none_left + swap)

    # The card that lies here needs no move to be misread, and the evidence charges for that.
    names = [(name, cost) for name, cost in context.names_for(hypothesis, track) if name not in cards[-1:]]
    for beneath in _left_beneath(context, hypothesis, place, card):
        for name, cost in names:
            for holding, lifted in context.pick_ups(beneath.paying(cost), name, place):
                for laid in _put_down(context, holding, lifted, place, track):
                    yield laid.paying(_swap_cost(context, laid, place, track))

    fitting = builds(context.rules, card, cards[-1]) if cards else place.beneath == Shows.BARE
    covered = hypothesis.with_place(place, (*cards, card)).paying(twin)
    if cards:
        mystery = _mystery(context, place, cards[-1], track.first)
        holding = next((holding for holding, _ in context.pick_ups(hypothesis, card, place)), hypothesis.paying(twin))
        yield holding.with_place(place, (*cards, card)).paying(mystery)
        yield from renamed(context, hypothesis, place, track)
    if fitting:
        if context.rules.spit_to_tableau:
            yield covered.with_stock(place.player, -1)._replace(owed=None).paying(costs.stock_to_tableau)
        if turned_up := context.unseen_turn_up(hypothesis.paying(twin), place.player, track.first, other_than=place):
            holding, lifted = turned_up
            yield from _put_down(context, holding, lifted._replace(card=card), place, track)


def _left_beneath(context: Context, hypothesis: Hypothesis, place: Spot, card: Card) -> Iterator[Hypothesis]:
    """With each set of face-up cards that may have been at a place when another card was put there."""
    cards = hypothesis.cards_at(place)
    for count in sorted({0, min(len(cards), 1), len(cards)}):
        yield hypothesis.lifting(place, count, context.costs.move)
    # A card that was thought to have been lifted may only have gone unfound.
    run, lying = cards, hypothesis
    for lifted in sorted(_left_unseen(context, hypothesis, place), key=lambda lifted: lifted.on is not None):
        if lifted.card != card and lifted.on == next(reversed(run), None):
            run, lying = (*run, lifted.card), lying.without(lifted)
    if run != cards and builds(context.rules, card, run[-1]):
        yield lying.with_place(place, run).paying(context.costs.move)


def _left_unseen(context: Context, hypothesis: Hypothesis, place: Spot) -> list[Lifted]:
    """The cards in the air that came from this place, and have not been read anywhere since."""
    left = (lifted for lifted in hypothesis.air if (lifted.owner, lifted.place) == (place.player, place.number))
    return [lifted for lifted in left if context.spots.seen_at(lifted.card) <= place.read_at.get(lifted.card, 0)]


def _mystery(context: Context, place: Spot, top: Card, t: float) -> float:
    """Of what a place shows at `t` having nothing to do with the card that was last read there."""
    read = place.read_before(top, t)
    if max(place.bare_at, place.read_before(None, t)) > read + TOP_REPLACED:
        return context.costs.mystery_on_doubtful_top
    return along(context.costs.mystery_on_tableau, context.spots.unread_for(read, t))


def _gone(context: Context, hypothesis: Hypothesis, place: Spot) -> Hypothesis:
    """With a place's cards gone, and no move to say where."""
    assert place.player is not None
    cards, now = hypothesis.cards_at(place), context.spots.t
    read = place.read_at.get(cards[-1], now)
    lost = tuple(Lifted(card, place.player, place.number, since=now, lost=True) for card in cards)
    gone = hypothesis.with_place(place, ())._replace(air=hypothesis.air + lost)
    unread = context.spots.unread_for(read, now - place.bare_for if place.bare_for else read)
    return gone.making(Lost(read, place.player, cards[-1]), along(context.costs.mystery_on_tableau, unread))


def _swap_cost(context: Context, hypothesis: Hypothesis, place: Spot, track: Track) -> float:
    """Of a card that is now in the air having left this place between when it was last read and when another was."""
    assert place.player is not None
    unseen = [lifted.card for lifted in _left_unseen(context, hypothesis, place) if lifted.card != track.card]
    if not unseen:
        return 0.0
    unread = context.spots.unread_for(max(place.read_at.get(card, 0) for card in unseen), track.rested)
    idle = not context.has_somewhere_to_go(hypothesis, unseen[-1], place.player)
    return along(context.costs.unseen_swap, unread) + context.costs.idle_lift * idle


def _put_down(context: Context, hypothesis: Hypothesis, top: Lifted, place: Spot, track: Track) -> Iterator[Hypothesis]:
    """Lays a card on a place: alone, and with each longer run that it may have been the top of."""
    assert place.player is not None
    if top.owner != place.player:
        return
    run: Cards = (top.card,)
    bottom: Lifted | None = top
    while bottom:
        yield _shifted(context, hypothesis, bottom, run, place, track.first)
        if bottom.on is None or not moves_together(context.rules, (bottom.on, *run)):
            return
        run = (bottom.on, *run)
        hypothesis, bottom = next(context.pick_ups(hypothesis, bottom.on, place), (hypothesis, None))


def _shifted(context: Context, hypothesis: Hypothesis, bottom: Lifted, run: Cards, place: Spot, t: float) -> Hypothesis:
    assert place.player is not None
    costs, cards = context.costs, hypothesis.cards_at(place)
    onto = cards[-1] if cards else None
    home = next((stray for stray in hypothesis.strays if stray.card == bottom.card), bottom)
    strays = tuple(stray for stray in hypothesis.strays if stray is not home)
    laid = hypothesis.with_place(place, cards + run)
    if place.number == home.place or (onto and onto == home.on):
        return laid._replace(strays=strays)  # it has gone back
    if place.number == bottom.place:
        return laid
    allowed = onto is None or builds(context.rules, bottom.card, onto)
    if onto is None and place.beneath != Shows.BARE:
        laid = laid.paying(costs.face_onto_back if place.beneath == Shows.BACK else costs.face_onto_unseen_place)
    if bottom.returning:  # where it came from may be in use by now, so nobody is accused for where it goes
        return laid.paying(costs.shift if allowed else costs.forbidden_shift)
    move = Shifted(t, place.player, bottom.card, place.number, onto, None if allowed else "tableau")
    if allowed and onto is not None:
        return laid._replace(strays=strays).making(move, costs.shift)
    # An empty place may turn out to be a sixth pile, so the way home is remembered for that too.
    astray = not allowed or not place.in_the_deal
    return laid._replace(strays=(*strays, home) if astray else strays).making(
        move, costs.shift if allowed else costs.forbidden_shift
    )
