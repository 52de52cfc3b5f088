"""All that the page offers after a game: reviews of videos, reports to dispute, and the standings."""

from starlette.routing import Route

from referee.live.link import Link
from referee.storage.archive import Archive
from referee.vision.networks import Networks
from referee.web.disputes import Disputes
from referee.web.jobs import Jobs
from referee.web.matches import Matches
from referee.web.uploads import Uploads


class Records:
    """With no `archive`, as in the demo, there are no matches and no video is taken."""

    def __init__(self, link: Link, networks: Networks, archive: Archive | None) -> None:
        self._jobs = jobs = Jobs(link)
        self.uploads = Uploads(link, networks, archive, jobs)
        self._matches, self._disputes = Matches(link, archive, jobs), Disputes(link, networks, archive, jobs)

    def routes(self) -> list[Route]:
        return [*self._jobs.routes(), *self.uploads.routes(), *self._matches.routes(), *self._disputes.routes()]

    def close(self) -> None:
        """Cancels whatever is unfinished."""
        self._jobs.close()
