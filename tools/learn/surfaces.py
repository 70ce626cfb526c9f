"""Generated walls with exact labels, and surfaces without joints, dressed in scanned grain."""

from dataclasses import dataclass

import numpy as np
from layouts import Layout, Stones, between, courses, herringbone, voronoi
from numpy.random import Generator
from scans import Floats, Scan, blur, floats_of, relief_of

SIDE = 256
NOISE_SIGMAS = (0.7, 1.5, 3, 6, 12, 24)
STONE_COUNT = 4096

# The share of each kind of wall, and the least and most height of a course, in pixels.
KINDS = {
    "bricks": (0.27, 8, 64),
    "setts": (0.22, 12, 100),
    "rubble": (0.2, 16, 110),
    "tiles": (0.11, 14, 150),
    "planks": (0.13, 16, 100),
    "herringbone": (0.04, 12, 50),
    "hexagons": (0.03, 16, 90),
}


@dataclass
class Surface:
    colors: Floats
    relief: Floats
    faces: Floats
    jointed: bool


def ramp(values: Floats) -> Floats:
    return np.clip(values, 0, 1)


def mix(start: Floats, end: Floats, share: Floats) -> Floats:
    return start + (end - start) * share[..., None]


class Stock:
    """Noise, and the grain of scans without joints: log colour and relief, about their means."""

    def __init__(self, random: Generator, scans: list[Scan]) -> None:
        white = random.standard_normal((768, 768), np.float32)
        blurred = (blur(white, sigma, "wrap") for sigma in NOISE_SIGMAS)
        self.noises = [noise / noise.std() for noise in blurred]
        self.grains = []
        for scan in scans:
            if scan.jointed is False and scan.height.shape == (512, 512):
                colors = np.log(floats_of(scan.albedo) + 0.03)
                colors -= colors.mean((0, 1))
                colors *= 0.13 / max(float(colors.std()), 0.05)
                self.grains.append(np.dstack([colors, relief_of(scan.height, 8)]).reshape(-1, 4))

    def noise(self, random: Generator, sigma: float, side: int = SIDE) -> Floats:
        noise = self.noises[int(np.abs(np.log(np.array(NOISE_SIGMAS) / sigma)).argmin())]
        x, y = random.integers(0, len(noise) - side, 2)
        return np.asarray(noise[y : y + side, x : x + side])

    def fractal(self, random: Generator, sigma: float, side: int = SIDE) -> Floats:
        coarse, middle, fine = (self.noise(random, sigma / k, side) for k in (1, 3, 8))
        return np.asarray(0.85 * coarse + 0.4 * middle + 0.22 * fine)

    def grain(self, random: Generator, stones: Stones, stretch: float = 1) -> Floats:
        """Each stone is cut from another place. Stretched, it passes for wood."""
        shifts = random.integers(0, 512, (2, STONE_COUNT))
        source = self.grains[random.integers(len(self.grains))]
        places = np.arange(SIDE, dtype=np.float32) / stretch
        x = places.astype(np.int64) + shifts[0][stones]
        rows = ((np.arange(SIDE)[:, None] + shifts[1][stones]) & 511) * 512
        grain: Floats = source.take(rows + (x & 511), 0)
        if stretch == 1:
            return grain
        return mix(grain, source.take(rows + ((x + 1) & 511), 0), places % 1)


def log_color(random: Generator, saturation: float) -> Floats:
    """Mostly the warm hues of earth, stone and wood."""
    warm = np.array([1, 0, -1]) * random.uniform(-0.1, 0.4) + random.normal(0, 0.03, 3)
    tint = random.normal(0, 0.35, 3) if random.random() < 0.15 else warm
    return np.asarray(np.log(random.uniform(0.19, 0.72)) + tint * saturation, np.float32)


def per_stone(random: Generator, stones: Stones) -> Floats:
    return random.standard_normal(STONE_COUNT, np.float32)[stones]


def lay(random: Generator, stock: Stock, kind: str, size: float, rough: bool) -> Layout:
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    angle = random.normal(0, 0.01) * rough
    if kind != "planks" and random.random() < (0.5 if kind == "herringbone" else 0.12):
        angle = random.choice([np.pi / 4, random.uniform(0, np.pi)])
    cosine, sine = float(np.cos(angle)), float(np.sin(angle))
    x, y = x * cosine - y * sine, x * sine + y * cosine
    warp = size * (random.uniform(0.02, 0.08) if rough else random.uniform(0, 0.015) ** 1.2)
    x = x + warp * stock.noise(random, size / 2) + random.uniform(400, 800)
    y = y + warp * stock.noise(random, size / 2) + random.uniform(400, 800)
    if kind in ("rubble", "hexagons"):
        return voronoi(random, x, y, size, random.uniform(0.25, 0.5) * rough)
    if kind == "herringbone":
        return herringbone(random, x, y, size)
    lengths = {"bricks": (1.8, 3.8), "setts": (1, 2.6), "tiles": (1, 1), "planks": (5, 40)}
    return courses(random, x, y, size, between(random, *lengths[kind]), rough)


def paint_stones(random: Generator, stones: Stones, color: Floats) -> Floats:
    """Stones differ in lightness and hue, and some walls mix two kinds."""
    table = color + random.normal(0, between(random, 0.02, 0.28), (STONE_COUNT, 1))
    table += random.normal(0, between(random, 0.01, 0.12), (STONE_COUNT, 1)) * [1, 0, -1]
    table += random.normal(0, between(random, 0.003, 0.03), (STONE_COUNT, 3))
    if random.random() < 0.25:
        table[random.random(STONE_COUNT) < random.uniform(0.1, 0.5)] += log_color(random, 1) - color
    painted: Floats = table.astype(np.float32).take(stones, 0)
    return painted


def mortar_color(random: Generator, stone: Floats, open_gaps: bool) -> Floats:
    """Dark, light, faint, or of a colour of its own."""
    choice = 0 if open_gaps else random.random()
    grey: Floats = stone + (stone.mean() - stone) * random.uniform(0, 1)
    if choice < 0.22:
        return grey - between(random, 0.2, 1.5)
    if choice < 0.55:
        return np.minimum(grey + between(random, 0.15, 1.1), -0.1)
    if choice < 0.8:
        return grey + random.normal(0, 0.1)
    return log_color(random, 0.7)


def weather(random: Generator, stock: Stock, colors: Floats) -> Floats:
    """Stains, and patches of moss or paint, which pay no heed to joints."""
    stains = stock.fractal(random, between(random, 6, 24)) * between(random, 0.01, 0.16)
    colors = colors + stains[..., None]
    if random.random() < 0.35:
        patches = stock.fractal(random, between(random, 3, 24)) - random.uniform(0.3, 1.6)
        share = ramp(patches * between(random, 1, 8)) * random.uniform(0.2, 0.85)
        colors = mix(colors, log_color(random, 1) + (colors - colors.mean((0, 1))) * 0.4, share)
    return ramp(np.exp(colors))


def wall(random: Generator, stock: Stock) -> Surface:
    kind = str(random.choice(list(KINDS), p=[share for share, _, _ in KINDS.values()]))
    size = between(random, *KINDS[kind][1:])
    rough = kind in ("setts", "rubble")
    stones, distance = lay(random, stock, kind, size, rough)
    stones &= STONE_COUNT - 1
    hairline = random.random() < (0.55 if kind in ("tiles", "planks") else 0.12)
    share = (
        between(random, 0.03, 0.1) if kind in ("tiles", "planks") else between(random, 0.06, 0.3)
    )
    width = random.uniform(0.7, 1.8) if hairline else float(np.clip(size * share, 1.3, 20))
    wear = between(random, 0.3, 1) if rough else between(random, 0.03, 0.7)
    ragged = stock.fractal(random, size / 6) * 0.3 + per_stone(random, stones) * 0.25
    inside = distance - width / 2 + ragged * wear * width
    cover = ramp(inside + 0.5)

    shoulder = max(
        0.7, size * (between(random, 0.05, 0.3) if rough else between(random, 0.01, 0.1))
    )
    dome = 1 - np.exp(-np.maximum(inside + 0.5, 0) / shoulder)
    step = random.uniform(0, 0.5)
    unevenness = between(random, 0.06, 0.3) if rough else between(random, 0.02, 0.2)
    grain = stock.grain(random, stones, between(random, 5, 30) if kind == "planks" else 1)
    sand = stock.grain(random, stones * 0)
    tops = 1 + unevenness * per_stone(random, stones) + grain[..., 3] * between(random, 0.02, 0.14)
    bed = np.maximum(inside / width, -1) * random.uniform(0, 0.5) + sand[..., 3] * 0.05
    height = (cover * step + dome * (1 - step)) * tops + bed * (1 - cover)
    height += stock.noise(random, 24) * unevenness * random.uniform(0, 0.6)

    color = log_color(random, between(random, 0.5, 1.6))
    clean = 0.1 if random.random() < 0.08 else 1
    face = paint_stones(random, stones, color) + grain[..., :3] * between(random, 0.3, 1.8) * clean
    if random.random() < 0.35:
        face += (np.exp(-np.maximum(inside, 0) / shoulder) * random.normal(0, 0.2))[..., None]
    open_gaps = random.random() < (0.85 if kind == "planks" else 0.15)
    mortar = (
        mortar_color(random, color, open_gaps) + sand[..., :3] * between(random, 0.3, 1.6) * clean
    )
    if random.random() < 0.35:
        dirt = ramp(stock.fractal(random, 12) - random.uniform(-0.5, 1))
        mortar = mix(mortar, mortar_color(random, color, False) + sand[..., :3], dirt)
    smear = max(1, width * between(random, 0.1, 1) * wear)
    spill = stock.fractal(random, size / 4) * (smear - 1) * 0.6
    colors = mix(mortar, face, ramp((inside + spill) / smear + 0.5))
    if random.random() < 0.7:
        hollows = np.minimum(height - blur(height, min(7, between(random, 0.4, 1.5) * width)), 0.1)
        colors += (hollows * between(random, 0.1, 1))[..., None]
    faces = ramp((cover * step + dome * (1 - step) - 0.4) * 4 + 0.5) if width > 2 else cover**2
    return Surface(
        weather(random, stock, colors), relief_of(height, edge="reflect"), faces, jointed=True
    )


def plain(random: Generator, stock: Stock) -> Surface:
    """Plaster, soil, wood, veined stone or nearly even paint."""
    whole = np.zeros((SIDE, SIDE), np.int64)
    grain = stock.grain(random, whole, between(random, 3, 40) if random.random() < 0.3 else 1)
    colors = log_color(random, 1.2) + grain[..., :3] * between(random, 0.08, 2)
    height = grain[..., 3].copy()
    for _ in range(random.choice([0, 0, 1, 2])):
        lines = np.abs(stock.fractal(random, 24) - random.normal()) / between(random, 0.03, 0.3)
        veins = ramp(1 - lines) * ramp(stock.noise(random, 24) * 0.6 + 0.2)
        colors += (veins * random.normal(-0.15, 0.3))[..., None]
        height -= veins
    if random.random() < 0.3:
        colors += stock.fractal(random, 24)[..., None] * random.normal(0, 0.03, 3).astype(
            np.float32
        )
    colors = weather(random, stock, colors) if random.random() < 0.7 else ramp(np.exp(colors))
    return Surface(colors, relief_of(height), np.ones_like(height), jointed=False)


def generate(random: Generator, stock: Stock) -> Surface:
    return (wall if random.random() < 0.85 else plain)(random, stock)
