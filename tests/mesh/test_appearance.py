"""A mesh's own materials, drawn as their authors meant."""

import base64
import os
import unittest
from pathlib import Path

import numpy as np
from gltf_files import UNLIT, UVS, Gltf, png
from PIL import Image

from support import TestCase

RED, BLUE = (255, 0, 0), (0, 0, 255)
HALVES = [[RED] * 4 + [BLUE] * 4] * 2
OBJ = "mtllib m.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
# The square of gltf_files, from Google's encoder.
DRACO = base64.b64decode(
    "RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgEDCQIAAQIBAQEAAwMBMAEQAwAogpgAAAAA"
    "AP8HAAAAAIC/AACAvwAAAAAAAABACwEBAQADAwEgASADAPCDpgAAAAAA/wMAAAAAAAAAAAAAAACAPwo="
)
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
  Creator: "Maya"
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
  }
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 {
      a: -1,0,-1,1,0,-1,
0,0,1
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {
        a: 0
      }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::wall", "Mesh" {
  }
  Material: 3, "Material::clay", "" {
    Properties70: {
    }
  }
  Texture: 4, "Texture::r", "" {
    RelativeFilename: "maps\\grey.png"
  }
}
Connections: {
  C: "OO",1,2
  C: "OO",2,0
  C: "OO",3,2
  C: "OP",4,3, "Maya|TEX_roughness_map"
  C: "OP",4,3, "SpecularColor"
}
"""


def painted(texture=None, color=(1, 1, 1, 1), **members):
    base = {"baseColorFactor": color} | ({"baseColorTexture": texture} if texture else {})
    return {"pbrMetallicRoughness": base, "extensions": UNLIT, **members}


class Appearance(TestCase):
    def draw(self, mesh, *flags):
        self.said = self.texkit(
            "preview", mesh, "--size", 64, "-o", "out.png", *flags
        ).stderr.decode()
        return np.array(Image.open("out.png")).astype(int)

    def assert_near(self, pixel, expected, within=1):
        self.assertLessEqual(abs(pixel[: len(expected)] - expected).max(), within, pixel)

    def test_only_a_texture_needs_uvs(self):
        model = Gltf()
        model.part(painted(color=(1, 0.216, 0, 1)), TEXCOORD_0=None)
        self.assert_near(self.draw(model.save())[32, 32], (255, 128, 0, 255))
        self.assertEqual(self.said, "")

    def test_back_faces_show_only_where_the_material_says(self):
        for both in False, True:
            model = Gltf()
            model.part(painted(doubleSided=both), indices=[0, 2, 1, 0, 3, 2])
            self.assertEqual(self.draw(model.save())[32, 32, 3], 255 * both)

    def test_vertex_colours_multiply_in_linear_light(self):
        model = Gltf()
        model.part(painted(color=(0.5, 1, 1, 1)), COLOR_0=[(0.432, 0.216, 1)] * 4)
        self.assert_near(self.draw(model.save())[32, 32], (128, 128, 255))
        Path("m.obj").write_text("v -1 -1 0 1 .5 0\nv 1 -1 0 1 .5 0\nv 0 1 0 1 .5 0\nf 1 2 3\n")
        self.assert_near(self.draw("m.obj", "--view", "albedo")[32, 32], (255, 128, 0))

    def test_each_texture_has_its_uv_set(self):
        model = Gltf()
        glow = model.texture(HALVES) | {"texCoord": 1}
        base = {"baseColorTexture": model.texture([[(0, 0, 0)]])}
        material = {
            "pbrMetallicRoughness": base,
            "emissiveTexture": glow,
            "emissiveFactor": [1] * 3,
        }
        model.part(material, TEXCOORD_1=[(1 - u, v) for u, v in UVS])
        picture = self.draw(model.save(), "--model", "unlit")
        self.assert_near(picture[32, 22], BLUE)
        self.assert_near(picture[32, 42], RED)

    def test_a_missing_texture_neither_glows_nor_turns_to_metal(self):
        model = Gltf()
        gone = model.texture("gone.png")
        base = {"baseColorFactor": [0, 0, 0, 1], "metallicRoughnessTexture": gone}
        model.part(
            {"pbrMetallicRoughness": base, "emissiveTexture": gone, "emissiveFactor": [1] * 3}
        )
        Path("m.obj").write_text(OBJ)
        Path("m.mtl").write_text("newmtl a\nKd 0\nKe 1\nmap_Ke gone.png\n")
        for mesh in model.save(), "m.obj":
            self.assert_near(self.draw(mesh, "--model", "unlit")[32, 32], (0, 0, 0))
        self.assert_near(self.draw("m.gltf", "--view", "metallic")[32, 32], (0,))

    def test_a_faint_blend_shows(self):
        model = Gltf()
        model.part(painted(color=(1, 0, 0, 0.3), alphaMode="BLEND"))
        self.assert_near(self.draw(model.save())[32, 32], (255, 0, 0, 77))

    def test_a_nearest_sampler_is_sharp(self):
        for code, count in (9728, 2), (9729, 16):
            model = Gltf()
            model.part(painted(model.texture([[RED, BLUE]], magFilter=code)))
            reds = set(self.draw(model.save(), "--samples", 1)[32, 16:48, 0])
            self.assertEqual(min(len(reds), 16), count)

    def test_normals_turn_with_their_texture(self):
        for transform, expected in (
            ({"rotation": np.pi / 2}, (128, 63, 238)),
            ({"scale": [-1, 1]}, (63, 128, 238)),
            ({"scale": [3, 2]}, (192, 128, 238)),
        ):
            model = Gltf()
            texture = model.texture([[(192, 128, 238)]])
            model.part(
                {"normalTexture": texture | {"extensions": {"KHR_texture_transform": transform}}}
            )
            self.assert_near(self.draw(model.save(), "--view", "normal")[32, 32], expected, 3)

    def test_a_required_extension_that_leaves_a_material_is_only_noted(self):
        model = Gltf(extensionsRequired=["KHR_materials_clearcoat"])
        model.part(painted(color=(1, 0, 0, 1), extensions={"KHR_materials_clearcoat": {}}))
        self.assert_near(self.draw(model.save(), "--view", "albedo")[32, 32], RED)
        self.assertIn("left out KHR_materials_clearcoat", self.said)

    def test_glossiness_becomes_roughness(self):
        """1 - 0.5 * 0.8 is 153 of 255."""
        model = Gltf()
        glossy = {"diffuseTexture": model.texture(HALVES), "glossinessFactor": 0.5}
        glossy["specularGlossinessTexture"] = model.texture([[(10, 10, 10, 204)]])
        model.part({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}})
        self.assert_near(self.draw(model.save(), "--view", "albedo")[32, 22], RED)
        self.assert_near(self.draw("m.gltf", "--view", "roughness")[32, 32], (153,))
        self.assertIn("specular colour", self.said)

    def test_draco_keeps_its_own_materials(self):
        os.mkdir("deep")
        Path("deep/a.png").write_bytes(png([[RED] * 2] * 4 + [[BLUE] * 2] * 4))
        name = "KHR_draco_mesh_compression"
        model = Gltf(extensionsRequired=[name], extensionsUsed=[name])
        primitive = model.part(painted(model.texture("deep/a.png"), name="flag"))
        for accessor in model["accessors"]:
            del accessor["bufferView"]
        attributes = {"POSITION": 0, "TEXCOORD_0": 1}
        primitive["extensions"] = {
            name: {"bufferView": model.view(DRACO), "attributes": attributes}
        }
        picture = self.draw(model.save())
        self.assert_near(picture[22, 32], RED)
        self.assert_near(picture[42, 32], BLUE)
        self.assertIn(b'"flag"', self.texkit("info", "m.gltf").stdout)

    def test_blenders_mtl_holds_roughness_and_metal(self):
        Path("m.obj").write_text(OBJ)
        Path("grey.png").write_bytes(png([[51]]))
        for head, statements, roughness, metallic in (
            ("# Blender 3.4.1 MTL File", "map_Ns grey.png\nmap_refl grey.png", 51, 51),
            ("", "Ns 250\nrefl grey.png", 128, 51),
            ("", "map_Ns grey.png\nrefl -type sphere grey.png", 51, 0),
            ("# 3ds Max Wavefront OBJ Exporter", "map_Ns grey.png\nmap_refl grey.png", 204, 0),
        ):
            with self.subTest(statements, head=head):
                Path("m.mtl").write_text(f"{head}\nnewmtl a\n{statements}\n")
                self.assert_near(self.draw("m.obj", "--view", "roughness")[32, 32], (roughness,))
                self.assert_near(self.draw("m.obj", "--view", "metallic")[32, 32], (metallic,))
                self.assertEqual("left out" in self.said, metallic == 0)

    def test_a_text_fbx_with_z_up_keeps_its_maps(self):
        Path("m.fbx").write_text(FBX)
        Path("grey.png").write_bytes(png([[51]]))
        picture = self.draw("m.fbx", "--view", "roughness")
        self.assert_near(picture[32, 32], (51, 51, 51, 255))
        self.assertGreater(picture[48, :, 3].sum(), 2 * picture[16, :, 3].sum())
        self.assertIn("SpecularColor", self.said)


if __name__ == "__main__":
    unittest.main()
