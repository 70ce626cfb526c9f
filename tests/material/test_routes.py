"""A mesh's material looks the same from the mesh, through a material file, and once it is built."""

import json
import unittest
from pathlib import Path

import numpy as np
from gltf_files import UVS, Glb, Gltf
from PIL import Image

from support import TestCase

STRIPES = [[(0, 0, 0), (255, 255, 255)]] * 2
TWICE = {"extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}


class Routes(TestCase):
    def draw(self, *arguments):
        self.texkit("preview", *arguments, "--size", 32, "-o", "drawn.png")
        return np.array(Image.open("drawn.png")).astype(int)

    def write(self, **keys):
        Path("m.json").write_text(json.dumps({"mesh": "m.gltf"} | keys))

    def build(self):
        return self.texkit("build", "m.json", "--engine", "gltf", "-o", "out").stderr

    def test_an_emission_past_white_keeps_its_colour(self):
        model = Gltf()
        strength = {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}
        model.part({"emissiveFactor": [1, 0, 0], "extensions": strength})
        self.write()
        from_mesh = self.draw(model.save())
        self.assertGreater(from_mesh[16, 16, 0] - from_mesh[16, 16, 1], 50)
        np.testing.assert_allclose(self.draw("m.json"), from_mesh, atol=1)

    def test_a_colour_replaces_an_emission_and_its_factor(self):
        model = Gltf()
        model.part({"emissiveFactor": [1, 0, 0], "emissiveTexture": model.texture(STRIPES)})
        Path("blue.json").write_text(json.dumps({"emission": "blue"}))
        by_flag = self.draw(model.save(), "--emission", "blue")
        np.testing.assert_allclose(self.draw("m.gltf", "blue.json"), by_flag, atol=1)

    def test_a_stated_green_holds_for_a_meshs_own_normal_map(self):
        model = Gltf()
        model.part({"normalTexture": model.texture([[(128, 180, 244)]])})
        drawn = self.draw(model.save(), "--green", "down", "--view", "normal")
        np.testing.assert_allclose(drawn[16, 16, :3], (128, 75, 244), atol=2)

    def test_only_an_opacity_replaces_a_meshs_alpha(self):
        model = Gltf()
        glass = {"baseColorFactor": [1, 1, 1, 0.6]}
        model.part({"alphaMode": "BLEND", "pbrMetallicRoughness": glass})
        self.write()
        for flag, value, alpha in (
            ("albedo", "red", 153),
            ("opacity", 0.2, 51),
            ("opacity", "none", 255),
        ):
            for source in model.save(), "m.json":
                self.assertEqual(self.draw(source, f"--{flag}", value)[16, 16, 3], alpha, source)

    def test_second_uvs_are_not_tiled(self):
        model = Gltf()
        first, second = model.texture(STRIPES), model.texture(STRIPES) | {"texCoord": 1}
        textures = {"pbrMetallicRoughness": {"baseColorTexture": first}, "occlusionTexture": second}
        model.part(textures, TEXCOORD_1=UVS[::-1])
        model.save()
        self.write(preview={"tile": [3, 1]})
        self.build()
        self.assertNotIn("extensions", Glb("out/m.glb")["materials"][0]["occlusionTexture"])

    def test_a_build_names_what_gltf_cannot_hold(self):
        Image.fromarray(np.uint8(STRIPES)).save("holes.png")
        model = Gltf()
        model.part({"pbrMetallicRoughness": {"baseColorTexture": model.texture(STRIPES) | TWICE}})
        model.save()
        self.write(opacity="holes.png")
        self.assertIn(b"takes the albedo's texture transform", self.build())
        self.write(emission="red", preview={"model": "unlit"})
        self.assertIn(b"has no emission", self.build())


unittest.main()
