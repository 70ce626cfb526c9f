"""What a material needs of each engine without being told. Numbers are the engines' own enums."""

import configparser
import os
import re
import shutil
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from test_deliveries import PBR, TOON, Building, gpu_format, pixel, read_tres
from unity_files import UNITY_2022, Material, assets, compile_stage, properties, read_yaml, run

from support import data_folder

SHADERS = {"unity": "m.shader", "urp": "m.shader", "godot": "m.gdshader", "glsl": "m.frag"}


def stock(engine):
    saved = read_yaml(f"{engine}/m.mat")["Material"]
    return saved, properties(saved, "m_Floats")


def godot_settings(image):
    settings = configparser.ConfigParser()
    settings.read(f"{image}.import")
    return settings["params"]


class Defaults(Building):
    def setUp(self):
        super().setUp()
        Image.fromarray(np.eye(8, dtype=np.uint8) * 255).save("leaf.png")

    def shader(self, material, engine):
        self.build(material, engine)
        return Path(engine, SHADERS[engine]).read_text()

    def test_an_opacity_is_cut_out_or_blended(self):
        blends = r"Blend SrcAlpha OneMinus|GL_BLEND|ALPHA = (?!.*SCISSOR)"
        for opacity, cut in [("leaf.png", True), ("rising.png", False), (0.4, False)]:
            for engine in SHADERS:
                text = self.shader({**TOON, "opacity": opacity}, engine)
                self.assertEqual("cutoff" in text.lower(), cut, engine)
                self.assertEqual(not re.search(blends, text, re.S), cut, engine)
            for engine in ["unity", "urp", "godot", "unreal"]:
                self.build({**PBR, "opacity": opacity}, engine)
                self.assertEqual(len(pixel(f"{engine}/m_albedo.png")), 4)
            self.assertEqual(stock("unity")[1]["_Mode"], 1 if cut else 2)
            saved, floats = stock("urp")
            self.assertEqual((floats["_AlphaClip"], floats["_Surface"]), (cut, not cut))
            self.assertEqual(saved["m_CustomRenderQueue"], 2450 if cut else 3000)
            self.assertEqual(read_tres("godot/m.tres")[1]["transparency"], "2" if cut else "1")
        self.assertEqual(pixel("godot/m_albedo.png")[3], 102)

    def test_alpha_and_sides_are_followed_when_stated(self):
        for sides, alpha in [("one", "cutout"), ("two", "opaque")]:
            stated = {"opacity": "rising.png", "preview": {"sides": sides, "alpha": alpha}}
            for engine in SHADERS:
                text = self.shader(TOON | stated, engine)
                both = re.search("Cull Off|cull_disabled|GL_CULL_FACE off", text)
                self.assertEqual(bool(both), sides == "two")
                self.assertEqual("cutoff" in text.lower(), alpha == "cutout")
            for engine in ["urp", "godot"]:
                self.build(PBR | stated, engine)
            self.assertEqual(stock("urp")[1]["_Cull"], 0 if sides == "two" else 2)
            self.assertEqual("cull_mode" in read_tres("godot/m.tres")[1], sides == "two")
        self.assertIn("back faces", self.build(PBR | stated, "unity"))

    def test_unity_keeps_a_cut_outs_coverage_in_its_mips(self):
        for preview, threshold in [({"cutout": 0.25}, 0.25), ({}, 0.5)]:
            self.build({**TOON, "opacity": "leaf.png", "preview": preview}, "urp")
            mips = read_yaml("urp/m_albedo.png.meta")["TextureImporter"]["mipmaps"]
            self.assertEqual(mips["mipMapsPreserveCoverage"], 1)
            self.assertEqual(mips["alphaTestReferenceValue"], threshold)

    def test_a_map_that_needs_alpha_keeps_it(self):
        material = {**PBR, "roughness": 0.9, "opacity": "leaf.png"}
        self.build(material, "urp", "--format", "jpeg")
        self.assertAlmostEqual(pixel("urp/m_packed.png")[3], 25.5, delta=1)
        self.assertEqual(len(pixel("urp/m_albedo.png")), 4)
        self.build(material, "urp", "--format", "dds", "--codec", "bc1")
        formats = [gpu_format(f"urp/m_{key}.dds") for key in ["packed", "albedo", "normal"]]
        self.assertEqual(formats, [98, 99, 71])  # BC7, its sRGB form, and BC1

    def test_only_maps_that_are_used_are_written(self):
        material = {**PBR, "mask": "rising.png", "height": "rising.png"}
        for engine in ["unity", "urp", "godot"]:
            self.build(material, engine)
            written = sorted(path.stem for path in Path(engine).glob("*.png"))
            self.assertEqual(written, ["m_albedo", "m_normal", "m_packed"])
            self.build({**material, "preview": {"parallax": 0.03}}, engine)
        for engine in ["unity", "urp"]:
            saved, floats = stock(engine)
            guid = properties(saved, "m_TexEnvs")["_ParallaxMap"]["m_Texture"]["guid"]
            self.assertEqual(assets()[guid], Path(engine, "m_height.png"))
            self.assertIn("_PARALLAXMAP", saved["m_ValidKeywords"])
            self.assertEqual(floats["_Parallax"], 0.03)
        links, values = read_tres("godot/m.tres")
        self.assertEqual(links["height_map"].name, "m_height.png")
        self.assertEqual((values["heightmap_enabled"], values["heightmap_scale"]), ("true", "3.0"))

    def test_a_material_pays_nothing_for_a_term_that_it_lacks(self):
        for engine in SHADERS:
            text = re.sub("//.*", "", self.shader(TOON, engine))
            self.assertNotRegex(text, r"(?i)\brim|_rim|matcap|outline|shade_|_shadec|shift")
        self.assertEqual(list(Path("godot").glob("*outline*")), [])

    def test_unity_keeps_pixel_art_sharp(self):
        self.build({**TOON, "preview": {"filter": "nearest"}}, "urp")
        importer = read_yaml("urp/m_albedo.png.meta")["TextureImporter"]
        self.assertEqual(importer["textureSettings"]["filterMode"], 0)

    @unittest.skipUnless(os.environ.get("TEXKIT_TEST_DATA"), "needs Khronos's samples")
    def test_a_meshs_wrapping_second_uvs_and_colours_compile(self):
        for mesh in ["TextureSettingsTest", "MultiUVTest", "VertexColorTest"]:
            source = shutil.copy(data_folder() / f"meshes/khronos/{mesh}.glb", ".")
            material = {"mesh": source, "preview": {"model": "toon", "outline": "1%"}}
            for engine in ["glsl", "unity", "urp"]:
                self.build(material, engine, name=mesh)
        texts = {file: file.read_text() for file in sorted(Path().glob("*/*.frag"))}
        for word in ["folded(", "second_uv)", "vertex_color.rgb"]:
            name = next(file.stem for file in texts if word in texts[file])
            run("glslangValidator", "-l", f"glsl/{name}.vert", f"glsl/{name}.frag")
            for engine in ["unity", "urp"]:
                built = Material(f"{engine}/{name}.mat", linear=True)
                hlsl = built.hlsl("Outline", [0, 1, 0], [1, 1, 1])
                for stage, entry in built.passes["Outline"].entries.items():
                    compile_stage(hlsl, stage, entry, [f"UNITY_VERSION={UNITY_2022}"])

    def test_unlit_reads_only_colour(self):
        for engine in SHADERS:
            text = self.shader({**TOON, "preview": {"model": "unlit"}}, engine)
            self.assertNotIn("direct_light", text)
            self.assertEqual(list(Path(engine).glob("m_[nrp]*")), [])

    def test_green_is_turned_over_once(self):
        Image.radial_gradient("L").save("dome.png")
        self.texkit("normal", "dome.png", "--depth", "20%", "--green", "down", "-o", "down.png")
        for engine, extension, flip in [
            ("urp", "meta", "  bumpmap:\n    flipGreenChannel: 1\n"),
            ("godot", "import", "process/normal_map_invert_y=true\n"),
        ]:
            for model in [TOON, PBR]:
                settings = Path(f"{engine}/m_normal.png.{extension}")
                settings.unlink(missing_ok=True)
                self.build(model, engine)
                settings.write_text(settings.read_text() + flip)
                self.build({**model, "normal": "down.png", "preview": {"green": "down"}}, engine)
                self.assertIn(flip.replace("1", "0").replace("true", "false"), settings.read_text())

    def test_godot_turns_lost_bumps_into_roughness(self):
        Path("project.godot").touch()
        self.build(PBR, "godot")
        settings = godot_settings("godot/m_packed.png")
        self.assertEqual(settings["roughness/mode"], "3")  # green
        self.assertEqual(settings["roughness/src_normal"], '"res://godot/m_normal.png"')
        self.build(PBR, "godot", "--check")

    def test_unity_finds_an_astc_normals_x_in_red_and_in_alpha(self):
        Image.new("RGB", (8, 8), (60, 200, 208)).save("lean.png")
        self.texkit("pack", "lean.png", "--codec", "astc4", "--engine", "unity", "-o", "n.ktx2")
        self.texkit("convert", "n.ktx2", "--role", "data", "-o", "n.png")
        np.testing.assert_allclose(pixel("n.png"), (60, 200, 208, 60), atol=1)

    def test_a_unity_material_cannot_link_ktx2(self):
        self.assertIn("png or dds", self.build(PBR, "urp", "--format", "ktx2", status=2))
        self.assertEqual(list(Path("urp").glob("m*")), [])


unittest.main()
