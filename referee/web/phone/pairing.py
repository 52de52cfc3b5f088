"""Which phone is the camera."""

import secrets
import time


class Pairing:
    """The secret in the code admits the first phone that offers a key, and from then on only that key."""

    def __init__(self) -> None:
        self.start_again()

    def start_again(self) -> None:
        """With a new secret, which shuts out the paired phone."""
        self.secret = secrets.token_urlsafe(16)
        self.began = time.perf_counter()
        self.page_opened = False
        self.page_is_new = False  # it has been loaded since the last picture came
        self._key: str | None = None

    @property
    def paired(self) -> bool:
        return self._key is not None

    def offer(self, key: str) -> None:
        if self._key is None:
            self._key = key

    def admits(self, key: str) -> bool:
        return self._key is not None and secrets.compare_digest(key.encode(), self._key.encode())
