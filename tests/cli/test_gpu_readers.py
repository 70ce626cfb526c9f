"""Pillow and NVIDIA's texture tools open our DDS files, and we open theirs."""

import subprocess
import unittest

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


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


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

    def test_nvdecompress_opens_what_pillow_cannot_under_a_dx10_header(self):
        for codec, role, channels, tolerance in (
            ("bc1", "color", 3, 14),
            ("bc1", "data", 3, 14),
            ("bc3", "color", 4, 14),
            ("bc4", "mask", 1, 2),
        ):
            with self.subTest(codec):
                self.write(channels, "--role", role, "--codec", codec)
                run("nvdecompress", "out.dds")
                theirs = pixels("out.tga")[..., :channels]
                self.assert_close(theirs, pixels("ours.png")[..., :channels], 1)
                self.assert_close(theirs, pixels("in.png")[..., :channels], tolerance)

    def test_we_read_what_pillow_writes(self):
        for channels in (3, 4):
            Image.fromarray(waves(channels)).save("in.dds")
            self.texkit("convert", "in.dds", "-o", "ours.png")
            self.assert_close(pixels("ours.png", MODES[channels]), waves(channels), 0)

    def test_we_read_what_nvcompress_writes(self):
        Image.fromarray(waves(4)).save("in.png")
        for flags in ("-bc1", "-bc1a -alpha", "-bc3", "-bc4", "-bc5", "-bc5 -dds10", "-rgb -alpha"):
            with self.subTest(flags):
                run("nvcompress", "-nocuda", "-fast", *flags.split(), "in.png", "in.dds")
                self.texkit("convert", "in.dds", "-o", "ours.png")
                self.assert_close(pixels("ours.png"), pixels("in.dds"), 1)


unittest.main()
