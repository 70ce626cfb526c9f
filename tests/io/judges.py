"""An image file's pixels as 16-bit RGBA, according to ImageMagick and according to texkit."""

import subprocess

import numpy as np


def magick_pixels(path):
    """Setting the colour space only relabels the values, which keeps gamma tags from acting."""
    options = "-set colorspace sRGB -depth 16 -endian msb -type TrueColorAlpha pam:-".split()
    if str(path).endswith(".tga"):
        options.insert(0, "-auto-orient")
    pam = subprocess.run(["convert", f"{path}[0]", *options], capture_output=True, check=True)
    header, pixels = pam.stdout.split(b"ENDHDR\n", 1)
    fields = dict(line.split() for line in header.splitlines()[1:] if not line.startswith(b"#"))
    shape = int(fields[b"HEIGHT"]), int(fields[b"WIDTH"]), 4
    return np.frombuffer(pixels, ">u2").reshape(shape).astype(int)


def texkit_pixels(test, path):
    test.texkit("convert", path, "--role", "data", "-o", "decoded.png")
    return magick_pixels("decoded.png")
