"""What the fault suites share."""

import os
from pathlib import Path

import numpy as np
from PIL import Image


def injecting(**faults):
    """An environment in which texkit meets the faults that inject.c offers."""
    options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    preload = {"LD_PRELOAD": os.environ["TEXKIT_INJECT"], "ASAN_OPTIONS": options}
    return os.environ | preload | {name: str(value) for name, value in faults.items()}


def save_noise(path, side, **options):
    pixels = np.random.default_rng(1).integers(0, 256, (side, side, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(path, **options)


def contents(folder):
    """Every file under a folder, hidden ones too."""
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
