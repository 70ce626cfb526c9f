"""OpenEXR and Radiance HDR. The EXR files are written here, and packed again by OpenEXR's tools."""

import itertools
import shutil
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

import numpy as np
from judges import magick_pixels, texkit_pixels
from PIL import Image

from support import TestCase

PACKINGS = "none", "rle", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab"


def attribute(name, kind, value):
    return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value


def save_exr(path, channels, origin=(0, 0), claimed=None, zipped_rows=None, display=None):
    """Scan lines, from a dictionary of float16 or float32 planes."""
    names = sorted(channels)
    height, width = channels[names[0]].shape
    sides = claimed or (width, height)
    window = struct.pack("<4i", *origin, origin[0] + sides[0] - 1, origin[1] + sides[1] - 1)
    listed = b"".join(
        f"{name}\0".encode() + struct.pack("<4i", channels[name].itemsize // 2, 0, 1, 1)
        for name in names
    )
    header = b"".join(
        [
            b"\x76\x2f\x31\x01\x02\0\0\0",
            attribute("channels", "chlist", listed + b"\0"),
            attribute("compression", "compression", b"\2" if zipped_rows else b"\0"),
            attribute("dataWindow", "box2i", window),
            attribute(
                "displayWindow", "box2i", struct.pack("<4i", *display) if display else window
            ),
            attribute("lineOrder", "lineOrder", b"\0"),
            attribute("pixelAspectRatio", "float", struct.pack("<f", 1)),
            attribute("screenWindowCenter", "v2f", bytes(8)),
            attribute("screenWindowWidth", "float", struct.pack("<f", 1)),
            b"\0",
        ]
    )
    rows = [b"".join(channels[name][y].tobytes() for name in names) for y in range(height)]
    rows = zipped_rows or rows
    chunks = [struct.pack("<2i", origin[1] + y, len(row)) + row for y, row in enumerate(rows)]
    offsets = len(header) + 8 * height + np.cumsum([0, *map(len, chunks[:-1])], dtype="<u8")
    Path(path).write_bytes(header + offsets.tobytes() + b"".join(chunks))


def waves(names, dtype=np.float32, shape=(70, 45)):
    y, x = np.indices(shape)
    return {
        name: dtype(0.5 + 0.4 * np.sin(x / (5 + i) + y / (9 - i))) for i, name in enumerate(names)
    }


def level(value):
    return np.full((2, 2), value, np.float32)


def codes(*planes):
    return np.floor(np.dstack(planes).astype(float) * 65535 + 0.5)


class OpenExr(TestCase):
    def setUp(self):
        super().setUp()
        Path("probe").write_bytes(b"\x76\x2f\x31\x01")
        if b"leaves out" in self.texkit("info", "probe", status=2).stderr:
            self.skipTest("this build has no OpenEXR")

    def repack(self, *options):
        if not shutil.which("exrmaketiled"):
            self.skipTest("OpenEXR's tools are not installed")
        subprocess.run(["exrmaketiled", *options, "in.exr", "tiled.exr"], check=True)

    def assert_holds(self, path, planes, tolerance=1):
        found = texkit_pixels(self, path)[..., : len(planes)]
        self.assertLessEqual(abs(found - codes(*planes)).max(), tolerance)

    def test_every_compression(self):
        planes = waves("RGBA", np.float16)
        save_exr("in.exr", planes)
        self.assert_holds("in.exr", planes.values())
        lossy = {"b44": 700, "dwaa": 1500, "dwab": 1500}
        for packing in "rle", "zip", "piz", "pxr24", *lossy:
            with self.subTest(packing):
                self.repack("-z", packing, "-t", "32", "16")
                self.assert_holds("tiled.exr", planes.values(), lossy.get(packing, 1))

    def test_a_tall_picture_whose_window_starts_anywhere(self):
        planes = waves("Y", shape=(300, 1100))
        save_exr("in.exr", planes, origin=(-7, 1000))
        self.assert_holds("in.exr", planes.values())

    def test_the_picture_is_the_display_window(self):
        planes = waves("RGBA")
        for x, y in (3, 5), (-20, 40), (30, -8), (500, 0):
            with self.subTest(x=x, y=y):
                save_exr("in.exr", planes, origin=(x + 7, y - 2), display=(7, -2, 66, 77))
                canvas = np.zeros((4, 1200, 1200))
                canvas[:, 100 + y : 170 + y, 100 + x : 145 + x] = list(planes.values())
                self.assert_holds("in.exr", canvas[:, 100:180, 100:160])
        save_exr("in.exr", planes, display=(0, 0, 16000, 16000))
        self.assertIn(b"limit", self.texkit("info", "in.exr", status=2).stderr)

    def test_channels_are_chosen_by_name(self):
        for names, others in (
            (["Z"], []),
            (["X", "Y", "Z"], []),
            (["R", "G"], []),
            (["r", "g", "b"], []),
            (["R", "G", "B", "A"], ["Z", "AO.R"]),
            ([f"View.Combined.{c}" for c in "RGBA"], [f"View.AO.{c}" for c in "RGB"]),
        ):
            with self.subTest(names):
                planes = waves(names + others)
                save_exr("in.exr", planes)
                self.assert_holds("in.exr", [planes[name] for name in names])
                said = self.texkit("info", "in.exr").stderr
                self.assertEqual(b"channels are read" in said, bool(others))

    def test_heights_keep_their_precision_and_range(self):
        """A rise of 2^-20 a pixel is a sixteenth of a 16-bit step."""
        save_exr("in.exr", {"Y": np.float32(3 + np.indices((4, 8))[1] * 2.0**-20)})
        said = self.texkit(
            "normal", "in.exr", "--depth", str(2**19), "--edge", "clamp", "-o", "out.png"
        )
        self.assertEqual(said.stderr, b"")
        slope = 2**19 * 2.0**-20
        expected = np.floor((np.array([-slope, 0, 1]) / np.hypot(slope, 1) + 1) * 127.5 + 0.5)
        self.assertEqual(np.array(Image.open("out.png"))[2, 4].tolist(), expected.tolist())

    def test_colour_is_encoded_and_data_is_not(self):
        planes = {"R": level(0.5), "G": level(0.2159), "B": level(0.0)}
        for name, flags, expected in (
            ("wall_diff.exr", [], [188, 128, 0]),
            ("wall.exr", ["--role", "color"], [188, 128, 0]),
            ("wall.exr", ["--role", "color", "--resize", "1"], [188, 128, 0]),
            ("wall.exr", ["--role", "data"], [128, 55, 0]),
            ("wall_arm.exr", [], [128, 55, 0]),
        ):
            with self.subTest(name, flags=flags):
                save_exr(name, planes)
                self.texkit("convert", name, *flags, "--bits", "8", "-o", "out.png")
                self.assertEqual(np.array(Image.open("out.png"))[0, 0].tolist(), expected)

    def test_height_integrates_floats_finer_than_16_bits(self):
        """These slopes all round to the two middle codes of 16 bits, which count as flat."""
        x = np.indices((16, 512))[1] * np.pi / 256
        red = np.float32(0.5 + 5e-6 * np.sin(x))
        save_exr("in.exr", {"R": red, "G": red * 0 + 0.5, "B": red * 0 + 1})
        self.texkit("height", "in.exr", "--source", "normal", "--green", "up", "-o", "out.png")
        heights = np.array(Image.open("out.png")) / 65535
        self.assertLess(abs(heights - (1 + np.cos(x)) / 2).max(), 0.02)

    def test_a_mask_takes_the_light_as_it_is(self):
        save_exr("in.exr", {name: level(0.25) for name in "RGB"})
        self.texkit("mask", "in.exr", "--source", "luminance", "--bits", "8", "-o", "out.png")
        self.assertEqual(np.array(Image.open("out.png"))[0, 0], 64)

    def test_colour_is_premultiplied(self):
        save_exr("in.exr", {"R": level(0.25), "G": level(0.5), "B": level(0), "A": level(0.5)})
        self.texkit("convert", "in.exr", "--role", "color", "--bits", "8", "-o", "out.png")
        self.assertEqual(np.array(Image.open("out.png"))[0, 0].tolist(), [188, 255, 0, 128])

    def test_clipping_and_values_that_are_no_numbers_are_warned_of(self):
        save_exr("in.exr", {"Y": np.float32([[0.25, np.nan, np.inf, -np.inf, 2]])})
        for command in "convert", "mask":
            said = self.texkit(command, "in.exr", "-o", "out.png").stderr
            self.assertIn(b"NaN", said)
            self.assertIn(b"outside 0..1", said)

    def test_heights_in_any_unit_are_scaled_to_fit(self):
        heights = np.float32(np.linspace(-2, 2, 64).reshape(8, 8))
        save_exr("rock_height.exr", {"Y": heights})
        Path("m.json").write_text('{"height": "rock_height.exr", "preview": false}')
        Path("r.json").write_text('{"height": "rock_height.exr:r", "preview": false}')
        for command, made in [
            ("build m.json -o .", "m_height.png"),
            ("build r.json -o .", "r_height.png"),
            ("convert rock_height.exr -o c.png", "c.png"),
            ("height rock_height.exr -o h.png", "h.png"),
        ]:
            self.assertIn(b"from -2 to 2", self.texkit(*command.split()).stderr)
            np.testing.assert_allclose(
                np.array(Image.open(made)), (heights + 2) / 4 * 65535, atol=1
            )

    def test_a_cut_is_noticed_even_in_mip_levels(self):
        save_exr("in.exr", waves("RGB", np.float16))
        self.repack("-m", "-z", "dwaa")
        for name in "in.exr", "tiled.exr":
            whole = Path(name).read_bytes()
            for size in 6, 40, 330, len(whole) // 2, len(whole) - 1:
                Path("cut.exr").write_bytes(whole[:size])
                self.assertIn(b"cut off", self.texkit("info", "cut.exr", status=2).stderr)

    def test_a_window_wider_than_its_chunks_is_refused(self):
        """Colour, alpha and depth each take another way through DWA."""
        for names, packing in itertools.product(("RGB", "A", "Z"), PACKINGS):
            save_exr("in.exr", {name: np.zeros((16, 16), np.float16) for name in names})
            self.repack("-z", packing, "-t", "64", "64")
            self.texkit("info", "tiled.exr")
            whole = Path("tiled.exr").read_bytes()
            for right, bottom in (63, 15), (15, 63), (4000, 4000):
                with self.subTest(packing, names=names, right=right, bottom=bottom):
                    windows = (
                        struct.pack("<4i", 0, 0, *far) for far in [(15, 15), (right, bottom)]
                    )
                    Path("wide.exr").write_bytes(whole.replace(*windows))
                    self.assertIn(b"damaged", self.texkit("info", "wide.exr", status=2).stderr)

    def test_a_header_that_the_library_would_read_otherwise_is_refused(self):
        save_exr("in.exr", waves("Y"))
        whole = Path("in.exr").read_bytes()
        for old, new in (b"dataWindow", b"dateWindow"), (b"Center\0v2f", b"Cen\0chlist"):
            Path("odd.exr").write_bytes(whole.replace(old, new))
            self.assertIn(b"damaged", self.texkit("info", "odd.exr", status=2).stderr)

    def test_any_chunk_that_inflates_short_is_refused(self):
        for short_row in None, 0, 69:
            rows = [zlib.compress(bytes(180 - 4 * (y == short_row))) for y in range(70)]
            save_exr("in.exr", waves("Y"), zipped_rows=rows)
            self.texkit("convert", "in.exr", "-o", "out.png", status=0 if short_row is None else 2)

    def test_a_size_past_the_limit_is_refused(self):
        save_exr("in.exr", waves("Y"), claimed=(2**30, 2**30))
        self.assertIn(b"limit", self.texkit("info", "in.exr", status=2).stderr)


class Radiance(TestCase):
    def test_as_imagemagick_reads_it(self):
        """ImageMagick applies no curve if it is told that the values are linear already."""
        pixels = np.random.default_rng(1).integers(0, 256, (45, 18, 3), dtype=np.uint8)
        for repeats in 1, 5:
            Image.fromarray(pixels.repeat(repeats, axis=1)).save("in.png")
            subprocess.run(["convert", "in.png", "-set", "colorspace", "RGB", "in.hdr"], check=True)
            difference = texkit_pixels(self, "in.hdr") - magick_pixels("in.hdr")
            self.assertLessEqual(abs(difference).max(), 1)


if __name__ == "__main__":
    unittest.main()
