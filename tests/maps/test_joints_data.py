"""Joint masks of real walls, scored against their heights."""

import json
import unittest

import numpy as np
from PIL import Image, ImageOps
from scores import at_512, auc, otsu

from support import TestCase, data_folder

MATERIALS = data_folder() / "materials"


def wall(name):
    folder = MATERIALS / name
    if name == "bricks":
        height = ImageOps.invert(Image.open(folder / "depth.jpg").convert("L"))
    else:
        height = Image.open(folder / "height.jpg")
    return Image.open(folder / "albedo.jpg"), height


def tiled(image, times):
    pixels = np.asarray(image)
    return Image.fromarray(np.tile(pixels, (times, times, 1)[: pixels.ndim]))


def zoomed(image):
    return image.resize(image.size, Image.BICUBIC, (0, 0, image.width // 3, image.height // 3))


CHANGES = {
    "as it is": lambda image: image,
    "4 by 4": lambda image: tiled(image, 4),
    "4 by 4, shrunk": lambda image: tiled(image.reduce(4), 4),
    "8 by 8, shrunk": lambda image: tiled(image.reduce(8), 8),
    "a ninth, enlarged": zoomed,
    "128 pixels": lambda image: image.reduce(8),
    "turned": lambda image: image.transpose(Image.ROTATE_90),
}


class Joints(TestCase):
    def mask(self, albedo, *flags):
        if isinstance(albedo, Image.Image):
            albedo.save("albedo.bmp")
            albedo = "albedo.bmp"
        result = self.texkit("mask", albedo, "--source", "joints", *flags, "--json", "-o", "m.png")
        with Image.open("m.png") as mask:
            return mask.copy(), json.loads(result.stdout)["joints"][0]

    def assert_scores(self, label, least, albedo, height, *flags):
        with self.subTest(label):
            mask, report = self.mask(albedo, *flags)
            heights = at_512(height)
            score = auc(at_512(mask), heights > otsu(heights))
            print(f"{label:44} {score:.3f}  {report['cue']}, {report['confidence']}")
            self.assertTrue(report["found"])
            self.assertGreaterEqual(score, least)

    def test_albedo_alone(self):
        for name, least in (("stone-wall", 0.81), ("bricks", 0.84)):
            albedo, height = wall(name)
            for label, change in CHANGES.items():
                if (name, label) != ("bricks", "4 by 4"):
                    allowance = 0.03 if label in ("a ninth, enlarged", "128 pixels") else 0
                    self.assert_scores(
                        f"{name}, {label}", least - allowance, change(albedo), change(height)
                    )
            self.assert_scores(f"{name}, negative", least, ImageOps.invert(albedo), height)
            self.assert_scores(f"{name}, grey", least - 0.1, albedo.convert("L"), height)

    def test_recoloured_mortar(self):
        albedo, height = wall("stone-wall")
        threshold = otsu(np.asarray(height))
        faces = height.point(lambda value: 255 * int(value > threshold))
        for color in ("#201c18", "#e0dcd2", "#507d3c"):
            mortar = Image.blend(albedo, Image.new("RGB", albedo.size, color), 0.8)
            self.assert_scores(color, 0.93, Image.composite(albedo, mortar, faces), height)

    def test_relief(self):
        for name, least, flag, file in (
            ("stone-wall", 0.92, "--normal", "normal-gl.jpg"),
            ("stone-wall", 0.92, "--normal", "normal-dx.jpg"),
            ("stone-wall", 0.96, "--height-map", "height.jpg"),
            ("bricks", 0.84, "--normal", "normal-gl.jpg"),
        ):
            self.assert_scores(f"{name}, {file}", least, *wall(name), flag, MATERIALS / name / file)

    def test_a_normal_map_makes_a_raised_grating_the_face(self):
        folder = MATERIALS / "pattern"
        mask, _ = self.mask(folder / "albedo.png", "--normal", folder / "normal-gl.png")
        white = np.asarray(mask) > 127
        lightness = np.asarray(Image.open(folder / "albedo.png").convert("L"))
        self.assertLess(white.mean(), 0.5)
        self.assertGreater(lightness[white].mean(), 1.5 * lightness[~white].mean())

    def test_painted_joints_are_dark(self):
        albedo = Image.open(MATERIALS / "painted-bricks/albedo.png").convert("RGB")
        mask, report = self.mask(albedo)
        self.assertEqual(report["cue"], "darkness")
        self.assertTrue(0.55 < np.mean(np.asarray(mask) > 127) < 0.85)

    def test_ground_gets_the_luma_mask(self):
        folder = MATERIALS / "ground"
        self.texkit("mask", folder / "albedo.jpg", "-o", "luma.png")
        for flags in ([], ["--normal", folder / "normal-gl.jpg"], ["--joint-width", "8"]):
            mask, report = self.mask(folder / "albedo.jpg", *flags)
            self.assertFalse(report["found"])
            np.testing.assert_array_equal(mask, Image.open("luma.png"))


if __name__ == "__main__":
    unittest.main(warnings="ignore")
