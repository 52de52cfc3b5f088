"""The training command."""

import argparse
import shutil
import sys
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch

from models.training import dataset
from models.training.arms import ArmFinder
from models.training.export import export
from models.training.finders import CardFinder, Finder, IndexFinder
from models.training.fitter import CardFitter
from models.training.hands.stock import make_stock, stocked
from models.training.loop import fit
from models.training.muon import Muon
from models.training.props import gather
from models.training.readers import CardReader, IndexReader, Reader
from models.training.real import add_photos
from models.training.shipped import restore
from referee.base.errors import InputError
from referee.base.folders import SHIPPED
from simulation.decks import SHEETS

# Each network, and the minutes of one core that the shipped weights had.
NETWORKS: dict[str, tuple[type[Finder | Reader | ArmFinder | CardFitter], float]] = {
    "card-finder": (CardFinder, 82),
    "card-fitter": (CardFitter, 22),
    "card-reader": (CardReader, 95),
    "arm-finder": (ArmFinder, 49),
    "index-finder": (IndexFinder, 46),
    "index-reader": (IndexReader, 77),
}
SCENES_TO_A_CUTOUT = 7  # the arm finder needs fewer, because it lays each over many tables


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m models.training", description="Render, train and export. Run again to resume."
    )
    parser.add_argument("work", type=Path, help="folder for scenes, checkpoints and the exported networks")
    parser.add_argument("--only", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--minutes", type=float, help="time for each network, instead of the shipped recipe's")
    parser.add_argument("--scenes", type=int, default=24_000, help="each takes 0.44 MB of disk")
    parser.add_argument("--scans", type=Path, nargs="*", default=[], help="folders of 52 scans named like 10H.jpg")
    parser.add_argument(
        "--photos", type=Path, nargs="*", default=[], help="labelled photos, as `referee eval` takes them"
    )
    parser.add_argument("--hands", type=Path, help="photos of games with masks of the hands, as EgoHands has them")
    parser.add_argument("--green-hands", type=Path, help="photos of hands on green, with the wrist at the right")
    parser.add_argument("--further", action="store_true", help="start from the shipped weights, at a gentler rate")
    args = parser.parse_args()
    if not shutil.which("rsvg-convert") or not SHEETS.is_dir():
        sys.exit("The cards cannot be drawn: install rsvg-convert and the art, in librsvg2-bin and gnome-cards-data.")
    torch.set_num_threads(1)  # two networks on a core each train faster than one on both
    cv2.setNumThreads(0)
    scenes, hands = args.work / "scenes", args.work / "hands"
    props = cache(partial(gather, args.scans, args.photos, printed=max(4, args.scenes // 75)))
    if set(args.only) - {"arm-finder"}:
        if not dataset.rendered(scenes, args.scenes):
            dataset.render(scenes, props(), args.scenes)
        add_photos(args.work / "photos", args.photos)
    if "arm-finder" in args.only and not stocked(hands):
        make_stock(hands, props(), args.scenes // SCENES_TO_A_CUTOUT, args.hands, args.green_hands, args.photos)
    for name in args.only:
        kind, minutes = NETWORKS[name]
        job = kind(hands if kind is ArmFinder else scenes)
        if args.further:
            restore(job.net, job.example, partial(job.loss, np.random.default_rng(0)), SHIPPED / f"{name}.onnx")
        minutes = minutes if args.minutes is None else args.minutes
        rate = job.rate * (0.35 if args.further else 1)
        fit(
            job.net, job.loss, args.work / f"{name}.pt", minutes, rate, Muon if kind is ArmFinder else torch.optim.AdamW
        )
        export(job.for_export(), job.example, args.work / f"{name}.onnx", any_size=name.endswith("finder"))


try:
    main()
except InputError as error:
    sys.exit(str(error))
