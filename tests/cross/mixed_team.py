"""This machine's texkit and another system's make the same things, and accept each other's."""

import json
import shutil
import unittest
from pathlib import Path

import numpy
from foreign import TestCase
from PIL import Image

# No maths library has a say in these, so even the last bit agrees.
EXACT = [
    "convert albedo.png -o out.png",
    "convert photo.jpg -o out.png",
    "convert albedo.png -o out.tga",
    "convert albedo.png --codec bc1 --role data -o out.dds",
    "convert albedo.png --codec bc7 -o out.dds",
    "convert albedo.png --codec bc5 -o out.dds",
    "normal height.png --depth 2% -o out.png",
]
WITHIN_ONE = [
    "convert albedo.png --resize 70x50 -o out.png",
    "ramp sunset -o out.png",
    "mask albedo.png --source joints -o out.png",
    "normal height.png --blur 1.5px -o out.png",
    "preview wall.json --size 128 -o out.png",
    "preview wall.json --size 128 --model pbr --mesh torus -o out.png",
    "height albedo.png --bits 8 -o out.png",
    "occlusion height.png -o out.png",
    "tile albedo.png -o out.png",
]
MATERIAL = {
    "albedo": "albedo.png",
    "ramp": "dusk.json",
    "mask": {"levels": "auto"},
    "normal": {"height-map": "height.png", "depth": "2%"},
    "preview": {"size": 64},
}


def pixels(path):
    if path.endswith(".dds"):  # the blocks themselves must agree
        return numpy.fromfile(path, numpy.uint8).astype(int)
    with Image.open(path) as image:
        return numpy.asarray(image).astype(int)


def give_windows_line_ends(folder):
    """As Git does on Windows, to every file without a NUL."""
    for path in Path(folder).rglob("*"):
        if path.is_file() and b"\0" not in (content := path.read_bytes()):
            path.write_bytes(content.replace(b"\n", b"\r\n"))


class MixedTeam(TestCase):
    def setUp(self):
        super().setUp()
        self.texkit("ramp", "warm-cool", "-o", "dusk.json")
        Path("wall.json").write_text(json.dumps(MATERIAL, indent=2))

    def test_pixels_agree(self):
        self.texkit("convert", "albedo.png", "-o", "photo.jpg")
        for job in EXACT + WITHIN_ONE:
            with self.subTest(job):
                *arguments, output = job.split()
                self.texkit(*arguments, f"ours-{output}")
                self.foreign(*arguments, output)
                difference = numpy.abs(pixels(output) - pixels(f"ours-{output}"))
                self.assertLessEqual(difference.max(), 0 if job in EXACT else 1)

    def test_a_build_is_current_whoever_made_it_and_wherever_it_lies(self):
        build = ["build", "wall.json", "-o", "Assets/Wall", "--engine", "unity"]
        for name, maker in [("ours", self.texkit), ("theirs", self.foreign)]:
            with self.subTest(name):
                shutil.copytree(".", name, ignore=shutil.ignore_patterns("ours*", "theirs*"))
                Path(name, "ProjectSettings").mkdir()
                maker(*build, cwd=name)
                clone = shutil.copytree(name, f"{name}-clone")
                give_windows_line_ends(clone)
                for checker in [self.texkit, self.foreign]:
                    checker(*build, "--check", cwd=name)
                    checker(*build, "--check", cwd=clone)
                self.texkit("convert", "height.png", "-o", f"{clone}/albedo.png")
                self.foreign(*build, "--check", cwd=clone, status=1)
        for ours in Path("ours/Assets/Wall").glob("wall*"):
            if ours.suffix != ".png":
                theirs = Path("theirs/Assets/Wall", ours.name)
                self.assertEqual(theirs.read_bytes(), ours.read_bytes(), ours.name)


unittest.main()
