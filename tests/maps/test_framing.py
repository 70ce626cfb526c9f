"""--crop, --rotate and --corners, against Pillow and arithmetic."""

import unittest

import numpy as np
from PIL import Image

from support import TestCase


def noise(height, width, channels=3):
    return np.random.default_rng(1).integers(0, 256, (height, width, channels), np.uint8)


def bumps(turn=0):
    """The green-up normals of a surface that has been turned clockwise about its centre."""
    row, column = np.mgrid[:160, :160] - 79.5
    cosine, sine = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    u, v = column * cosine + row * sine, row * cosine - column * sine
    heights = 3 * np.sin(u / 6) * np.sin(v / 9 + 1)
    down, across = np.gradient(heights)
    normals = np.dstack([-across, down, np.ones_like(heights)])
    return normals / np.linalg.norm(normals, axis=2, keepdims=True) * 127.5 + 127.5


class Framing(TestCase):
    def convert(self, pixels, *flags, name="in.png"):
        Image.fromarray(np.uint8(np.rint(pixels))).save(name)
        self.texkit("convert", name, *flags, "-o", "out.png")
        return np.array(Image.open("out.png")).astype(int)

    def test_crops_and_quarter_turns_keep_every_value(self):
        for channels in 2, 3, 4:
            picture = noise(50, 70, channels)
            part = picture[9:40, 5:42]
            np.testing.assert_array_equal(self.convert(picture, "--crop", "37x31+5+9"), part)
            for degrees in 90, 180, 270, -90:
                turned = self.convert(picture, "--crop", "37x31+5+9", "--rotate", degrees)
                np.testing.assert_array_equal(turned, np.rot90(part, -degrees // 90))

    def test_any_other_turn_keeps_the_proportions_and_leaves_no_empty_corner(self):
        smooth = Image.fromarray(noise(6, 8)).resize((160, 120), Image.BICUBIC)
        turned = self.convert(np.array(smooth), "--rotate", "10", "--role", "color")
        # 120 / (160 sin 10 + 120 cos 10) = 0.8221
        self.assertEqual(turned.shape, (98, 131, 3))
        theirs = smooth.rotate(-10, Image.BICUBIC, translate=(-14.5, -11)).crop((0, 0, 131, 98))
        self.assertLess(np.abs(turned - theirs).mean(), 1)

    def test_corners_become_the_corners(self):
        y, x = np.mgrid[:200, :240]
        places = np.dstack([x, y, 0 * x])
        result = self.convert(places, "--corners", "40,20,200,40,220,180,10,160", "--role", "data")
        self.assertEqual(result.shape, (143, 211, 3))
        corners = result[[0, 0, -1, -1], [0, -1, -1, 0], :2]
        np.testing.assert_allclose(corners, [(40, 20), (200, 40), (220, 180), (10, 160)], atol=1.5)
        # The diagonals cross at (119.6, 90.8), and perspective keeps that the centre.
        np.testing.assert_allclose(result[71, 105, :2], (119.1, 90.3), atol=1)

    def test_normals_turn_with_the_picture_whichever_way_green_points(self):
        for degrees, margin in (90, 0), (30, 21):
            for down in False, True:
                source, expected = bumps(), bumps(degrees)
                if down:
                    source[..., 1], expected[..., 1] = 255 - source[..., 1], 255 - expected[..., 1]
                turned = self.convert(source, "--rotate", degrees)
                side = len(turned)
                offset = (160 - side) / 2
                self.assertAlmostEqual(offset, margin, delta=1)
                low, high = int(np.floor(offset)), int(np.ceil(offset))
                middle = (
                    expected[low:, low:][:side, :side] + expected[high:, high:][:side, :side]
                ) / 2
                self.assertLess(np.abs(turned - middle).mean(), 1)

    def test_a_set_is_framed_alike_at_any_size(self):
        picture = Image.fromarray(noise(100, 120))
        picture.save("a.png")
        picture.resize((240, 200), Image.NEAREST).save("b.png")
        self.texkit("tile", "a.png", "b.png", "--crop", "80x60+30+10", "--rotate", "90", "-o", "t/")
        first, second = np.array(Image.open("t/a_tiled.png")), np.array(Image.open("t/b_tiled.png"))
        self.assertTrue(40 < first.shape[1] < 60 < first.shape[0] + 5 < 85)
        np.testing.assert_array_equal(second[::2, ::2], first)

    def test_mistakes_are_named(self):
        Image.fromarray(noise(50, 70)).save("in.png")
        for flag, value, words in (
            ("--crop", "70x50+1+0", "reaches past its 70x50"),
            ("--crop", "0x5+1+0", "is not a crop"),
            ("--corners", "1,2,3", "eight numbers"),
            ("--corners", "0,0,0,40,60,40,60,0", "clockwise"),
            ("--corners", "0,0,80,0,60,40,0,40", "lies outside"),
        ):
            said = self.texkit("convert", "in.png", flag, value, "-o", "out.png", status=2).stderr
            self.assertIn(words, said.decode())


if __name__ == "__main__":
    unittest.main()
