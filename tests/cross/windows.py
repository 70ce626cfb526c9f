"""The zip, unpacked in a folder with a Chinese name and run under Wine."""

import fcntl
import json
import os
import pty
import re
import select
import shlex
import shutil
import struct
import subprocess
import tempfile
import termios
import time
import unittest
import zipfile
from pathlib import Path

import foreign

from support import SOURCE

BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n?)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PATIENCE_SECONDS = 120


def on_drive(path):
    """Wine shows the whole file system as Z:."""
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


class Console:
    """A command on a pseudo-terminal, which Wine turns into a console."""

    def __init__(self, test, command):
        self.test = test
        self.shown = b""
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 200, 0, 0))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", "--wait", *command], stdin=theirs, stdout=theirs, stderr=theirs
        )
        os.close(theirs)
        test.addCleanup(os.close, self.ours)
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)

    def type(self, keys):
        os.write(self.ours, keys.encode())

    def read_until(self, is_done):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_done():
            self.test.assertLess(time.monotonic(), deadline, self.shown[-1000:])
            try:
                if select.select([self.ours], [], [], 0.05)[0]:
                    self.shown += os.read(self.ours, 1 << 16)
            except OSError:  # Linux's way to say that the last writer has gone
                self.process.wait()
                self.test.assertTrue(is_done(), self.shown[-1000:])

    def finish(self, status=0):
        self.read_until(lambda: self.process.poll() is not None)
        self.test.assertEqual(self.process.returncode, status, self.shown[-1000:])


class Windows(foreign.TestCase):
    @classmethod
    def setUpClass(cls):
        place = tempfile.mkdtemp(prefix="texkit-test-贴图 工具-")
        cls.addClassCleanup(shutil.rmtree, place)
        wine, built = foreign.FOREIGN
        (archive,) = Path(built).parents[1].glob("texkit-*.zip")
        with zipfile.ZipFile(archive) as content:
            content.extractall(place)
        cls.unpacked = Path(place, archive.stem)
        cls.program = [wine, str(cls.unpacked / "texkit.exe")]
        # The zip alone must do.
        os.environ.pop("WINEPATH", None)

    def setUp(self):
        super().setUp()
        shutil.copytree(".", "石墙 项目", ignore=shutil.ignore_patterns("石*"))
        os.chdir("石墙 项目")

    def test_the_zip_says_what_it_has_and_holds_its_licences(self):
        version = self.foreign("--version").stdout.decode()
        self.assertIn("with: WebP, Zstandard, Embree\n", version)
        self.assertIn("without: OpenEXR, HEIC and AVIF, ASTC, sixels\n", version)
        licences = {path.stem for path in (self.unpacked / "licenses").iterdir()}
        self.assertLessEqual({"libpng", "libtiff", "libzlib", "isa-l", "cjson", "stb"}, licences)
        self.assertLessEqual({"embree", "lcms2"}, licences)
        for path in (self.unpacked / "licenses").rglob("*"):
            self.assertGreater(path.stat().st_size, 0, path)

    def test_it_bakes_and_layers_as_linux_does(self):
        material = {"mesh": "torus", "albedo": "#35577d", "size": 64, "layers": ["dirt", "snow"]}
        Path("worn.json").write_text(json.dumps(material))
        for command in ["bake", "torus", "--map", "occlusion"], ["preview", "worn.json"]:
            self.foreign(*command, "--size", "64", "-o", "theirs.png")
            self.texkit(*command, "--size", "64", "-o", "ours.png")
            self.texkit("diff", "ours.png", "theirs.png", "--max", "8")

    def test_tutorial(self):
        launcher = f'texkit() {{ {shlex.join(self.program)} "$@"; }}\n'
        blocks = BLOCK.findall((SOURCE / "docs/tutorial.md").read_text())
        self.assertTrue(any(language == "sh" for _, language, _ in blocks))
        for name, language, text in blocks:
            if language == "sh":
                Console(self, ["bash", "-e", "-c", launcher + text]).finish()
            elif name:
                Path(name).write_text(text)

    def test_drive_letters_backslashes_and_long_paths(self):
        deep = "\\".join(["很长的文件夹" * 10] * 5)
        self.foreign("normal", on_drive("height.png"), "-o", f"{deep}\\法线.png")
        made = Path(deep.replace("\\", "/"), "法线.png")
        report = json.loads(self.foreign("info", on_drive(made), "--json").stdout)
        self.assertIn("法线.png", json.dumps(report, ensure_ascii=False))
        self.assertIn(
            "没有.png: cannot open", self.foreign("info", "没有.png", status=2).stderr.decode()
        )

    def test_a_material_finds_its_files_from_any_folder(self):
        Path("wall.json").write_text(
            '{"albedo": "albedo.png", "mask": {}, "preview": {"size": 64}}'
        )
        self.foreign("build", on_drive("wall.json"), "-o", ".\\石墙 项目\\out\\", cwd="..")
        self.texkit("build", "wall.json", "-o", "out", "--check")

    def test_wildcards(self):
        self.foreign("convert", "..\\石*\\*.PNG", "--format", "tga", "-o", "out\\")
        self.assertEqual(sorted(os.listdir("out")), ["albedo.tga", "height.tga"])

    def test_names_that_differ_only_in_case_are_one_file(self):
        for path in ["a/Été.png", "b/été.png"]:
            Path(path).parent.mkdir()
            shutil.copy("albedo.png", path)
        self.foreign("mask", "a\\Été.png", "b\\été.png", "-o", "out/", status=2)
        self.assertFalse(Path("out").exists())
        shutil.copy("albedo.png", "a/ÉTÉ_MASK.png")
        self.foreign("mask", "a\\Été.png", "a\\ÉTÉ_MASK.png", "-o", "A\\", status=2)
        self.foreign("convert", "height.png", "--resize", "8x8", "-o", "HEIGHT.PNG")
        self.assertEqual(sorted(os.listdir()), ["a", "albedo.png", "b", "height.png"])
        self.assertIn(b"8x8", self.texkit("info", "height.png").stdout)

    def test_pipes_are_binary(self):
        png = Path("albedo.png").read_bytes()
        Path("piped.png").write_bytes(self.foreign("convert", "-", "-o", "-", input=png).stdout)
        self.texkit("diff", "albedo.png", "piped.png")

    def test_a_suggested_command_is_quoted_for_windows(self):
        self.texkit("normal", "height.png", "--green", "down", "-o", "Bob's normal.png")
        result = self.foreign("check", "Bob's normal.png", "--green", "up", status=1)
        self.assertIn('"Bob\'s normal.png"', result.stdout.decode())

    def test_the_viewer_hears_keys(self):
        console = Console(self, [*self.program, "preview", "--interactive", "--display", "ascii"])
        console.read_until(lambda: b"####" in console.shown)
        console.type("\x1b[Cq")
        console.read_until(lambda: b"--light" in console.shown)
        console.finish()

    def test_the_editor_saves(self):
        self.texkit("ramp", "cel-two", "-o", "渐变.json")
        preset = Path("渐变.json")
        stops = preset.read_text().count('"color"')
        console = Console(self, [*self.program, "edit", preset.name, "--display", "ascii"])
        console.read_until(lambda: b"position" in console.shown)
        console.type("as")
        console.read_until(lambda: preset.read_text().count('"color"') > stops)
        console.type("q")
        console.finish()

    def test_a_console_shows_chinese(self):
        console = Console(self, [*self.program, "info", "没有.png"])
        console.read_until(lambda: "没有.png".encode() in console.shown)
        console.finish(status=2)

    def test_watch_follows_a_save(self):
        Path("wall.json").write_text('{"ramp": "warm-cool", "preview": {"size": 64}}')
        ramp = Path("out/wall_ramp.png")
        console = Console(self, [*self.program, "build", "wall.json", "-o", "out", "--watch"])
        console.read_until(ramp.exists)
        first = ramp.read_bytes()
        Path("wall.json").write_text('{"ramp": "sunset", "preview": {"size": 64}}')
        console.read_until(lambda: ramp.read_bytes() != first)
        console.type("\x03")
        console.read_until(lambda: console.process.poll() is not None)


unittest.main()
