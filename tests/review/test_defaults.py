"""What `referee review` and `referee open` do when they are told nothing."""

from urllib.request import urlopen

import pytest

from referee.rules.house import PRESETS
from referee.storage.settings import Settings, remember
from tests.helpers.command import referee, running
from tests.helpers.logs import log_of
from tests.helpers.samples import start_of_the_demo

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("usual", "said"), [("pairs", "pairs rules, as last set up"), ("speed", "laid out for Spit")])
def test_a_review_goes_by_the_remembered_rules_unless_the_table_is_the_other_games(tmp_path, usual, said):
    remember(Settings(rules=PRESETS[usual]))
    run = referee("review", start_of_the_demo(tmp_path / "a.mp4", 3), "--out", out := tmp_path / "out")
    assert said in run.stdout
    assert (log_of(out)[0]["rules"]["game"], (out / "trace.jsonl").exists()) == ("spit", True)


def test_any_review_is_opened_for_disputes_with_its_highlights(reviewed_copy):
    with running("open", reviewed_copy) as (_, address):
        assert b"Put something right" in urlopen(address).read()
        assert urlopen(address.replace("report.html", "films/highlights.mp4")).read(8).endswith(b"ftyp")
