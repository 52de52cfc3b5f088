"""The settings and the remembered names, as they stand this evening."""

from collections.abc import Callable

from referee.base.errors import InputError
from referee.storage.regulars import Regulars
from referee.storage.settings import Settings, remember


class Preferences:
    def __init__(self, settings: Settings, on_disk: bool, notify: Callable[[str], None]) -> None:
        """The demo keeps nothing `on_disk`."""
        self.settings, self.regulars = settings, Regulars(on_disk)
        self._on_disk, self._notify = on_disk, notify

    def keep(self, settings: Settings) -> None:
        self.settings = settings
        try:
            if self._on_disk:
                remember(settings)
        except InputError as error:
            self._notify(f"The set-up will not be remembered. {error}")
