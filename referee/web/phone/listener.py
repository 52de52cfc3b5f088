"""The referee's end of the link to a phone."""

import time
from collections.abc import Sequence
from contextlib import ExitStack

from referee.live.link import Link
from referee.live.snapshot import PhoneView
from referee.web.phone import advice
from referee.web.phone.camera import PhoneCamera
from referee.web.phone.certificate import certificate_for
from referee.web.phone.network import USUAL_PORT, home_addresses, listeners_on
from referee.web.phone.pairing import Pairing
from referee.web.phone.routes import OnVideo, application
from referee.web.serving import guarded, served

OLD_CODE = "This code is out of date. Scan the one that the computer shows now."


class Phone:
    """Listens on the home network until it is closed. `hosts` names other addresses of this computer to listen on."""

    def __init__(
        self,
        link: Link,
        on_video: OnVideo | None = None,
        hosts: Sequence[str] | None = None,
        port: int = USUAL_PORT,
    ) -> None:
        self.camera, self._pairing = PhoneCamera(), Pairing()
        with ExitStack() as stack:
            listeners = listeners_on(home_addresses() if hosts is None else hosts, port)
            for listener in listeners:
                stack.enter_context(listener)
            bound = [listener.getsockname() for listener in listeners]
            self._origins = [f"https://{host}:{port}" for host, port in bound]
            routes = application(link, self._pairing, self.camera, on_video)
            app = guarded(routes, lambda: self._pairing.secret, self._origins, OLD_CODE)
            stack.enter_context(served(app, listeners, certificate_for([host for host, _ in bound])))
            self._serving = stack.pop_all()

    @property
    def addresses(self) -> list[str]:
        """One for each network that this computer is on, the likeliest first. Each holds the secret."""
        return [f"{origin}/{self._pairing.secret}/" for origin in self._origins]

    @property
    def address(self) -> str:
        return self.addresses[0]

    def view(self) -> PhoneView:
        return PhoneView(self.address, self._pairing.paired, self._advice())

    def new_code(self) -> None:
        """Shuts out the paired phone, so that another can take its place."""
        self._pairing.start_again()

    def close(self) -> None:
        self._serving.close()

    def _advice(self) -> tuple[str, ...]:
        """What to try. It is empty while pictures come, and for the first 20 seconds of a code."""
        pairing = self._pairing
        if pairing.paired and self.camera.has_delivered:
            return advice.LOST if self.camera.lost else ()
        if time.perf_counter() - pairing.began < advice.PATIENCE:
            return ()
        if pairing.page_opened:
            return advice.NOT_STARTED
        others = [f"This computer is on another network too, so try {address}" for address in self.addresses[1:]]
        return (*advice.NOT_REACHED, *others)
