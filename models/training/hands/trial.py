"""Tries the arm finder on freshly rendered people of each skin tone, sleeve and size."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.training.hands.cutouts import Who, rendered_cutout
from models.training.hands.samples import composed
from models.training.hands.tables import rendered_table
from referee.vision.networks import Networks
from simulation.backs import back
from simulation.printing import printed
from simulation.scenes import Props

GROUPS = {
    "darkest skin": Who(tone=0.05, with_body=False),
    "dark skin": Who(tone=0.3, with_body=False),
    "medium skin": Who(tone=0.6, with_body=False),
    "palest skin": Who(tone=0.95, with_body=False),
    "bare forearms": Who(sleeved=False, with_body=False),
    "long sleeves": Who(sleeved=True, with_body=False),
    "child": Who(size=0.65, with_body=False),
    "adult": Who(size=1.0, with_body=False),
}
SEED = 90_000  # training starts from 0
DECKS, BACKS = 3, 12
EDGE = np.ones((9, 9), np.uint8)  # pixels; within a cell of a person, a mark is neither right nor wrong


@dataclass(frozen=True)
class Result:
    """Shares from 0 to 1."""

    people_found: float  # at least half marked
    people_area: float
    other_area: float  # of table, cards and shadows, marked by mistake


class Trial:
    """Every group is laid over the same tables, with decks that need no installed art."""

    def __init__(self, pictures: int) -> None:
        rng = np.random.default_rng(SEED)
        self._props = Props([printed(rng) for _ in range(DECKS)], [back(rng) for _ in range(BACKS)], arms=())
        self._tables = [rendered_table(rng, self._props) for _ in range(pictures)]

    def result(self, networks: Networks, who: Who) -> Result:
        right, wrong = [], []
        for number, table in enumerate(self._tables):
            cutout = rendered_cutout(np.random.default_rng([SEED, number]), self._props, who)
            picture, people, _ = composed(np.random.default_rng([SEED, number, 1]), table, [cutout])
            marked = cv2.resize(networks.find_arms(picture), picture.shape[1::-1]) > 0
            person = people > 0.5
            if person.any():  # some pictures have only the shadow
                right.append(marked[person].mean())
            wrong.append(marked[cv2.dilate(person.view(np.uint8), EDGE) == 0].mean())
        return Result(float(np.mean(np.array(right) >= 0.5)), float(np.mean(right)), float(np.mean(wrong)))
