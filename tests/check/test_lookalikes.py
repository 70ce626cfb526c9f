"""Sound images that resemble faulty ones, and the reverse, built by NumPy and saved by Pillow."""

import json
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from support import TestCase

SIDE = 192
Y, X = np.mgrid[:SIDE, :SIDE] + 0.5
WAVES = np.sin((X + 2 * Y) * np.pi / 24) + np.sin((3 * X - Y) * np.pi / 32)
ISLANDS = np.hypot(X % 64 - 32, Y % 64 - 32) < 22
FLAT = (128, 128, 255)


def normals(height):
    """Green up, in 8-bit codes."""
    x, y = ((np.roll(height, 1, axis) - np.roll(height, -1, axis)) / 2 for axis in (1, 0))
    vectors = np.dstack([x, -y, np.ones_like(x)])
    return np.uint8(vectors / np.linalg.norm(vectors, axis=2, keepdims=True) * 127.5 + 128)


def with_green_down(codes):
    flipped = codes.copy()
    flipped[..., 1] = 255 - codes[..., 1]
    return flipped


class Lookalikes(TestCase):
    def check(self, codes, *flags, name="a_normal.png", quality=75, status=0):
        """Gives green, and each finding's severity by its code."""
        Image.fromarray(np.uint8(codes)).save(name, quality=quality)
        report = self.texkit("check", name, "--json", *flags, status=status).stdout
        (entry,) = json.loads(report)["files"]
        return entry.get("green"), {item["code"]: item["severity"] for item in entry["findings"]}

    def fixed(self, codes, *flags):
        self.check(codes, "--fix", "-o", "fixed.png", *flags)
        return np.asarray(Image.open("fixed.png"))

    def test_a_background_is_left_out_and_made_flat(self):
        sound = normals(2 * WAVES)
        opaque = np.dstack([sound, np.full_like(X, 255)])
        ag = opaque[..., [3, 1, 3, 0]]
        for codes, background, flat in [
            (sound, (0, 0, 0), FLAT),
            (sound * (1, 1, 0), (0, 0, 0), (128, 128, 0)),
            (opaque, (0, 0, 0, 0), (*FLAT, 0)),
            (opaque, (255, 255, 255, 0), (*FLAT, 0)),
            (ag, (0, 0, 0, 0), (255, 128, 255, 128)),
        ]:
            with self.subTest(background=background, flat=flat):
                bake = np.where(ISLANDS[..., None], with_green_down(codes), background)
                notes = {"normal-green": "note", "normal-background": "note"}
                self.assertEqual(self.check(bake), ("down", notes))
                expected = np.where(ISLANDS[..., None], codes, flat)
                np.testing.assert_allclose(self.fixed(bake), expected, atol=1)

    def test_the_smeared_borders_of_a_jpeg_bake_are_left_out(self):
        self.check(normals(2 * WAVES) * ISLANDS[..., None], name="a_normal.jpg")

    def test_damage_is_fixed_on_islands(self):
        sound = normals(2 * WAVES)
        bake = ((sound / 255) ** (1 / 2.2) * 255 + 0.5) * ISLANDS[..., None]
        np.testing.assert_allclose(
            self.fixed(bake), np.where(ISLANDS[..., None], sound, FLAT), atol=3
        )

    def test_normals_under_an_alpha_of_0_are_kept(self):
        for alpha in (ISLANDS * 255, X * 0):
            codes = np.dstack([normals(2 * WAVES), alpha])
            self.assertEqual(self.check(codes), ("up", {}))
            np.testing.assert_allclose(self.fixed(with_green_down(codes)), codes, atol=1)

    def test_slats_keep_their_lean_unless_asked(self):
        for run in (Y, X - Y):
            slats = normals(run % 32 / 4)
            self.assertEqual(self.check(slats)[1], {"normal-lean": "note"})
            np.testing.assert_array_equal(self.fixed(slats)[..., :2], slats[..., :2])
            np.testing.assert_allclose(self.fixed(slats, "--lean")[16, 8], FLAT, atol=1)
        self.assertEqual(self.check(slats, name="a_normal.jpg")[1]["normal-lean"], "note")

    def test_a_swap_shows_without_relief(self):
        swapped = np.full((8, 8, 3), FLAT[::-1])
        self.assertEqual(self.check(swapped, status=1)[1], {"normal-swapped": "error"})
        np.testing.assert_array_equal(self.fixed(swapped)[0, 0], FLAT)

    def test_fine_relief_may_be_compressed_or_averaged_away(self):
        grain = np.random.default_rng(1).normal(size=X.shape)
        self.check(normals(0.3 * grain), name="a_normal.jpg")
        self.assertEqual(
            self.check(np.full((8, 8, 3), (128, 128, 232)))[1], {"normal-uneven": "note"}
        )

    def test_other_data_in_blue_is_kept_where_rg_is_stated(self):
        codes = normals(2 * WAVES)
        codes[..., 2] = 128 + 50 * WAVES
        self.assertEqual(self.check(codes, "--layout", "rg"), ("up", {}))
        np.testing.assert_array_equal(self.fixed(with_green_down(codes), "--layout", "rg"), codes)

    def test_tables_and_plain_pictures_get_no_warning_in_a_project(self):
        def table(side, columns):
            blue, green, red = np.mgrid[:side, :side, :side] * 255 / (side - 1)
            slices = np.stack([red, green, blue], axis=3).reshape(-1, columns, side, side, 3)
            return np.vstack([np.hstack(row) for row in slices])

        disc = np.hypot(X - 32, Y - 32)[:64, :64] < 24
        pictures = {
            "strip": table(32, 32),
            "column": table(32, 1),
            "grid": table(64, 8),
            "ramp_lut": table(16, 16),
            "uv": np.dstack([X, Y, 0 * X]) * 255 / SIDE,
            "disc_ramp": disc * 200,
            "plain_ramp": np.full((64, 64, 3), 90),
        }
        Path("project.godot").touch()
        for name, codes in pictures.items():
            Image.fromarray(np.uint8(codes)).save(f"{name}.png")
            Path(f"{name}.png.import").write_text("[remap]\n[params]\ncompress/mode=2\n")
        self.assertIn(b"0 errors, 0 warnings, 0 notes", self.texkit("check", ".").stdout)

    def test_a_ramp_may_be_dithered_or_ring(self):
        x = np.tile(np.arange(256)[:, None], (16, 1, 1))
        dither = np.random.default_rng(1).uniform(-1.5, 1.5, (16, 256, 3))
        self.assertEqual(self.check(60.5 + x * (0.7, 0.5, 0.3) + dither, name="ramp.png")[1], {})
        bands = np.where(x < 128, (51, 51, 153), (255, 230, 179))
        self.assertEqual(self.check(bands, name="ramp.jpg", quality=80)[1], {})
        bands[:, 60] = 255
        self.assertIn("ramp-narrow-band", self.check(bands, name="ramp.jpg", status=1)[1])


if __name__ == "__main__":
    unittest.main(warnings="ignore")
