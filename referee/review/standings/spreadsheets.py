"""The standings as CSV."""

from referee.review.report.spreadsheet import as_csv
from referee.review.standings.table import Appearance, Player, Standings

PLAYER_COLUMNS = "player rating provisional matches won lost drew unfinished corrected unsure".split()
MATCH_COLUMNS = (
    "played match player opponent outcome rounds corrected unsure rating plays cards_a_minute fouls quickest_reaction"
).split()


def players_csv(standings: Standings) -> bytes:
    return as_csv(PLAYER_COLUMNS, map(_player_row, standings.players))


def matches_csv(standings: Standings) -> bytes:
    """A row for each player in each match."""
    sides = [(player, each) for player in standings.players for each in player.appearances]
    sides.sort(key=lambda side: (side[1].result.played, side[1].result.folder))
    return as_csv(MATCH_COLUMNS, (_match_row(*side) for side in sides))


def _player_row(player: Player) -> dict[str, object]:
    outcomes = {outcome: player.outcomes[outcome] for outcome in ("won", "lost", "drew", "unfinished")}
    return {
        "player": player.name,
        "rating": player.rating,
        "provisional": player.provisional,
        "matches": len(player.appearances),
        **outcomes,
        "corrected": player.corrected,
        "unsure": player.unsure,
    }


def _match_row(player: Player, appearance: Appearance) -> dict[str, object]:
    result, own = appearance.result, appearance.performance
    return {
        "played": f"{result.played:%Y-%m-%d %H:%M}",
        "match": result.folder,
        "player": player.name,
        "opponent": appearance.opponent,
        "outcome": appearance.outcome,
        "rounds": result.rounds,
        "corrected": result.corrected,
        "unsure": result.unsure,
        "rating": appearance.rating,
        "plays": own.plays,
        "cards_a_minute": own.pace and round(own.pace, 1),
        "fouls": own.fouls,
        "quickest_reaction": own.quickest_reaction and round(own.quickest_reaction, 2),
    }
