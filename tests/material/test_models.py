"""What `build` makes of a model of several parts."""

import json
import re
import unittest
from pathlib import Path

import numpy as np
import yaml
from gltf_files import Glb, rigged
from PIL import Image

from support import TestCase

NAMES = ["Face", "Body", 'a/b: "石"', "a_b_ _石_"]
TOON = {"mesh": "m.obj", "ramp": "cel-two", "preview": {"size": 32}}


def files(folder):
    return sorted(path.name for path in Path(folder).iterdir() if path.is_file())


def guid(path):
    return re.search(r"guid: (\w+)", Path(f"{path}.meta").read_text())[1]


def slots(path):
    entries = yaml.safe_load(Path(f"{path}.meta").read_text())["ModelImporter"]["externalObjects"]
    return {entry["first"]["name"]: str(entry["second"]["guid"]) for entry in entries}


def subresources(path):
    return json.loads(re.search(r"_subresources=(.*^\})", Path(path).read_text(), re.S | re.M)[1])


class Models(TestCase):
    def write_mesh(self, folder=".", names=NAMES[:2]):
        Path(folder).mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (4, 4), (200, 100, 0)).save(f"{folder}/atlas.png")
        faces = "".join(f"usemtl {name}\nf 1/1 2/2 3/3\n" for name in names)
        corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
        Path(folder, "m.obj").write_text("mtllib m.mtl\n" + corners + faces)
        Path(folder, "m.mtl").write_text("".join(f"newmtl {n}\nmap_Kd atlas.png\n" for n in names))

    def build(self, material, folder, engine, *flags):
        Path("hero.json").write_text(json.dumps(material))
        command = ["build", "hero.json", "-o", folder, "--engine", engine, *flags]
        self.texkit(*command)
        self.texkit(*command, "--check")

    def test_a_missing_texture_is_named_once_with_or_without_a_picture(self):
        self.write_mesh(names=NAMES[:1])
        Path("atlas.png").unlink()
        Path("hero.json").write_text(json.dumps(TOON))
        for folder, *flags in ["drawn"], ["plain", "--no-preview"]:
            said = self.texkit("build", "hero.json", "-o", folder, *flags).stderr.decode()
            self.assertEqual(said.count('cannot find the texture "atlas.png"'), 1, folder)

    def test_parts_share_what_is_the_same(self):
        self.write_mesh()
        face = {"ramp": "ink", "shade": "atlas.png", "preview": {"gloss": 9}}
        self.build(TOON | {"parts": {"Face": {"ramp": "ink"}}}, "out", "godot")
        shared = ["Face.gdshader", "Face_albedo.png"]
        own = ["Body.tres", "Body_ramp.png", "Face.tres", "Face_ramp.png", "preview.png"]
        expected = sorted(["hero.glb", "hero.tscn"] + [f"hero_{name}" for name in shared + own])
        self.assertEqual([name for name in files("out") if ".import" not in name], expected)
        for name in shared:
            self.assertIn(f'"hero_{name}"', Path("out/hero_Body.tres").read_text())
        self.texkit("preview", "hero.json", "-o", "direct.png")
        self.texkit("diff", "direct.png", "out/hero_preview.png")

        self.build(TOON | {"parts": {"Face": face}}, "out", "godot")
        self.assertIn('"hero_Body.gdshader"', Path("out/hero_Body.tres").read_text())
        self.build(TOON, "out", "godot", "--prune")
        self.assertFalse({"hero_Body.gdshader", "hero_Body_ramp.png"} & set(files("out")))

    def test_a_part_file_and_the_meshs_images_make_it_stale(self):
        self.write_mesh()
        Path("face.json").write_text('{"ramp": "ink"}')
        self.build(TOON | {"parts": {"Face": "face.json"}}, "out", "glsl", "--depfile", "d")
        for name in "face.json", "m.obj", "m.mtl", "atlas.png":
            self.assertIn(f"\n{name}:", Path("d").read_text())
        Image.new("RGB", (4, 4), (1, 2, 3)).save("atlas.png")
        self.build(TOON, "out", "glsl")
        self.assertEqual(Image.open("out/hero_Face_albedo.png").getpixel((0, 0)), (1, 2, 3))

    def test_the_meshs_factors_go_into_the_textures(self):
        model = rigged()
        cloth = model["materials"][0]
        texture = cloth["pbrMetallicRoughness"]["baseColorTexture"]
        cloth["pbrMetallicRoughness"] |= {
            "metallicRoughnessTexture": texture,
            "roughnessFactor": 0.5,
            "metallicFactor": 0.25,
        }
        cloth |= {"emissiveTexture": texture, "emissiveFactor": [1, 0.5, 0]}
        Image.new("RGB", (4, 4), (200, 200, 200)).save("grey.png")
        maps = {"smoothness": "grey.png", "metallic": "grey.png", "emission": "grey.png"}
        self.build({"mesh": model.save(), "parts": {"Cloth": maps}}, "out", "godot", "--no-preview")
        packed, glow = (Image.open(f"out/hero_Cloth_{key}.png") for key in ["packed", "emission"])
        np.testing.assert_allclose(packed.getpixel((0, 0))[1:3], (55 / 2, 200 / 4), atol=1)
        # 200 is 0.578 in linear light, and half of that is stored as 146.
        np.testing.assert_allclose(glow.getpixel((0, 0)), (200, 146, 0), atol=1)

    def test_godots_import_settings_name_each_material(self):
        self.write_mesh(names=NAMES)
        Path("game").mkdir()
        Path("game/project.godot").touch()
        self.build(TOON, "game/hero", "godot")
        self.assertNotIn("hero.tscn", files("game/hero"))
        chosen = subresources("game/hero/hero.glb.import")["materials"]
        names = [material["name"] for material in Glb("game/hero/hero.glb")["materials"]]
        self.assertEqual(len(set(names)), len(NAMES))
        for name in names:
            self.assertEqual(chosen[name]["use_external/path"], f"res://hero/{name}.tres")
            self.assertTrue(Path(f"game/hero/{name}.tres").exists())

        Path("game/hero").rename("game/moved")
        self.build(TOON, "game/moved", "godot")
        self.assertNotIn("res://hero", Path("game/moved/hero.glb.import").read_text())
        Path("game/moved").rename("game/hero")

        theirs = '_subresources={\n"animations": {\n"Run": {\n"settings/loop_mode": 1\n}\n}\n}\n'
        Path("game/hero/hero.glb.import").write_text(f"[remap]\n\n[params]\n\n{theirs}")
        self.build(TOON, "game/hero", "godot")
        merged = subresources("game/hero/hero.glb.import")
        self.assertEqual((merged["materials"], list(merged["animations"])), (chosen, ["Run"]))

    def test_unity_gets_a_copy_of_the_model_with_its_slots_remapped(self):
        self.write_mesh(names=NAMES)
        self.build(TOON, "out", "urp")
        mats = ["Face", "Body", "a_b_ _石_", "a_b_ _石_-4"]
        expected = {
            name: guid(f"out/hero_{mat}.mat") for name, mat in zip(NAMES, mats, strict=True)
        }
        self.assertEqual(slots("out/hero.obj"), expected)
        self.assertEqual(
            [name for name in files("out") if name.endswith("shader")], ["hero_Face.shader"]
        )
        self.assertIn(b'"Body"', self.texkit("info", "out/hero.obj").stdout)

    def test_a_material_that_the_artist_chose_for_a_built_model_stays(self):
        self.write_mesh()
        self.build(TOON, "out", "unity")
        meta, mine = Path("out/hero.obj.meta"), Path("out/mine.mat.meta")
        mine.write_text(f"fileFormatVersion: 2\nguid: {'b' * 32}\n")
        meta.write_text(meta.read_text().replace(guid("out/hero_Face.mat"), "b" * 32))
        self.build(TOON, "out", "unity")
        self.assertEqual(slots("out/hero.obj")["Face"], "b" * 32)
        mine.unlink()
        self.build(TOON, "out", "unity")
        self.assertEqual(slots("out/hero.obj")["Face"], guid("out/hero_Face.mat"))

        Path("game/mine").mkdir(parents=True)
        Path("game/project.godot").touch()
        self.build(TOON, "game/hero", "godot")
        Path("game/mine/hero_Face.tres").touch()
        settings = Path("game/hero/hero.glb.import")
        settings.write_text(settings.read_text().replace("hero/hero_Face", "mine/hero_Face"))
        self.build(TOON, "game/hero", "godot")
        self.assertIn("res://mine/hero_Face.tres", settings.read_text())

    def test_a_slot_follows_its_material_to_a_new_name(self):
        self.write_mesh(names=["Face"])
        self.build(TOON, "out", "unity")
        self.build(TOON | {"parts": {"Face": {"ramp": "ink"}}}, "out", "unity")
        self.assertEqual(slots("out/hero.obj"), {"Face": guid("out/hero_Face.mat")})

    def test_prune_keeps_what_an_edited_material_links(self):
        self.write_mesh()
        self.build(TOON, "out", "godot")
        edited = Path("out/hero_Face.tres")
        edited.write_text(re.sub(r"gloss = .*", "gloss = 3.0", edited.read_text()))
        self.write_mesh(names=["Mask", "Body"])
        self.build(TOON, "out", "godot", "--prune")
        self.assertLessEqual({"hero_Face.tres", "hero_Face_albedo.png"}, set(files("out")))

    def test_a_model_in_the_unity_project_keeps_its_guid_and_the_artists_choices(self):
        self.write_mesh("game/Assets")
        Path("game/Packages").mkdir()
        Path("game/Packages/manifest.json").write_text("{}")
        Path("game/Assets/m.obj.meta").write_text(
            f"fileFormatVersion: 2\nguid: {'a' * 32}\nModelImporter:\n  externalObjects:\n"
            "  - first:\n      type: UnityEngine:Material\n      name: Face\n"
            f"    second: {{fileID: 2100000, guid: {'b' * 32}, type: 2}}\n  userData: mine\n"
        )
        self.build(TOON | {"mesh": "game/Assets/m.obj"}, "game/Assets/Hero", "unity")
        body = guid("game/Assets/Hero/hero_Body.mat")
        self.assertEqual(slots("game/Assets/m.obj"), {"Face": "b" * 32, "Body": body})
        self.assertEqual(guid("game/Assets/m.obj"), "a" * 32)
        self.assertNotIn("hero.obj", files("game/Assets/Hero"))


if __name__ == "__main__":
    unittest.main()
