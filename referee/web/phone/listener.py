"""The referee's end of the link to a phone."""

import time
from collections.abc import Callable
from contextlib import ExitStack

from referee.base.errors import InputError
from referee.live.link import Link
from referee.live.snapshot import Network, PhoneView
from referee.web.phone import advice
from referee.web.phone.camera import PhoneCamera
from referee.web.phone.certificate import certificate_for
from referee.web.phone.network import NO_NETWORK, USUAL_PORT, chosen_from, home_networks, listener_on
from referee.web.phone.pairing import Pairing
from referee.web.phone.routes import OnVideo, application
from referee.web.serving import guarded, served

OLD_CODE = "This code is out of date. Scan the one that the computer shows now."


class Phone:
    """Listens on one address of the home network, until it is closed."""

    def __init__(
        self,
        link: Link,
        on_video: OnVideo | None = None,
        picked: str | None = None,
        networks: Callable[[], list[Network]] = home_networks,
        port: int = USUAL_PORT,
    ) -> None:
        self.camera, self._pairing = PhoneCamera(), Pairing()
        self._routes = application(link, self._pairing, self.camera, on_video)
        self._find_networks, self._port = networks, port
        self._serving = ExitStack()
        self._host: str | None = None
        self._origin: str | None = None
        self._listen(picked)

    @property
    def address(self) -> str | None:
        """It holds the secret. There is none while the computer has only VPNs and the like, and none is picked."""
        return self._origin and f"{self._origin}/{self._pairing.secret}/"

    def view(self) -> PhoneView:
        return PhoneView(self.address, self._pairing.paired, self._advice(), tuple(self._networks), self._host)

    def new_code(self, picked: str | None = None) -> None:
        """Shuts out the paired phone. The networks are looked at again, since the computer may have joined another."""
        self._listen(picked)
        self._pairing.start_again()

    def close(self) -> None:
        self._serving.close()

    def _listen(self, picked: str | None) -> None:
        self._networks = self._find_networks()
        if not self._networks:
            raise InputError(NO_NETWORK)
        host = chosen_from(self._networks, picked)
        if host == self._host:
            return
        with ExitStack() as stack:
            origin = None
            if host:
                listener = stack.enter_context(listener_on(host, self._port))
                origin = f"https://{host}:{listener.getsockname()[1]}"
                app = guarded(self._routes, lambda: self._pairing.secret, [origin], OLD_CODE)
                stack.enter_context(served(app, listener, certificate_for([host])))
            self._serving.close()
            self._serving, self._host, self._origin = stack.pop_all(), host, origin

    def _advice(self) -> tuple[str, ...]:
        """What to try. It is empty while pictures come, and for the first 20 seconds of a code."""
        pairing, camera = self._pairing, self.camera
        if self._host is None:
            return advice.ONLY_VIRTUAL
        if pairing.paired and camera.has_delivered:
            return () if not camera.lost else advice.RELOADED if pairing.page_is_new else advice.LOST
        if time.perf_counter() - pairing.began < advice.PATIENCE:
            return ()
        return advice.NOT_STARTED if pairing.page_opened else advice.NOT_REACHED
