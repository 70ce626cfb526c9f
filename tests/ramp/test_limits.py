"""Every source of a ramp, and check's own files, is refused past a limit within 1 GB."""

import json
import resource
import subprocess
import unittest
from pathlib import Path

from support import SANITIZED, TEXKIT, TestCase

GRADIENT = "a{b:linear-gradient(red,blue)}\n"


def cap_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class Limits(TestCase):
    def refusal(self, *arguments):
        result = subprocess.run(
            [TEXKIT, *arguments], capture_output=True, text=True, preexec_fn=cap_memory, check=False
        )
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertNotIn("out of memory", result.stderr)
        return result.stderr

    def ramp_refusal(self, text, *flags):
        Path("source").write_text(text)
        return self.refusal("ramp", "source", *flags, "-o", "out.png")

    def test_a_huge_file_is_not_read(self):
        self.texkit("ramp", "warm-cool", "-o", "a.png")
        for start in b"GIMP Palette\n", b"8BGR\0\5", b"{", b"\x89PNG\r\n\x1a\n":
            with Path("huge.json").open("wb") as file:
                file.write(start)
                file.truncate(5 << 30)
            self.refusal("ramp", "huge.json", "-o", "out.png")
            for flag in "--baseline", "--rules":
                self.assertIn("limit", self.refusal("check", "a.png", flag, "huge.json"))

    def test_too_many_colours(self):
        for text in (
            "GIMP Palette\n" + "1 2 3\n" * 4097,
            "ff0000\n" * 4097,
            json.dumps({"author": "", "colors": ["ff0000"] * 4097}),
            json.dumps([{"colors": ["#ff0000"] * 4097}]),
            "linear-gradient(" + "red," * 4096 + "red)",
            "GIMP Gradient\n4097\n",
        ):
            self.assertIn("limit of 4096", self.ramp_refusal(text))

    def test_too_many_gradients(self):
        self.assertIn("limit of 32768", self.ramp_refusal(GRADIENT * 32769))

    def test_a_small_atlas_cannot_multiply_a_large_file(self):
        rows = json.dumps({"rows": [{"input": "row", "name": str(i)} for i in range(4000)]})
        Path("row").write_text("ff0000\n" * 4096)
        self.assertIn("262144 stops", self.ramp_refusal(rows))
        Path("row").write_text("ff0000" + "\n" * (4 << 20))
        self.assertIn("32 MiB", self.ramp_refusal(rows))

    def test_namesakes_in_a_large_collection_are_numbered(self):
        Path("a.css").write_text(GRADIENT * 1000)
        self.texkit("ramp", "a.css", "--all", "-o", "a.json")
        names = [row["name"] for row in json.loads(Path("a.json").read_text())["rows"]]
        self.assertEqual(names, ["a"] + [f"a {i}" for i in range(2, 1001)])


if __name__ == "__main__":
    unittest.main()
