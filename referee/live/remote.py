"""A phone's screen, loudspeaker and buttons, joined to the session by its snapshots and commands."""

from collections.abc import Callable, Sequence

from referee.errors import InputError
from referee.live import commands
from referee.live.announcer import Announcer
from referee.live.headlines import headline, slowness
from referee.live.link import Warnings
from referee.live.overruling import Overruling, of_the_last_call
from referee.live.snapshot import PhoneView, Snapshot
from referee.phone import Outline, Phone, Press, Status
from referee.phone import Overruling as Button
from referee.phone.messages import OnVideo

VOICE = "phone"  # what the announcer calls it, among the pages


class Remote:
    """Listens on the home network, or on `hosts`, until it is closed."""

    def __init__(
        self,
        ask: Callable[[commands.Command], Warnings],
        hosts: Sequence[str] | None = None,
        on_video: OnVideo | None = None,
    ) -> None:
        self._ask = ask
        self._offered: dict[str, commands.Correct] = {}  # what each Overrule button of this match stood for
        self._said = 0  # the number of the last announcement that was passed on
        self.phone = Phone(self._pressed, on_video, hosts=hosts)
        self._codes = self.phone.code_as_svg(), self.phone.code_as_text()

    def new_code(self) -> None:
        self.phone.new_code()
        self._codes = self.phone.code_as_svg(), self.phone.code_as_text()

    def view(self) -> PhoneView:
        phone = self.phone
        return PhoneView(phone.address, *self._codes, phone.paired, phone.speaks, phone.advice)

    def show(self, snapshot: Snapshot) -> None:
        for announcement in snapshot.announcements:
            if announcement.number > self._said and announcement.voiced_by == VOICE and announcement.sound is not None:
                self.phone.say(announcement.sound, announcement.urgent)
                self._said = announcement.number
        state, top = snapshot.state, headline(snapshot)
        marks = snapshot.still.marks if snapshot.still else []
        said = snapshot.announcements[-1].text if snapshot.announcements else ""
        status = Status(
            top.title,
            call=(said if state.in_round or state.begun else slowness(snapshot) or said) or top.hint,
            paused=state.paused,
            in_match=state.begun and state.phase != "over",
            overruling=self._button(snapshot.match_number, of_the_last_call(snapshot)),
            outlines=[Outline(mark.card, mark.corners) for mark in marks],
        )
        self.phone.show(status)

    def _button(self, match: int, overruling: Overruling | None) -> Button | None:
        if overruling is None:
            return None
        target = f"{match} {overruling.id} {overruling.label}"
        if target not in self._offered:
            current = {key: correct for key, correct in self._offered.items() if correct.match == match}
            correct = commands.Correct(match=match, id=overruling.id, changes=overruling.changes)
            self._offered = current | {target: correct}
        return Button(overruling.label, target)

    def _pressed(self, press: Press) -> None:
        """On a thread of the phone's server."""
        if press.button == "count":
            self._ask(commands.Count())
        elif press.button != "overrule":
            self._ask(commands.Pause(paused=press.button == "pause"))
        elif correct := self._offered.get(press.target or ""):
            self._ask(correct)
        else:
            raise InputError("That call is no longer open: look at the button again.")


def give_the_voice(announcer: Announcer, remote: Remote | None) -> None:
    """A phone that can speak stands on the table, so it takes the voice from any page."""
    if remote and remote.phone.speaks:
        announcer.withdraw_voice(announcer.page or VOICE)
        announcer.offer_voice(VOICE)
    else:
        announcer.withdraw_voice(VOICE)
