"""Every kind of DDS and KTX2 file that `--engine godot` writes, and what Godot must show of it."""

import itertools
import json
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from scenes import read, save, texkit

from support import TEXKIT

# Mean differences of a channel, in 8-bit steps.
DECODED_LIMIT = 1.5  # from texkit's own decoding; decoders round BC1's thirds in their own ways
SOURCE_LIMIT = 12  # from the image before compression, in red, or in green for normals

CODECS = ["auto", "raw", "bc1", "bc3", "bc4", "bc5", "bc7", "astc4", "astc6", "astc8"]
VARIANTS = [["--codec", codec] for codec in CODECS]
VARIANTS += [["--flip-rows"], ["--no-mips"], ["--compression", "zstd"]]
REFUSED = [("dds", flag) for flag in ["astc4", "astc6", "astc8", "zstd"]] + [("ktx2", "astc6")]
KINDS = {
    "color": ["convert", "wall_albedo.png"],
    "alpha": ["convert", "leaf_albedo.png"],
    "ragged": ["convert", "wall_albedo.png", "--resize", "30x18"],
    "mask": ["mask", "slope.png"],
    "deep-mask": ["mask", "slope.png", "--bits", "16"],
    "normal": ["normal", "slope.png", "--depth", "50%", "--edge", "clamp"],
    "packed": ["channels", "--r", "wall_albedo.png:r", "--g", "wall_albedo.png:g", "--b", "0.5"],
    "deep": ["channels", "--r", "slope.png", "--g", "wall_albedo.png:g", "--b", "0.5"],
    "ramp": ["ramp", "rows.json"],
}


def write_sources():
    """Each differs from top to bottom. The sides give mip levels that are no multiples of 4."""
    v, u = np.mgrid[0:20, 0:36] / 36
    save("wall_albedo.png", 1.8 * v, 0.5 * u, 0.2 * v)
    save("leaf_albedo.png", 1.8 * v, 0.5 * u, 0.2 * v, 1 - v)
    Image.fromarray((65535 * 3 * v * v).astype(np.uint16)).save("slope.png")
    rows = [{"stops": ["black", "navy"]}, {"stops": ["orange", "white"]}]
    Path("rows.json").write_text(json.dumps({"rows": rows, "width": 32, "height": 8}))


def write_gpu_files(folder):
    """Gives each file's path, and its kind."""
    write_sources()
    for kind, command in KINDS.items():
        texkit(*command, "-o", f"source-{kind}.png")
        texkit("convert", f"source-{kind}.png", "--bits", "8", "-o", f"source-{kind}.png")
        for form, flags in itertools.product(["dds", "ktx2"], VARIANTS):
            path = Path(folder, f"{kind}-{flags[-1].lstrip('-')}.{form}")
            line = [TEXKIT, *command, *flags, "--engine", "godot", "-o", path]
            result = subprocess.run(line, capture_output=True, text=True, check=False)
            assert bool(result.returncode) == ((form, flags[-1]) in REFUSED), (path, result.stderr)
            if result.returncode == 0:
                yield path, kind


def fault_of(path, kind, picture):
    """`picture` has Godot's colour above its alpha."""
    texkit("convert", path, "--bits", "8", "-o", "decoded.png")
    decoded, source = read("decoded.png"), read(f"source-{kind}.png")
    if picture.shape[:2] != (2 * source.shape[0], source.shape[1]):
        return "did not load"
    color, alpha = np.split(picture, 2)
    shown = np.dstack([color[..., :3], alpha[..., 0]])

    def distance(image):
        return np.abs(shown - image).mean(axis=(0, 1))

    with Image.open("decoded.png") as image:
        kept = 1 if image.mode == "L" else 4  # Godot shows one channel as red
    telling = 1 if kind == "normal" and kept > 1 else 0
    if distance(decoded)[:kept].max() > DECODED_LIMIT:
        return f"is decoded otherwise, by {distance(decoded).round(1)}"
    if distance(source)[telling] > SOURCE_LIMIT:
        return f"is unlike its source, by {distance(source).round(1)}"
    if kind != "normal" or kept > 1:
        assert distance(source[::-1])[telling] > 2 * SOURCE_LIMIT, "turned over, it would pass too"
    return None
