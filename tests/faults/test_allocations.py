"""Fails each allocation of each command in turn. Under AddressSanitizer this finds leaks too."""

import itertools
import json
import os
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from faults import contents, injecting, save_noise
from gltf_files import Gltf

from support import SANITIZED, SOURCE, TEXKIT, TestCase

# AddressSanitizer aborts if an allocation fails while it starts a thread.
THREADS = "1" if SANITIZED else "2"
# It is also slow to start, so past the first hundred it fails only every fifth allocation.
STRIDE = 5 if SANITIZED else 1
MATERIAL = {
    "albedo": "in.png",
    "ramp": {"stops": ["navy", "white"], "width": 8},
    "mask": {"levels": "auto"},
    "normal": {"height-map": "in.png"},
    "preview": {"size": 8},
    "engine": "godot",
}
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


@unittest.skipIf(os.environ.get("TEXKIT_SANITIZE") == "thread", "TSan must own malloc")
class Allocations(TestCase):
    def setUp(self):
        super().setUp()
        save_noise("in.png", 32)

    def run_failing(self, command, index):
        shutil.rmtree("out", ignore_errors=True)
        result = subprocess.run(
            [TEXKIT, *shlex.split(command), "--threads", THREADS],
            capture_output=True,
            env=injecting(FAIL_ALLOCATION=index),
            timeout=60,
            check=False,
        )
        return result, contents("out")

    def sweep(self, command):
        """A run either gets by and is right, or blames memory and leaves only whole files."""
        expected, whole = self.run_failing(command, 0)
        self.assertIn(expected.returncode, (0, 1), expected.stderr)
        for index in itertools.chain(range(1, 100), itertools.count(100, STRIDE)):
            result, files = self.run_failing(command, index)
            if b"[allocation reached]" not in result.stderr:
                self.assertGreater(index, 2)
                return
            with self.subTest(command, allocation=index, said=result.stderr[:1500]):
                if result.returncode == 2:
                    self.assertIn(b"memory", result.stderr)
                    made = {name: data for name, data in files.items() if ".texkit/" not in name}
                    self.assertTrue(made.items() <= whole.items())
                else:
                    self.assertEqual(result.returncode, expected.returncode)
                    self.assertEqual(result.stdout, expected.stdout)
                    self.assertTrue(files == whole)

    def test_formats(self):
        for name in "a.jpg", "a.tga", "a.bmp", "a.dds", "a.ktx2":
            self.sweep(f"convert in.png --role color -o out/{name}")
            self.texkit("convert", "in.png", "--role", "color", "-o", name)
            self.sweep(f"info {name}")
        for name in "a.psd", "a.tif", "interlaced.png":
            subprocess.run(["convert", "in.png", "-interlace", "png", name], check=True)
            self.sweep(f"info {name}")
        self.sweep("convert in.png --role color --codec bc7 --compression zstd -o out/a.ktx2")
        save_noise("large.png", 520, compress_level=1)
        self.sweep("mask large.png -o out/a.png --json")

    def test_maps(self):
        self.sweep("mask in.png --blur 2 --levels auto --key red=1 -o out/a.png --engine unity")
        self.sweep("mask in.png --source joints -o out/a.png")
        self.sweep("normal in.png --blur 1 -o out/a.dds")
        self.sweep("pack in.png --from-green auto --layout ag -o out/a.png")
        self.sweep("blend in.png in.png --tile 2,2 -o out/a.png")
        self.sweep("channels -r in.png:g -g 1 -b in.png:r:invert -o out/a.png")
        self.sweep("convert in.png --resize 9x9 -o out/a.png")

    def test_meanings(self):
        sprite = "-size 32x32 xc:none -fill green -draw 'rectangle 8,8 24,24' PNG32:leaf.png"
        subprocess.run(["convert", *shlex.split(sprite)], check=True)
        self.sweep("convert leaf.png --resize 8 -o out/a.dds")
        self.sweep("mask leaf.png --levels auto -o out/a.png")
        subprocess.run(["convert", "-size", "512x1100", "xc:#8080ff", "PNG24:tall.png"], check=True)
        self.sweep("pack tall.png --green down -o out/a.png")
        rough = {"normal": "in.png", "roughness": 0.2, "format": "dds", "preview": False}
        Path("m.json").write_text(json.dumps(rough))
        self.sweep("build m.json -o out --engine unreal")

    def test_relief(self):
        self.texkit("normal", "in.png", "-o", "normal.png")
        self.sweep("height normal.png --source normal --green up -o out/a.png")
        self.sweep("occlusion in.png -o out/a.png")
        self.sweep("curvature normal.png --green up -o out/a.png")
        self.sweep("tile in.png normal.png --flatten -o out/")

    def test_ramps(self):
        self.sweep("ramp warm-cool -o out/a.png")
        self.sweep("ramp 'linear-gradient(red, blue)' -o out/a.json")
        self.texkit("ramp", "linear-gradient(red, blue)", "-o", "ramp.png")
        self.sweep("ramp ramp.png -o out/a.json")
        self.texkit("convert", "ramp.png", "-o", "ramp.tga")
        self.sweep("ramp ramp.tga -o out/a.png")
        Path("a.ggr").write_text("GIMP Gradient\n1\n0 .3 1 1 0 0 1 0 0 1 1 2 0\n")
        self.sweep("ramp a.ggr -o out/a.png")
        self.sweep("ramp in.png --from-colors 3 -o out/a.json")

    def test_preview(self):
        self.sweep("preview --albedo in.png --normal in.png --ramp in.png --size 8 -o out/a.png")
        self.sweep("preview --size 8 --vs gloss=5 -o out/a.png")
        self.sweep(
            "preview --size 8 --mesh cube --outline 1% --shadows --opacity 0.5 --matcap skin"
            " -o out/a.png"
        )
        Path("a.obj").write_text(TRIANGLE)
        self.sweep("preview --mesh a.obj --albedo in.png --normal in.png --size 8 -o out/a.png")
        # glibc leaks a few bytes if it cannot load a locale, which drawing asks for.
        if not SANITIZED:
            self.sweep("preview --size 8 --display blocks")

    def test_checking(self):
        self.sweep("check in.png --role normal")
        self.sweep("diff in.png in.png -o out/a.png")

    def test_build(self):
        Path("wall.json").write_text(json.dumps(MATERIAL))
        self.sweep("build wall.json -o out --depfile out/wall.d")

    def test_a_set_from_import_to_gltf_and_back(self):
        os.mkdir("set")
        for name in "Color", "Roughness":
            shutil.copy("in.png", f"set/wall_{name}.png")
        self.sweep("import set -o out")
        material = {"albedo": "wall_Color.png", "metallic": 1, "preview": {"mesh": "cube"}}
        Path("set/wall.json").write_text(json.dumps(material))
        self.sweep("build set --engine gltf --no-preview -o out")
        self.texkit("build", "set", "--engine", "gltf", "--no-preview", "-o", "built")
        self.sweep("preview built/wall.glb --environment none --size 8 -o out/a.png")

    def test_a_model_from_import_to_gltf(self):
        model = Gltf()
        model.part({"normalTexture": model.texture([[(128, 128, 255)]])}, COLOR_0=[(1, 0, 0)] * 4)
        self.sweep(f"import {model.save()} -o out")
        self.texkit("import", "m.gltf")
        self.sweep("build m.json --engine gltf --no-preview -o out")

    def test_baking(self):
        Path("a.obj").write_text(TRIANGLE + "v 0 0 1\nf 2/2 1/1 4/3\n")
        maps = "normal,curvature,height,position,id,albedo"
        self.sweep(f"bake a.obj --bevel 9% --map {maps} --size 8 -o out")
        for kind, name in ("ply", "little"), ("stl", "text"):
            shutil.copy(SOURCE / "tests/fuzz/corpus" / kind / name, f"a.{kind}")
            self.sweep(f"info a.{kind}")

    def test_layers(self):
        Path("a.obj").write_text(TRIANGLE)
        Path("coat.json").write_text('{"roughness": "in.png", "projection": "triplanar"}')
        layer = {"material": "coat.json", "where": "top", "amount": 0.5}
        model = {"mesh": "a.obj", "size": 8, "roughness": 0, "layers": [layer]}
        Path("worn.json").write_text(json.dumps(model))
        self.sweep("build worn.json -o out --no-preview")

    def test_a_model(self):
        faces = "usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 3/3 2/2 1/1\n"
        Path("two.obj").write_text("mtllib two.mtl\n" + TRIANGLE[: TRIANGLE.index("f")] + faces)
        Path("two.mtl").write_text("newmtl a\nmap_Kd in.png\nnewmtl b\nmap_Kd in.png\n")
        Path("b.json").write_text('{"preview": {"gloss": 3}}')
        model = {"mesh": "two.obj", "parts": {"b": "b.json"}, "preview": {"size": 8}}
        Path("two.json").write_text(json.dumps(model))
        self.sweep("build two.json -o out --engine unity")


if __name__ == "__main__":
    unittest.main()
