"""Pillow opens our DDS files, and we open its own and those of NVIDIA's texture tools."""

import subprocess
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

import support

MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}


def waves(channels):
    """Smooth enough for BC1, different in each channel, and no whole number of blocks."""
    y, x = np.mgrid[:22, :37]
    planes = [128 + 100 * np.sin(x / 23 + c) * np.cos(y / 17 - c) for c in range(channels)]
    return np.dstack(planes).astype(np.uint8).squeeze()


def pixels(path, mode="RGBA"):
    with Image.open(path) as image:
        return np.array(image.convert(mode)).astype(int)


class GpuReaders(support.TestCase):
    def write(self, channels, *flags):
        Image.fromarray(waves(channels)).save("in.png")
        self.texkit("convert", "in.png", "-o", "out.dds", *flags)
        self.texkit("convert", "out.dds", "-o", "ours.png")

    def assert_close(self, actual, expected, tolerance):
        self.assertLessEqual(np.abs(actual - expected).max(), tolerance)

    def test_pillow_opens_bc5(self):
        self.write(3, "--role", "normal")
        self.assert_close(pixels("out.dds"), pixels("ours.png"), 1)
        self.assert_close(pixels("out.dds")[..., :2], pixels("in.png")[..., :2], 2)

    def test_pillow_opens_raw(self):
        for channels in MODES:
            self.write(channels, "--role", "color", "--codec", "raw")
            self.assert_close(pixels("out.dds"), pixels("in.png"), 0)
        self.write(4, "--role", "data", "--flip-rows")
        self.assert_close(pixels("out.dds")[::-1], pixels("in.png"), 0)

    def test_pillow_decodes_the_other_codecs(self):
        """Debian 12's Pillow knows these only by their FourCCs, so it gets the older header."""
        for codec, fourcc, channels, tolerance in (
            ("bc1", b"DXT1", 3, 14),
            ("bc3", b"DXT5", 4, 14),
            ("bc4", b"ATI1", 1, 2),
        ):
            with self.subTest(codec):
                self.write(channels, "--role", "data", "--codec", codec)
                content = Path("out.dds").read_bytes()
                Path("old.dds").write_bytes(content[:84] + fourcc + content[88:128] + content[148:])
                self.assert_close(pixels("old.dds"), pixels("ours.png"), 1)
                self.assert_close(pixels("old.dds"), pixels("in.png"), tolerance)

    def test_we_read_what_pillow_writes(self):
        for channels in (3, 4):
            Image.fromarray(waves(channels)).save("in.dds")
            self.texkit("convert", "in.dds", "-o", "ours.png")
            self.assert_close(pixels("ours.png", MODES[channels]), waves(channels), 0)

    def test_we_read_what_nvcompress_writes(self):
        Image.fromarray(waves(4)).save("in.png")
        for flags in ("-bc1", "-bc1a -alpha", "-bc3", "-bc4", "-bc5", "-bc5 -dds10", "-rgb -alpha"):
            with self.subTest(flags):
                command = f"nvcompress -nocuda -fast {flags} in.png in.dds"
                subprocess.run(command.split(), check=True, capture_output=True)
                self.texkit("convert", "in.dds", "-o", "ours.png")
                self.assert_close(pixels("ours.png"), pixels("in.dds"), 1)


unittest.main()
