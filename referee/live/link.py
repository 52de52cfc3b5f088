"""The only way between the session's thread and any other: snapshots go out, and commands come in."""

import queue
from collections.abc import Callable
from concurrent.futures import Future

from referee.live.commands import Command
from referee.live.snapshot import Snapshot

ANSWER_WITHIN = 10  # seconds
Warnings = list[str]


class Link:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot  # the latest; only the session replaces it
        self._commands: queue.SimpleQueue[tuple[Command, Future[Warnings]]] = queue.SimpleQueue()

    def tell(self, command: Command) -> Future[Warnings]:
        """Has the session do something between two frames."""
        self._commands.put((command, done := Future[Warnings]()))
        return done

    def ask(self, command: Command) -> Warnings:
        """Likewise, and waits until the snapshot shows it. The session's errors are raised here."""
        done = self.tell(command)
        try:
            return done.result(ANSWER_WITHIN)
        finally:
            done.cancel()  # if it has not begun, it must not be done after the page was told to try again

    def serve(self, obey: Callable[[Command], Warnings]) -> None:
        """For the session's thread: does all that has been asked."""
        while not self._commands.empty():
            command, done = self._commands.get()
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(obey(command))
                except Exception as error:  # whatever a page asks, the game goes on
                    done.set_exception(error)
