#!/usr/bin/python3
"""Write pairs of low and high meshes to bake: a bolted plate, and a hand with close fingers.

Usage: props.py FOLDER
The high meshes have neither UVs nor normals, and their solids run into each other, as a sculptor's
do.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Sheet(NamedTuple):
    """A grid of points, whose rows run along u and whose columns along v."""

    points: Array
    normals: Array | None = None
    island: tuple[float, float, float, float] | None = None  # left, bottom, width, height


def unit(vectors: Array) -> Array:
    lengths: Array = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths


def write_obj(path: Path, sheets: list[Sheet]) -> None:
    lines: list[str] = []
    first = 1
    for points, normals, island in sheets:
        across, up = points.shape[:2]
        rounded = points.round(6) + 0.0
        lines += ["v {:.6f} {:.6f} {:.6f}".format(*p) for p in rounded.reshape(-1, 3)]
        if normals is not None and island is not None:
            lines += ["vn {:.6f} {:.6f} {:.6f}".format(*n) for n in normals.reshape(-1, 3)]
            steps = np.linalg.norm(np.diff(points, axis=1), axis=-1).mean(axis=0)
            heights = np.append(0, steps.cumsum()) / steps.sum()
            left, bottom, width, height = island
            for u in np.linspace(left, left + width, across):
                lines += [f"vt {u:.6f} {bottom + height * v:.6f}" for v in heights]
        corner = "{0}/{0}/{0}" if island else "{0}"
        for i, j in np.ndindex(across - 1, up - 1):
            quad = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
            kept = [at for n, at in enumerate(quad) if (rounded[at] != rounded[quad[n - 1]]).any()]
            if len(kept) > 2:
                lines.append("f " + " ".join(corner.format(first + a * up + b) for a, b in kept))
        first += across * up
    path.write_text("\n".join(lines) + "\n")


def lathe(profile: list[tuple[float, float]], sides: int, x: float, y: float) -> Sheet:
    """Turns (radius, z) pairs, which run from the bottom up, round an axis along z."""
    radius, z = np.array(profile).T
    turn = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    return Sheet(np.stack([x + radius * np.cos(turn), y + radius * np.sin(turn), z + 0 * turn], -1))


PLATE = np.array([1, 0.7, 0.1])  # half its sides
FILLET = 0.04
BOLTS = [(x, y) for x in (-0.72, 0.72) for y in (-0.42, 0.42)]
BOLT_TOP = 0.19
RIVETS = [(x, y) for x in (-0.36, 0.0, 0.36) for y in (-0.5, 0.5)]
RIVET_RADIUS, RIVET_CENTER = 0.07, 0.065
# For each face, the axes along u and v, the side that it is on, and its island's corner.
FACES = [
    (0, 1, 1, 0.02, 0.40),
    (1, 0, -1, 0.68, 0.36),
    (0, 2, -1, 0.02, 0.31),
    (2, 0, 1, 0.88, 0.02),
    (1, 2, 1, 0.02, 0.22),
    (2, 1, -1, 0.80, 0.02),
]


def plate_faces(stations: Callable[[float], Array]) -> list[Array]:
    faces = []
    for along, up, side, _, _ in FACES:
        u, v = np.meshgrid(stations(PLATE[along]), stations(PLATE[up]), indexing="ij")
        points = np.zeros((*u.shape, 3)) + side * PLATE
        points[..., along], points[..., up] = u, v
        faces.append(points)
    return faces


def plate_low() -> list[Sheet]:
    sheets = []
    for points, (along, up, side, left, bottom) in zip(
        plate_faces(lambda half: np.array([-half, half])), FACES, strict=True
    ):
        scale = 0.32 if (along, up) == (0, 1) else 0.3 if up == 2 else 0.16 if along == 2 else 0.21
        island = (left, bottom, 2 * PLATE[along] * scale, 2 * PLATE[up] * scale)
        sheets.append(Sheet(points, side * np.eye(3)[3 - along - up] + 0 * points, island))
    return sheets


def plate_high() -> list[Sheet]:
    def stations(half: float) -> Array:
        edge = half - FILLET + FILLET * np.tan(np.linspace(0, np.pi / 4, 5))
        return np.concatenate([-edge[::-1], edge])

    sheets = []
    for points in plate_faces(stations):
        core = points.clip(FILLET - PLATE, PLATE - FILLET)
        sheets.append(Sheet(core + FILLET * unit(points - core)))
    washer = [(0, 0.09), (0.17, 0.09), (0.17, 0.105), (0.15, 0.125), (0.148, 0.125), (0, 0.125)]
    head = [(0, 0.11), (0.13, 0.11), (0.115, 0.18), (0.11, 0.187), (0.102, BOLT_TOP)]
    head += [(0.1, BOLT_TOP), (0, BOLT_TOP)]
    for x, y in BOLTS:
        sheets += [lathe(washer, 48, x, y), lathe(head, 6, x, y)]
    arc = np.linspace(-np.pi / 2, np.pi / 2, 41)
    dome = [(RIVET_RADIUS * np.cos(a), RIVET_CENTER + RIVET_RADIUS * np.sin(a)) for a in arc]
    sheets += [lathe(dome, 48, x, y) for x, y in RIVETS]
    ripples = [
        (r, 0.122 + 0.008 * np.cos(r * 60) - 0.045 * (r / 0.3) ** 12)
        for r in np.linspace(0.3, 0, 61)
    ]
    return [*sheets, lathe(ripples, 96, 0, 0)]


class Finger(NamedTuple):
    base: tuple[float, float]
    lean: float  # radians from +y toward +x
    length: float
    radius: float


# The gaps between fingers are narrower than those between the low mesh and the high.
FINGERS = [
    Finger((-0.306, 0.2), 0, 0.92, 0.1),
    Finger((-0.102, 0.2), 0, 1.04, 0.1),
    Finger((0.102, 0.2), 0, 0.97, 0.1),
    Finger((0.296, 0.2), 0, 0.76, 0.09),
    Finger((-0.24, -0.3), -0.6, 0.72, 0.115),
]


def finger_island(index: int) -> tuple[float, float, float, float]:
    return 0.015 + 0.197 * index, 0.52, 0.18, 0.46


def finger_sheet(index: int, sides: int, rings: int, detailed: bool) -> Sheet:
    (x, y), lean, length, radius = FINGERS[index]
    cap = np.linspace(0, np.pi / 2, rings // 4 + 2)[1:]
    along = np.append(np.linspace(0, length - radius, rings), length - radius * (1 - np.sin(cap)))
    slope = np.append(np.zeros(rings), cap)
    turn = np.linspace(-np.pi, np.pi, sides + 1)[:, None]
    outward = np.stack(
        [np.sin(turn) * np.cos(slope), np.sin(slope) + 0 * turn, np.cos(turn) * np.cos(slope)], -1
    )
    relief = np.zeros(outward.shape[:2])
    if detailed:
        for joint in (0.5, 0.74):
            offset = along - joint * length + 0.012 * np.cos(turn)
            relief += np.exp(-((offset / 0.05) ** 2)) * 0.003 * np.cos(offset * 190)
        nail = np.hypot((along - length + 0.13) / 0.085, turn / 0.62)
        relief += 0.005 * np.clip((1 - nail) * 9, 0, 1) - 0.003 * np.exp(-(((nail - 1) * 9) ** 2))
    points = outward * (radius + relief)[..., None]
    points[..., 1] += np.minimum(along, length - radius)
    cosine, sine = np.cos(lean), np.sin(lean)
    turned = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    island = None if detailed else finger_island(index)
    return Sheet(points @ turned + (x, y, 0), outward @ turned, island)


def palm_sheet(sides: int, rings: int, detailed: bool) -> Sheet:
    turn = np.linspace(-np.pi, np.pi, sides + 1)[:, None]
    rise = np.linspace(-np.pi / 2, np.pi / 2, rings)
    ball = np.stack(
        [np.sin(turn) * np.cos(rise), np.sin(rise) + 0 * turn, np.cos(turn) * np.cos(rise)], -1
    )
    half, power = np.array([0.44, 0.5, 0.15]), 3.2
    rounded = ball / (np.abs(ball) ** power).sum(-1, keepdims=True) ** (1 / power)
    normals = unit(np.sign(rounded) * np.abs(rounded) ** (power - 1) / half)
    points = rounded * half
    if detailed:
        x, y, z = np.moveaxis(points, -1, 0)
        tendons = np.cos(x / (0.204 * (0.72 + 0.7 * y)) * np.pi + np.pi / 2) ** 6
        relief = 0.012 * tendons * np.exp(-(((y - 0.14) / 0.24) ** 2)) * np.clip(z * 8, 0, 1) ** 3
        points = points + normals * relief[..., None]
    return Sheet(points, normals, None if detailed else (0.015, 0.015, 0.97, 0.48))


def hand_low() -> list[Sheet]:
    return [*(finger_sheet(i, 7, 5, False) for i in range(5)), palm_sheet(16, 11, False)]


def hand_high() -> list[Sheet]:
    return [*(finger_sheet(i, 56, 150, True) for i in range(5)), palm_sheet(200, 100, True)]


def write_props(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for make in (plate_low, plate_high, hand_low, hand_high):
        write_obj(folder / f"{make.__name__}.obj", make())


if __name__ == "__main__":
    write_props(Path(sys.argv[1]))
