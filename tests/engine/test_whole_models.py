"""The .glb of a whole model. judges/judge_three.py has three.js draw it."""

import json
import unittest
from pathlib import Path

import numpy as np
from gltf_files import Glb, rigged
from PIL import Image

from support import TestCase

CUBE_MATERIAL = {"mesh": "cube", "ramp": "cel-two", "preview": {"outline": "1%"}}


def primitive_of(glb, node):
    mesh = next(item["mesh"] for item in glb["nodes"] if item.get("name") == node)
    return glb["meshes"][mesh]["primitives"][0]


def corners(glb, primitive, accessor):
    return glb.values(accessor)[glb.values(primitive["indices"]).ravel()]


def smooth_normals(glb, primitive):
    keys = "NORMAL", "TANGENT", "TEXCOORD_2"
    normal, tangent, code = (corners(glb, primitive, primitive["attributes"][key]) for key in keys)
    xy = code - (8, 0)
    z = 1 - abs(xy).sum(axis=1, keepdims=True)
    xy = np.where(z < 0, (1 - abs(xy[:, ::-1])) * np.sign(xy), xy)
    across = np.cross(normal, tangent[:, :3]) * tangent[:, 3:]
    smooth = xy[:, :1] * tangent[:, :3] + xy[:, 1:] * across + z * normal
    return smooth / np.linalg.norm(smooth, axis=1, keepdims=True)


class WholeModels(TestCase):
    def build(self, material, engine="gltf"):
        Path("m.json").write_text(json.dumps(material))
        self.texkit("build", "m.json", "--engine", engine, "-o", engine, "--no-preview")
        return Glb(f"{engine}/m.glb")

    def draw(self, source):
        self.texkit("preview", source, "--size", 96, "-o", "out.png")
        return np.array(Image.open("out.png")).astype(int)

    def test_a_rig_survives_the_splitting_of_a_mirrored_seam(self):
        source = rigged()
        glb = self.build({"mesh": source.save()})
        for key in "nodes", "skins", "animations":
            self.assertEqual(glb[key], source[key])
        strip = primitive_of(glb, "cape")
        attributes = strip["attributes"]
        self.assertEqual(glb["accessors"][attributes["POSITION"]]["count"], 8)
        x, y, _ = corners(glb, strip, attributes["POSITION"]).T
        element = 3 * (y > 0) + x + 1
        self.assertEqual(element.tolist(), [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4])
        self.assertEqual(corners(glb, strip, attributes["JOINTS_0"])[:, 0].tolist(), list(y > 0))
        moves = corners(glb, strip, strip["targets"][0]["POSITION"])
        np.testing.assert_allclose(moves[:, 1], 0.1 * element, atol=1e-6)
        self.assertEqual(
            corners(glb, strip, attributes["TANGENT"])[:, 3].tolist(), [-1] * 6 + [1] * 6
        )

    def test_it_looks_as_its_material_does(self):
        source = rigged()
        moved = {"KHR_texture_transform": {"rotation": 0.5, "scale": [2, -3], "offset": [0.3, 0.1]}}
        source["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = moved
        parts = {
            "Steel": {"albedo": "#c04020", "metallic": 0},
            "Cloth": {"preview": {"tile": [2, 2]}},
        }
        glb = self.build({"mesh": source.save(), "parts": parts})
        self.assertEqual(len(glb["materials"]), 2)
        self.assertLess(abs(self.draw("gltf/m.glb") - self.draw("m.json")).mean(), 0.3)

    def test_an_obj_keeps_its_objects_and_units(self):
        faces = "o lid\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\no box\nusemtl a\nf 1 4 2\n"
        Path("m.obj").write_text("v 0 0 0\nv 40 0 0\nv 0 20 0\nv 0 0 10\n" + faces)
        glb = self.build({"mesh": "m.obj", "roughness": 0.5})
        self.assertEqual([node["name"] for node in glb["nodes"]], ["lid", "box"])
        materials = [[part["material"] for part in mesh["primitives"]] for mesh in glb["meshes"]]
        self.assertEqual(materials, [[0, 1], [0]])
        box = primitive_of(glb, "box")
        found = corners(glb, box, box["attributes"]["POSITION"])
        np.testing.assert_allclose(found, [(0, 0, 0), (0, 0, 10), (40, 0, 0)], atol=1e-4)

    def test_smooth_normals_close_the_edges_of_a_cube(self):
        """Once from the shape, and once from a glTF file of it."""
        self.build({"mesh": "cube", "roughness": 0.5})
        for mesh in "cube", "gltf/m.glb":
            glb = self.build(CUBE_MATERIAL | {"mesh": mesh}, "godot")
            cube = glb["meshes"][0]["primitives"][0]
            outward = np.sign(corners(glb, cube, cube["attributes"]["POSITION"])) / np.sqrt(3)
            np.testing.assert_allclose(smooth_normals(glb, cube), outward, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
