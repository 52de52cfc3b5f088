"""Before a match's first count: who sits where, and whether anyone has a head start.

The players answer by putting a hand in the middle of the table, so they need no keyboard.
"""

from referee.base.players import SEATS
from referee.judge.state import State
from referee.live.host.room import Room, Script
from referee.rules.cards import Card
from referee.rules.landings import UNKNOWN
from referee.speech.lines import Words, to
from referee.speech.phrases import OF_SUIT, Say, has_the, rank_of

KIND = "greeting"
MIDDLE = 0.6  # card widths short of the line between the players, which fingertips in the middle have passed
# All in seconds.
HAND_STAYS = 0.7  # longer than one that spits
ANSWER_WITHIN = 5.0
TIME_TO_SWAP = 3.0


def check_seats(room: Room) -> Script[bool]:
    """Tells the players who is who. Returns whether their names are the wrong way round."""
    players = room.state.players
    if players == SEATS or not room.voice.says(players):
        yield from _name_the_seats(room)
        return False
    side = yield from ask_for_a_hand(room, *to(0, Say.HAND_IN))
    if side is not None:
        yield from room.say(KIND, Say.THANKS)
    elif cards := whose_card(room.state, 0):
        yield from room.say(KIND, *cards, Say.OR_SWAP)
        yield from room.wait(TIME_TO_SWAP)
    return side == 1


def _name_the_seats(room: Room) -> Script[None]:
    if cards := whose_card(room.state, 0) + whose_card(room.state, 1):
        yield from room.say(KIND, *cards)
    elif (side := (yield from ask_for_a_hand(room, Say.ANY_HAND_IN))) is not None:  # Speed has no tableaus
        yield from room.say(KIND, Say.YOU_ARE, side, ".")


def whose_card(state: State, player: int) -> Words:
    """Names one of the player's top cards: if it can, of a rank that the other player does not show."""
    own, other = (_tops(state, side) for side in (player, 1 - player))
    own.sort(key=lambda card: any(card.rank == theirs.rank for theirs in other))
    return (player, has_the(rank_of(own[0])), OF_SUIT[own[0].suit]) if own else ()


def _tops(state: State, player: int) -> list[Card]:
    tops = (pile.up[-1] for pile in state.tableaus[player] if pile.up)
    return [card for card in tops if card != UNKNOWN and card.suit in OF_SUIT]


def ask_for_a_hand(room: Room, *question: str | int) -> Script[int | None]:
    """Returns the side that a hand then came from; None if neither did, or both. One already there is no answer."""
    yield from room.begin_saying(KIND, *question)
    waiting, came_at = _sides_in_the_middle(room), dict[int, float]()
    answered = set[int]()  # a hand that has come counts against the other's, even while it goes unseen
    deadline = room.now + ANSWER_WITHIN
    while room.now < deadline:
        deadline = room.now + ANSWER_WITHIN if room.voice.speaking else deadline
        sides = _sides_in_the_middle(room)
        waiting &= sides
        came_at = {side: came_at.get(side, room.now) for side in sides - waiting}
        answered |= set(came_at)
        if any(room.now - t > HAND_STAYS for t in came_at.values()):
            return answered.pop() if len(answered) == 1 else None
        yield
    return None


def until_hands_leave(room: Room) -> Script[None]:
    yield from room.until(lambda: not _sides_in_the_middle(room), ANSWER_WITHIN)


def _sides_in_the_middle(room: Room) -> set[int]:
    near, far = room.scene.sighting.hands if room.scene.sighting else (None, None)
    reaching = (near is not None and near.imag < MIDDLE, far is not None and far.imag > -MIDDLE)
    return {side for side in (0, 1) if reaching[side]}
