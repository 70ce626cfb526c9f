"""A material with one tiled map has all of them cut alike."""

import json
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from support import TestCase


class Tiled(TestCase):
    def test_finished_maps_and_recipes_follow_the_albedo(self):
        random = np.random.default_rng(1)
        Image.fromarray(random.integers(0, 256, (128, 256, 3), np.uint8)).save("albedo.png")
        Image.fromarray(random.integers(0, 256, (128, 256, 3), np.uint8)).save("orm.png")
        normals = np.dstack([random.integers(118, 139, (128, 256, 2)), np.full((128, 256), 255)])
        Image.fromarray(np.uint8(normals)).save("normal.png")
        self.texkit("tile", "albedo.png", "normal.png", "orm.png", "-o", "cut/")
        self.texkit("mask", "cut/orm_tiled.png", "-o", "cut/mask.png")
        material = {
            "albedo": {"make": "tile", "input": "albedo.png"},
            "normal": "normal.png",
            "height": "orm.png:g",
            "mask": {"input": "orm.png"},
            "ramp": "warm-cool",
            "roughness": "@_rough",
            "maps": {"_rough": {"make": "mask", "input": "orm.png"}},
        }
        Path("m.json").write_text(json.dumps(material))
        self.texkit("build", "m.json", "-o", "out", "--no-preview")
        expected = {
            "albedo": Image.open("cut/albedo_tiled.png"),
            "normal": Image.open("cut/normal_tiled.png"),
            "height": Image.open("cut/orm_tiled.png").getchannel("G"),
        } | dict.fromkeys(["mask", "roughness"], Image.open("cut/mask.png"))
        self.assertLess(expected["albedo"].width, 256)
        for key, picture in expected.items():
            np.testing.assert_array_equal(Image.open(f"out/m_{key}.png"), picture, key)


if __name__ == "__main__":
    unittest.main()
