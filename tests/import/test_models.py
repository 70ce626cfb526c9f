"""`texkit import MESH`."""

import json
import os
import unittest
from pathlib import Path

import numpy as np
from gltf_files import UVS, Gltf, png, rigged
from PIL import Image

from support import TestCase

OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


def varied():
    """A part for each thing that a material's file cannot say, and so must leave to the mesh."""
    noise = np.random.default_rng(1).integers(0, 256, (8, 8, 4))
    model = Gltf()
    texture = model.texture(noise, magFilter=9728, wrapS=33648)
    turned = texture | {"extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [2, 3]}}}
    toon = {"shadeMultiplyTexture": texture, "shadeColorFactor": [0.216, 1, 1]}
    toon |= {"shadingShiftTexture": texture | {"scale": 0.5}, "matcapTexture": texture}
    toon |= {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.1}
    glossy = {"specularGlossinessTexture": texture, "glossinessFactor": 0.7}
    materials = [
        {"pbrMetallicRoughness": {"baseColorTexture": turned, "baseColorFactor": [0.2, 1, 1, 1]}},
        {"pbrMetallicRoughness": {"metallicRoughnessTexture": texture, "roughnessFactor": 0.5}},
        {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.216, 0, 0.4]}, "alphaMode": "BLEND"},
        {
            "pbrMetallicRoughness": {"baseColorTexture": texture},
            "alphaMode": "MASK",
            "alphaCutoff": 0.3,
        },
        {
            "emissiveTexture": texture | {"texCoord": 1},
            "emissiveFactor": [0.5, 0, 1],
            "occlusionTexture": texture | {"strength": 0.5},
        },
        {
            "normalTexture": model.texture([[(192, 90, 230)]]) | {"scale": 0.5},
            "emissiveFactor": [0.216, 0, 0],
        },
        {"extensions": {"VRMC_materials_mtoon": toon}},
        {"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}},
        {
            "pbrMetallicRoughness": {"baseColorTexture": texture},
            "extensions": {"KHR_materials_unlit": {}},
        },
    ]
    for i, material in enumerate(materials):
        place = {"translation": [2 * (i % 3), 2 * (i // 3), 0]}
        model.part(material, node=place, TEXCOORD_1=[(v, u) for u, v in UVS])
    return model


def read(path):
    return json.loads(Path(path).read_text())


class Models(TestCase):
    def draw(self, source):
        self.texkit("preview", source, "--size", 128, "-o", "out.png")
        return np.array(Image.open("out.png")).astype(int)

    def test_it_looks_as_the_mesh_does(self):
        for model in rigged(), varied():
            self.texkit("import", model.save(), "-o", "out", "--force")
            self.assertLessEqual(abs(self.draw("out/m.json") - self.draw("m.gltf")).max(), 2)

    def test_vs_bare_leaves_the_meshs_materials_out(self):
        model = Gltf()
        model.part({"emissiveFactor": [1, 0, 0]})
        Path("m.json").write_text(json.dumps({"mesh": str(model.save())}))
        self.texkit("preview", "m.json", "--size", 64, "--vs", "bare=true", "-o", "vs.png")
        row = np.array(Image.open("vs.png")).astype(int)[:64]
        red = [(half[..., 0] > half[..., 1] + 40).any() for half in np.array_split(row, 2, axis=1)]
        self.assertEqual(red, [True, False])

    def test_a_texture_with_an_orientation_stays_as_stored(self):
        exif = Image.Exif()
        exif[0x0112] = 6
        Image.linear_gradient("L").convert("RGB").save("a.jpg", exif=exif)
        model = Gltf()
        model.part({"emissiveTexture": model.texture("a.jpg"), "emissiveFactor": [1, 1, 1]})
        self.texkit("import", model.save())
        self.assertLessEqual(abs(self.draw("m.json") - self.draw("m.gltf")).max(), 2)

    def test_every_part_is_written_with_its_images(self):
        self.texkit("import", rigged().save("hero.gltf"))
        material = read("hero.json")
        self.assertEqual(material["mesh"], "hero.gltf")
        self.assertEqual(material["parts"]["Cloth"]["albedo"], "hero_textures/paint.png")
        self.assertEqual(
            material["parts"]["Steel"], {"albedo": "#7cbc7c", "roughness": 0.6, "metallic": 1}
        )
        self.assertEqual(Path("hero_textures/bumps.png").read_bytes(), png([[(192, 128, 238)]]))
        self.assertIn(b"unchanged", self.texkit("import", "hero.gltf").stdout)

    def test_a_step_of_mtoon_is_an_ordinary_ramp(self):
        model = Gltf()
        toon = {"shadingToonyFactor": 0.8, "shadingShiftFactor": 0.1}
        model.part({"name": "Skin", "extensions": {"VRMC_materials_mtoon": toon}})
        self.texkit("import", model.save())
        stops = [{"position": 0.35, "color": "#000000"}, {"position": 0.55, "color": "#ffffff"}]
        self.assertEqual(
            read("m.json")["parts"]["Skin"]["ramp"], {"space": "linear", "stops": stops}
        )

    def test_any_name_of_an_image_stays_in_its_folder(self):
        model = Gltf()
        names = (
            "../../up.png",
            "/abs/UP",
            "C:\\a\\b:r",
            "..",
            "",
            "nul",
            "皮膚 1.jpg",
            "x" * 300,
            "\x1b[2J",
        )
        for i, name in enumerate(names):
            model.part({"name": f"../{i}", "emissiveTexture": model.texture([[i]], name)})
        self.texkit("import", model.save(), "-o", "a/b")
        written = [path for path in Path().rglob("*") if path.is_file()]
        self.assertEqual(len(written), len(names) + 2)
        self.assertEqual(len({name.lower() for name in os.listdir("a/b/m_textures")}), len(names))
        for i, part in enumerate(read("a/b/m.json")["parts"].values()):
            self.assertEqual(Path("a/b", part["emission"]).read_bytes(), png([[i]]))

    def test_nothing_is_written_while_a_changed_file_is_in_the_way(self):
        self.texkit("import", rigged().save())
        os.remove("m_textures/paint.png")
        for path in Path("m_textures/bumps.png"), Path("m.json"):
            before = path.read_bytes()
            path.write_text("mine")
            self.assertIn(b"--force", self.texkit("import", "m.gltf", status=2).stderr)
            self.assertEqual(path.read_text(), "mine")
            self.assertFalse(os.path.exists("m_textures/paint.png"))
            path.write_bytes(before)

    def test_links_at_its_names_are_not_followed(self):
        os.mkdir("private")
        os.symlink("private", "m_textures")
        self.texkit("import", rigged().save(), "--force", status=2)
        self.assertEqual(os.listdir("private"), [])

    def test_derive_bakes_what_is_lacking_from_the_high_mesh(self):
        for low, high in ("a.obj", "a_high.obj"), ("B_Low.obj", "B_High.ply"), ("c.obj", None):
            for name in filter(None, [low, high]):
                Path(name).write_text(OBJ)
            self.texkit("import", low, "--derive")
            material = read(Path(low).with_suffix(".json"))
            recipe = {"make": "bake"} | ({"high": high} if high else {})
            self.assertEqual(material["occlusion"], recipe)
            self.assertEqual(material.get("normal"), recipe if high else None)

    def test_derive_bakes_nothing_for_parts_without_texels_of_their_own(self):
        faces = {
            "own": "f 1/1 2/2 3/3",
            "mirrored": "f 1/1 2/2 3/3\nf 1/1 3/3 4/2",
            "stacked": "f 1/1 2/2 3/3\nf 1/1 3/2 4/3",
            "repeating": "f 1/1 2/4 3/5",
            "bare": "f 1 2 3",
        }
        Path("a.mtl").write_text("".join(f"newmtl {name}\n" for name in faces))
        start = "mtllib a.mtl\n" + OBJ[: OBJ.index("f")] + "v 0 0 1\nvt 5 0\nvt 0 5\n"
        Path("a.obj").write_text(start + "".join(f"usemtl {n}\n{f}\n" for n, f in faces.items()))
        self.assertIn(b"nothing is baked for", self.texkit("import", "a.obj", "--derive").stderr)
        parts = read(Path("a.json"))["parts"]
        unbaked = [name for name in faces if parts[name].get("occlusion") == "none"]
        self.assertEqual(unbaked, ["stacked", "repeating", "bare"])


if __name__ == "__main__":
    unittest.main()
