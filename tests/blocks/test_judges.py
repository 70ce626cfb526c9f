"""BC7 and ASTC against Pillow, Mesa and astcenc."""

import os
import struct
import subprocess
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

import support

GL_BC7 = 0x8E8C
GL_ASTC = {4: 0x93B0, 6: 0x93B4, 8: 0x93B7}
DDS_HEADER = 148


def by_mesa(gl_format, blocks, width, height):
    command = [os.environ["MESA_DECODE"], str(gl_format), str(width), str(height)]
    rgba = subprocess.run(command, input=blocks, capture_output=True, check=True).stdout
    return np.frombuffer(rgba, np.uint8).reshape(height, width, 4)


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA")).astype(int)


class Judges(support.TestCase):
    def by_texkit(self, path):
        self.texkit("convert", path, "-o", "texkit.png")
        return pixels("texkit.png")

    def test_random_bc7_blocks_of_every_mode_decode_alike(self):
        Image.new("RGBA", (512, 256)).save("blank.png")
        self.texkit(
            "convert", "blank.png", "--role=data", "--codec=bc7", "--no-mips", "-o", "a.dds"
        )
        blocks = np.random.default_rng(1).integers(0, 256, (8192, 16), np.uint8)
        modes = np.arange(8192) % 8
        blocks[:, 0] = (blocks[:, 0] | 1) << modes
        Path("a.dds").write_bytes(Path("a.dds").read_bytes()[:DDS_HEADER] + blocks.tobytes())
        ours = self.by_texkit("a.dds")
        np.testing.assert_array_equal(ours, pixels("a.dds"))
        np.testing.assert_array_equal(ours, by_mesa(GL_BC7, blocks.tobytes(), 512, 256))

    def test_astc_is_what_astcenc_and_mesa_decode(self):
        y, x = np.mgrid[:45, :70]
        source = np.dstack([3 * x, 5 * y, 2 * (x + y), 255 - 2 * y]).astype(np.uint8)
        Image.fromarray(source).save("in.png")
        for side, gl_format in GL_ASTC.items():
            self.texkit("convert", "in.png", "--role=data", f"--codec=astc{side}", "-o", "a.ktx2")
            file = Path("a.ktx2").read_bytes()
            offset, length = struct.unpack_from("<QQ", file, 80)
            blocks = file[offset : offset + length]
            sizes = b"".join(size.to_bytes(3, "little") for size in (70, 45, 1))
            Path("a.astc").write_bytes(
                b"\x13\xab\xa1\x5c" + bytes([side, side, 1]) + sizes + blocks
            )
            subprocess.run(["astcenc", "-dl", "a.astc", "astcenc.png", "-silent"], check=True)
            ours = self.by_texkit("a.ktx2")
            np.testing.assert_array_equal(ours, pixels("astcenc.png"))
            self.assertLessEqual(np.abs(ours - by_mesa(gl_format, blocks, 70, 45)).max(), 1)
            self.assertLess(np.abs(ours - source).mean(), 3)


if __name__ == "__main__":
    unittest.main()
