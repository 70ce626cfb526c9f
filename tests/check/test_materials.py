"""`check` on real maps: as they are, and damaged by NumPy and saved by Pillow."""

import json
import unittest

import numpy as np
from PIL import Image

from support import TestCase, data_folder

MATERIALS = data_folder() / "materials"
FAULTY = MATERIALS / "factory-wall/normal-gl.jpg"
SOUND_MAPS = ("stone-wall/normal-gl.jpg", "bricks/normal-gl.jpg", "pattern/normal-gl.png")


def vectors(image):
    stored = np.asarray(image.convert("RGB")) / 127.5 - 1
    return stored / np.linalg.norm(stored, axis=2, keepdims=True)


def mean_degrees(a, b):
    return np.degrees(np.arccos(np.clip((vectors(a) * vectors(b)).sum(axis=2), -1, 1))).mean()


# Each takes and gives stored values in 0..1.
DAMAGE = (
    ("normal-gamma", "sRGB encoded", lambda v: 1.055 * v ** (1 / 2.4) - 0.055),
    ("normal-gamma", "gamma 2.2 decoded", lambda v: v**2.2),
    ("normal-z-range", "z as 0..1", lambda v: v * [1, 1, 2] - [0, 0, 1]),
    ("normal-length", "length 0.7", lambda v: 0.5 + (v - 0.5) * 0.7),
    ("normal-green", "green flipped", lambda v: v * [1, -1, 1] + [0, 1, 0]),
    ("normal-swapped", "BGR", lambda v: v[..., ::-1]),
)


class Materials(TestCase):
    def check(self, *arguments, status=0):
        return json.loads(self.texkit("check", *arguments, "--json", status=status).stdout)["files"]

    def test_sound_files_pass_and_green_is_right(self):
        paths = [p for p in sorted(MATERIALS.glob("*/*.*g")) if p != FAULTY]
        for path, entry in zip(paths, self.check(*paths), strict=True):
            with self.subTest(path):
                self.assertEqual(entry["role"] == "normal", "normal" in path.name)
                if entry["role"] == "normal":
                    self.assertEqual(entry["green"], "down" if "-dx" in path.name else "up")

    def test_renamed_resized_and_recompressed_maps_pass(self):
        names = []
        for path in sorted(set(MATERIALS.glob("*/normal*")) - {FAULTY}):
            image = Image.open(path).convert("RGB")
            for ending, changed in ((".jpg", image), (".png", image.reduce(4))):
                names.append(f"{len(names)}{ending}")
                changed.save(names[-1], quality=80)
        self.assertEqual({entry["role"] for entry in self.check(*names)}, {"normal"})

    def test_small_resized_crops_pass(self):
        random = np.random.default_rng(1)
        names = []
        for path in sorted(set(MATERIALS.glob("*/normal*")) - {FAULTY}):
            image = Image.open(path).convert("RGB")
            for _ in range(20):
                x, y = (random.integers(side - 160) for side in image.size)
                names.append(f"{len(names)}_normal.png")
                image.crop((x, y, x + 160, y + 160)).resize((54, 54)).save(names[-1])
        codes = [item["code"] for entry in self.check(*names) for item in entry["findings"]]
        self.assertNotIn("normal-z-range", codes)

    def test_the_faulty_map_is_reported_and_fixed(self):
        (entry,) = self.check(FAULTY, status=1)
        self.assertEqual((entry["green"], entry["findings"][0]["code"]), ("up", "normal-gamma"))
        self.check(FAULTY, "--fix", "-o", "fixed.png")
        self.check("fixed.png")
        median = np.median(np.asarray(Image.open("fixed.png")), axis=(0, 1))
        np.testing.assert_allclose(median, (128, 128, 255), atol=2)

    def test_damage_is_found_and_fixed(self):
        for code, label, damage in DAMAGE:
            for file, most in (("a.png", 1), ("a.jpg", 6)):
                errors = []
                for name in SOUND_MAPS:
                    with self.subTest(f"{name}, {label}, {file}"):
                        original = Image.open(MATERIALS / name).crop((0, 0, 384, 384))
                        stored = damage(np.asarray(original) / 255).clip(0, 1)
                        Image.fromarray(np.uint8(stored * 255 + 0.5)).save(file, quality=92)
                        (entry,) = self.check(file, "--green", "up", "--fix", "-o", "fixed.png")
                        self.assertIn(code, [finding["code"] for finding in entry["findings"]])
                        errors.append(mean_degrees(Image.open("fixed.png"), original))
                        self.assertLess(errors[-1], most)
                print(f"{label:20} {file} at most {max(errors, default=0):.1f} degrees")


if __name__ == "__main__":
    unittest.main(warnings="ignore")
