"""Patterns seen by a hand-held camera tile in step. Pictures of the surface's own coordinates are
cut with each, and tell where every pixel of the result came from."""

import json
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from support import TestCase

STEPS = 32  # of a stored coordinate, in one pixel
ORIGIN = 1000


def bricks(u, v):
    return (v % 32 < 5) | ((u + v // 32 % 2 * 40) % 80 < 5)


def diamonds(u, v):
    return ((u + v) % 150 < 9) | ((u - v) % 150 < 9)


def hexagons(u, v):
    def distance(x, y):
        return np.hypot(x % 104 - 52, y % 60 - 30)

    lattices = [distance(u + dx, v + dy) for dx, dy in ((0, 0), (52, 30))]
    return (
        (np.abs(lattices[0] - lattices[1]) < 4)
        | (np.abs((v + 2) % 60) < 4) & (lattices[0] < lattices[1])
        | (np.abs((v + 32) % 60) < 4) & (lattices[1] < lattices[0])
    )


def uneven_courses(seed):
    """Stones of any length in courses of any height, and the bed joints' places."""
    random = np.random.default_rng(seed)
    beds = np.cumsum(random.uniform(26, 60, 50))
    lengths, starts = random.uniform(70, 130, 51), random.uniform(0, 130, 51)

    def joints(u, v):
        course = np.searchsorted(beds, v)
        return (v - beds[course - 1] < 5) | ((u + starts[course]) % lengths[course] < 5)

    return joints, beds + 2.5


PATTERNS = (bricks, 80, 64), (diamonds, 150, 150), (hexagons, 104, 60)


def photograph(pattern, seed, tilt=5):
    """Saves photo.png, u.png and v.png, and returns the coordinates."""
    random = np.random.default_rng(seed)
    roll, pitch, yaw = np.radians(random.choice([-1, 1], 3) * random.uniform(0.5, 1, 3) * tilt)
    y, x = np.mgrid[-150:150, -200:200]
    depth = 1 + (x * np.tan(yaw) + y * np.tan(pitch)) / 320
    u = (x * np.cos(roll) - y * np.sin(roll)) / depth + ORIGIN + random.integers(100)
    v = (x * np.sin(roll) + y * np.cos(roll)) / depth + ORIGIN + random.integers(100)
    colors = np.where(pattern(u, v)[..., None], (60, 60, 50), (170, 140, 120))
    Image.fromarray(np.uint8(colors + random.integers(0, 40, (300, 400, 1)))).save("photo.png")
    for name, values in ("u", u), ("v", v):
        Image.fromarray(np.uint16(np.rint(values * STEPS))).save(f"{name}.png")
    return u, v


def load(path):
    with Image.open(path) as picture:
        return np.array(picture).astype(float)


class Lattice(TestCase):
    def tile(self, *arguments):
        result = self.texkit(
            "tile", "photo.png", "u.png", "v.png", *arguments, "-o", "t/", "--json"
        )
        self.said = result.stderr.decode()
        self.seam = json.loads(result.stdout)["outputs"][0]["seam"]
        return load("t/u_tiled.png") / STEPS, load("t/v_tiled.png") / STEPS

    def test_every_step_between_neighbours_is_a_pixel_and_whole_repeats(self):
        for seed, (pattern, *repeats) in enumerate(PATTERNS * 2):
            photograph(pattern, seed)
            for places, axis, repeat in zip(self.tile(), (1, 0), repeats, strict=True):
                for along in 0, 1:
                    steps = places - np.roll(places, 1, along) - (along == axis)
                    cut = np.abs(steps) > 1
                    misses = np.abs((steps + repeat / 2) % repeat - repeat / 2)
                    with self.subTest(pattern=pattern.__name__, seed=seed):
                        self.assertLess(np.quantile(misses[cut], 0.95) if cut.any() else 0, 2.5)
                        self.assertLess(np.abs(steps[~cut]).mean(), 0.03)
                self.assertGreater(np.abs(places - np.roll(places, 1, axis)).max(), repeat - 3)
            self.assertLess(self.seam, 0.5)
            self.assertNotIn("warning", self.said)

    def test_courses_of_uneven_height_are_cut_from_one_joint_to_another(self):
        for seed in range(4):
            pattern, beds = uneven_courses(seed)
            photograph(pattern, seed)
            _, v = self.tile()
            above = np.roll(v, 1, 0)
            cut = np.abs(v - above) > 20
            offsets = [
                side[cut] - beds[np.abs(side[cut, None] - beds).argmin(axis=1)]
                for side in (v, above + 1)
            ]
            with self.subTest(seed=seed):
                self.assertLess(np.quantile(np.abs(offsets[0] - offsets[1]), 0.8), 2.5)

    def test_straighten_off_resamples_nothing_and_the_seam_is_reported(self):
        for seed in range(8):
            u, _ = photograph(bricks, seed)
            tiled, _ = self.tile("--straighten", "off")
            self.assertLessEqual(set(np.rint(tiled * STEPS).flat), set(np.rint(u * STEPS).flat))
            self.assertGreater(self.seam, 0.5)
            self.assertIn("joints do not meet", self.said)

    def test_normals_are_turned_with_the_pattern(self):
        u, _ = photograph(bricks, 2)
        # Ribs that are upright on the wall have no slope along it, once it is straight.
        down, across = np.gradient(4 * np.sin(u / 80 * 2 * np.pi * 2))
        normals = np.dstack([-across, down, np.ones_like(u)])
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        Image.fromarray(np.uint8(np.rint(normals * 127.5 + 127.5))).save("wall_normal.png")
        self.tile("wall_normal.png")
        turned = load("t/wall_normal_tiled.png") / 127.5 - 1
        self.assertGreater(np.abs(normals[..., 1]).mean(), 0.015)
        self.assertLess(np.abs(turned[..., 1]).mean(), 0.007)
        np.testing.assert_allclose(np.linalg.norm(turned, axis=2), 1, atol=0.01)

    def test_a_cut_out_tiles_in_step_whatever_it_hides(self):
        u, v = photograph(diamonds, 4)
        wire = diamonds(u, v)
        for flags in [], ["--flatten"]:
            shown = []
            for hidden in 0, 255:
                colors = np.where(wire[..., None], (80, 190, 60), hidden)
                Image.fromarray(np.uint8(np.dstack([colors, wire * 255]))).save("photo.png")
                places, _ = self.tile(*flags)
                fence = load("t/photo_tiled.png")
                shown.append(fence[..., 3])
                self.assertLess(np.abs(fence[fence[..., 3] > 0][:, :3] - (80, 190, 60)).max(), 3)
                self.assertAlmostEqual(np.abs(places - np.roll(places, 1, 1)).max(), 300, delta=4)
            np.testing.assert_array_equal(*shown)

    def test_threads_change_nothing(self):
        photograph(diamonds, 3)
        for threads in "1", "3":
            self.texkit(
                "tile", "photo.png", "--flatten", "--threads", threads, "-o", f"{threads}.png"
            )
        self.assertEqual(Path("1.png").read_bytes(), Path("3.png").read_bytes())


class Derive(TestCase):
    def test_a_photograph_becomes_a_tiling_material_of_its_own_proportions(self):
        photograph(diamonds, 1)
        self.texkit("import", "photo.png", "--derive")
        material = json.loads(Path("photo.json").read_text())
        self.assertEqual(
            material["albedo"], {"make": "tile", "input": "photo.png", "flatten": True}
        )
        # Two repeats by one are all that the picture holds.
        self.assertEqual((material["size"], material["preview"]["tile"]), ("256x128", [1, 2]))
        self.texkit("build", "photo.json", "-o", "out", "--no-preview")
        for key in "albedo", "normal", "roughness":
            self.assertEqual(load(f"out/photo_{key}.png").shape[:2], (128, 256))

    def test_a_picture_that_tiles_is_left_alone(self):
        v, u = np.mgrid[:256, :320]
        grain = np.random.default_rng(1).integers(0, 40, (256, 320, 1))
        colors = np.where(bricks(u, v)[..., None], (60, 60, 50), (170, 140, 120)) + grain
        Image.fromarray(np.uint8(colors)).save("wall.png")
        self.texkit("import", "wall.png", "--derive")
        material = json.loads(Path("wall.json").read_text())
        self.assertEqual(material["albedo"], "wall.png")
        self.assertNotIn("size", material)

    def test_a_set_that_does_not_tile_does_not_wrap(self):
        Path("in").mkdir()
        Image.fromarray(np.uint8(np.indices((128, 128))[1] * 2)).save("in/slope_Height.png")
        self.texkit("import", "in", "--derive")
        self.texkit("build", "in", "-o", "out", "--no-preview")
        self.assertLess(np.ptp(load("out/slope_normal.png")[..., 0]), 3)

    def test_a_folder_of_files_that_cannot_be_read_says_why(self):
        Path("in").mkdir()
        Path("in/notes.txt").write_text("notes\n")
        self.assertIn(b"no image", self.texkit("import", "in", status=2).stderr)
        for name, start, words in (
            ("a.cr3", b"\0\0\0\x18ftypcrx ", b"known format"),
            ("b.jxl", b"\xff\x0a", b"JPEG XL"),
            ("c.heic", b"\0\0\0\x18ftypheic", b"c.heic"),
        ):
            Path("in", name).write_bytes(start + bytes(100))
            result = self.texkit("import", "in", "--derive", status=2)
            self.assertIn(words, result.stdout + result.stderr)
            self.assertNotIn(b"no image", result.stderr)


if __name__ == "__main__":
    unittest.main()
