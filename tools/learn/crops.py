"""Training crops, recoloured, lit and damaged as photographs are."""

import io
from dataclasses import dataclass

import numpy as np
from layouts import between
from numpy.random import Generator
from PIL import Image, ImageFilter
from scans import RELIEF_SIGMA, Floats, Scan, floats_of, relief_of
from surfaces import SIDE, Stock, generate, log_color, mix, ramp

SCANNED_SHARE = 0.55
ZOOMS = (0.55, 1, 1.6)

# These heights show an arbitrary tilt of each tile, or little but rounding.
POOR_HEIGHTS = (
    "AcousticFoam",
    "brown_planks_03",
    "Door",
    "moss_wood",
    "Planks037B",
    "Tiles0",
    "WoodFloor030",
)


@dataclass
class Crop:
    colors: Floats
    relief: Floats
    faces: Floats
    jointed: float
    trust: tuple[float, float, float]  # in the three labels


def image_of(colors: Floats) -> Image.Image:
    return Image.fromarray((ramp(colors) * 255 + 0.5).astype(np.uint8))


def tiled(values: Floats) -> Floats:
    """With room for a crop to start anywhere."""
    spare = [(0, 1024 - side) for side in values.shape[:2]] + [(0, 0)] * (values.ndim - 2)
    return np.pad(values, spare, "wrap")


class Source:
    """A scan, ready to be cropped."""

    def __init__(self, scan: Scan) -> None:
        self.jointed = scan.jointed
        self.albedo = image_of(tiled(floats_of(scan.albedo)))
        reliefs = [relief_of(scan.height, RELIEF_SIGMA / zoom) for zoom in ZOOMS]
        self.reliefs = [Image.fromarray(tiled(relief)) for relief in reliefs]
        labelled = scan.faces is not None
        faces = ramp(reliefs[1] * 1.5 + 1.3) if scan.faces is None else scan.faces
        self.faces = image_of(tiled(faces))
        if scan.name.startswith(POOR_HEIGHTS):
            self.frequency, self.trust = 0.5, (0.1, 0.0, 1.0)
        elif labelled:
            self.frequency, self.trust = 3.0, (1.0, 1.0, 1.0)
        elif scan.jointed:
            self.frequency, self.trust = (
                0.7 if "roof" in scan.name.lower() else 2.0,
                (1.0, 0.6, 1.0),
            )
        elif scan.jointed is None:
            self.frequency, self.trust = 0.5, (0.6, 0.2, 0.0)
        else:
            self.frequency, self.trust = 1.0, (0.4, 0.0, 1.0)

    def crop(self, random: Generator, side: int) -> Crop:
        zoom = float(np.clip(np.exp(random.normal(0, 0.36)), 0.5, 2.2))
        aspect = float(np.exp(random.normal(0, 0.12)))
        angle = random.uniform(0, 90) if random.random() < 0.15 and side <= 192 else 0
        outer = int(side * 1.42) if angle else side
        width, height = (min(outer / zoom * k, 1000) for k in (aspect, 1 / aspect))
        x, y = (random.uniform(0, min(512, 1024 - extent)) for extent in (width, height))

        def cut(image: Image.Image, method: Image.Resampling) -> Image.Image:
            image = image.resize((outer, outer), method, (x, y, x + width, y + height))
            if angle:
                image = image.rotate(angle, Image.Resampling.BILINEAR)
            start = (outer - side) // 2
            return image.crop((start, start, start + side, start + side))

        relief = self.reliefs[int(np.abs(np.log(np.array(ZOOMS) / zoom)).argmin())]
        return Crop(
            floats_of(cut(self.albedo, Image.Resampling.LANCZOS)),
            np.asarray(cut(relief, Image.Resampling.BICUBIC)),
            floats_of(cut(self.faces, Image.Resampling.BILINEAR)),
            float(bool(self.jointed)),
            self.trust,
        )


def repoint(random: Generator, stock: Stock, crop: Crop) -> Floats:
    """Fills a scan's joints with other mortar, since most scans have dark ones."""
    side = len(crop.faces)
    share = ramp(stock.fractal(random, 6, side) * 0.2 + random.uniform(0.7, 1.1) - crop.faces * 1.3)
    sand = 1 + stock.fractal(random, 1.5, side)[..., None] * between(random, 0.02, 0.12)
    mortar = np.exp(log_color(random, 0.5) * random.uniform(0.4, 1)) * sand
    return mix(crop.colors, mortar, share * random.uniform(0.4, 0.95))


def light(random: Generator, stock: Stock, crop: Crop) -> Floats:
    """Uneven light, a low sun, and the shadows of things out of sight."""
    side = len(crop.relief)
    gain = 1 + stock.noise(random, 24, side) * between(random, 0.003, 0.07)
    if random.random() < 0.2:
        x, y = (int(step) for step in random.integers(-3, 4, 2))
        blocker = np.pad(crop.relief, 3, "edge")[3 + y : 3 + y + side, 3 + x : 3 + x + side]
        gain *= 1 - np.clip((blocker - crop.relief) * 0.5, -0.3, 1) * between(random, 0.1, 0.6)
    if random.random() < 0.12:
        places = np.arange(side, dtype=np.float32)
        line = places * random.normal() + places[:, None] * random.normal()
        band = between(random, 8, 100) - np.abs(line - line[tuple(random.integers(0, side, 2))])
        shape = band if random.random() < 0.5 else (stock.noise(random, 24, side) - 0.4) * 30
        gain *= 1 - ramp(shape / between(random, 2, 15)) * random.uniform(0.2, 0.6)
    return crop.colors * gain[..., None]


def recolor(random: Generator, colors: Floats) -> Floats:
    grey = np.full((3, 3), 1 / 3)
    angle = random.uniform(0, 2 * np.pi) if random.random() < 0.2 else random.normal(0, 0.2)
    turn = np.cos(angle) * (np.eye(3) - grey) + np.sin(angle) * np.cross(np.eye(3), [3**-0.5] * 3)
    saturation = 0 if random.random() < 0.06 else between(random, 0.55, 1.6)
    matrix = (grey + turn * saturation) * np.exp(random.normal(0, 0.05, 3) * saturation)
    mean = colors[::8, ::8].mean((0, 1)) @ matrix
    exposure = min(between(random, 0.65, 1.5), 0.85 / (mean.max() + 1e-3))
    contrast = between(random, 0.55, 1.5) * (-1 if random.random() < 0.05 else 1)
    mixed = colors.reshape(-1, 3) @ (matrix * exposure * contrast).astype(np.float32)
    recolored: Floats = mixed + (mean * exposure * (1 - contrast)).astype(np.float32)
    return recolored.reshape(colors.shape)


def photograph(random: Generator, stock: Stock, colors: Floats) -> Floats:
    """Noise, a soft or sharpened lens, and JPEG's blocks."""
    if random.random() < 0.2:
        colors = colors + stock.noise(random, 0.7, len(colors))[..., None] * random.uniform(0, 0.02)
    image = image_of(colors)
    lens = random.random()
    if lens < 0.15:
        image = image.filter(ImageFilter.GaussianBlur(between(random, 0.4, 1.3)))
    elif lens < 0.25:
        image = image.filter(ImageFilter.UnsharpMask(1, int(random.integers(30, 120)), 0))
    if random.random() < 0.45:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=int(random.integers(35, 96)))
        image = Image.open(file)
    return floats_of(image)


class Crops:
    """Every crop follows from the seed, the step and its place in the batch."""

    def __init__(self, scans: list[Scan], seed: int) -> None:
        self.seed = seed
        self.stock = Stock(np.random.default_rng(seed), scans)
        self.sources = [Source(scan) for scan in scans]
        frequencies = np.array([source.frequency for source in self.sources])
        self.shares = frequencies / frequencies.sum()
        self.surfaces: dict[int, tuple[Image.Image, Image.Image, Image.Image, bool]] = {}

    def generated(self, random: Generator, step: int, side: int) -> Crop:
        """A surface costs as much to make as to learn from, so each serves many crops."""
        number = int(random.integers(step // 12, 150 + step // 3))
        if number not in self.surfaces:
            made = generate(np.random.default_rng([self.seed, 1, number]), self.stock)
            relief = Image.fromarray(made.relief.astype(np.float32))
            self.surfaces[number] = (
                image_of(made.colors),
                relief,
                image_of(made.faces),
                made.jointed,
            )
        *images, jointed = self.surfaces[number]
        x, y = (int(place) for place in random.integers(0, SIDE - side + 1, 2))
        colors, relief, faces = (image.crop((x, y, x + side, y + side)) for image in images)
        trust = (0.7, 0.8, 0.6) if jointed else (0.3, 0.05, 1.0)
        return Crop(floats_of(colors), np.asarray(relief), floats_of(faces), jointed, trust)

    def crop(self, step: int, place: int, side: int) -> Crop:
        random = np.random.default_rng([self.seed, 2, step, place])
        if random.random() < SCANNED_SHARE:
            crop = self.sources[random.choice(len(self.sources), p=self.shares)].crop(random, side)
            if crop.trust[1] > 0.5 and random.random() < 0.2:
                crop.colors = repoint(random, self.stock, crop)
        else:
            crop = self.generated(random, step, side)
        colors = photograph(random, self.stock, recolor(random, light(random, self.stock, crop)))
        turns, flip = int(random.integers(4)), int(random.choice([-1, 1]))
        crop.colors, crop.relief, crop.faces = (
            np.rot90(values, turns)[::flip] for values in (colors, crop.relief, crop.faces)
        )
        return crop
