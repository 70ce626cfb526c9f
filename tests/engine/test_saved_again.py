"""Files that an engine saved again, or that were cut off. The rewriting follows real files."""

import json
import os
import re
import unittest
from pathlib import Path

from PIL import Image

from support import TestCase, data_folder


class CutOff(TestCase):
    def assert_untouched(self, settings, text):
        Path(settings).write_bytes(text)
        engine = ENGINE_OF[Path(settings).suffix[1:]]
        result = self.texkit("check", "r_ramp.png", "--fix", "--engine", engine, status=1)
        self.assertIn(b"import-unreadable", result.stdout + result.stderr, text)
        self.assertEqual(Path(settings).read_bytes(), text)

    def test_our_own_meta(self):
        self.texkit("ramp", "warm-cool", "-o", "r_ramp.png")
        self.texkit("mask", "r_ramp.png", "-o", "m.png", "--engine", "unity")
        whole = Path("m.png.meta").read_bytes()
        for size in range(whole.index(b"enableMipMap"), whole.index(b"overridden"), 13):
            self.assert_untouched("r_ramp.png.meta", whole[:size])

    @unittest.skipUnless(os.environ.get("TEXKIT_TEST_DATA"), "needs real files")
    def test_the_engines_own_files(self):
        self.texkit("ramp", "warm-cool", "-o", "r_ramp.png")
        for kind, first, last in [
            ("meta", b"serializedVersion", b"userData"),
            ("import", b"type=", b"detect_3d"),
        ]:
            whole = min(data_folder().glob(f"gradients/*/*.png.{kind}")).read_bytes()
            for size in range(whole.index(first), whole.index(last), 97):
                self.assert_untouched(f"r_ramp.png.{kind}", whole[:size])
            Path(f"r_ramp.png.{kind}").write_bytes(whole.rstrip())
            self.texkit("ramp", "warm-cool", "-o", "r_ramp.png", "--engine", ENGINE_OF[kind])
            Path(f"r_ramp.png.{kind}").unlink()


ENGINE_OF = {"meta": "unity", "import": "godot"}


class Names(TestCase):
    def test_a_name_that_is_not_utf8_gives_no_tres(self):
        name = os.fsdecode(b"caf\xe9")
        Path(f"{name}.json").write_text('{"ramp": "warm-cool"}')
        result = self.texkit("build", f"{name}.json", "-o", "out", "--engine", "godot", status=2)
        self.assertIn(b"UTF-8", result.stderr)
        self.assertEqual(list(Path().glob("out/*.tres")), [])


def saved_by_unity(text):
    head, _, version = text.partition("--- !u!114")
    head = re.sub(r'm_Name: "(.*)"', r"m_Name: \1\n  m_Parent: {fileID: 0}", head)
    head = re.sub(r"(\d)\.0\b", r"\1", head).replace(", type: 3}", ",\n          type: 3}")
    head = head.replace("    m_Floats:\n", UNITYS_KEYS) + "  m_AllowLocking: 1\n"
    first = f"--- !u!114{version}".replace("version: 7", "version: 9") if version else ""
    return head.replace("--- !u!21", first + "--- !u!21").replace("\n", "\r\n")


UNITYS_KEYS = """    - _DetailMask:
        m_Texture: {fileID: 0}
        m_Scale: {x: 1, y: 1}
        m_Offset: {x: 0, y: 0}
    m_Ints: []
    m_Floats:
    - _AddPrecomputedVelocity: 0
    - _GlossyReflections: 0.25
"""


def saved_by_godot(text):
    text = text.replace("format=3]", 'load_steps=4 format=3 uid="uid://c4a"]')
    text = re.sub(r'path="(.*)" id="', r'uid="uid://b7" path="res://out/\1" id="1_', text)
    text = re.sub(r"(\d)\.0(?=[,)])", r"\1", text.replace('ExtResource("', 'ExtResource("1_'))
    text = re.sub(r"uv1_offset = Vector3\(0, 0, 0\)\n|normal_scale = 1.0\n", "", text)
    link = '[ext_resource type="Script" path="res://mine.gd" id="2_mine"]\n\n[resource]'
    return (
        text.replace("\n[resource]", link) + 'render_priority = 3\nscript = ExtResource("2_mine")\n'
    )


class SavedAgain(TestCase):
    def write(self, model, bump):
        preview = {"model": model, "bump-scale": bump, "base-color": "#c08040"}
        Path("m.json").write_text(
            json.dumps({"normal": {"make": "normal", "input": "h.png"}, "preview": preview})
        )

    def each(self):
        Path("project.godot").touch()
        Image.radial_gradient("L").resize((16, 16)).save("h.png")
        for engine, file, save, theirs in [
            ("urp", "out/m.mat", saved_by_unity, ["_GlossyReflections: 0.25"]),
            ("unity", "out/m.mat", saved_by_unity, ["m_AllowLocking: 1"]),
            ("godot", "out/m.tres", saved_by_godot, ["uid://c4a", "mine.gd", "priority = 3"]),
        ]:
            for model in ["toon", "pbr"]:
                self.flags = ["build", "m.json", "-o", "out", "--engine", engine]
                self.write(model, 0.75)
                Path(file).unlink(missing_ok=True)
                self.texkit(*self.flags)
                Path(file).write_bytes(save(Path(file).read_text()).encode())
                yield model, Path(file), theirs

    def test_saving_is_no_edit_and_their_keys_outlive_a_change(self):
        for model, file, theirs in self.each():
            saved = file.read_bytes()
            self.texkit(*self.flags, "--check")
            self.texkit(*self.flags)
            self.assertEqual(file.read_bytes(), saved)
            for bump in [0.375, 0.625]:
                self.write(model, bump)
                self.texkit(*self.flags)
                for expected in [*theirs, str(bump)]:
                    self.assertIn(expected, file.read_text())
                self.assertNotRegex(file.read_text(), r"[sS]cale\W+0\.75")
                self.texkit(*self.flags, "--check")

    def test_a_choice_of_global_illumination_outlives_a_change(self):
        for model, file, _ in self.each():
            if b"m_DoubleSidedGI: 0" in file.read_bytes():
                file.write_bytes(file.read_bytes().replace(b"SidedGI: 0", b"SidedGI: 1"))
                self.write(model, 0.5)
                self.texkit(*self.flags)
                self.assertIn("m_DoubleSidedGI: 1", file.read_text())

    def test_a_changed_value_is_an_edit(self):
        for _, file, _ in self.each():
            saved = file.read_bytes()
            for edited in [
                saved.replace(b" 0.75", b" 0.7", 1),
                re.sub(rb"out/m_normal|2800000, guid: \w{8}", rb"\g<0>0", saved),
            ]:
                file.write_bytes(edited)
                self.assertIn(file.name.encode(), self.texkit(*self.flags, status=2).stderr)
                self.assertEqual(file.read_bytes(), edited)


unittest.main()
