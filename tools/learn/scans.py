"""Scanned surfaces with true heights, and their split by family."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Floats = NDArray[np.float32]

SIDE = 512
RELIEF_SIGMA = 24

# A family is all the scans whose names start alike. Those not listed are trained on.
SPLIT: dict[str, list[str]] = json.loads(Path(__file__).with_name("split.json").read_text())


@dataclass
class Scan:
    name: str
    jointed: bool | None
    albedo: Image.Image
    height: Floats
    faces: Floats | None


def part_of(name: str) -> str:
    parts = (part for part, families in SPLIT.items() if name.startswith(tuple(families)))
    return next(parts, "training")


def open_reduced(path: Path, mode: str) -> Image.Image:
    image = Image.open(path).convert(mode)
    return image.reduce(max(1, image.width // SIDE))


def floats_of(image: Image.Image) -> Floats:
    return np.asarray(image, np.float32) / np.float32(255)


def read_scans(folder: Path, part: str) -> list[Scan]:
    with (folder / "index.tsv").open() as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t")]
    scans = []
    for row in rows:
        if part_of(row["name"]) == part:
            files = folder / row["name"]
            faces = files / "faces.png"
            scans.append(
                Scan(
                    row["name"],
                    {"yes": True, "no": False}.get(row["joints"]),
                    open_reduced(files / "albedo.jpg", "RGB"),
                    floats_of(open_reduced(files / "height.png", "F")),
                    floats_of(open_reduced(faces, "L")) if faces.exists() else None,
                )
            )
    return scans


def blur(plane: Floats, sigma: float, edge: str = "reflect") -> Floats:
    """Wide blurs are taken at a quarter of the size."""
    if sigma < 8:
        return np.asarray(ndimage.gaussian_filter(plane, sigma, mode=edge, truncate=3), np.float32)
    image = Image.fromarray(plane)
    small = ndimage.gaussian_filter(np.asarray(image.reduce(4)), sigma / 4, mode=edge)
    return np.asarray(Image.fromarray(small).resize(image.size, Image.Resampling.BILINEAR))


def relief_of(height: Floats, sigma: float = RELIEF_SIGMA, edge: str = "wrap") -> Floats:
    """Height less its surroundings', in standard deviations."""
    relief = height - blur(height, sigma, edge)
    return np.clip(relief / (float(relief.std()) + 1e-6), -7, 7)
