"""Whole pictures with a flaw that cannot change a pixel, and their near relations that can."""

import struct
import unittest
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from support import TestCase


def noise(side):
    return Image.fromarray(np.random.default_rng(1).integers(0, 256, (side, side, 3), np.uint8))


def save_tiff(path, values, tags=None):
    """One uncompressed strip of grey. `tags` adds short values by number."""
    height, width = values.shape
    entries = {256: width, 257: height, 258: 8 * values.itemsize, 259: 1, 262: 1, 273: 8}
    entries |= {278: height, 279: values.nbytes, 339: "uif".index(values.dtype.kind) + 1}
    entries |= tags or {}
    data = values.tobytes() + bytes(values.nbytes % 2)
    directory = b"".join(struct.pack("<HHII", tag, 3, 1, entries[tag]) for tag in sorted(entries))
    start = struct.pack("<4sI", b"II*\0", 8 + len(data))
    Path(path).write_bytes(start + data + struct.pack("<H", len(entries)) + directory + bytes(4))


def broken_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", ~zlib.crc32(data) % 2**32)


class Oddities(TestCase):
    def read(self, name):
        """The pixels, and what was said."""
        said = self.texkit("convert", name, "--role", "data", "-o", "out.png").stderr.decode()
        return np.array(Image.open("out.png")), said

    def test_spare_bytes_before_the_end_of_a_jpeg(self):
        for options in {}, {"progressive": True}:
            noise(40).save("clean.jpg", **options)
            clean = Path("clean.jpg").read_bytes()
            for spare in bytes(24), b"spare bytes of some kind", bytes(70000):
                Path("odd.jpg").write_bytes(clean[:-2] + spare + clean[-2:])
                pixels, said = self.read("odd.jpg")
                np.testing.assert_array_equal(pixels, self.read("clean.jpg")[0])
                self.assertEqual(said.count("spare bytes"), 1)

    def test_tiff_tags_with_values_that_mean_nothing(self):
        values = np.uint8([[1, 2], [3, 4]])
        for tag, value, name in (274, 0, "Orientation"), (274, 9, "Orient"), (296, 0, "Resolution"):
            save_tiff("odd.tif", values, {tag: value})
            pixels, said = self.read("odd.tif")
            np.testing.assert_array_equal(pixels, values)
            self.assertRegex(said, f"warning: odd.tif: .*{name}")
        save_tiff("bad.tif", values, {266: 7})
        self.assertIn(b"FillOrder", self.texkit("info", "bad.tif", status=2).stderr)

    def test_negative_tiff_integers_are_shifted_and_not_scaled(self):
        for values, expected in (
            (np.int16([[-5, 7], [0, 300]]), [[0, 12], [5, 305]]),
            (np.int16([[-32768, 32767]]), [[0, 65535]]),
            (np.int32([[-70000, -69000]]), [[0, 1000]]),
            (np.int32([[5, 7]]), [[5, 7]]),
            (np.int8([[-100, 100]]), [[0, 200]]),
        ):
            save_tiff("land.tif", values)
            pixels, said = self.read("land.tif")
            self.assertEqual(pixels.tolist(), expected)
            self.assertEqual("shifted" in said, values.min() < 0)
        save_tiff("land.tif", np.int32([[-1, 9, 70000]]))
        pixels, said = self.read("land.tif")
        self.assertEqual(pixels.tolist(), [[0, 10, 65535]])
        self.assertIn("clipped", said)

    def test_png_metadata_with_a_wrong_checksum(self):
        for side in 8, 260:
            noise(side).save("clean.png")
            clean = Path("clean.png").read_bytes()
            for at in 33, len(clean) - 12:
                Path("odd.png").write_bytes(
                    clean[:at] + broken_chunk(b"tEXt", b"a\0b") + clean[at:]
                )
                pixels, said = self.read("odd.png")
                np.testing.assert_array_equal(pixels, noise(side))
                self.assertIn("tEXt: CRC error", said)
            Path("bad.png").write_bytes(clean[:33] + broken_chunk(b"tRNS", bytes(6)) + clean[33:])
            self.assertIn(b"tRNS", self.texkit("info", "bad.png", status=2).stderr)

    def test_channels_of_a_psd_that_are_left_out_are_warned_of(self):
        header = struct.pack(">4sH6xHIIHH14x", b"8BPS", 1, 5, 1, 1, 8, 3)
        Path("five.psd").write_bytes(header + b"rgbax")
        pixels, said = self.read("five.psd")
        self.assertEqual(pixels.tobytes(), b"rgba")
        self.assertIn("4 of its 5 channels", said)

    def test_webp(self):
        picture = noise(37)
        picture.save("lossy.webp")
        Path("probe").write_bytes(b"RIFF\xff\0\0\0WEBP")
        if b"leaves out" in self.texkit("info", "probe", status=2).stderr:
            self.skipTest("this build has no WebP")
        picture.putalpha(picture.getchannel("R").point(lambda value: value & 0xC0))
        picture.save("lossless.webp", lossless=True, exact=True)
        for name in "lossy.webp", "lossless.webp":
            np.testing.assert_array_equal(self.read(name)[0], Image.open(name))
            Path("cut.webp").write_bytes(Path(name).read_bytes()[:-1])
            self.assertIn(b"cut off", self.texkit("info", "cut.webp", status=2).stderr)
        picture.save("film.webp", save_all=True, append_images=[picture.rotate(90)])
        self.assertIn(b"animated", self.texkit("info", "film.webp", status=2).stderr)

    def test_a_godot_gradient_cut_off_inside_any_line(self):
        whole = (
            '[gd_resource type="Gradient" format=3]\n\n[resource]\nresource_name = "a = b"\n'
            "offsets = PackedFloat32Array(0, 1)\ncolors = PackedColorArray(1, 0, 0, 1, 0, 0, 1, 1)"
        )
        Path("a.tres").write_text(whole)
        self.texkit("ramp", "a.tres", "-o", "out.png")
        for end in "[reso", "resource_n", '"a =', "offs", "offsets =", "\ncol", "Color", "0, 0, 1,":
            for after in "", "\n":
                Path("a.tres").write_text(whole[: whole.index(end) + len(end)] + after)
                said = self.texkit("ramp", "a.tres", "-o", "out.png", status=2).stderr
                self.assertIn(b"save the resource from Godot again", said)

    def test_a_preset_in_another_encoding(self):
        Path("a.json").write_text('{"name": "黄昏", "stops": ["red", "blue"]}', encoding="gbk")
        said = self.texkit("ramp", "a.json", "-o", "b.json", status=2).stderr
        self.assertRegex(said, b"line 1, column 11: .*save it as UTF-8")

    def test_a_name_in_another_encoding_is_written_as_utf8(self):
        gradient = "GIMP Gradient\nName: été\n1\n0 .5 1 1 0 0 1 0 0 1 1 0 0\n"
        Path("a.ggr").write_text(gradient, encoding="latin-1")
        self.texkit("ramp", "a.ggr", "-o", "a.json")
        Path("a.json").read_text(encoding="utf-8")
        self.texkit("ramp", "a.json", "-o", "a.png")

    def test_punctuation_from_an_input_method_is_named(self):
        for text, named in (
            ('{"stops": ["red"，"blue"]}', "column 17: a full-width comma ，"),
            ('{"stops"：["red", "blue"]}', "column 9: a full-width colon ："),
            ('{＂stops": ["red", "blue"]}', "column 2: a full-width quote ＂"),
            ('{"stops": ["red＂, "blue"]}', "column 16: a full-width quote ＂"),
            ('{"stops": ["red", "blue”]}', "column 24: single or curly quotes, as ”"),
            ('{"name": "“a”, b", "stops"：[]}', "a full-width colon"),
            ('{"stops":\u3000["red", "blue"]}', "a full-width space"),
            ('{"width": ８}', "a full-width digit"),
            ('{"stops": ["red", "blue"]}，', "a full-width comma"),
        ):
            Path("a.json").write_text(text, encoding="utf-8")
            said = self.texkit("ramp", "a.json", "-o", "out.png", status=2).stderr
            self.assertIn(named, said.decode())


if __name__ == "__main__":
    unittest.main()
