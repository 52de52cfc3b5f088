"""Speaks the advice on aiming the camera, since whoever holds it cannot see the screen."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from referee.live.host.room import Room, Script
from referee.speech.lines import Line
from referee.vision.advice import Advice

KIND = "advice"
MOST_TIMES = 3  # that the same thing is said; after that the room is probably empty
# All in seconds.
LOOK_EVERY = 2.0
AGAIN_AFTER = 20.0

Advise = Callable[[], Future[Sequence[Advice]]]  # about the latest picture


def advise_aloud(room: Room, advise: Advise, after: float) -> Script[None]:
    """Begins `after` so many seconds. It says the first thing that is wrong, once two looks in a row agree on it."""
    yield from room.wait(after)
    times_said, before = Counter[str](), None
    last, last_at = "", room.now
    while True:
        looking = advise()
        yield from room.until(looking.done)
        tips = looking.result()
        tip = next((tip for tip in tips if not tip.good), tips[0])
        wording = "".join(letter for letter in tip.text if not letter.isdigit())  # measurements waver
        is_news = wording != last or (not tip.good and room.now - last_at > AGAIN_AFTER)
        is_news &= not tip.good or bool(last) or room.scene.busy
        if wording == before and is_news and times_said[wording] < MOST_TIMES:
            yield from room.say(KIND, *Line.reading(tip.text).parts)
            times_said[wording] += 1
            last, last_at = wording, room.now
        before = wording
        yield from room.wait(LOOK_EVERY)
