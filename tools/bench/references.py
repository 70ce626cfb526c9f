"""What each job should give, and what its codec costs, worked out without texkit."""

import ctypes
import struct
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import sobel

Pixels = NDArray[np.uint8]


def load(path: Path) -> Pixels:
    return np.array(Image.open(path))


def mask_of(path: Path) -> Pixels:
    return np.asarray(load(path) @ np.array([0.2126, 0.7152, 0.0722]) + 0.5, np.uint8)


def normals_of(height: NDArray[np.float32]) -> Pixels:
    """Green up, wrapping, and 1% of the width deep."""
    scale = height.shape[1] / 100 / 8
    right, down = (sobel(height, axis, mode="wrap") * scale for axis in (1, 0))
    vectors = np.dstack([-right, down, np.ones_like(height)])
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    return np.asarray(vectors * 127.5 + 128, np.uint8)


def normal_map_of(path: Path) -> Pixels:
    return normals_of(np.array(Image.open(path), np.float32) / np.float32(65535))


def ag_of(path: Path) -> Pixels:
    x, y = load(path)[..., 0], load(path)[..., 1]
    one = np.full_like(x, 255)
    return np.dstack([one, y, one, x])


def bc5_error(compressed: Path, source: Path) -> float:
    """The RMS error of X and Y in the first level, in 8-bit steps."""
    errors = load(compressed)[..., :2].astype(np.float32) - load(source)[..., :2]
    return float(np.sqrt(np.mean(errors**2)))


def libpng_size(pixels: Pixels) -> int:
    """The size that libpng's simplified writer, which uses its defaults, would give."""
    height, width, channels = np.atleast_3d(pixels).shape
    image = ctypes.create_string_buffer(
        struct.pack("P4I", 0, 1, width, height, channels - 1), size=256
    )
    size = ctypes.c_size_t()
    write = ctypes.CDLL("libpng16.so.16").png_image_write_to_memory
    if not write(image, None, ctypes.byref(size), 0, pixels.tobytes(), 0, None):
        raise RuntimeError("libpng could not write the image")
    return size.value


def deflate_stream(png: bytes) -> bytes:
    pieces, at = [], 8
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            pieces.append(png[at + 8 : at + 8 + length])
        at += length + 12
    return b"".join(pieces)[2:]


def inflate_seconds(path: Path) -> float:
    """One pass of ISA-L over a PNG's data, from memory to memory, without checksums."""
    isal = ctypes.CDLL("libisal.so.2")
    data = np.frombuffer(deflate_stream(path.read_bytes()), np.uint8)
    width, height = Image.open(path).size
    output = np.ones((4 * width + 1) * height, np.uint8)
    state = ctypes.create_string_buffer(1 << 20)
    isal.isal_inflate_init(state)
    # struct inflate_state begins: next_out, avail_out, total_out, next_in, read_in, avail_in.
    fields = output.ctypes.data, output.size, 0, data.ctypes.data, 0, data.size
    struct.pack_into("PIIPQI", state, 0, *fields)
    start = time.perf_counter()
    if isal.isal_inflate_stateless(state) != 0:
        raise RuntimeError(f"ISA-L could not inflate {path}")
    return time.perf_counter() - start


def jpeg_seconds(path: Path) -> float:
    """One pass of libjpeg-turbo, through Pillow."""
    start = time.perf_counter()
    Image.open(path).load()
    return time.perf_counter() - start


def serial_seconds(path: Path) -> float:
    """The part of decoding that no number of threads can share."""
    return min((jpeg_seconds if path.suffix == ".jpg" else inflate_seconds)(path) for _ in range(3))
