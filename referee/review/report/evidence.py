"""What to show of each call and doubt: which card, where in the picture, and between which times."""

from dataclasses import dataclass, replace

from referee.engine.table_view import TableView
from referee.judge import events
from referee.judge.events import Event
from referee.judge.state import State
from referee.judge.state_changes import with_states
from referee.review.advice.piles import stakes_of
from referee.review.logged_match import LoggedMatch
from referee.review.report.timeline import Moment, speed_of
from referee.rules.cards import Card
from referee.rules.landings import UNSEEN_SUIT
from referee.speech.written import shown
from referee.table.framing import Outline

# Seconds at the table
LOOKS_BACK, LOOKS_AHEAD = 3.0, 2.0  # for a frame in which a card can be read
JUST = 0.03  # before a card lands, or is covered
A_MOMENT = 0.7
AFTER_A_SLAP = 0.2
CLIP_BEFORE, CLIP_AFTER = 1.5, 1.5
# Card widths
PILE_ASIDE = 0.75  # from the middle of the table to where a centre pile usually lies
AROUND_A_CARD, AROUND_A_SLAP, AROUND_THE_PLAY = 1.5, 2.4, 3.0  # from the middle of a frame to its top
FILMED = ("foul", "late", "slap", "too_close", "early_slap")  # the calls that get a clip


@dataclass(frozen=True)
class Shot:
    """One frame: the one between `since` and `until` in which `card` is plainest, or failing that the one at `t`."""

    label: str
    t: float
    place: Outline | None = None  # with none, the whole table
    table: Outline | None = None  # nothing outside it is shown
    ringed: bool = False  # the place is exact, and not a guess from the layout
    reach: float = AROUND_A_CARD
    shape: float = 1  # width over height
    card: str | None = None
    since: float = 0
    until: float = 0


@dataclass(frozen=True)
class Cut:
    """A stretch of a film."""

    view: Shot
    since: float
    until: float
    caption: str = ""


@dataclass(frozen=True)
class Exhibit:
    shots: tuple[Shot, ...]
    action: Shot  # a wider view of the moment itself
    clip: tuple[float, float] | None  # when it begins and ends
    note: str = ""  # on a race's margin, a slap's piles, or any card that was inferred

    @property
    def film(self) -> tuple[Cut, ...]:
        return (Cut(self.action, *self.clip),) if self.clip else ()


class Exhibits:
    def __init__(self, match: LoggedMatch) -> None:
        self._match, self._speed = match, speed_of(match.events)
        self._states = {event.id: before for before, event, _ in with_states(match.events)}
        self._stakes = {stakes.slap.id: stakes for stakes in stakes_of(match.events)}
        self._first_layout = next((event for event in match.events if isinstance(event, events.TableLayout)), None)
        self._on_piles = [event for event in match.events if isinstance(event, events.CentreCard | events.TakeBack)]

    def exhibit(self, moment: Moment) -> Exhibit:
        subject = moment.withdrawn or moment.event
        doubted_at = subject.outline if isinstance(subject, events.Doubt) else None
        if isinstance(subject, events.Doubt) and subject.target is not None:
            subject = self._match.as_corrected.get(subject.target, subject)
        state = self._states.get(subject.id, State())
        exact = subject.outline if isinstance(subject, events.Call) else doubted_at
        layout = state.layout or self._first_layout
        table = TableView.logged(layout).table_outline() if layout else None
        here = Shot("As it happened", subject.t, exact or _usual_place(state, subject), table, ringed=exact is not None)
        action = replace(here, reach=AROUND_THE_PLAY, shape=4 / 3)
        clip = (subject.t - CLIP_BEFORE * self._speed, subject.t + CLIP_AFTER * self._speed)
        exhibit = Exhibit((), action, clip if subject.type in FILMED else None)
        match subject:
            case events.Landing():
                note = f"{_race(subject, state)} {_inferred(subject, state)}".strip()
                return replace(exhibit, shots=self._landing(subject, here), note=note)
            case events.TableauFoul():
                return replace(exhibit, shots=self._before_and_after(here, subject.on, subject.card, 0, None))
            case events.SlapCall():
                shots = (replace(here, t=t, label=label, reach=AROUND_A_SLAP) for t, label in evidence_frames(subject))
                stakes = self._stakes.get(subject.id)
                return replace(exhibit, shots=tuple(shots), note=stakes.sentence(self._match.players) if stakes else "")
        return replace(exhibit, shots=self._before_and_after(here, None, None, 0, None))

    def sightings(self) -> list[Shot]:
        """A shot of each card that was read as it lay in the centre."""
        seen = (event for event in self._on_piles if isinstance(event, events.Landing) and not event.inferred)
        return [self.exhibit(Moment(event, "play", "")).shots[-1] for event in seen]

    def _landing(self, landing: events.Landing, here: Shot) -> tuple[Shot, Shot]:
        changes = [event.t for event in self._on_piles if event.pile == landing.pile and event.id != landing.id]
        uncovered = max((t for t in changes if t < landing.t), default=0)
        covered = min((t for t in changes if t > landing.t), default=None)
        now = self._match.as_corrected.get(landing.id)
        cards = now if isinstance(now, events.Landing) else landing
        line = self._match.as_written.get(landing.id)
        read = line if isinstance(line, events.Landing) else cards
        before, after = self._before_and_after(here, read.on, read.card, uncovered, covered)
        before, after = _as_disputed(before, read.on, cards.on), _as_disputed(after, read.card, cards.card)
        read_at = landing.frames if isinstance(landing, events.Call) else ()
        return _at_any_of(before, read_at), _at_any_of(after, read_at)

    def _before_and_after(
        self, here: Shot, beneath: Card | None, laid: Card | None, uncovered: float, covered: float | None
    ) -> tuple[Shot, Shot]:
        """`beneath` lay on top from the time it was `uncovered`, and `laid` until it was `covered` or taken back."""
        t, speed = here.t, self._speed
        last = t - JUST * speed
        first = min(max(uncovered, t - LOOKS_BACK * speed), last)
        before = replace(here, t=max(t - A_MOMENT * speed, (first + last) / 2), since=first, until=last)
        end = t + LOOKS_AHEAD * speed
        end = end if covered is None else max(min(end, covered - JUST * speed), t)
        after = replace(here, t=min(t + A_MOMENT * speed, (t + end) / 2), since=t, until=end)
        return _of_card(before, "Before", beneath), _of_card(after, "After", laid)


def evidence_frames(call: Event) -> list[tuple[float, str]]:
    """The frames to look at, and what each shows."""
    frames = (call.frames if isinstance(call, events.Call) else ()) or (call.t,)
    if isinstance(call, events.SlapCall):
        second = (frames[-1], "The second hand arrives") if frames[1:] else (frames[0] + AFTER_A_SLAP, "A moment later")
        return [(frames[0], "The first hand arrives"), second]
    if isinstance(call, events.Doubt):
        return [(call.t - A_MOMENT, "Before"), (call.t + A_MOMENT, "After")]
    if len(frames) == 1:
        return [(frames[0], "As it happened")]
    return [(frames[0], "Before"), (call.t, "As it happened"), (frames[-1], "After")]


def race_margin(late: events.Late, state: State) -> float | None:
    """The seconds by which the other player's card was first, if both were seen to land. `state` is that before."""
    first = state.top(late.pile, late.under)
    if not isinstance(first, events.Landing) or first.inferred or late.inferred or first.player == late.player:
        return None
    margin = (late.t - first.t) / state.speed
    return margin if 0 < margin <= 2 * state.rules.race_window else None


def _race(landing: events.Landing, state: State) -> str:
    first = state.top(landing.pile, landing.under)
    if not isinstance(landing, events.Late) or first is None or (margin := race_margin(landing, state)) is None:
        return ""
    whose = "" if first.player is None else f"{state.players[first.player]}'s "
    return f"{whose}{shown(first.card)} landed {margin:.2f} s earlier."


def _of_card(shot: Shot, label: str, card: Card | None) -> Shot:
    if card is None or card.suit == UNSEEN_SUIT:
        return replace(shot, label=label)
    return replace(shot, label=f"{label}: {shown(card)}", card=str(card))


def _as_disputed(shot: Shot, read: Card | None, corrected: Card | None) -> Shot:
    """The frame stays the one that the referee went by, whatever the card has since been said to be."""
    if corrected is None or corrected == read:
        return shot
    return replace(shot, label=f"{shot.label}{' as I read it' * bool(shot.card)}, corrected to {shown(corrected)}")


def _at_any_of(shot: Shot, read_at: tuple[float, ...]) -> Shot:
    """If no frame is plain, one in which the referee read the card is the next best."""
    return replace(shot, t=next((t for t in reversed(read_at) if shot.since <= t <= shot.until), shot.t))


def _usual_place(state: State, event: Event) -> Outline | None:
    pile = getattr(event, "pile", None)
    if state.layout is None or pile is None:
        return None
    return TableView.logged(state.layout).outline_around(complex(PILE_ASIDE if pile else -PILE_ASIDE))


def _inferred(landing: events.Landing, state: State) -> str:
    top = state.top(landing.pile, landing.under)
    notes = []
    if isinstance(top, events.Landing) and top.inferred:
        notes.append(f"The card underneath, {shown(top.card)}, was inferred: it was not seen on the pile.")
    elif top and landing.on is None:
        notes.append("The card underneath was not seen.")
    if landing.inferred:
        notes.append(f"The card laid, {shown(landing.card)}, was inferred: it was not seen on the pile.")
    return " ".join(notes)
