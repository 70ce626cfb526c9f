"""What `build` writes for each engine, read back by PyYAML, configparser, json and Pillow."""

import configparser
import io
import json
import re
import struct
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from unity_files import assets, properties, read_yaml

from support import TestCase

ENGINES = ["unity", "urp", "godot", "gltf", "unreal", "glsl"]
TOON = {"albedo": "albedo.png", "ramp": "warm-cool", "normal": "normal.png"}
PBR = {
    "albedo": "albedo.png",
    "normal": "normal.png",
    "occlusion": 0.2,
    "roughness": 0.4,
    "metallic": 0.8,
}
RISING = {"height-map": "rising.png", "depth": "20%", "edge": "clamp"}
LEANING_UP = (128, 200, 233)
HOSTILE = ['a" } b', "x'\n#y: [z]", "* $(d);", "- {TK_NAME} %s", "tab\t石\u2028🧱", "a\\b"]
NOT_UTF8 = "\udcff"


def pixel(path):
    with Image.open(path) as image:
        return image.getpixel((image.width // 2, image.height // 2))


def read_glb(path):
    """Gives the JSON, and a function from a texture's reference to its image."""
    data = Path(path).read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length].decode())

    def image(reference):
        source = document["images"][document["textures"][reference["index"]]["source"]]
        view = document["bufferViews"][source["bufferView"]]
        return io.BytesIO(data[28 + length + view["byteOffset"] :][: view["byteLength"]])

    return document, image


def read_tres(path):
    """Gives the files that it links, by id, and its properties. Its strings are JSON's."""
    head, body = Path(path).read_text().split("[resource]\n")
    links = re.findall(r'^\[ext_resource type="\w+" path=(".*") id="(\w+)"\]$', head, re.M)
    assert len(links) + 1 == len([line for line in head.split("\n") if line])
    values = dict(line.split(" = ", 1) for line in body.rstrip("\n").split("\n"))
    return {key: Path(path).parent / json.loads(text) for text, key in links}, values


def gpu_format(path):
    return Path(path).read_bytes()[128 if path.endswith("dds") else 12]


class Building(TestCase):
    def setUp(self):
        super().setUp()
        Image.new("RGB", (8, 8), (200, 120, 40)).save("albedo.png")
        Image.new("RGB", (8, 8), LEANING_UP).save("normal.png")
        Image.linear_gradient("L").resize((8, 8)).save("rising.png")

    def build(self, material, engine, *flags, name="m", folder=None, status=0):
        """Gives what it says."""
        Path(f"{name}.json").write_text(json.dumps(material))
        flags = ["--engine", engine, "--no-preview", "-o", folder or engine, *flags]
        return self.texkit("build", f"./{name}.json", *flags, status=status).stderr.decode()


class Deliveries(Building):
    def unity_project(self, *packages):
        Path("game/Packages").mkdir(parents=True, exist_ok=True)
        Path("game/Assets").mkdir(exist_ok=True)
        names = {f"com.unity.render-pipelines.{package}": "14.0.11" for package in packages}
        Path("game/Packages/manifest.json").write_text(json.dumps({"dependencies": names}))

    def assert_built(self, folder, suffixes):
        found = [path.name for path in Path(folder).glob("m*")]
        kept = [name for name in found if not name.endswith((".meta", ".import"))]
        self.assertCountEqual(kept, [f"m{suffix}" for suffix in suffixes])
        settings = {"unity": ".meta", "urp": ".meta", "godot": ".import"}.get(folder)
        described = [name for name in kept if settings == ".meta" or name.endswith(".png")]
        expected = [name + settings for name in described] if settings else []
        self.assertCountEqual(set(found) - set(kept), expected)

    def test_one_material_builds_for_all_six(self):
        textures = ["_albedo.png", "_normal.png", "_packed.png"]
        for engine, files in {
            "unity": [*textures, ".mat"],
            "urp": [*textures, ".mat"],
            "godot": [*textures, ".tres"],
            "gltf": [*textures, ".glb"],
            "unreal": textures,
            "glsl": [*textures[1:], ".vert", ".frag"],
        }.items():
            self.assertNotIn("warning", self.build(PBR, engine))
            self.assert_built(engine, files)
            self.build(PBR, engine, "--check")
            # 0.2, 0.4, 0.8 and 1 - 0.4 of 255. Unity's are metal, occlusion and smoothness.
            packed = (204, 51, 0, 153) if engine in ("unity", "urp") else (51, 102, 204)
            self.assertEqual(pixel(f"{engine}/m_packed.png"), packed)

    def test_toon_gets_a_shader_where_the_engine_takes_one(self):
        textures = ["_albedo.png", "_normal.png", "_ramp.png"]
        for engine, files in {
            "unity": [*textures, ".shader", ".mat"],
            "urp": [*textures, ".shader", ".mat"],
            "godot": [*textures, ".gdshader", ".tres"],
            "unreal": [*textures, "_packed.png"],
            "glsl": [*textures[1:], ".vert", ".frag"],
        }.items():
            self.build(TOON, engine)
            self.assert_built(engine, files)
        self.assertIn('"model": "pbr"', self.build(TOON, "gltf", status=2))
        self.assertEqual(list(Path("gltf").glob("m*")), [])

    def test_unitys_own_shaders_get_their_keywords_and_maps(self):
        material = {**PBR, "emission": "albedo.png", "preview": {"cutout": 0.25, "tile": [3, 2]}}
        shared = ["_ALPHATEST_ON", "_EMISSION", "_NORMALMAP"]
        for engine, shader, albedo, keywords, floats in [
            ("unity", 46, "_MainTex", ["_METALLICGLOSSMAP"], {"_Mode": 1, "_GlossMapScale": 1}),
            (
                "urp",
                4800000,
                "_BaseMap",
                ["_METALLICSPECGLOSSMAP", "_OCCLUSIONMAP"],
                {"_AlphaClip": 1, "_Smoothness": 1, "_WorkflowMode": 1, "_Cull": 0},
            ),
        ]:
            self.build(material, engine)
            saved = read_yaml(f"{engine}/m.mat")["Material"]
            self.assertEqual(saved["m_Shader"]["fileID"], shader)
            self.assertCountEqual(saved["m_ValidKeywords"], shared + keywords)
            floats["_Cutoff"] = 0.25
            self.assertLessEqual(floats.items(), properties(saved, "m_Floats").items())
            textures = properties(saved, "m_TexEnvs")
            self.assertEqual(textures[albedo]["m_Scale"], {"x": 3, "y": 2})
            for key, file, srgb, kind in [
                (albedo, "albedo", 1, 0),
                ("_EmissionMap", "emission", 1, 0),
                ("_BumpMap", "normal", 0, 1),
                ("_MetallicGlossMap", "packed", 0, 0),
                ("_OcclusionMap", "packed", 0, 0),
            ]:
                path = assets()[textures[key]["m_Texture"]["guid"]]
                self.assertEqual(path, Path(f"{engine}/m_{file}.png"))
                importer = read_yaml(f"{path}.meta")["TextureImporter"]
                self.assertEqual(importer["mipmaps"]["sRGBTexture"], srgb)
                self.assertEqual(importer["textureType"], kind)
        self.build({"metallic": 1}, "urp", "--prune")
        keywords = read_yaml("urp/m.mat")["Material"]["m_ValidKeywords"]
        self.assertEqual(keywords, ["_METALLICSPECGLOSSMAP", "_OCCLUSIONMAP"])

    def test_without_a_tile_textures_repeat_once(self):
        for engine in ["unity", "urp", "godot", "glsl"]:
            self.build(TOON, engine)
        for engine, key in [("unity", "_MainTex"), ("urp", "_BaseMap")]:
            textures = properties(read_yaml(f"{engine}/m.mat")["Material"], "m_TexEnvs")
            self.assertEqual(textures[key]["m_Scale"], {"x": 1, "y": 1})
        for path in ["godot/m.gdshader", "glsl/m.frag"]:
            self.assertIn("tile = vec2(1.0, 1.0)", Path(path).read_text())
        self.build({**TOON, "preview": {"tile": [2, 1]}}, "glsl")
        self.assertIn("tile = vec2(2.0, 1.0)", Path("glsl/m.frag").read_text())

    def test_a_material_for_the_wrong_pipeline_is_refused(self):
        for packages, engine, advice in [
            (["universal"], "unity", "--engine urp"),
            (["universal"], "urp", None),
            ([], "urp", "--engine unity"),
            ([], "unity", None),
            (["high-definition"], "urp", "HDRP"),
        ]:
            self.unity_project(*packages)
            folder = f"game/Assets/{engine}{len(packages)}{advice}"
            for material in [TOON, PBR]:
                said = self.build(material, engine, folder=folder, status=2 if advice else 0)
                self.assertIn(advice or "", said)
                self.assertEqual(not list(Path(folder).glob("m*")), bool(advice))

    def test_a_pipeline_that_is_only_installed_is_not_in_use(self):
        self.unity_project("universal")
        Path("game/ProjectSettings").mkdir()
        graphics = "GraphicsSettings:\n  m_CustomRenderPipeline: {fileID: 0}\n"
        Path("game/ProjectSettings/GraphicsSettings.asset").write_text(graphics)
        self.build(TOON, "unity", folder="game/Assets/A")
        quality = "    customRenderPipeline: {fileID: 11400000, guid: 0f, type: 2}\n"
        Path("game/ProjectSettings/QualitySettings.asset").write_text(quality)
        self.build(TOON, "unity", folder="game/Assets/B", status=2)

    def test_a_map_whose_name_says_directx_is_turned(self):
        Image.new("RGB", (8, 8), LEANING_UP).save("stone_NormalDX.png")
        for engine in ["unity", "urp", "godot"]:
            for model in [TOON, PBR]:
                self.build({**model, "normal": "stone_NormalDX.png"}, engine)
                self.assertEqual(pixel(f"{engine}/m_normal.png")[1], 255 - LEANING_UP[1])

    def test_a_recipe_gets_the_engines_green_unless_it_states_one(self):
        """The height rises toward the bottom, so the surface faces up."""
        for engine in ENGINES:
            self.build({**PBR, "normal": RISING}, engine)
            self.assertEqual(pixel(f"{engine}/m_normal.png")[1] > 128, engine != "unreal", engine)
        said = self.build({**PBR, "normal": {**RISING, "green": "up"}}, "unreal")
        self.assertGreater(pixel("unreal/m_normal.png")[1], 128)
        self.assertIn("green down", said)

    def test_a_finished_normal_map_is_repacked_only_for_the_engines_own_shader(self):
        for engine in ENGINES:
            for green in ["up", "down"]:
                for model in [PBR] if engine == "gltf" else [TOON, PBR]:
                    self.build({**model, "preview": {"green": green}}, engine)
                    ours = engine == "glsl" or (model is TOON and engine != "unreal")
                    kept = ours or (green == "down") == (engine == "unreal")
                    expected = LEANING_UP[1] if kept else 255 - LEANING_UP[1]
                    self.assertEqual(pixel(f"{engine}/m_normal.png")[1], expected, (engine, green))
        Image.new("RGBA", (8, 8), (255, 200, 255, 60)).save("ag.png")
        self.build({**PBR, "normal": "ag.png", "preview": {"layout": "ag"}}, "godot")
        # z = sqrt(1 - (135 / 255)^2 - (145 / 255)^2) = 0.63
        self.assertEqual(pixel("godot/m_normal.png"), (60, 200, 208))

    def test_a_glb_holds_the_maps_and_the_mesh(self):
        settings = {"mesh": "cube", "green": "down", "base-color": "#ff8000"}
        self.build({**PBR, "preview": settings}, "gltf")
        document, image = read_glb("gltf/m.glb")
        (material,) = document["materials"]
        pbr = material["pbrMetallicRoughness"]
        np.testing.assert_allclose(pbr["baseColorFactor"], [1, 0.21586, 0, 1], atol=1e-5)
        self.assertEqual(pixel(image(pbr["baseColorTexture"])), (200, 120, 40))
        self.assertEqual(pixel(image(pbr["metallicRoughnessTexture"])), (51, 102, 204))
        self.assertEqual(material["occlusionTexture"], pbr["metallicRoughnessTexture"])
        self.assertEqual(pixel(image(material["normalTexture"]))[1], 255 - LEANING_UP[1])
        (primitive,) = document["meshes"][0]["primitives"]
        self.assertEqual(document["accessors"][primitive["attributes"]["TANGENT"]]["count"], 24)

    def test_an_albedo_in_the_project_is_used_where_it_is(self):
        self.unity_project()
        Path("scene/art").mkdir(parents=True)
        Path("scene/project.godot").touch()
        for place in ["game/Assets/wall.png", "scene/art/wall.png"]:
            Path(place).write_bytes(Path("albedo.png").read_bytes())
        for model in [TOON, PBR]:
            self.build({**model, "albedo": "game/Assets/wall.png"}, "unity", folder="game/Assets/M")
            textures = properties(read_yaml("game/Assets/M/m.mat")["Material"], "m_TexEnvs")
            guid = textures["_MainTex"]["m_Texture"]["guid"]
            self.assertEqual(assets()[guid], Path("game/Assets/wall.png"))
            self.build({**model, "albedo": "scene/art/wall.png"}, "godot", folder="scene/m")
            links, _ = read_tres("scene/m/m.tres")
            self.assertTrue(links["albedo_map"].samefile("scene/art/wall.png"))
            self.assertEqual(list(Path().glob("**/m_albedo*")), [])
        for engine, folder, other in [
            ("unity", "game/Assets/M", "scene/art/wall.png"),
            ("godot", "scene/m", "game/Assets/wall.png"),
        ]:
            self.build({**PBR, "albedo": other}, engine, folder=folder)
            self.assertEqual(pixel(f"{folder}/m_albedo.png"), (200, 120, 40))

    def test_the_settings_of_such_an_albedo_stay_as_they_are(self):
        Path("project.godot").touch()
        text = '[remap]\n\nimporter="texture"\n\n[params]\n\ncompress/normal_map=1\n'
        Path("albedo.png.import").write_text(text)
        self.build(TOON, "godot")
        self.assertEqual(Path("albedo.png.import").read_text(), text)

    def test_ramps_and_ramp_maps_stay_exact_on_phones_and_in_godot(self):
        material = {**TOON, "tint": "warm-cool", "ramp-map": "rising.png"}
        for engine in ["unity", "urp", "godot"]:
            self.build(material, engine)
        for key in ["ramp", "tint", "ramp-map"]:
            for engine in ["unity", "urp"]:
                importer = read_yaml(f"{engine}/m_{key}.png.meta")["TextureImporter"]
                platforms = {one["buildTarget"]: one for one in importer["platformSettings"]}
                for target in ["Android", "iPhone"]:
                    rgba32 = {"overridden": 1, "textureFormat": 4, "textureCompression": 0}
                    self.assertLessEqual(rgba32.items(), platforms[target].items())
            settings = configparser.ConfigParser()
            settings.read(f"godot/m_{key}.png.import")
            self.assertEqual(settings["params"]["detect_3d/compress_to"], "0")

    def test_a_compressed_ramp_map_does_not_choose_other_rows(self):
        """BC4 would move texels across the rows' borders."""
        self.build({**TOON, "ramp-map": "rising.png"}, "godot", "--format", "dds")
        self.assertIn(gpu_format("godot/m_ramp-map.dds"), [28, 61])  # raw RGBA or red

    def test_the_packed_map_takes_bc7(self):
        for engine, form, bc7 in [("urp", "dds", 98), ("godot", "ktx2", 145), ("glsl", "dds", 98)]:
            self.build(PBR, engine, "--format", form)
            self.assertEqual(gpu_format(f"{engine}/m_packed.{form}"), bc7)
        self.build(PBR, "glsl", "--format", "dds", "--codec", "bc3")
        self.assertEqual(gpu_format("glsl/m_packed.dds"), 77)

    def test_an_astc_normal_map_keeps_y_in_green_for_an_engine(self):
        for engine in ["glsl", "godot"]:
            self.build(PBR, engine, "--format", "ktx2", "--codec", "astc4")
            self.assertNotIn(b"rrrg", Path(f"{engine}/m_normal.ktx2").read_bytes())
            self.assertNotIn(b"ra01", Path(f"{engine}/m_normal.ktx2").read_bytes())
        self.texkit("pack", "normal.png", "--codec", "astc4", "-o", "alone.ktx2")
        self.assertIn(b"ra01", Path("alone.ktx2").read_bytes())

    def test_a_name_stays_one_word_of_a_shader(self):
        for engine, suffix in [
            ("unity", ".shader"),
            ("urp", ".shader"),
            ("godot", ".gdshader"),
            ("glsl", ".vert"),
            ("glsl", ".frag"),
        ]:
            self.build(TOON, engine, name="plain")
            plain = Path(f"{engine}/plain{suffix}").read_text()
            pattern = re.escape(plain).replace("plain", r"[\w .🧱-]+")
            for name in HOSTILE[:-1] if engine == "godot" else [*HOSTILE, NOT_UTF8]:
                self.build(TOON, engine, name=name)
                text = Path(f"{engine}/{name}{suffix}").read_text()
                self.assertTrue(re.fullmatch(pattern, text), (engine, name))

    def test_a_name_stays_whole_in_a_material(self):
        for name in HOSTILE:
            for model in [TOON, PBR]:
                self.build(model, "urp", name=name)
                self.assertEqual(read_yaml(f"urp/{name}.mat")["Material"]["m_Name"], name)
                self.build(model, "godot", name=name, status=2 * ("\\" in name))
                if "\\" in name:  # Godot would take it for the end of a folder's name
                    continue
                links, values = read_tres(f"godot/{name}.tres")
                self.assertEqual(json.loads(values["resource_name"]), name)
                self.assertEqual(links["normal_map"].name, f"{name}_normal.png")
            self.build(PBR, "gltf", name=name)
            self.assertEqual(read_glb(f"gltf/{name}.glb")[0]["materials"][0]["name"], name)
        self.build(PBR, "urp", name=NOT_UTF8)
        self.assertEqual(read_yaml(f"urp/{NOT_UTF8}.mat")["Material"]["m_Name"], "?")


if __name__ == "__main__":
    unittest.main()
