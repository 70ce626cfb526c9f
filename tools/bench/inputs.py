"""Made-up inputs that compress about as scanned textures do: rough stone, with grain."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from references import normals_of
from scipy.ndimage import gaussian_filter, zoom

SIDE = 4096


def noise(seed: int, falloff: float) -> NDArray[np.float32]:
    """Octaves from the whole picture down to single pixels, each `falloff` of the last, in 0..1."""
    random = np.random.default_rng(seed)
    field = np.zeros((4, 4), np.float32)
    weight = 1.0
    while len(field) < SIDE:
        field = zoom(field, 2, order=1, mode="grid-wrap", grid_mode=True)
        field += weight * random.standard_normal(field.shape, np.float32)
        weight *= falloff
    return np.asarray((field - field.min()) / np.ptp(field), np.float32)


def make(folder: Path) -> None:
    folder.mkdir()
    relief = noise(1, 0.66)
    grain = noise(2, 0.95)
    stain = noise(3, 0.75)
    color = (0.4 * relief + 0.6 * grain)[..., None] * (230, 215, 190)
    albedo = Image.fromarray((color + stain[..., None] * (25, 20, 60)).astype(np.uint8))
    albedo.save(folder / "albedo.png")
    albedo.save(folder / "albedo.jpg", quality=92, subsampling=0)
    Image.fromarray(normals_of(relief)).save(folder / "normal.png")
    height = gaussian_filter(relief, 0.8, mode="wrap") * 65535
    Image.fromarray(height.astype(np.uint16)).save(folder / "height16.png")


def crop_material(source: Path, folder: Path) -> None:
    """albedo.png, mask.png, normal.png and height16.png, 1024 pixels square."""
    folder.mkdir(exist_ok=True)
    for name in "albedo.png", "normal.png", "height16.png":
        Image.open(source / name).crop((0, 0, 1024, 1024)).save(folder / name)
    Image.open(folder / "albedo.png").convert("L").save(folder / "mask.png")
