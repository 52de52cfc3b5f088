"""All that the tracker knows of the table, for the parts that work out what it means."""

from dataclasses import dataclass

from referee.rules.house import Rules
from referee.tracking.centre_pile import CentrePile
from referee.tracking.odds import Odds
from referee.tracking.spots import Spots
from referee.tracking.tableaus import Tableaus
from referee.tracking.visits import Visits


@dataclass
class Table:
    rules: Rules
    odds: Odds
    spots: Spots
    visits: Visits
    piles: tuple[CentrePile, CentrePile]
    tableaus: Tableaus
    stocks: list[int]  # how many cards each player has left to spit
    stock_uncertainty: int  # and how far those counts may be out

    @property
    def now(self) -> float:
        return self.spots.t

    @property
    def centre_alone(self) -> bool:
        return self.spots.layout.centre_alone

    def surely_has_a_stock(self, player: int) -> bool:
        """A stock cannot be seen. One that is far from its end, by the count, is known not to be empty."""
        return not self.centre_alone and self.stocks[player] > 1 + self.stock_uncertainty
