"""GIMP's own gradients and palettes, against its formulas worked out directly, without fitting."""

import colorsys
import math
import sys
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

import support

GIMP = Path("/usr/share/gimp")
WIDTH = 1024


def color_at(segments, t):
    left, middle, right, *rest = next((s for s in segments if t < s[2]), segments[-1])
    start, end, blend, coloring = np.array(rest[:4]), np.array(rest[4:8]), rest[8], rest[9]
    bent = np.interp(t, [left, middle, right], [0, 0.5, 1])
    if blend == 1:
        midpoint = (middle - left) / (right - left)
        share = ((t - left) / (right - left)) ** math.log(0.5, max(midpoint, 1e-10))
    else:
        share = {
            0: bent,
            2: math.sin(bent * math.pi / 2) ** 2,
            3: math.sqrt(1 - (1 - bent) ** 2),
            4: 1 - math.sqrt(1 - bent**2),
        }[blend]
    color = start + (end - start) * share
    if coloring:
        start, end = (np.array(colorsys.rgb_to_hsv(*rgba[:3])) for rgba in (start, end))
        way = 1 if coloring == 1 else -1
        end[0] = start[0] + way * ((way * (end[0] - start[0])) % 1 or 1)
        hue, saturation, value = start + (end - start) * share
        color[:3] = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return color * 255


class GimpData(support.TestCase):
    def bake(self, path, width):
        self.texkit("ramp", path, "--width", width, "-o", "out.png")
        with Image.open("out.png") as image:
            return np.array(image.convert("RGBA"))[0]

    def test_every_gradient_is_within_a_step_and_rounding(self):
        paths = sorted(GIMP.glob("*/gradients/**/*.ggr"))
        self.assertGreaterEqual(len(paths), 71)
        for path in paths:
            lines = path.read_text().splitlines()[3:]
            segments = [[float(word) for word in line.split()] for line in lines]
            wanted = [color_at(segments, (x + 0.5) / WIDTH) for x in range(WIDTH)]
            self.assertLess(np.abs(self.bake(path, WIDTH) - wanted).max(), 1.5, path.name)

    def test_every_palette_gives_its_colors(self):
        for path in sorted(GIMP.glob("*/palettes/*.gpl")):
            rows = [line.split()[:3] for line in path.read_text().splitlines()]
            wanted = [list(map(int, row)) for row in rows if row and row[0].isdigit()]
            self.assertEqual(self.bake(path, len(wanted))[:, :3].tolist(), wanted, path.name)


if __name__ == "__main__":
    if not GIMP.is_dir():
        sys.exit(support.SKIPPED)
    unittest.main()
