"""mix, noise and colorize, against their equations in NumPy."""

import unittest

import numpy as np
from pictures import join_split_wall, linear, load, save, srgb, unit, vectors, write_split_wall

from support import TestCase

MODES = {
    "normal": lambda a, b: b,
    "multiply": lambda a, b: a * b,
    "add": lambda a, b: np.minimum(a + b, 1),
    "screen": lambda a, b: 1 - (1 - a) * (1 - b),
    "overlay": lambda a, b: np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)),
    "min": np.minimum,
    "max": np.maximum,
}
KINDS = ["clouds", "cells", "spots", "streaks", "scratches"]


class Made(TestCase):
    def made(self, *arguments):
        self.texkit(*arguments, "-o", "made.png")
        return load("made.png")


class Mix(Made):
    def setUp(self):
        super().setUp()
        random = np.random.default_rng(3)
        self.a, self.b = random.integers(0, 256, (2, 37, 45, 3))
        self.where = random.integers(0, 256, (37, 45, 1)) / 255
        save("a.png", self.a)
        save("b.png", self.b)
        save("where.png", 255 * self.where[..., 0])

    def test_every_mode_of_colour_and_data(self):
        for mode, value in MODES.items():
            for role in "color", "data":
                in_light = role == "color" and mode != "overlay"
                a, b = (linear(x) if in_light else x / 255 for x in (self.a, self.b))
                mixed = a + (value(a, b) - a) * self.where
                flags = ["--where", "where.png", "--mode", mode, "--role", role]
                made = self.made("mix", "a.png", "b.png", *flags)
                expected = srgb(mixed) if in_light else 255 * mixed
                self.assertLess(np.abs(made - expected).max(), 0.51, (mode, role))

    def test_colours_and_numbers_stand_for_images(self):
        self.assertEqual(list(self.made("mix", "red", "blue", "--where", 0.5)[0, 0]), [188, 0, 188])
        self.assertEqual(self.made("mix", 0.2, 0.6, "--where", 0.5)[0, 0], 102)
        made = self.made("mix", "black", "white", "--where", "where.png:invert", "--opacity", 0.5)
        self.assertLess(np.abs(made - srgb((1 - self.where) / 2)).max(), 0.51)

    def test_grey_maps_are_data_however_many_channels_hold_them(self):
        save("one.png", self.a[..., 0])
        save("three.png", self.b[..., [0, 0, 0]])
        mean = (self.a[..., :1] + self.b[..., :1]) / 2
        for pair in ("one.png", "three.png"), ("three.png", "one.png"):
            self.assertLess(np.abs(self.made("mix", *pair, "--where", 0.5) - mean).max(), 0.51)

    def test_a_large_picture_is_known_by_its_top_or_else_by_all_of_it(self):
        picture = np.tile(self.a[..., :1] // 3 + np.array([120, 70, 40]), (70, 58, 1))
        for top in picture[:1500], 128:
            save(
                "large.png", np.vstack([np.broadcast_to(top, picture[:1500].shape), picture[1500:]])
            )
            made = self.made("mix", "large.png", "black", "--where", 0.5)
            self.assertLess(np.abs(made[-37:] - srgb(linear(picture[-37:]) / 2)).max(), 0.51)

    def test_normals_mix_as_vectors(self):
        save("right.png", np.full((8, 8, 3), (218, 128, 218)))
        made = self.made("mix", "right.png", "#8080ff", "--where", 0.5, "--role", "normal")
        halfway = [np.sin(np.pi / 8), 0, np.cos(np.pi / 8)]
        self.assertLess(np.abs(vectors(made) - halfway).max(), 0.01)
        both = ["right.png", "right.png", "--role", "normal", "--mode", "add", "-o", "no.png"]
        self.assertIn(b"`blend`", self.texkit("mix", *both, status=2).stderr)

    def test_a_green_down_map_mixes_as_its_twin(self):
        up = 127.5 * (1 + unit(np.dstack([self.a[..., :2] / 255 - 0.5, np.ones((37, 45))])))
        save("a_normal_gl.png", up)
        save("b_normal_dx.png", np.round(up) * [1, -1, 1] + [0, 255, 0])
        made = self.made("mix", "a_normal_gl.png", "b_normal_dx.png", "--where", 0.5)
        self.assertLess(np.abs(made - up).max(), 1.5)

    def test_base_shows_through_a_decal_and_keeps_its_alpha(self):
        save("leaf.png", np.dstack([self.a, np.full((37, 45), 77)]))
        save("decal.png", np.dstack([self.b, 255 * (self.where > 0.5)]))
        made = self.made("mix", "leaf.png", "decal.png", "--role", "color")
        np.testing.assert_array_equal(made[..., :3], np.where(self.where > 0.5, self.b, self.a))
        np.testing.assert_array_equal(made[..., 3], 77)

    def test_the_largest_input_gives_the_size(self):
        save("small.png", np.full((4, 4), 255))
        made = self.made("mix", "small.png", 0, "--where", "where.png", "--role", "data")
        self.assertLess(np.abs(made - 255 * (1 - self.where[..., 0])).max(), 0.51)


class Noise(Made):
    def test_it_tiles(self):
        for kind in KINDS:
            flags = ["--kind", kind, "--size", "192x128", "--scale", 5.3]
            images = np.array([self.made("noise", *flags, "--seed", seed) for seed in range(4)])
            for axis in 1, 2:
                steps = np.abs(images - np.roll(images, 1, axis)).mean((0, 3 - axis))
                self.assertLessEqual(steps[0], 1.2 * steps[1:].max(), kind)
                self.assertGreater(steps.mean(), 0.02, kind)

    def test_it_is_one_picture_at_any_size_and_another_with_another_seed(self):
        for kind in KINDS:
            flags = ["noise", "--kind", kind, "--scale", 4, "--size"]
            large = self.made(*flags, 512).reshape(128, 4, 128, 4).mean((1, 3)).ravel()
            self.assertGreater(np.corrcoef(large, self.made(*flags, 128).ravel())[0, 1], 0.9, kind)
            other = self.made(*flags, 128, "--seed", 1).ravel()
            self.assertLess(abs(np.corrcoef(large, other)[0, 1]), 0.45, kind)

    def test_spots_cover_as_much_at_any_size(self):
        small, large = (self.made("noise", "--kind", "spots", "--size", n) for n in (128, 1024))
        self.assertAlmostEqual(small.mean() / large.mean(), 1, delta=0.08)

    def test_solid_noise_runs_on_across_islands_and_is_padded(self):
        write_split_wall("wall.obj")
        made = self.made("noise", "--mesh", "wall.obj", "--size", 256)
        steps = np.abs(np.diff(join_split_wall(made), axis=1)).mean(0)
        self.assertLess(steps[63], 1.5 * np.median(steps))
        np.testing.assert_allclose(made[140:, 70], made[140:, 63], atol=12)


class Colorize(Made):
    def test_each_grey_reads_the_ramp(self):
        greys = np.arange(256).reshape(16, 16)
        save("grey.png", greys)
        ramp = "linear-gradient(in srgb, #ff0000, #0000ff)"
        expected = np.dstack([255 - greys, 0 * greys, greys])
        np.testing.assert_array_equal(self.made("colorize", "grey.png", "--ramp", ramp), expected)
        self.assertIn(
            b"--ramp", self.texkit("colorize", "grey.png", "-o", "x.png", status=2).stderr
        )


unittest.main()
