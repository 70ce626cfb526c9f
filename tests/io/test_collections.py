"""PngSuite and the sample files of each format, against Pillow and ImageMagick."""

import unittest

import numpy as np
from judges import magick_pixels, texkit_pixels
from PIL import Image, ImageOps

from support import TestCase, data_folder

DATA = data_folder()


def pillow_pixels(path):
    image = Image.open(path)
    if image.format == "JPEG":
        image = ImageOps.exif_transpose(image)
    if image.mode == "I":
        grey = np.array(image)
        return np.dstack([grey, grey, grey, np.full_like(grey, 65535)])
    return np.array(image.convert("RGBA"), int) * 257


class Collections(TestCase):
    def check(self, pattern, judge, tolerance=0, without=()):
        paths = [path for path in sorted(DATA.glob(pattern)) if path.name not in without]
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.assertLessEqual(abs(texkit_pixels(self, path) - judge(path)).max(), tolerance)
        return len(paths)

    def test_valid_pngs_keep_their_values(self):
        self.assertEqual(self.check("pngsuite/[!x]*.png", magick_pixels), 160)

    def test_invalid_pngs_are_refused(self):
        paths = list(DATA.glob("pngsuite/x*.png"))
        self.assertEqual(len(paths), 14)
        for path in paths:
            self.assertIn(path.name, self.texkit("info", path, status=2).stderr.decode())

    def test_tga(self):
        self.check("formats/tga/200x32_*.tga", pillow_pixels)
        # Pillow refuses packets that cross rows.
        self.check("formats/tga/[bt]*.tga", magick_pixels)

    def test_bmp(self):
        self.check("formats/bmp/*.bmp", magick_pixels)

    def test_jpeg(self):
        self.check("formats/jpeg/*.jpg", pillow_pixels, tolerance=257)

    def test_psd(self):
        self.check("formats/psd/*.psd", pillow_pixels)

    def test_tiff(self):
        # ImageMagick scales this file's 16-bit values as if they filled their 32 bits.
        widened = "16_bit_binary_pgm.tiff"
        self.check("formats/tiff/*", magick_pixels, tolerance=1, without=[widened])
        self.check(f"formats/tiff/{widened}", pillow_pixels)


if __name__ == "__main__":
    unittest.main()
