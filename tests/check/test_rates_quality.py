"""How often `check` is wrong on real textures: as they are, cropped, and damaged by NumPy.

Thresholds may be tuned on materials/ and on every second scan. The other scans are held out.
"""

import json
import subprocess
import unittest
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from support import TEXKIT, TestCase, data_folder

DATA = data_folder()
SCANS = sorted(path for path in (DATA / "scans").iterdir() if path.is_dir())
PARTS = {
    "tuned on": [*sorted((DATA / "materials").iterdir()), *SCANS[::2]],
    "held out": SCANS[1::2],
}
FAULTY = DATA / "materials/factory-wall/normal-gl.jpg"
SIDE = 256

# Each takes and gives stored values in 0..1.
DAMAGE = {
    "sRGB encoded": ("normal-gamma", lambda v: 1.055 * v ** (1 / 2.4) - 0.055),
    "gamma 2.2 decoded": ("normal-gamma", lambda v: v**2.2),
    "z as 0..1": ("normal-z-range", lambda v: v * [1, 1, 2] - [0, 0, 1]),
    "z inverted": ("normal-z-inverted", lambda v: v * [1, 1, -1] + [0, 0, 1]),
    "length 0.7": ("normal-length", lambda v: 0.5 + (v - 0.5) * 0.7),
    "green flipped": ("normal-green", lambda v: v * [1, -1, 1] + [0, 1, 0]),
    "BGR": ("normal-swapped", lambda v: v[..., ::-1]),
}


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


def has(code):
    return lambda entry: any(item["code"] == code for item in entry["findings"])


def fails(entry):
    return any(item["severity"] != "note" for item in entry["findings"])


class Rates(TestCase):
    def rate(self, label, entries, test, most):
        wrong = [entry for entry in entries if test(entry)]
        codes = Counter(item["code"] for entry in wrong for item in entry["findings"])
        print(f"{self.part:9} {label:48} {len(wrong):3} of {len(entries):3} {dict(codes) or ''}")
        with self.subTest(f"{self.part}: {label}"):
            self.assertLessEqual(len(wrong), most * len(entries), [e["path"] for e in wrong])

    def test_healthy_files(self):
        for self.part, folders in PARTS.items():
            for kind, pattern in ("albedo", "albedo.*"), ("ao", "ao.*"), ("height", "height*"):
                paths = files(folders, pattern)
                self.rate(f"{kind}: any finding", check(*paths), lambda e: e["findings"], 0)
                nameless = Path(f"{self.part} {len(paths)}{kind[0]}")
                nameless.mkdir()
                for index, path in enumerate(paths):
                    (nameless / f"{index}{path.suffix}").write_bytes(path.read_bytes())
                self.rate("  nameless", check(nameless), lambda e: e["findings"], 0)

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
                entries = check(*paths)
                self.rate(f"{source}: warning or error", entries, fails, 0.02)
                self.rate(f"{source}: normal-seam", entries, has("normal-seam"), 0.1)
                self.rate(f"{source}: normal-uneven", entries, has("normal-uneven"), 0.1)
                self.rate(
                    f"{source}: green wrong",
                    entries,
                    lambda e: e["green"] == ("up" if "-dx" in e["path"] else "down"),
                    0,
                )
                self.rate(
                    f"{source}: green unknown", entries, lambda e: e["green"] == "unknown", 0.2
                )
                folder = f"{self.part} {source} crops"
                for index, stored in enumerate(images):
                    for turn in range(4 if source == "real" else 1):
                        save(crop(stored, random), f"{folder}/{index}.{turn}.png")
                entries = check(folder)
                self.rate("  nameless crops: warning or error", entries, fails, 0.03)
                self.rate("  nameless crops: role not sure", entries, lambda e: e["guessed"], 0.25)
                self.rate(
                    "  nameless crops: seam missed",
                    entries,
                    lambda e: not has("normal-seam")(e),
                    0.5,
                )

    def test_damaged_normal_maps(self):
        for self.part, folders in PARTS.items():
            maps = [
                values(p)[:SIDE, :SIDE] for p in files(folders, "normal*") if "-dx" not in p.name
            ]
            for label, (code, damage) in DAMAGE.items():
                folder = f"{self.part} {label}"
                for index, stored in enumerate(maps):
                    for extension in "png", "jpg":
                        save(damage(stored), f"{folder}/{index}_normal.{extension}")
                entries = check(folder, "--green", "up")
                self.rate(f"{label}: passes", entries, lambda e: not fails(e), 0.5)
                self.rate(
                    "  not named rightly", entries, lambda e, code=code: not has(code)(e), 0.5
                )


if __name__ == "__main__":
    unittest.main(warnings="ignore")
