"""Colour profiles and Exif orientation, in every format that has them."""

import json
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps

from support import TestCase

# The colorants under D50, and the curves, that Apple and Adobe publish.
P3 = (0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)
ADOBE = (0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)
SRGB_CURVE = 3, (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
IN_P3, FROM_P3 = (186, 71, 50), (200, 60, 40)


def fixed(values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def icc(colorants, curve):
    """A matrix profile, or a grey one."""
    para = b"para" + struct.pack(">IHH", 0, curve[0], 0) + fixed(curve[1])
    tags = {} if colorants else {b"kTRC": para}
    for letter, colorant in zip((b"r", b"g", b"b"), colorants, strict=False):
        tags |= {letter + b"XYZ": b"XYZ " + bytes(4) + fixed(colorant), letter + b"TRC": para}
    return profile_of(b"mntr" + (b"RGB " if colorants else b"GRAY") + b"XYZ ", tags)


def grey_inks():
    """Cyan alone darkens, from L* 100 to 0, and gives no colour."""
    corners = bytes([255, 128, 128] * 8 + [0, 128, 128] * 8)
    table = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + fixed(np.eye(3).flat)
    table += bytes(range(256)) * 4 + corners + bytes(range(256)) * 3
    return profile_of(b"prtrCMYKLab ", {b"A2B0": table})


def profile_of(kind, tags):
    """After ICC.1:2010."""
    white = fixed((0.9642, 1, 0.8249))
    tags = {b"wtpt": b"XYZ " + bytes(4) + white} | tags
    table, data = struct.pack(">I", len(tags)), b""
    for name, tag in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(data), len(tag))
        data += tag
    header = struct.pack(">I4xI", 128 + len(table + data), 0x04000000)
    header += kind + bytes(12) + b"acsp"
    return (header.ljust(68, b"\0") + white).ljust(128, b"\0") + table + data


DISPLAY_P3, ADOBE_RGB = icc(P3, SRGB_CURVE), icc(ADOBE, (0, (563 / 256,)))


def plain(color):
    return Image.new("RGB", (64, 64), color)


def noise(height, width):
    values = np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8)
    return Image.fromarray(values)


def turned_by(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    return exif


def png(header, more, rows):
    chunks = {b"IHDR": header} | more | {b"IDAT": zlib.compress(rows), b"IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )


def psd(picture, resources):
    blocks = b"".join(
        b"8BIM" + struct.pack(">HHI", number, 0, len(data)) + data + bytes(len(data) % 2)
        for number, data in resources.items()
    )
    header = b"8BPS" + struct.pack(">H6xHIIHH", 1, 3, picture.height, picture.width, 8, 3)
    planes = b"".join(plane.tobytes() for plane in picture.split())
    return header + struct.pack(">II", 0, len(blocks)) + blocks + bytes(6) + planes


def bmp(picture, profile):
    pixels = picture.transpose(Image.FLIP_TOP_BOTTOM).tobytes("raw", "BGR")
    info = struct.pack("<IiiHH", 124, *picture.size, 1, 24).ljust(56, b"\0") + b"DEBM"
    info = info.ljust(112, b"\0") + struct.pack("<III", 124 + len(pixels), len(profile), 0)
    return b"BM" + struct.pack("<III", 0, 0, 138) + info + pixels + profile


class Tagged(TestCase):
    def read(self, *arguments):
        self.said = self.texkit("convert", *arguments, "-o", "out.png").stderr.decode()
        return np.array(Image.open("out.png")).astype(int)

    def assert_color(self, pixels, expected, within=2):
        self.assertLessEqual(np.abs(pixels[..., :3] - expected).max(), within, pixels[0, 0])


class Profiles(Tagged):
    def test_colour_comes_out_in_srgb_from_every_format(self):
        cases = (DISPLAY_P3, IN_P3, FROM_P3), (ADOBE_RGB, (100, 160, 70), (53, 161, 60))
        for profile, stored, shown in cases:
            for name in "a.png", "a.jpg", "a.tif", "a.webp":
                plain(stored).save(name, icc_profile=profile, quality=100, lossless=True)
            Path("a.psd").write_bytes(psd(plain(stored), {1039: profile}))
            Path("a.bmp").write_bytes(bmp(plain(stored), profile))
            for name in "a.png", "a.jpg", "a.tif", "a.webp", "a.psd", "a.bmp":
                with self.subTest(name):
                    self.assert_color(self.read(name), shown)
                    self.assertEqual(self.said.count("--profile ignore"), 1)
                    self.assert_color(self.read(name, "--profile", "ignore"), stored, 1)

    def test_code_points_alpha_and_16_bits(self):
        row = b"\0" + struct.pack(">4H", *(257 * value for value in (*IN_P3, 99))) * 4
        header = struct.pack(">IIBB3x", 4, 4, 16, 6)
        Path("a.png").write_bytes(png(header, {b"cICP": bytes([12, 13, 0, 1])}, row * 4))
        pixels = self.read("a.png", "--bits", "8")
        self.assert_color(pixels, FROM_P3)
        self.assertEqual(set(pixels[..., 3].flat), {99})

    def test_inks_go_by_their_profile(self):
        Image.new("CMYK", (16, 16), (51, 0, 0, 0)).save(
            "a.jpg", icc_profile=grey_inks(), quality=100
        )
        self.assert_color(self.read("a.jpg"), (198, 198, 198))  # L* 80
        self.assert_color(self.read("a.jpg", "--profile", "ignore"), (204, 255, 255))

    def test_srgb_changes_nothing_and_says_nothing(self):
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        noise(40, 40).save("a.png", icc_profile=srgb)
        np.testing.assert_array_equal(self.read("a.png"), noise(40, 40))
        self.assertEqual(self.said, "")

    def test_normals_and_data_are_never_converted(self):
        y, x = np.mgrid[:64, :64] * np.pi / 8
        normals = np.dstack([0.4 * np.sin(x), 0.4 * np.sin(y), np.ones_like(x)])
        codes = np.uint8(np.rint(normals / np.linalg.norm(normals, axis=2)[..., None] * 127 + 128))
        Image.fromarray(codes).save("unnamed.png", icc_profile=ADOBE_RGB)
        np.testing.assert_array_equal(self.read("unnamed.png"), codes)
        plain(IN_P3).save("a.png", icc_profile=DISPLAY_P3)
        self.assert_color(self.read("a.png", "--role", "data"), IN_P3, 0)
        noise(40, 40).convert("L").save("grey.png", icc_profile=icc((), (0, (1.8,))))
        np.testing.assert_array_equal(self.read("grey.png"), noise(40, 40).convert("L"))

    def test_a_damaged_profile_is_only_a_warning(self):
        for profile in DISPLAY_P3[:140], b"x" * 300:
            plain(IN_P3).save("a.png", icc_profile=profile)
            self.assert_color(self.read("a.png"), IN_P3, 0)
            self.assertIn("colour profile is damaged", self.said)

    def test_operations_and_the_preview_see_srgb(self):
        plain(IN_P3).save("wide.png", icc_profile=DISPLAY_P3)
        self.read("wide.png")
        for command in ["mask"], ["preview", "--size", "32", "--albedo"]:
            self.texkit(*command, "wide.png", "-o", "a.png")
            self.texkit(*command, "out.png", "-o", "b.png")
            np.testing.assert_array_equal(Image.open("a.png"), Image.open("b.png"))

    def test_a_material_converts_its_colours_alone(self):
        plain(IN_P3).save("a.png", icc_profile=DISPLAY_P3)
        material = {"albedo": "a.png", "mask": "a.png:r", "size": 32, "preview": False}
        for more, flags, albedo in (
            ({}, [], FROM_P3),
            ({}, ["--profile", "ignore"], IN_P3),
            ({}, [], FROM_P3),
            ({"profile": "ignore"}, [], IN_P3),
        ):
            Path("m.json").write_text(json.dumps(material | more))
            self.texkit("build", "m.json", "-o", "out", "--engine", "glsl", *flags)
            self.assert_color(np.array(Image.open("out/m_albedo.png")).astype(int), albedo)
            self.assertEqual(np.array(Image.open("out/m_mask.png"))[0, 0], IN_P3[0])


class Orientation(Tagged):
    def test_every_orientation_in_every_format(self):
        for orientation in range(1, 9):
            exif = turned_by(orientation)
            noise(37, 70).save("a.png", exif=exif)
            upright = ImageOps.exif_transpose(Image.open("a.png"))
            noise(37, 70).save("a.webp", exif=exif, lossless=True)
            noise(37, 70).save("a.tif", tiffinfo={0x112: orientation})
            Path("a.psd").write_bytes(psd(noise(37, 70), {1058: exif.tobytes()[6:]}))
            for name in "a.png", "a.webp", "a.tif", "a.psd":
                np.testing.assert_array_equal(self.read(name), upright, f"{name} {orientation}")
                self.assertEqual(self.said.count("--orientation ignore"), int(orientation > 1))

    def test_a_large_jpeg_on_several_threads(self):
        noise(500, 700).save("a.jpg", exif=turned_by(6))
        stored = self.read("a.jpg", "--orientation", "ignore")
        self.assertEqual(stored.shape, (500, 700, 3))
        np.testing.assert_array_equal(self.read("a.jpg", "--threads", "3"), np.rot90(stored, -1))

    def test_a_build_says_so_once_and_gives_the_engine_an_upright_copy(self):
        Path("project.godot").touch()
        noise(32, 64).save("a.jpg", exif=turned_by(6))
        Path("m.json").write_text('{"albedo": "a.jpg", "mask": {}, "height": {"input": "@albedo"}}')
        said = self.texkit("build", "m.json", "-o", "out", "--engine", "godot").stderr.decode()
        self.assertEqual(said.count("--orientation ignore"), 1)
        self.assertEqual(np.shape(Image.open("out/m_albedo.png")), (64, 32, 3))

    def test_import_hands_its_flags_on_to_the_material(self):
        noise(32, 64).save("wall_albedo.jpg", exif=turned_by(6))
        self.texkit("import", "wall_albedo.jpg", "--orientation", "ignore")
        material = json.loads(Path("wall.json").read_text())
        self.assertEqual((material["orientation"], "profile" in material), ("ignore", False))

    def test_the_textures_of_a_mesh_stay_as_stored(self):
        Path("a.mtl").write_text("newmtl a\nKd 1 1 1\nmap_Kd a.png\n")
        Path("a.obj").write_text(
            "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
            "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
        )
        for name, tags in ("plain.png", {}), ("tagged.png", {"exif": turned_by(6)}):
            noise(8, 16).save("a.png", **tags)
            self.texkit("preview", "--mesh", "a.obj", "--size", "32", "-o", name)
        np.testing.assert_array_equal(Image.open("plain.png"), Image.open("tagged.png"))
        self.texkit("import", "a.obj")
        self.assertEqual(json.loads(Path("a.json").read_text())["orientation"], "ignore")


class Trailers(Tagged):
    def test_a_whole_scan_needs_no_end_marker_before_a_trailer(self):
        samsung = b"\0\0\1\x0a\x0e\0\0\0Image_UTC_Data1500000000000SEFHj\0\0\0SEFT"
        for options in {}, {"progressive": True}:
            noise(40, 40).save("clean.jpg", **options)
            clean = Path("clean.jpg").read_bytes()
            for trailer in samsung, samsung + clean[:300], noise(200, 200).tobytes():
                Path("odd.jpg").write_bytes(clean[:-2] + trailer)
                np.testing.assert_array_equal(self.read("odd.jpg"), self.read("clean.jpg"))
            for kept in -40, clean.rindex(b"\xff\xda"):
                Path("cut.jpg").write_bytes(clean[:kept])
                self.assertIn(b"cut off", self.texkit("info", "cut.jpg", status=2).stderr)


class Heif(Tagged):
    def setUp(self):
        super().setUp()
        if b"HEIC" not in self.texkit("--version").stdout.partition(b"without")[0]:
            self.skipTest("this build has no libheif")

    def encode(self, name, *flags):
        kind = ["--avif"] if name.endswith("avif") else []
        command = ["heif-enc", *kind, "-q", "100", *flags, "-o", name, "in.png"]
        subprocess.run(command, check=True, capture_output=True)

    def test_profiles_and_code_points(self):
        for name in "a.heic", "a.avif":
            plain(IN_P3).save("in.png", icc_profile=DISPLAY_P3)
            self.encode(name)
            self.assert_color(self.read(name), FROM_P3, 3)
            self.assert_color(self.read(name, "--profile", "ignore"), IN_P3)
        plain(IN_P3).save("in.png")
        self.encode("a.avif")
        unstated = Path("a.avif").read_bytes()
        Path("p3.avif").write_bytes(unstated.replace(b"nclx\0\2\0\2", b"nclx\0\x0c\0\x0d"))
        self.assert_color(self.read("p3.avif"), FROM_P3, 3)
        Path("pq.avif").write_bytes(unstated.replace(b"nclx\0\2\0\2", b"nclx\0\x09\0\x10"))
        self.assertIn(b"HDR", self.texkit("info", "pq.avif", status=2).stderr)

    def test_orientation_and_alpha(self):
        picture = Image.linear_gradient("L").resize((128, 64)).convert("RGB")
        for name in "a.heic", "a.avif":
            Image.new("RGBA", (64, 64), (*IN_P3, 99)).save("in.png")
            self.encode(name)
            self.assertLessEqual(np.abs(self.read(name) - (*IN_P3, 99)).max(), 2)
            picture.save("in.png")
            self.encode(name)
            # heif-enc cannot write a rotation, so one takes the place of a box that is not needed.
            whole = Path(name).read_bytes()
            Path(name).write_bytes(whole.replace(b"pixi\0\0\0\0\3", b"irot\3\0\0\0\3"))
            self.assertLessEqual(np.abs(self.read(name) - np.rot90(picture, -1)).max(), 3)
            stored = self.read(name, "--orientation", "ignore")
            self.assertLessEqual(np.abs(stored - np.array(picture)).max(), 3)

    def test_ten_bits(self):
        row = b"\0" + struct.pack(">3H", 47800, 18400, 12800) * 64
        Path("in.png").write_bytes(png(struct.pack(">IIBB3x", 64, 64, 16, 2), {}, row * 64))
        self.encode("a.heic", "-b", "10")
        self.assertIn(b"stored as 10-bit", self.texkit("info", "a.heic").stdout)
        self.assert_color(self.read("a.heic", "--bits", "8"), IN_P3, 1)

    def test_a_file_that_is_cut_off_is_an_error(self):
        noise(64, 64).save("in.png")
        self.encode("a.heic")
        whole = Path("a.heic").read_bytes()
        for kept in 30, 200, len(whole) - 100:
            Path("cut.heic").write_bytes(whole[:kept])
            self.texkit("info", "cut.heic", status=2)


if __name__ == "__main__":
    unittest.main()
