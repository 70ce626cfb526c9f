"""Ways of laying stones. Each gives every pixel its stone, and its distance from the outline."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scans import Floats

Stones = NDArray[np.int64]
Layout = tuple[Stones, Floats]

REACH = 1200


def between(random: Generator, least: float, most: float) -> float:
    """Uniform in the logarithm."""
    return float(least * (most / least) ** random.random())


def rounded(across: Floats, down: Floats, radius: float) -> Floats:
    """The distance from a box's outline, given those from its sides."""
    corner = radius - np.hypot(np.maximum(radius - across, 0), np.maximum(radius - down, 0))
    return np.where((across < radius) & (down < radius), corner, np.minimum(across, down))


def divide(random: Generator, places: Floats, size: float, variety: float) -> Layout:
    """Cuts a line into lengths of about `size`, and repeats it every REACH or so."""
    lengths = size * np.exp(random.uniform(-variety, variety, int(REACH / size) + 2))
    cuts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.float32)
    places = places % cuts[-1]
    parts = np.clip(np.searchsorted(cuts, places) - 1, 0, len(lengths) - 1)
    return parts, np.minimum(places - cuts[parts], cuts[parts + 1] - places)


def courses(
    random: Generator, x: Floats, y: Floats, size: float, length: float, rough: bool
) -> Layout:
    """Running bond, stack bond or, if rough, courses of uneven stones."""
    rows, down = divide(random, y, size, random.uniform(0, 0.5) * rough)
    count = int(rows.max()) + 1
    staggered = rough or length > 5 or random.random() < 0.2
    bond = random.choice([0, 0.5, 0.5, 0.33] if length > 1.2 else [0, 0, 0.5])
    shifts = (
        random.uniform(0, REACH, count) if staggered else np.arange(count) * bond * size * length
    )
    along = x + shifts.astype(np.float32)[rows]
    columns, across = divide(random, along, size * length, random.uniform(0.1, 0.7) * rough)
    radius = size * (random.uniform(0.05, 0.45) if rough else random.uniform(0, 0.12))
    return rows * 61 + columns, rounded(across, down, radius)


def herringbone(random: Generator, x: Floats, y: Floats, size: float) -> Layout:
    length = int(random.choice([2, 2, 3, 5]))
    u, v = x / size, y / size
    column, row = np.floor(u), np.floor(v)
    phase = (column - row) % (2 * length)
    level = phase < length
    left = np.where(level, column - phase, column)
    top = np.where(level, row, row - (2 * length - 1 - phase))
    across = np.minimum(u - left, np.where(level, left + length, left + 1) - u)
    down = np.minimum(v - top, np.where(level, top + 1, top + length) - v)
    return (top * 61 + left).astype(np.int64), rounded(across * size, down * size, size / 12)


def voronoi(random: Generator, x: Floats, y: Floats, size: float, jitter: float) -> Layout:
    """Rubble, or without jitter hexagons."""
    stretch = between(random, 1, 2) if jitter else 1.15
    moves = random.uniform(-jitter, jitter, (2, 4096)).astype(np.float32)
    row = np.floor(y / size)
    names, offsets_x, offsets_y = [], [], []
    for near_row in (row - 1, row, row + 1):
        stagger = near_row % 2 / 2
        column = np.floor(x / (size * stretch) - stagger)
        for near_column in (column - 1, column, column + 1):
            name = (near_row * 61 + near_column).astype(np.int64) & 4095
            names.append(name)
            offsets_x.append((near_column + stagger + 0.5 + moves[0][name]) * size * stretch - x)
            offsets_y.append((near_row + 0.5 + moves[1][name]) * size - y)
    dx, dy = np.stack(offsets_x), np.stack(offsets_y)
    squares = dx * dx + dy * dy
    nearest = squares.argmin(0)[None]
    own_x, own_y, own_square = (np.take_along_axis(v, nearest, 0) for v in (dx, dy, squares))
    apart = np.sqrt((dx - own_x) ** 2 + (dy - own_y) ** 2)
    bisectors = (squares - own_square + np.float32(1e-2)) / (2 * apart + np.float32(1e-6))
    softness = size * (random.uniform(0.02, 0.11) if jitter else 0.015)
    weights = np.exp(-np.minimum(bisectors / softness, 60))
    return np.take_along_axis(np.stack(names), nearest, 0)[0], -softness * np.log(weights.sum(0))
