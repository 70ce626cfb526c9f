"""Runs every command that --help and the manual show, in a pseudo-terminal."""

import os
import pty
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import SOURCE, TEXKIT, TestCase

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]
SAMPLES = SOURCE / "presets/materials"
BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n?)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FULL_SCREEN = b"\x1b[?1049h"  # the editor or the viewer has started
MATERIAL = """{"albedo": "albedo.png", "ramp": "warm-cool", "mask": {},
               "normal": {"height-map": "height.png"}}"""


class Examples(TestCase):
    def setUp(self):
        super().setUp()
        os.mkdir("start")
        for name in ["albedo", "height"]:
            sample = SAMPLES / f"stone_{name}.png"
            self.texkit("convert", sample, "--resize", "256x256", "-o", f"start/{name}.png")
        self.texkit("convert", "start/albedo.png", "-o", "start/photo.jpg")
        self.texkit("mask", "start/albedo.png", "-o", "start/mask.png")
        self.texkit("normal", "start/height.png", "-o", "start/normal.png")
        self.texkit("ramp", "warm-cool", "-o", "start/ramp.png")
        Path("start/wall.json").write_text(MATERIAL)
        for name in ["low", "high"]:  # its island is small, so that a default bake is quick
            corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt .1 0\nvt 0 .1\n"
            Path(f"start/{name}.obj").write_text(corners + "f 1/1 2/2 3/3\n")

    def run_script(self, script, folder):
        ours, theirs = pty.openpty()
        path = f"{Path(TEXKIT).parent}:{os.environ['PATH']}"
        with open("errors", "w+b") as errors:
            shell = subprocess.Popen(
                ["bash", "-e", "-c", script],
                cwd=folder,
                env={**os.environ, "PATH": path},
                stdin=theirs,
                stdout=theirs,
                stderr=errors,
            )
            os.close(theirs)
            try:
                while output := os.read(ours, 1 << 16):
                    if FULL_SCREEN in output:
                        os.write(ours, b"q")
            except OSError:  # Linux's way to say that the last writer has gone
                pass
            os.close(ours)
            self.assertEqual(shell.wait(), 0, script + Path("errors").read_text())

    def test_help(self):
        overview = self.texkit("--help").stdout.decode()
        commands = re.findall(r"^  (\w+) {2,}", overview, re.MULTILINE)
        self.assertGreaterEqual(len(commands), 13)
        for command in ["help", *commands]:
            with self.subTest(command):
                text = (
                    overview
                    if command == "help"
                    else self.texkit(command, "--help").stdout.decode()
                )
                examples = text.split("\nExamples:\n")[1]
                self.assertIn("texkit", examples)
                self.run_script(examples, shutil.copytree("start", command))

    def test_manual(self):
        for page in PAGES:
            with self.subTest(page.name):
                folder = Path(shutil.copytree("start", "pages" / page.relative_to(SOURCE)))
                for name, language, text in BLOCK.findall(page.read_text()):
                    if language == "sh":
                        self.run_script(text, folder)
                    elif name:
                        (folder / name).write_text(text)

    def test_c_examples_compile(self):
        """Each is the body of a function."""
        source = "#include <stdio.h>\n#include <stdlib.h>\n#include <tex/tex.h>\n"
        for page in PAGES:
            for _, language, text in BLOCK.findall(page.read_text()):
                if language == "c":
                    source += f'#line 1 "{page.name}"\nvoid example{len(source)}(void) {{{text}}}\n'
        self.assertGreaterEqual(source.count("void example"), 4)
        strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
        compiler = ["cc", *strict, f"-I{SOURCE}/libtex/include", "-x", "c", "-"]
        subprocess.run(compiler, input=source.encode(), check=True)

    def test_links(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
        readme = PAGES[0].read_text()
        for page in PAGES[1:]:
            self.assertIn(page.relative_to(SOURCE).as_posix(), readme)

    def test_the_sample_is_what_its_generator_makes(self):
        generator = Path(TEXKIT).parent / "tools/stone_wall"
        subprocess.run([generator, "albedo.png", "height.png"], check=True)
        for name in ["albedo", "height"]:
            self.texkit("diff", f"{name}.png", SAMPLES / f"stone_{name}.png", "--max", "1")
        tower = subprocess.run([generator.with_name("tower")], check=True, capture_output=True)
        self.assertEqual(tower.stdout, (SAMPLES / "tower.obj").read_bytes())


unittest.main()
