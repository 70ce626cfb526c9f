"""Unity's .meta and Godot's .import files, read back by PyYAML and configparser."""

import configparser
import json
import shutil
import unittest
from pathlib import Path

import yaml
from PIL import Image

from support import TestCase

GUID = "0123456789abcdef0123456789abcdef"
USERS_META = f"""fileFormatVersion: 2
guid: {GUID}
TextureImporter:
  serializedVersion: 4
  mipmaps:
    enableMipMap: 1
    sRGBTexture: 0
  maxTextureSize: 4096
  textureSettings:
    filterMode: 0
    wrapMode: 0
  nPOTScale: 1
  textureType: 8
  platformSettings:
  - buildTarget: Android
    maxTextureSize: 32
    textureCompression: 2
  - buildTarget: DefaultTexturePlatform
    maxTextureSize: 32
    textureCompression: 1
  userData: 'nPOTScale: 1

    nPOTScale: 2'
"""
USERS_IMPORT = """[remap]

importer="texture"
uid="uid://abc"

[params]

compress/mode=2
compress/lossy_quality=0.25
mipmaps/generate=true

"""


def meta(image):
    return yaml.load(Path(f"{image}.meta").read_text(), yaml.BaseLoader)


def importer(image):
    return meta(image)["TextureImporter"]


def godot(image):
    settings = configparser.ConfigParser()
    settings.read(f"{image}.import")
    return settings


class ImportSettings(TestCase):
    def ramp(self, output, engine, *flags, status=0):
        return self.texkit(
            "ramp", "warm-cool", "-o", output, "--engine", engine, *flags, status=status
        )

    def derive(self, command, engine, *flags):
        Image.new("L", (5000, 4)).save("in.png")
        self.texkit(command, "in.png", "-o", "out.png", "--engine", engine, *flags)

    def test_a_unity_ramp_is_clamped_and_left_exact(self):
        self.ramp("r.png", "unity")
        settings = importer("r.png")
        self.assertEqual([settings["textureSettings"]["wrap" + axis] for axis in "UV"], ["1", "1"])
        self.assertEqual(settings["mipmaps"], {"enableMipMap": "0", "sRGBTexture": "1"})
        self.assertEqual(settings["nPOTScale"], "0")
        self.assertEqual(settings["platformSettings"][0]["textureCompression"], "0")
        self.ramp("r.png", "unity", "--encoding", "linear")
        self.assertEqual(importer("r.png")["mipmaps"]["sRGBTexture"], "0")

    def test_unity_data_is_linear_and_only_rgb_is_a_normal_map(self):
        for command, flags, kind in [
            ("normal", [], "1"),
            ("normal", ["--layout", "ag"], "0"),
            ("normal", [], "1"),
            ("mask", [], "0"),
        ]:
            self.derive(command, "unity", *flags)
            settings = importer("out.png")
            self.assertEqual(settings["textureType"], kind)
            self.assertEqual(settings["mipmaps"]["sRGBTexture"], "0")
            self.assertEqual(settings["platformSettings"][0]["maxTextureSize"], "8192")

    def test_guids_differ_by_place_and_come_back_in_another_checkout(self):
        guids = []
        for project in ["one", "two"]:
            Path(project, "ProjectSettings").mkdir(parents=True)
            paths = [f"{project}/Assets/{name}.png" for name in ["a/r", "b/r", "a/s"]]
            for path in paths:
                self.ramp(path, "unity")
            guids.append([meta(path)["guid"] for path in paths])
            shutil.rmtree(project)
        self.assertEqual(guids[0], guids[1])
        self.assertEqual(len(set(guids[0])), 3)
        self.assertRegex(guids[0][0], "^[0-9a-f]{32}$")

    def test_a_moved_asset_keeps_its_guid_to_itself(self):
        Path("ProjectSettings").mkdir()
        Path("Assets/old").mkdir(parents=True)
        places = ["Assets/a/renamed.png", "Assets/old/r.png"]
        for place in places:
            self.ramp("Assets/a/r.png", "unity")
            Path("Assets/a/r.png.meta").rename(f"{place}.meta")
        self.ramp("Assets/a/r.png", "unity")
        self.assertEqual(len({meta(path)["guid"] for path in [*places, "Assets/a/r.png"]}), 3)

    def test_an_existing_meta_changes_only_in_our_lines(self):
        expected = USERS_META
        for old, new in [
            ("enableMipMap: 1", "enableMipMap: 0"),
            ("sRGBTexture: 0", "sRGBTexture: 1"),
            ("wrapMode: 0", "wrapMode: 1"),
            ("  nPOTScale: 1", "  nPOTScale: 0"),
            ("32\n    textureCompression: 1", "256\n    textureCompression: 0"),
        ]:
            expected = expected.replace(old, new)
        for ending in ["\n", "\r\n"]:
            Path("r.png.meta").write_bytes(USERS_META.replace("\n", ending).encode())
            self.ramp("r.png", "unity")
            self.assertEqual(
                Path("r.png.meta").read_bytes(), expected.replace("\n", ending).encode()
            )

    def test_a_ramp_is_uncompressed_on_phones_too(self):
        def formats():
            return {
                entry["buildTarget"]: (entry["textureFormat"], entry["textureCompression"])
                for entry in importer("r.png")["platformSettings"]
                if entry["overridden"] == "1"
            }

        rgba32 = {"Android": ("4", "0"), "iPhone": ("4", "0")}
        self.ramp("r.png", "unity")
        self.assertEqual(formats(), rgba32)
        settings = Path("r.png.meta")
        exact = "textureFormat: 4\n    textureCompression: 0"
        astc = "textureFormat: 50\n    textureCompression: 1"
        settings.write_text(settings.read_text().replace(exact, astc))
        self.ramp("r.png", "unity")
        self.assertEqual(formats(), rgba32)

    def test_a_meta_from_before_unity_5_5_keeps_its_own_keys(self):
        text = (
            f"fileFormatVersion: 2\nguid: {GUID}\nTextureImporter:\n  serializedVersion: 2\n"
            "  mipmaps:\n    enableMipMap: 0\n    linearTexture: {linear}\n"
            "  textureFormat: {usual}\n  textureSettings:\n    wrapMode: 1\n  nPOTScale: 0\n"
            "  buildTargetSettings:\n  - buildTarget: iPhone\n    textureFormat: {phone}\n"
        )
        Path("r.png.meta").write_text(text.format(linear=1, usual=-1, phone=32))
        self.ramp("r.png", "unity")
        self.assertEqual(Path("r.png.meta").read_text(), text.format(linear=0, usual=-3, phone=-3))

    def test_a_sparse_meta_is_completed(self):
        for rest in ["", "\nTextureImporter:\n  platformSettings: []\n  userData: mine"]:
            Path("r.png.meta").write_text(f"fileFormatVersion: 2\nguid: {GUID}{rest}")
            self.ramp("r.png", "unity")
            self.assertEqual(meta("r.png")["guid"], GUID)
            settings = importer("r.png")
            self.assertEqual(settings["textureSettings"]["wrapU"], "1")
            self.assertEqual(settings["platformSettings"][0]["textureCompression"], "0")
        self.assertEqual(settings["userData"], "mine")

    def test_a_damaged_meta_is_named_and_left_alone(self):
        for text, cause in [
            ("notes", b"no guid"),
            (f"<<<<<<< a\nguid: {GUID}\n=======\n", b"merge conflict"),
        ]:
            Path("r.png.meta").write_text(text)
            self.assertIn(cause, self.ramp("r.png", "unity", status=2).stderr)
            self.assertEqual(Path("r.png.meta").read_text(), text)

    def test_unity_takes_dds_as_it_is(self):
        self.assertEqual(self.ramp("r.dds", "unity").stderr, b"")
        upright = Path("r.dds").read_bytes()
        self.assertIn(b"is ignored", self.ramp("r.dds", "unity", "--flip-rows").stderr)
        self.assertEqual(Path("r.dds").read_bytes(), upright)
        self.assertEqual(meta("r.dds")["IHVImageFormatImporter"]["textureSettings"]["wrapU"], "1")

    def test_a_godot_ramp_stays_lossless(self):
        Path("old.png.import").write_text(USERS_IMPORT)
        for image in ["new.png", "old.png"]:
            self.ramp(image, "godot")
            params = godot(image)["params"]
            self.assertEqual(params["compress/mode"], "0")
            self.assertEqual(params["mipmaps/generate"], "false")
            self.assertEqual(params["detect_3d/compress_to"], "0")
        self.assertEqual(params["compress/lossy_quality"], "0.25")
        self.assertEqual(godot("old.png")["remap"]["uid"], '"uid://abc"')

    def test_godot_may_repack_only_rgb_normal_maps(self):
        for layout, mode in [("rgb", "1"), ("ag", "2")]:
            self.derive("normal", "godot", "--layout", layout)
            self.assertEqual(godot("out.png")["params"]["compress/normal_map"], mode)
            self.assertEqual(godot("out.png")["params"]["process/fix_alpha_border"], "false")

    def write_dome(self, *flags):
        Image.radial_gradient("L").save("in.png")
        self.texkit("normal", "in.png", "--depth", "20%", "-o", "n.png", *flags)

    def codes(self, status):
        (entry,) = json.loads(self.texkit("check", "n.png", "--json", status=status).stdout)[
            "files"
        ]
        return [item["code"] for item in entry["findings"] if item["code"] != "normal-seam"]

    def test_flipping_green_is_right_only_for_a_green_down_map(self):
        for engine, file, flip in [
            ("unity", "n.png.meta", "  bumpmap:\n    flipGreenChannel: 1\n"),
            ("godot", "n.png.import", "process/normal_map_invert_y=true\n"),
        ]:
            self.write_dome("--green", "down", "--engine", engine)
            settings = Path(file)
            settings.write_text(settings.read_text() + flip)
            self.assertEqual(self.codes(0), [])
            self.texkit("check", "n.png", "--fix", "--engine", engine)
            self.texkit("convert", "n.png", "-o", "n.png", "--engine", engine)
            self.assertIn(flip, settings.read_text())
            self.write_dome()
            self.assertEqual(self.codes(1), ["import-green"])
            self.texkit("check", "n.png", "--fix", "--engine", engine)
            self.assertIn(flip.replace("1", "0").replace("true", "false"), settings.read_text())
            settings.unlink()

    def test_unity_must_not_take_normals_for_heights(self):
        self.write_dome("--engine", "unity")
        settings = Path("n.png.meta")
        settings.write_text(settings.read_text() + "  bumpmap:\n    convertToNormalMap: 1\n")
        self.assertEqual(self.codes(1), ["import-from-heights"])
        self.texkit("check", "n.png", "--fix", "--engine", "unity")
        self.assertEqual(importer("n.png")["bumpmap"], {"convertToNormalMap": "0"})

    def test_glsl_has_no_settings(self):
        self.ramp("r.png", "glsl")
        self.assertEqual([path.name for path in Path().iterdir()], ["r.png"])


unittest.main()
