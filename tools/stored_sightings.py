"""Adds a game to the fixtures that the tests replay: `python -m tools.stored_sightings VIDEO LOG NAME`."""

import argparse
import sys
from pathlib import Path

from referee.base.errors import InputError
from referee.base.safe_writes import next_free_path
from referee.review.test_cases import export_case

FOLDER = Path(__file__).parents[1] / "fixtures" / "sightings"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("log", type=Path, help="with its corrections; it is taken for the truth")
    parser.add_argument("name")
    args = parser.parse_args()
    path = next_free_path(FOLDER / f"own-{args.name}.npz")
    export_case(args.log, path, args.video)
    print(f"Wrote {path}. Run `pytest tests/test_games.py`.")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
