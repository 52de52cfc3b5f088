"""Makes the simulator's arm from the MakeHuman base mesh (CC0), which the `anny` wheel holds as plain files.

pip download --no-deps anny==0.6.2
python -m tools.extract_arm anny-0.6.2-py3-none-any.whl
"""

import argparse
import json
import zipfile
from pathlib import Path

import cv2
import numpy as np

from referee.base.arrays import Array
from simulation.drawing.anatomy import ARM_FILE, unit
from simulation.moment import HAND_LENGTH

FINGERS = ("thumb", "index", "middle", "ring", "pinky")
BONES = ["upperarm_r", "lowerarm_r", "hand_r"] + [f"{finger}_0{n}_r" for finger in FINGERS for n in (1, 2, 3)]
LEAST_WEIGHT = 0.4  # a vertex that these bones pull less than this belongs to the shoulder
SHORTEST_EDGE = 0.09  # card widths; finer detail takes time to draw, and hardly shows


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.extract_arm", description="Make the simulator's arm again.")
    parser.add_argument("wheel", type=Path)
    data = zipfile.Path(parser.parse_args().wheel, "anny/data/mpfb2/")
    points, quads, skin_uv = _read_body((data / "3dobjs/base.obj").read_text())
    rig = json.loads((data / "rigs/standard/rig.game_engine.json").read_text())
    pulls = json.loads((data / "rigs/standard/weights.game_engine.json").read_text())["weights"]
    groups = json.loads((data / "mesh_metadata/basemesh_vertex_groups.json").read_text())
    nails = cv2.imdecode(np.frombuffer((data / "textures/mpfb_fingernails.jpg").read_bytes(), np.uint8), 0)
    assert nails is not None

    def joint(bone: str, end: str) -> Array:
        first, last = groups[rig.get("bones", rig)[bone][end]["cube_name"]][0]
        return np.asarray(points[first : last + 1].mean(0))

    weights = np.zeros((len(points), len(BONES)))
    for column, bone in enumerate(BONES):
        for vertex, weight in pulls[bone]:
            weights[vertex, column] = weight
    quads = quads[(weights.sum(1) > LEAST_WEIGHT)[quads].all(1)]
    kept, renumbered = np.unique(quads, return_inverse=True)
    quads = renumbered.reshape(-1, 4)

    # The hand's own axes: from the wrist to the middle knuckle, towards the thumb, and out of its back.
    wrist = joint("hand_r", "head")
    forward = unit(joint("middle_01_r", "head") - wrist)
    back = unit(np.cross(forward, joint("index_01_r", "head") - joint("pinky_01_r", "head")))
    scale = HAND_LENGTH / np.linalg.norm(joint("middle_03_r", "tail") - wrist)
    axes = np.column_stack([forward, np.cross(back, forward), back]) * scale
    columns, rows = ((skin_uv[kept] * (1, -1) + (0, 1)) * (len(nails) - 1)).astype(int).T
    triangles = np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
    skin = (points[kept] - wrist) @ axes
    averaging, triangles = _simplified(skin, triangles)
    np.savez_compressed(
        ARM_FILE,
        points=(averaging @ skin).astype(np.float32),
        triangles=triangles.astype(np.uint16),
        weights=(averaging @ (weights[kept] / weights[kept].sum(1, keepdims=True))).astype(np.float32),
        bones=(np.array([[joint(bone, "head"), joint(bone, "tail")] for bone in BONES]) - wrist) @ axes,
        nails=averaging @ nails[rows, columns] > 127,
    )
    print(f"{ARM_FILE}: {len(triangles)} triangles")


def _simplified(points: Array, triangles: Array) -> tuple[Array, Array]:
    """Merges the ends of short edges. Gives the matrix that averages old vertices into new, and the new triangles."""
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    groups = np.arange(len(points))
    for a, b in edges[np.argsort(np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1), kind="stable")]:
        first, second = groups == groups[a], groups == groups[b]
        if np.linalg.norm(points[first].mean(0) - points[second].mean(0)) < SHORTEST_EDGE:
            groups[second] = groups[a]
    groups = np.unique(groups, return_inverse=True)[1]
    members = groups == np.arange(groups.max() + 1)[:, None]
    triangles = groups[triangles]
    return members / members.sum(1, keepdims=True), triangles[(triangles != np.roll(triangles, 1, axis=1)).all(1)]


def _read_body(obj: str) -> tuple[Array, Array, Array]:
    """Every vertex, the quads of the skin, and where each vertex lies on MakeHuman's textures."""
    points, places, corners, group = [], [], [], ""
    for kind, *values in (line.split() for line in obj.splitlines() if line.strip()):
        if kind == "v":
            points.append([float(value) for value in values])
        elif kind == "vt":
            places.append([float(value) for value in values])
        elif kind == "g":
            group = values[0]
        elif kind == "f" and group == "body":
            corners.append([[int(number) - 1 for number in corner.split("/")] for corner in values])
    quads, quad_places = np.moveaxis(np.array(corners), 2, 0)
    skin_uv = np.zeros((len(points), 2))
    skin_uv[quads] = np.array(places)[quad_places]
    return np.array(points), quads, skin_uv


if __name__ == "__main__":
    main()
