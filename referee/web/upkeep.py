"""The routes that delete a video, a match or a player, and that rename a player."""

import math
from pathlib import Path

from starlette.routing import Route

from referee.base.errors import InputError
from referee.base.players import seat_of
from referee.judge.changes import Changes
from referee.judge.events import START
from referee.live import commands
from referee.live.link import Link
from referee.review.report.files import renew_report
from referee.review.standings.index import Index
from referee.storage.archive import Archive
from referee.storage.match_files import delete_footage, delete_match
from referee.storage.people import clear_caches, matches_to_rename, scrub_match
from referee.web.actions import action
from referee.web.disputes import correct_match
from referee.web.jobs import Jobs
from referee.web.matches import folder_named


class Named(commands.Request, frozen=True):
    name: str


class Upkeep:
    def __init__(self, link: Link, archive: Archive | None, index: Index | None, jobs: Jobs) -> None:
        self._link, self._archive, self._index, self._jobs = link, archive, index, jobs

    def routes(self) -> list[Route]:
        return [
            action("/delete-video", Named, self._delete_video),
            action("/delete-match", Named, lambda match: self._delete([folder_named(self._archive, match.name)])),
            action("/delete-player", commands.DeletePlayer, self._delete_player),
            action("/rename-player", commands.RenamePlayer, self._rename_player),
        ]

    def _folders(self) -> list[Path]:
        return self._archive.folders() if self._archive else []

    def _delete_video(self, match: Named) -> None:
        folder = folder_named(self._archive, match.name)
        if folder == self._link.snapshot.folder:
            self._link.ask(commands.SwitchRecording(on=False, this_match_only=True))
        self._jobs.dismiss_those_of(match.name, files_only=True)
        self._jobs.wait_for_those_dismissed()
        delete_footage(folder)

    def _delete_player(self, player: commands.DeletePlayer) -> None:
        """Their name is in the log of each of their matches, so those go too."""
        name, snapshot = player.name, self._link.snapshot
        summaries = self._index.look(math.inf).by_folder if self._index else {}
        theirs = [folder for folder, summary in summaries.items() if seat_of(name, summary.players) is not None]
        self._delete([folder for folder in theirs if folder != snapshot.folder or snapshot.state.begun], name)
        self._link.ask(player)
        for folder in self._folders():
            if scrub_match(folder, name, log_too=folder != self._link.snapshot.folder):
                renew_report(folder)
        clear_caches()

    def _rename_player(self, renaming: commands.RenamePlayer) -> None:
        for folder, players in matches_to_rename(self._folders(), renaming.name, renaming.to).items():
            if folder != self._link.snapshot.folder or self._link.snapshot.state.begun:  # which follows the settings
                correct_match(self._link, self._jobs, folder, START, Changes(players=players))
        self._link.ask(renaming)

    def _delete(self, folders: list[Path], player: str | None = None) -> None:
        if self._link.snapshot.folder in folders:
            raise InputError("That would delete the match that is on the table: start a new match first.")
        for folder in folders:
            self._jobs.dismiss_those_of(folder.name)
        if player:
            self._jobs.dismiss_those_with(player)
        self._jobs.wait_for_those_dismissed()
        for folder in folders:
            delete_match(folder)
        self._link.ask(commands.MatchesChanged())
        if self._index:
            self._index.look()  # or the names would linger in its cache
