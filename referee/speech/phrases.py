"""Everything that the referee says in its own voice. Each phrase has a clip, which `tools.record_voice` makes.

One that begins with a small letter follows a name, or another phrase.
"""

from enum import StrEnum

from referee.base.players import SEATS
from referee.rules.cards import DECK, Card
from referee.rules.names import RANK_WORDS

COUNT = ("One", "two", "three", "spit!")
GO = "go!"
RESTART = ("Three", "two", "one", GO)
NUMBERS = tuple(map(str, range(len(DECK) + 1)))
OF_SUIT = {"C": "of clubs.", "D": "of diamonds.", "H": "of hearts.", "S": "of spades."}


class Say(StrEnum):
    # Before a round
    SEE_THE_TABLE = "I see the table."
    HAND_IN = "put your hand in the middle."
    ANY_HAND_IN = "One of you, put your hand in the middle."
    YOU_ARE = "You are"
    THANKS = "Thank you."
    OR_SWAP = "If that's wrong, swap seats."
    AND = "and"
    READY = "ready?"
    STARTS_WITH = "starts with"
    CARDS = "cards."
    # The count
    ALONE = "spits alone."
    OFFER = "If you're both stuck, spit again."
    OWN_COUNT = "You count for yourselves, so I'll stop counting."
    FALSE_START = "too soon. Leave the cards."
    # Fouls
    STOP = "Stop!"
    TABLEAU = "that can't go there."
    SIXTH_PILE = "that's a sixth pile."
    OPPONENTS_CARD = "that's not your card."
    SEVERAL_CARDS = "one card at a time."
    LONE_SPIT = "you must spit together."
    LATE = "just too late."
    TAKE_BACK = "Take it back."
    PLAY_ON = "Play on."
    STANDS = "It stands."
    TOP_CARD_BACK = "Take the next card off."
    LAST_CARD = "Nobody goes out on a wrong card. Take it back, or slap to let it stand."
    WAS_A_FOUL = "I saw one foul too late."
    BOTH_HANDS = "one hand only, please."
    WRONG_PILE = "When you spit, keep to your own pile, please."
    OVERRULED = "No foul, then."
    CORRECTED = "Thank you. I've put that right."
    # Checks
    JOKER = "I see a joker. Please take it out."
    DUPLICATE = "I see the same card twice. Please check the deck."
    PILES = "Please check that you each dealt five piles."
    IF_ALL_RIGHT = "If it's all right, go on without me."
    SMALL_CARDS = "The cards look too small for me to call fouls. Bring the camera closer."
    STRANGE_DECK = "I can't read this deck well enough to call fouls. A plainer deck would help."
    # The end of a round
    JAM = "Nobody can play. Slap a pile!"
    EARLY_SLAP = "too soon to slap."
    TOO_CLOSE = "Too close to call. Slap again!"
    STILL_TOO_CLOSE = "I can't tell who was first. Take a pile each."
    NO_SLAP = "I couldn't see the slap."
    ONE_EACH = "Take a pile each."
    FIRST = "was first."
    PICKS = "picks a pile."
    TAKES = "takes the pile."
    TAKE_LEFT = "Take the left pile."
    TAKE_RIGHT = "Take the right pile."
    NOT_OVER = "Sorry, the round isn't over."
    WENT_OUT = "went out."
    LEADS = "leads,"
    ABOUT = "about"
    CARDS_TO = "cards to"
    CARD_TO = "card to"
    LEVEL = "You're level."
    CLOSE = "It's very close."
    LOST_COUNT = "I'm not sure of the score."
    GREAT_RUN = "what a run!"
    COMEBACK = "What a comeback!"
    SHUFFLE = "Shuffle and deal."
    NO_SHUFFLE = "Deal again, without shuffling."
    DEAL_ALL = "deal all your cards. One middle pile."
    IF_SHORT = "If you have fifteen cards or fewer, deal them all, and don't spit."
    # The end of a match
    WINS = "wins the match!"
    DRAW = "The match is a draw."
    NOT_SURE = "That's if I didn't miss any cards."
    REMATCH = "Deal again for a rematch."
    MAY_HAVE_HEAD_START = "you can have a head start."
    HAND_FOR_HEAD_START = "if you'd like that head start, put your hand in the middle."
    GIVE = "please pass"
    FROM_STOCK = "cards from your stock."
    # Breaks
    BLIND = "I can't see the cards."
    SIGHTED = "I can see again."
    CAMERA_LOST = "I've lost the camera."
    CAMERA_BACK = "The camera is back."
    PAUSE = "The game is paused."
    RESTART = "Let's carry on with the match."


class Teach(StrEnum):
    WELCOME = "Let's learn Spit! Sit facing each other."
    SHARE = "Share out the cards, half each, face down."
    DEAL = "Each of you, make a row of five piles, face down. One card, then two, then three, four, and five."
    STOCK = "Keep the rest face down. That's your stock, and you mustn't look at it."
    I_SEE = "I see"
    TOO_FEW_PILES = "piles. You need five each, with a little space between them."
    TURN_UP_ALL = "When you each have five piles, turn the top card of every pile face up."
    TOO_FEW_FACES = "cards face up. Each of the ten piles needs one."
    STILL_DOWN = "A pile is still face down. Turn up its top card."
    WELL_DEALT = "Good, that's the deal."
    SPIT = "When I say spit, each turn one card from your stock face up in the middle, side by side."
    SPIT_TOO = "turn a card from your stock face up, beside the other one."
    RACE = "Now race to empty your row. There are no turns."
    FIT = "A card goes on either middle pile, if it's one higher or one lower."
    ACE = "An ace goes on a king or a two."
    UNCOVER = "When you uncover a card, turn it face up."
    GAP = "When a pile is gone, you may move another card into its place."
    STUCK = "Nobody can play, so you're stuck. That's when you spit again."
    STOCK_GONE = "Nobody can play, and only one of you has a stock left."
    SLAP = "Nearly there! When a row is empty, both shout spit, and slap the smaller middle pile."
    PICK = "Nearly there! Whoever empties their row picks a middle pile, by putting a hand on it."
    SLAP_NOW = "Slap the smaller pile!"
    GOOD = "That's it!"
    AIM = "Add your pile to the cards you have left. Get rid of them all, and you win the match."
    DONE = "Now you know Spit! From here on, I'll just referee."
    BUILD = "In your own row, a card may go on one that's one higher, and the other colour."
    PAIR = "In your own row, cards of the same number may go on each other."
    # Hints
    HINT_TURN_UP = "turn up your face-down card."
    HINT_GAP = "fill your gap with the top card of a bigger pile."
    # Why something is not allowed
    WHY_RANK = "It has to be one higher, or one lower."
    WHY_RANK_OR_EQUAL = "It has to be one higher, one lower, or the same."
    WHY_TABLEAU = "In your row, a card may go in a gap."
    OR_BUILD = "Or on a card that's one higher, and the other colour."
    OR_PAIR = "Or on a card of the same number."
    WHY_SIXTH_PILE = "You can never have more than five piles."
    WHY_OPPONENTS_CARD = "You only play the cards in your own row."
    WHY_SEVERAL_CARDS = "Lay one card down, and then the next."
    WHY_LONE_SPIT = "Your stock is only for when you're both stuck."
    WHY_LATE = "The other card got there first. That's no foul."
    WHY_FALSE_START = "Wait for the last word of my count."
    WHY_EARLY_SLAP = "Wait until the last card has landed."


class Rehearse(StrEnum):
    WELCOME = "Let's try me on your table. Deal as usual, and then do only what I ask."
    TURN_UP = "Turn up your cards as you uncover them."
    WRONG = "Now a wrong card."
    HOVER = "hold a card over a middle pile, and put it back."
    QUICK = "Now a run, as fast as you can."
    SLAPS = "Last, three slaps. Both go for a pile, but let the one I name get there first."
    GOES_FIRST = "slaps first."
    SEEN = "I saw that."
    MISSED = "I missed that."
    CAUGHT = "I caught"
    OF = "of"
    WRONG_CARDS = "wrong cards,"
    FAIR_CARDS = "fair cards,"
    OF_SLAPS = "slaps."
    ACCUSED = "I also called a foul that wasn't one, so choose quiet calls."
    READY = "I'm ready to referee."
    NO_TABLE = "I couldn't make out your table."
    HIGHER = "Put the camera higher, looking straight down on the cards."


def rank_of(card: Card) -> str:
    return RANK_WORDS[card.rank - 1]


def a_rank(rank: str) -> str:
    return f"{'an' if rank in ('ace', 'eight') else 'a'} {rank}"


def on_a(rank: str) -> str:
    return f"on {a_rank(rank)}."


def has_the(rank: str) -> str:
    return f"has the {rank}"


def try_your(rank: str) -> str:
    return f"try your {rank}"


def take_back_your(rank: str) -> str:
    return f"take back your {rank}."


def your(rank: str) -> str:
    return f"your {rank}."


def then_your(rank: str) -> str:
    return f"Then your {rank}."


def lay_your(rank: str) -> str:
    return f"lay your {rank}"


_OF_RANKS = [
    form(rank)
    for form in (str, on_a, has_the, try_your, take_back_your, your, lay_your, then_your)
    for rank in RANK_WORDS
]
FIXED = (*COUNT, *RESTART, *SEATS, *Say, *_OF_RANKS, *OF_SUIT.values(), *NUMBERS, *Teach, *Rehearse)  # by need
