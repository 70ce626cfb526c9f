"""Files that an engine saved again, or that were cut off. The rewriting follows real files."""

import os
import unittest
from pathlib import Path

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


unittest.main()
