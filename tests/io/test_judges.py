"""What we write, and the TIFFs and BMPs of other programs, as Pillow and ImageMagick see them."""

import os
import subprocess
import unittest

import numpy as np
from judges import magick_pixels, texkit_pixels
from PIL import Image

from support import TestCase


def noise(height, width, channels, seed=1):
    shape = (height, width, channels) if channels > 1 else (height, width)
    return np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)


def rgba(path):
    return np.array(Image.open(path).convert("RGBA"))


class Writing(TestCase):
    def test_lossless_formats_keep_every_value(self):
        for channels in 1, 2, 3, 4:
            Image.fromarray(noise(21, 37, channels)).save("in.png")
            for name in "out.png", "out.tga", "out.bmp":
                with self.subTest(name, channels=channels):
                    self.texkit("convert", "in.png", "-o", name)
                    np.testing.assert_array_equal(rgba(name), rgba("in.png"))
                    np.testing.assert_array_equal(texkit_pixels(self, name) // 257, rgba("in.png"))

    def test_jpeg_is_close_and_grey_stays_grey(self):
        for channels, mode in (1, "L"), (2, "L"), (3, "RGB"), (4, "RGB"):
            source = Image.fromarray(noise(4, 5, channels)).resize((50, 40), Image.NEAREST)
            source.save("in.png")
            self.texkit("convert", "in.png", "-o", "out.jpg")
            written = Image.open("out.jpg")
            self.assertEqual(written.mode, mode)
            self.assertLess(abs(np.array(written, int) - source.convert(mode)).mean(), 2)

    def test_flat_lines_across_a_photograph_do_not_swell_it(self):
        pixels = noise(512, 4096, 3) // 32
        pixels[abs(np.arange(512) % 32 - 16) <= 3] = 0
        Image.fromarray(pixels).save("in.png")
        self.texkit("convert", "in.png", "-o", "out.png")
        self.assertLess(os.path.getsize("out.png"), 1.3 * os.path.getsize("in.png"))

    def test_flat_art_stays_small(self):
        y, x = np.mgrid[:1024, :1024]
        discs = (x % 200 - 100) ** 2 + (y % 200 - 100) ** 2 < 80**2
        Image.fromarray(np.uint8(np.where(discs[..., None], (200, 40, 90), 30))).save("in.png")
        self.texkit("convert", "in.png", "-o", "out.png")
        np.testing.assert_array_equal(rgba("out.png"), rgba("in.png"))
        self.assertLess(os.path.getsize("out.png"), 3 * os.path.getsize("in.png"))


class Reading(TestCase):
    def check_made_by_magick(self, name, options, tolerance=0):
        Image.fromarray(noise(45, 71, 4)).save("in.png")
        subprocess.run(["convert", "in.png", *options.split(), name], check=True)
        path = name.split(":")[-1]
        with self.subTest(name, options=options):
            difference = texkit_pixels(self, path) - magick_pixels(path)
            self.assertLessEqual(abs(difference).max(), tolerance)

    def test_tiff(self):
        tiles = "-define tiff:tile-geometry=32x16"
        floats = "-define quantum:format=floating-point -compress zip"
        for options in (
            "-depth 8",
            "-depth 16 -compress lzw -define tiff:rows-per-strip=7",
            "-depth 16 -compress zip -define tiff:endian=msb",
            "-depth 8 -compress rle -interlace plane",
            f"-depth 16 {tiles}",
            f"-depth 8 {tiles} -interlace plane -alpha off",
            "-alpha off -colors 200 -type palette",
            "-alpha off -colors 13 -type palette -depth 4",
            "-alpha off -colorspace gray -depth 4",
            "-alpha off -monochrome -compress group4",
            "-colorspace gray -depth 16",
            "-alpha off -compress jpeg",
        ):
            self.check_made_by_magick("in.tif", options)
        self.check_made_by_magick("tiff64:in.tif", "-depth 16")
        for options in "-depth 12", "-depth 32", f"-depth 32 {floats}", f"-depth 64 {floats}":
            self.check_made_by_magick("in.tif", options, tolerance=1)
        self.check_made_by_magick("in.tif", f"-depth 16 {floats} {tiles}", tolerance=1)

    def test_psd(self):
        for depth in 8, 16:
            for packing in "none", "rle":
                for colors in "-alpha off", "-alpha off -colorspace gray":
                    self.check_made_by_magick(
                        "in.psd", f"-depth {depth} -compress {packing} {colors}"
                    )

    def test_psd_transparency_that_was_never_blended_with_white(self):
        Image.new("RGBA", (9, 5), (200, 100, 50, 128)).save("in.png")
        subprocess.run(["convert", "in.png", "in.psd"], check=True)
        np.testing.assert_array_equal(texkit_pixels(self, "in.psd") // 257, rgba("in.png"))

    def test_bmp(self):
        for kind in "bmp", "bmp2", "bmp3":
            for options in "-alpha off", "-alpha off -colors 256 -compress none":
                self.check_made_by_magick(f"{kind}:in.bmp", options)
        self.check_made_by_magick("in.bmp", "")
        self.check_made_by_magick("bmp3:in.bmp", "-alpha off -colors 200 -compress rle")

    def test_floats_that_are_no_numbers(self):
        Image.fromarray(np.float32([[0.25, np.nan, np.inf, -np.inf, 2]])).save("in.tif")
        messages = self.texkit("convert", "in.tif", "-o", "out.png").stderr.decode()
        self.assertIn("NaN", messages)
        self.assertIn("outside 0..1", messages)
        self.assertEqual(np.array(Image.open("out.png")).tolist(), [[16384, 0, 65535, 0, 65535]])

    def test_refusals_by_name(self):
        Image.fromarray(noise(8, 8, 3)).save("in.png")
        for name, options, words in (
            ("in.tif", "-colorspace cmyk", "CMYK"),
            ("in.psd", "-colorspace cmyk", "CMYK"),
            ("in.gif", "", "GIF"),
            ("in.ppm", "", "Netpbm"),
        ):
            subprocess.run(["convert", "in.png", *options.split(), name], check=True)
            self.assertIn(words, self.texkit("info", name, status=2).stderr.decode())


if __name__ == "__main__":
    unittest.main()
