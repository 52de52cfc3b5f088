"""The referee's end of the link to a phone."""

import io
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

import segno

from referee.arrays import Array
from referee.phone import advice
from referee.phone.certificate import certificate_for
from referee.phone.messages import OnPress, OnVideo, Status
from referee.phone.network import USUAL_PORT, home_addresses, listeners_on
from referee.phone.routes import application
from referee.phone.session import Pairing, Session
from referee.serving import guarded, served
from referee.voice.sound import as_wav

OLD_CODE = "This code is out of date. Scan the one that the computer shows now."


class Phone:
    """Listens on the home network until it is closed. `hosts` names other addresses of this computer to listen on."""

    def __init__(
        self,
        on_press: OnPress,
        on_video: OnVideo | None = None,
        hosts: Sequence[str] | None = None,
        port: int = USUAL_PORT,
    ) -> None:
        self._session = Session()
        self.camera = self._session.camera
        with ExitStack() as stack:
            listeners = listeners_on(home_addresses() if hosts is None else hosts, port)
            for listener in listeners:
                stack.enter_context(listener)
            bound = [listener.getsockname() for listener in listeners]
            self._origins = [f"https://{host}:{port}" for host, port in bound]
            routes = application(self._session, on_press, on_video)
            app = guarded(routes, lambda: self._session.pairing.secret, self._origins, OLD_CODE)
            stack.enter_context(served(app, listeners, certificate_for([host for host, _ in bound])))
            self._serving = stack.pop_all()

    @property
    def addresses(self) -> list[str]:
        """One for each network that this computer is on, the likeliest first. Each holds the secret."""
        return [f"{origin}/{self._session.pairing.secret}/" for origin in self._origins]

    @property
    def address(self) -> str:
        return self.addresses[0]

    @property
    def paired(self) -> bool:
        return self._session.pairing.paired

    @property
    def speaks(self) -> bool:
        """Whether what is given to `say` will be heard."""
        return self._session.speaks

    @property
    def advice(self) -> tuple[str, ...]:
        """What to try. It is empty while pictures come, and for the first 20 seconds of a code."""
        pairing = self._session.pairing
        if pairing.paired and self.camera.has_delivered:
            return advice.LOST if self.camera.lost else ()
        if time.perf_counter() - pairing.began < advice.PATIENCE:
            return ()
        if pairing.page_opened:
            return advice.NOT_STARTED
        others = [f"This computer is on another network too, so try {address}" for address in self.addresses[1:]]
        return (*advice.NOT_REACHED, *others)

    def code_as_svg(self) -> str:
        """The address as a QR code, which scales to the size that a page gives it."""
        segno.make_qr(self.address).save(drawing := io.BytesIO(), kind="svg", omitsize=True, light="white")
        return drawing.getvalue().decode()

    def code_as_text(self) -> str:
        """The address as a QR code, for a terminal with a dark background."""
        segno.make_qr(self.address).terminal(drawing := io.StringIO(), compact=True)
        return drawing.getvalue()

    def new_code(self) -> None:
        """Shuts out the paired phone, so that another can take its place."""
        self._session.pairing = Pairing()

    def show(self, status: Status) -> None:
        """Cheap enough to call for every frame."""
        self._session.status = status
        self.camera.hold_orientation = status.in_match

    def say(self, samples: Array, urgent: bool) -> None:
        """Like `Loudspeaker.say`."""
        self._session.add_sound(as_wav(samples), urgent)

    def close(self) -> None:
        self._serving.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
