"""What the kitty, iTerm2 and sixel output holds, as Pillow and ImageMagick decode it."""

import base64
import fcntl
import io
import os
import re
import struct
import subprocess
import termios
import unittest

import numpy as np
from PIL import Image

import support

PLAIN = {"PATH": os.environ["PATH"]}


def noise(width, height):
    return np.random.default_rng(1).integers(0, 256, (height, width, 4), dtype=np.uint8)


def decoded(text):
    with Image.open(io.BytesIO(base64.b64decode(text, validate=True))) as image:
        return np.array(image.convert("RGBA"))


def kitty_chunks(output):
    found = re.findall(rb"\x1b_G([^;]*);([^\x1b]*)\x1b\\", output)
    return [
        (dict(pair.split("=") for pair in keys.decode().split(",")), data) for keys, data in found
    ]


class Graphics(support.TestCase):
    def draw(self, pixels, display):
        Image.fromarray(pixels).save("in.png")
        return self.texkit("convert", "in.png", "--display", display, env=PLAIN).stdout

    def test_kitty_gets_a_png_in_quiet_chunks(self):
        pixels = noise(101, 77)
        chunks = kitty_chunks(self.draw(pixels, "kitty"))
        self.assertGreater(len(chunks), 2)
        self.assertEqual(chunks[0][0], {"a": "T", "f": "100", "C": "1", "q": "2", "m": "1"})
        for keys, data in chunks[1:-1]:
            self.assertEqual((keys, len(data)), ({"q": "2", "m": "1"}, 4096))
        self.assertEqual(chunks[-1][0], {"q": "2", "m": "0"})
        self.assertLessEqual(len(chunks[-1][1]), 4096)
        np.testing.assert_array_equal(decoded(b"".join(data for _, data in chunks)), pixels)

    def test_iterm_gets_an_inline_png_of_the_stated_size(self):
        for width in (64, 65, 66, 67):
            pixels = noise(width, 50)
            found = re.search(rb"\x1b\]1337;File=([^:]*):([^\a]*)\a", self.draw(pixels, "iterm"))
            keys = dict(pair.split("=") for pair in found[1].decode().split(";"))
            self.assertEqual(keys["inline"], "1")
            self.assertEqual(int(keys["size"]), len(base64.b64decode(found[2])))
            self.assertEqual((int(keys["width"]), int(keys["height"])), (-(-width // 8), 4))
            np.testing.assert_array_equal(decoded(found[2]), pixels)

    def sixel(self, pixels):
        return re.search(rb"\x1bP0;1;0q.*\x1b\\", self.draw(pixels, "sixel"), re.DOTALL)[0]

    def test_sixels_come_close_to_the_picture(self):
        y, x = np.mgrid[:70, :90]
        pixels = np.dstack([x * 2, y * 3, 255 - x - y]).astype(np.uint8)
        png = subprocess.check_output(["convert", "sixel:-", "png:-"], input=self.sixel(pixels))
        with Image.open(io.BytesIO(png)) as image:
            self.assertEqual(image.size, (90, 70))
            self.assertLess(np.abs(np.array(image.convert("RGB")).astype(int) - pixels).mean(), 4)

    def test_transparent_pixels_get_no_sixels(self):
        pixels = np.zeros((60, 60, 4), np.uint8)
        self.assertNotRegex(self.sixel(pixels)[8:-2], rb"[@-~]")
        pixels[0, 0] = 255, 0, 0, 255
        self.assertEqual(re.findall(rb"[@-~]", self.sixel(pixels)[8:-2]), [b"@"])

    def test_the_picture_fits_the_window_and_no_reply_is_awaited(self):
        Image.fromarray(noise(400, 400)[..., 0] // 255).save("in.png")
        ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 12, 100, 1000, 240))
        command = [support.TEXKIT, "convert", "in.png"]
        environment = PLAIN | {"TERM": "xterm-kitty"}
        output = b""
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as process:
            os.close(theirs)
            try:
                while part := os.read(ours, 65536):
                    output += part
            except OSError:  # how Linux ends a pseudo-terminal
                os.close(ours)
        self.assertEqual(process.returncode, 0)
        picture = decoded(b"".join(data for _, data in kitty_chunks(output)))
        # Twelve lines of 20 pixels, less the label's and two for the prompt.
        self.assertEqual(picture.shape, (180, 180, 4))


unittest.main()
