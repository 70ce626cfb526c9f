"""How often `tile` keeps a pattern in step, on tilted crops of scans, and what it costs.

TEXKIT_TEST_DATA names the folder that holds `scans-for-scoring`, and TEXKIT_1_1 may name the
program of release 1.1, which did not straighten.

Two pictures of each crop's own coordinates are cut with it, which tells where in the scan each side
of the cut came from. The outlines of the scan's stones, from its colours and from measured heights
that texkit never sees, then tell whether the two sides are in step.
"""

import csv
import math
import os
import subprocess
import zlib
from pathlib import Path

import numpy as np
from measure import Command, Setup, in_turn, judged, milliseconds, print_table
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Floats = NDArray[np.float64]

CROP = (448, 384)  # smaller than a scan, so that the scan's own repeat is never in it
CROPS = 3
MOST_TILT = math.radians(5)
FOCAL_LENGTH = 0.8 * CROP[0]  # a phone's main camera
STEPS = 32  # of a stored coordinate, in one pixel
BAND = 20  # pixels on each side of a cut that are compared
SLIDE = 40  # pixels, along or across the seam
LEAST_MATCH = 0.2  # a correlation; unrelated places give about 0, within 0.1
LEAST_SHARE = 0.75  # of the best slide's
ASKED = 0.85
MOST_TIME = 3  # times that of release 1.1


def camera(seed: int, side: int) -> Floats:
    """The scan's row and column under each pixel, for a random roll, pitch and yaw."""
    random = np.random.default_rng(seed)
    roll, pitch, yaw = random.uniform(-MOST_TILT, MOST_TILT, 3)
    y, x = np.mgrid[: CROP[1], : CROP[0]] - np.reshape(CROP[::-1], (2, 1, 1)) / 2
    depth = 1 + (x * math.tan(yaw) + y * math.tan(pitch)) / FOCAL_LENGTH
    cosine, sine = math.cos(roll), math.sin(roll)
    turned = np.stack([x * sine + y * cosine, x * cosine - y * sine])
    return np.asarray(turned / depth + random.uniform(side, 2 * side, (2, 1, 1)))


def outlines(layers: list[Floats]) -> Floats:
    """Where a surface's stones end: the edges of its heights and of its brightness, summed."""
    total = np.zeros_like(layers[0])
    for layer in layers:
        edges = ndimage.gaussian_gradient_magnitude(layer, 1.2, mode="wrap")
        band = ndimage.gaussian_filter(edges, 1.5, mode="wrap")
        band -= ndimage.gaussian_filter(edges, 16, mode="wrap")
        total += np.tanh(band / (2 * band.std() + 1e-9))
    return total


def seam_matches(places: Floats, truth: Floats) -> list[tuple[float, float]]:
    """For each seam, how its two sides correlate, and the best that a slide of one would reach."""
    sides = np.concatenate([places, places], axis=1).reshape(2, -1)
    beside = np.concatenate([np.roll(places, 1, 1), np.roll(places, 1, 2)], axis=1).reshape(2, -1)
    jumps = beside - sides

    def around(points: Floats, axis: int) -> Floats:
        band = np.outer(np.eye(2)[axis], np.arange(-BAND, BAND + 1, 2))
        rows, columns = np.rint(points[:, :, None] + band[:, None, :]).astype(int) % len(truth)
        return np.asarray(truth[rows, columns].ravel())

    matches = []
    for axis in 0, 1:
        cut = np.abs(jumps[axis]) > np.maximum(20, np.abs(jumps[1 - axis]))
        later = jumps[axis, cut] > 0
        near = np.where(later, sides[:, cut], beside[:, cut])
        far = np.where(later, beside[:, cut], sides[:, cut])
        fixed = around(near, axis)
        slides = [step * way[:, None] for step in range(-SLIDE, SLIDE + 1, 2) for way in np.eye(2)]
        found = [float(np.corrcoef(fixed, around(far + s, axis))[0, 1]) for s in slides]
        matches.append((found[len(found) // 2], max(found)))
    return matches


def in_step(matches: list[tuple[float, float]]) -> bool:
    return all(own >= max(LEAST_MATCH, LEAST_SHARE * best) for own, best in matches)


def write_crop(scan: Path, number: int) -> Floats:
    albedo = np.asarray(Image.open(scan / "albedo.jpg").convert("RGB"), float)
    places = camera(zlib.crc32(scan.name.encode()) + number, len(albedo))
    planes = np.moveaxis(albedo, 2, 0)
    colours = [ndimage.map_coordinates(p, places, order=1, mode="grid-wrap") for p in planes]
    Image.fromarray(np.rint(np.dstack(colours)).astype(np.uint8)).save("crop.png", compress_level=1)
    for name, values in zip("yx", places, strict=True):
        Image.fromarray(np.rint(values * STEPS).astype(np.uint16)).save(
            f"{name}.png", compress_level=1
        )
    heights = Image.open(scan / "height.png").convert("F").resize(albedo.shape[1::-1])
    return outlines([np.asarray(heights, float), albedo.mean(axis=2)])


def judge(tile: Command, truth: Floats) -> bool:
    subprocess.run(
        [*tile, "crop.png", "y.png", "x.png", "-o", "cut/"], check=True, capture_output=True
    )
    places = [np.asarray(Image.open(f"cut/{name}_tiled.png"), float) for name in "yx"]
    return in_step(seam_matches(np.stack(places) / STEPS, truth))


def scans_with_joints(folder: Path) -> list[Path]:
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        rows = csv.DictReader(index, delimiter="\t")
        return [folder / row["name"] for row in rows if row["joints"] == "yes"]


def report_score(setup: Setup, folder: Path) -> None:
    ways = {
        "tile": setup.texkit("tile"),
        "--straighten off": setup.texkit("tile", "--straighten", "off"),
    }
    results = []
    for scan in scans_with_joints(folder):
        for number in range(CROPS):
            truth = write_crop(scan, number)
            results.append([judge(way, truth) for way in ways.values()])
    share, plain = np.mean(results, axis=0)
    row = [str(len(results)), judged(f"{share:.0%}", share >= ASKED), f"{plain:.0%}"]
    print_table(["Tilted crops", "In step", "With --straighten off"], [row])


def write_photograph() -> None:
    """12 megapixels of grainy bricks, 3 degrees off level."""
    y, x = np.ogrid[:3024, :4032]
    across, down = (x + 0.052 * y).astype(np.float32), (y - 0.052 * x).astype(np.float32)
    mortar = (down % 210 < 24) | ((across + down // 210 % 2 * 300) % 600 < 24)
    grain = np.random.default_rng(1).integers(0, 48, mortar.shape, np.uint8)
    colours = np.where(mortar[..., None], np.uint8(170), np.array([140, 70, 50], np.uint8))
    Image.fromarray(colours + grain[..., None]).save("photo.jpg", quality=92)


def report_time(setup: Setup) -> None:
    write_photograph()
    tile = setup.texkit("tile", "photo.jpg", "-o", "tiled.png")
    peers = {"`convert`": setup.texkit("convert", "photo.jpg", "-o", "tiled.png")}
    if released := os.environ.get("TEXKIT_1_1"):
        peers["1.1's `tile`"] = [released, *tile[1:]]
    ours, *theirs = in_turn([tile, *peers.values()], setup.runs, lambda _: None)
    rows = []
    for name, cost in zip(peers, theirs, strict=True):
        ratio = ours.seconds / cost.seconds
        shown = judged(f"{ratio:.1f}", ratio <= MOST_TIME or name == "`convert`")
        rows.append([name, milliseconds(ours.seconds), milliseconds(cost.seconds), shown])
    print_table(["`tile` of 12 megapixels beside", "texkit", "Peer's time", "Times as long"], rows)


def report(setup: Setup) -> None:
    report_time(setup)
    if data := os.environ.get("TEXKIT_TEST_DATA"):
        report_score(setup, Path(data, "scans-for-scoring"))
