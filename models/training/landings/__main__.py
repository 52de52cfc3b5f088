"""Trains the landing model, and then fits the odds on other games. Run it again to resume."""

import argparse
import shutil
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch

from models.training.landings.clips import Clip, filmed_clip, simulated_clip, unruly_clip
from models.training.landings.fitting import cases, fit_odds
from models.training.landings.network import Lessons
from models.training.landings.samples import samples
from models.training.landings.spoiling import at_another_game, cropped_to_the_centre, spoiled
from models.training.landings.store import stored
from models.training.loop import fit
from models.training.props import SHEETS
from referee.base.folders import SHIPPED
from referee.tracking import landing_model, odds
from referee.vision.networks import Networks
from simulation.decks import Deck, from_scans, from_sheet

RATE = 4e-3
# The first seed of each kind of clip. Those from 70,000 on are left for measuring.
FILMED, SIMULATED, HELD_OUT, UNRULY = 0, 1000, 20_000, 30_000
TAKES = 3  # of each film: once as it is, and then spoiled in different ways
OTHER_GAMES = 0.15  # the share of spoiled clips that are made to look like them
HELD_OUT_FILMS, HELD_OUT_GAMES, UNRULY_GAMES = 0.25, 0.8, 0.25  # for each one that is trained on


def main() -> None:
    parser = argparse.ArgumentParser("python -m models.training.landings", description=__doc__)
    parser.add_argument("work", type=Path, help="folder for clips, the checkpoint and the two finished files")
    parser.add_argument("--films", type=int, default=200, help="to train on; each takes about 10 s to make")
    parser.add_argument("--games", type=int, default=150, help="likewise as simulated sightings, about 5 s each")
    parser.add_argument("--minutes", type=float, default=20, help="of training")
    parser.add_argument("--scans", type=Path, nargs="*", default=[], help="folders of 52 scans named like 10H.jpg")
    parser.add_argument("--only-odds", action="store_true", help="keep the shipped landing model")
    args = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    args.work.mkdir(parents=True, exist_ok=True)

    def clips(films: range, games: range) -> Iterator[tuple[Clip, int]]:
        """Each with the number of its take."""
        film = partial(_filmed, scans=tuple(args.scans))
        for seed in films:
            yield from ((stored(args.work / "filmed", seed, film), take) for take in range(TAKES))
        yield from ((stored(args.work / "simulated", seed, simulated_clip), seed % TAKES) for seed in games)

    rng = np.random.default_rng(0)
    for name in (landing_model.WEIGHTS, odds.WEIGHTS):  # the tracker needs odds, for its cases to be those of real use
        shutil.copy(SHIPPED / name, args.work)
    if not args.only_odds:
        taught = []
        for clip, take in clips(range(FILMED, FILMED + args.films), range(SIMULATED, SIMULATED + args.games)):
            worse = spoiled(rng, clip) if take else clip
            taught += samples(at_another_game(rng, worse) if take and rng.random() < OTHER_GAMES else worse)
        lessons = Lessons(taught)
        fit(lessons.net, lessons.loss, args.work / "landing-model.pt", args.minutes, RATE, torch.optim.AdamW)
        lessons.net.save(args.work / landing_model.WEIGHTS)
    films, games = round(HELD_OUT_FILMS * args.films), round(HELD_OUT_GAMES * args.games)
    held_out = clips(range(HELD_OUT - films, HELD_OUT), range(HELD_OUT, HELD_OUT + games))
    weighed = []
    for clip, take in held_out:
        weighed += cases(spoiled(rng, clip) if take else clip, args.work)
        if not take and not clip.layout.centre_alone:  # to learn how spits look with the stocks out of view
            cropped = cases(cropped_to_the_centre(rng, clip), args.work)
            weighed += [case for case in cropped if case.claim.question == "spit_in_centre_alone"]
    for seed in range(UNRULY, UNRULY + round(UNRULY_GAMES * args.games)):
        weighed += cases(stored(args.work / "unruly", seed, unruly_clip), args.work)
    fit_odds(weighed, args.work / odds.WEIGHTS)
    print(f"Wrote {landing_model.WEIGHTS} and {odds.WEIGHTS} in {args.work}. Copy them to {SHIPPED} to use them.")


@cache
def _props(scans: tuple[Path, ...]) -> tuple[Networks, list[Deck]]:
    scanned = [from_scans(folder) for folder in scans]
    return Networks(), [from_sheet(name) for name in SHEETS] + scanned * 3


def _filmed(seed: int, scans: tuple[Path, ...]) -> Clip:
    return filmed_clip(seed, *_props(scans))


main()
