"""A real pair, and a torus of a million triangles whose exact normals are known."""

import json
import subprocess
import sys
import unittest

import cv2
import numpy as np

from support import SKIPPED, TEXKIT, TestCase, data_folder

DATA = data_folder()
SKULL = [DATA / "meshes/skull/low.obj", "--high", DATA / "meshes/skull/high.obj"]
MAKER = DATA.parent / "tools/make-bake-inputs"

if b"Embree" in subprocess.check_output([TEXKIT, "--version"]).partition(b"without:")[2]:
    sys.exit(SKIPPED)


def read(path):
    image = cv2.imread(path, cv2.IMREAD_UNCHANGED)
    return image / np.iinfo(image.dtype).max


def degrees(first, second):
    a, b = first[..., :3] * 2 - 1, second[..., :3] * 2 - 1
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(-1)))


class Sculpts(TestCase):
    @unittest.skipUnless(MAKER.exists(), "the test data comes without its tools")
    def test_exact_normals(self):
        subprocess.run([MAKER, "."], check=True)
        exact = read("exact.png")
        for samples in 1, 2:
            flags = ["--map", "normal", "--size", 1024, "--samples", samples, "-o", "baked.png"]
            self.texkit("bake", "low.glb", "--high", "high.glb", *flags)
            self.assertLess(degrees(read("baked.png"), exact)[exact.any(-1)].mean(), 1.1)

    def test_the_skull_is_drawn_as_its_high_mesh(self):
        flags = ["--map", "normal", "--size", 1024, "-o", "baked.png", "--json"]
        report = json.loads(self.texkit("bake", *SKULL, *flags).stdout)
        self.assertLess(report["missed"], 0.001)
        self.assertLess(report["error"], 1)
        view = ["preview", "--view", "normal", "--size", 256, "--turn", "25,0", "-o"]
        self.texkit(*view, "high.png", SKULL[2])
        self.texkit(*view, "bare.png", SKULL[0])
        self.texkit(*view, "worn.png", SKULL[0], "--normal", "baked.png")
        high, bare, worn = (read(f"{name}.png") for name in ("high", "bare", "worn"))
        inside = (high[..., 3] == 1) & (bare[..., 3] == 1)
        self.assertLess(
            degrees(worn, high)[inside].mean(), 0.6 * degrees(bare, high)[inside].mean()
        )

    def test_the_skull_s_occlusion_has_no_visible_noise(self):
        corner = ["--map", "occlusion", "--size", 96, "--tile", "8,8", "--uv-tile", 1045]
        self.texkit("bake", *SKULL, *corner, "-o", "default.png")
        self.texkit("bake", *SKULL, *corner, "--rays", 1024, "-o", "converged.png")
        self.assertLess(read("converged.png").mean(), 0.9)
        self.assertLess(abs(read("default.png") - read("converged.png")).mean(), 1.5 / 255)


unittest.main()
