"""Who is ahead, why frames go unwatched, and what is kept for the evening."""

from types import SimpleNamespace

import pytest

from referee.judge.holdings import Estimate
from referee.judge.state import State
from referee.live import replay
from referee.live.cameras import Cameras, no_camera
from referee.live.headlines import slowness, standing
from referee.storage.regulars import MOST_NAMES, Regulars


@pytest.mark.parametrize(
    ("state", "title"),
    [
        (State(prior_holdings=Estimate((20, 32), 0)), "Blue v Red"),  # a handicap is no lead
        (State(rounds=1, prior_holdings=Estimate((32, 20), 0)), "Red leads"),
        (State(rounds=1, prior_holdings=Estimate((20, 32), 0), unseen_cards=5), "Blue leads"),
        (State(rounds=1, prior_holdings=Estimate((24, 28), 0), unseen_cards=2), "Blue seems to lead"),
        (State(rounds=2), "All level"),
    ],
)
def test_whoever_holds_fewer_cards_is_ahead(state, title):
    assert standing(state).title == title


@pytest.mark.parametrize(
    ("delivered", "every", "blamed"), [(30, 1, ""), (15, 1, "Slow camera"), (30, 3, "Busy computer")]
)
def test_too_few_frames_are_put_down_to_the_camera_or_the_computer(delivered, every, blamed):
    cameras = Cameras(camera := no_camera())
    for n in range(0, 300, every):
        camera.deliver(n / delivered + 5 * (n >= 180), None)  # with a break, which is not slowness
        cameras.next(0, since=0)
    snapshot = SimpleNamespace(
        from_camera=True, device=camera.device, frame_rate=delivered, watched_rate=cameras.watched_rate
    )
    assert slowness(snapshot).partition(":")[0] == blamed


def test_doubts_never_push_out_the_replay_of_a_call():
    kept = replay.Replay()
    for number in range(20):
        kept.keep(number, number, of_a_doubt=number > 0)
    assert list(kept.clips()) == [0, 17, 18, 19]


@pytest.mark.parametrize("damaged", ["", '["Ann", ', '{"Ann": 1}', "[[]]"])
def test_names_are_remembered_once_each_and_a_damaged_list_starts_afresh(home, damaged):
    (home / "players.json").write_text(damaged)
    regulars = Regulars(on_disk=True)
    for players in (("ann", "Red"), ("Bo", "Zoë"), ("Ann", "Bo")):
        regulars.add(players)
    assert Regulars(on_disk=True).names == ("Ann", "Bo", "Zoë")
    regulars.add(map(str, range(50)))
    assert len(Regulars(on_disk=True).names) == MOST_NAMES
