"""Runs the texkit of another system, under its emulator."""

import os
import subprocess

import support

FOREIGN = os.environ["TEXKIT_FOREIGN"].split("\t")


class TestCase(support.TestCase):
    """Starts with a small albedo.png and height.png. `texkit` is this machine's own program."""

    program = FOREIGN

    def setUp(self):
        super().setUp()
        for name in ["albedo", "height"]:
            sample = support.SOURCE / f"presets/materials/stone_{name}.png"
            self.texkit("convert", sample, "--resize", "160x160", "-o", f"{name}.png")

    def foreign(self, *arguments, status=0, **options):
        options.setdefault("input", b"")
        result = subprocess.run(
            [*self.program, *map(str, arguments)], capture_output=True, check=False, **options
        )
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        return result
