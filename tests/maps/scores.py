"""How masks and heights are scored against true heights."""

import numpy as np
from PIL import Image
from scipy import ndimage


def at_512(image):
    scale = 512 / max(image.size)
    return np.asarray(image.resize([round(side * scale) for side in image.size], Image.BOX))


def otsu(values):
    counts = np.bincount(values.ravel(), minlength=256) / values.size
    below, sums = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    return np.argmax((sums[-1] * below - sums) ** 2 / (below * (1 - below) + 1e-12))


def auc(mask, faces):
    """The chance that a face is whiter than a joint, with ties as half."""
    on, off = (np.bincount(mask[part], minlength=256) for part in (faces, ~faces))
    return (on * (np.cumsum(off) - off / 2)).sum() / on.sum() / off.sum()


def relief_correlation(first, second):
    """Of two images of heights, each less its Gaussian blur of 24 pixels at 512."""
    heights = [at_512(image.convert("F")) for image in (first, second)]
    reliefs = [plane - ndimage.gaussian_filter(plane, 24, mode="wrap") for plane in heights]
    return np.corrcoef([relief.ravel() for relief in reliefs])[0, 1]
