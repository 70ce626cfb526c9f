"""How often `check` is wrong on real textures: as they are, cropped, and damaged by NumPy.

Thresholds may be tuned on materials/ and on every second scan. The other scans are held out. Each
count is held to its row in docs/checking.md.
"""

import json
import subprocess
import unittest
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from support import TEXKIT, TestCase, data_folder, manual_rows

DATA = data_folder()
SCANS = sorted(path for path in (DATA / "scans").iterdir() if path.is_dir())
PARTS = {
    "tuned on": [*sorted((DATA / "materials").iterdir()), *SCANS[::2]],
    "held out": SCANS[1::2],
}
FAULTY = DATA / "materials/factory-wall/normal-gl.jpg"
SIDE = 256
CLAIMS = {row[0]: dict(zip(PARTS, row[1:], strict=False)) for row in manual_rows("checking.md")}

CURVED_OR_SHORT = "sRGB encoded, gamma 2.2 decoded, or length 0.7"
# Each takes and gives stored values in 0..1.
DAMAGE = [
    (CURVED_OR_SHORT, "normal-gamma", lambda v: 1.055 * v ** (1 / 2.4) - 0.055),
    (CURVED_OR_SHORT, "normal-gamma", lambda v: v**2.2),
    (CURVED_OR_SHORT, "normal-length", lambda v: 0.5 + (v - 0.5) * 0.7),
    ("Z as 0..1", "normal-z-range", lambda v: v * [1, 1, 2] - [0, 0, 1]),
    ("Z inverted", "normal-z-inverted", lambda v: v * [1, 1, -1] + [0, 0, 1]),
    ("Green flipped", "normal-green", lambda v: v * [1, -1, 1] + [0, 1, 0]),
    ("Red and blue swapped", "normal-swapped", lambda v: v[..., ::-1]),
]


def files(folders, pattern):
    return [path for folder in folders for path in sorted(folder.glob(pattern)) if path != FAULTY]


def values(path):
    return np.asarray(Image.open(path).convert("RGB")) / 255


def save(stored, path):
    Path(path).parent.mkdir(exist_ok=True)
    image = Image.fromarray(np.uint8(stored.clip(0, 1) * 255 + 0.5))
    image.save(path, quality=92, compress_level=0)


def crop(stored, random):
    height, width = (side * 3 // 5 for side in stored.shape[:2])
    top, left = random.integers(stored.shape[0] - height), random.integers(stored.shape[1] - width)
    return stored[top : top + height, left : left + width]


def derived_normals(path):
    """As libraries make them: derived, and then halved, neither with wrapping nor normalising."""
    height = np.asarray(Image.open(path).convert("F"))
    down, across = np.gradient(height)
    scale = 0.35 / np.hypot(across, down).mean()
    vectors = np.dstack([-across * scale, down * scale, np.ones_like(height)])
    stored = vectors / np.linalg.norm(vectors, axis=2, keepdims=True) / 2 + 0.5
    rows, columns = height.shape[0] // 2, height.shape[1] // 2
    return stored[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2, 3).mean(axis=(1, 3))


def tiles(path):
    """Whether the heights at opposite borders are about as close as neighbouring ones."""
    height = np.asarray(Image.open(path).convert("F"))
    return all(
        np.abs(h[0] - h[-1]).mean() < 2 * np.abs(h[[1, -1]] - h[[0, -2]]).mean()
        for h in (height, height.T)
    )


def check(*paths):
    result = subprocess.run([TEXKIT, "check", "--json", *paths], capture_output=True, check=False)
    return json.loads(result.stdout)["files"]


def has(entry, *codes):
    return any(item["code"] in codes for item in entry["findings"])


def fails(entry):
    return any(item["severity"] != "note" for item in entry["findings"])


class Rates(TestCase):
    def setUp(self):
        super().setUp()
        self.verdicts = defaultdict(list)

    def count(self, row, entries, is_wrong):
        self.verdicts[row, self.part] += [(entry["path"], is_wrong(entry)) for entry in entries]

    def hold_to_the_manual(self):
        for (row, part), verdicts in self.verdicts.items():
            wrong = [path for path, is_wrong in verdicts if is_wrong]
            print(f"{part:9} {row:60} {len(wrong):3} of {len(verdicts):3}")
            with self.subTest(f"{part}: {row}"):
                most, total = map(int, CLAIMS[row][part].split(" of "))
                self.assertEqual(len(verdicts), total)
                self.assertLessEqual(len(wrong), most, wrong)

    def test_healthy_files(self):
        for self.part, folders in PARTS.items():
            paths = [p for name in ("albedo.*", "ao.*", "height*") for p in files(folders, name)]
            nameless = Path(self.part)
            nameless.mkdir()
            for index, path in enumerate(paths):
                (nameless / f"{index}{path.suffix}").write_bytes(path.read_bytes())
            row = "Any finding on an albedo, occlusion or height map"
            self.count(row, check(*paths), lambda e: e["findings"])
            self.count("The same without its name", check(nameless), lambda e: e["findings"])
        self.hold_to_the_manual()

    def count_whole_maps(self, source, entries):
        self.count(f"A warning or an error on a {source} normal map", entries, fails)
        self.count(
            "`normal-seam` or `normal-uneven` on a whole map",
            entries,
            lambda e: has(e, "normal-seam", "normal-uneven"),
        )
        self.count(
            "Green wrong or unknown on a whole map",
            entries,
            lambda e: e["green"] != ("down" if "-dx" in e["path"] else "up"),
        )

    def count_crops(self, source, entries):
        self.count("A warning or an error on a crop of either", entries, fails)
        self.count("A crop not known for sure as a normal map", entries, lambda e: e["guessed"])
        row = f"A crop of a {source} map without `normal-seam`"
        self.count(row, entries, lambda e: not has(e, "normal-seam"))

    def test_sound_normal_maps(self):
        random = np.random.default_rng(1)
        for self.part, folders in PARTS.items():
            real = files(folders, "normal*")
            derived = [derived_normals(p) for p in files(folders, "height.png") if tiles(p)]
            for index, stored in enumerate(derived):
                save(stored, f"{self.part} derived/{index}_normal.{('png', 'jpg')[index % 2]}")
            sources = {
                "real": (real, map(values, real)),
                "derived": ([f"{self.part} derived"], derived),
            }
            for source, (paths, images) in sources.items():
                self.count_whole_maps(source, check(*paths))
                folder = f"{self.part} {source} crops"
                for index, stored in enumerate(images):
                    for turn in range(4 if source == "real" else 1):
                        save(crop(stored, random), f"{folder}/{index}.{turn}.png")
                self.count_crops(source, check(folder))
        self.hold_to_the_manual()

    def test_damaged_normal_maps(self):
        for self.part, folders in PARTS.items():
            maps = [
                values(p)[:SIDE, :SIDE] for p in files(folders, "normal*") if "-dx" not in p.name
            ]
            for number, (row, code, damage) in enumerate(DAMAGE):
                folder = f"{self.part} {number}"
                for index, stored in enumerate(maps):
                    for extension in "png", "jpg":
                        save(damage(stored), f"{folder}/{index}_normal.{extension}")
                entries = check(folder, "--green", "up")
                self.count(row, entries, lambda e, code=code: not (fails(e) and has(e, code)))
        self.hold_to_the_manual()


if __name__ == "__main__":
    unittest.main(warnings="ignore")
