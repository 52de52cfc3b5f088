"""All that the page offers after a game: reviews of videos, reports to dispute, and the standings."""

from starlette.routing import Route

from referee.live.link import Link
from referee.review.standings.index import Index
from referee.storage.archive import Archive
from referee.vision.networks import Networks
from referee.web.disputes import Disputes
from referee.web.jobs import Jobs
from referee.web.matches import Matches
from referee.web.upkeep import Upkeep
from referee.web.uploads import Uploads


class Records:
    """With no `archive`, as in the demo, there are no matches and no video is taken."""

    def __init__(self, link: Link, networks: Networks, archive: Archive | None) -> None:
        self._jobs = jobs = Jobs(link)
        index = Index(archive) if archive else None
        self.uploads = Uploads(link, networks, archive, index, jobs)
        self._others = (
            Matches(link, index),
            Disputes(link, networks, archive, jobs),
            Upkeep(link, archive, index, jobs),
        )

    def routes(self) -> list[Route]:
        return [route for part in (self._jobs, self.uploads, *self._others) for route in part.routes()]

    def close(self) -> None:
        """Cancels whatever is unfinished."""
        self._jobs.close()
