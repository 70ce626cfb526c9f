"""Sample DDS files against their PNGs, and our BC5 against NVIDIA's on real normal maps."""

import subprocess
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

import support

DATA = support.data_folder()
SAME_PICTURE = {"ati2": "bc5_unorm", "bc5u": "bc5_unorm", "bc4u": "ati1", "bc5_snorm": "bc5s"}
MATERIALS = ("stone-wall", "ground", "factory-wall", "metal-plate", "pattern")
SIDE = 512


def decode_bc5(path):
    """X and Y of the first level in 0..255, from a palette that is not rounded."""
    content = Path(path).read_bytes()
    start = 148 if content[84:88] == b"DX10" else 128
    words = np.frombuffer(content, "<u8", SIDE * SIDE // 8, start)[:, None]
    first, second = (words & 255).astype(float), (words >> 8 & 255).astype(float)
    index = (words >> np.arange(16, 64, 3, dtype=np.uint64) & 7).astype(int)
    steps = np.where(first > second, 7, 5)
    share = np.select([index == 0, index == 1], [0, 1], (index - 1) / steps)
    values = np.where(index > steps, (index - 6) * 255, first + (second - first) * share)
    blocks = values.reshape(SIDE // 4, SIDE // 4, 2, 4, 4)
    return blocks.transpose(0, 3, 1, 4, 2).reshape(SIDE, SIDE, 2)


def vectors(codes):
    xy = codes / 127.5 - 1
    xyz = np.dstack([xy, np.sqrt(np.maximum(0, 1 - (xy**2).sum(2)))])
    return xyz / np.linalg.norm(xyz, axis=2, keepdims=True)


def rms_degrees(path, source):
    cosines = (vectors(decode_bc5(path)) * vectors(source)).sum(2)
    return np.degrees(np.sqrt(np.mean(np.arccos(np.clip(cosines, -1, 1)) ** 2)))


class GpuSamples(support.TestCase):
    def test_dds_files_look_like_their_pngs(self):
        paths = sorted((DATA / "formats/dds").glob("*.dds"))
        self.assertGreaterEqual(len(paths), 10)
        for path in paths:
            with self.subTest(path.name):
                self.texkit("convert", path, "-o", "out.png")
                picture = path.with_name(SAME_PICTURE.get(path.stem, path.stem) + ".png")
                with Image.open("out.png") as ours, Image.open(picture) as theirs:
                    self.assertEqual(ours.mode, theirs.mode)
                    difference = np.array(ours).astype(int) - np.array(theirs)
                # The PNGs come from a decoder that truncates where we round.
                self.assertLessEqual(np.abs(difference).max(), 1)

    def test_bc5_has_less_angular_error_than_nvcompress(self):
        ratios = []
        for name in MATERIALS:
            with Image.open(next((DATA / "materials" / name).glob("normal-gl.*"))) as image:
                corner = image.convert("RGB").crop((0, 0, SIDE, SIDE))
            corner.save("in.png")
            self.texkit("pack", "in.png", "--no-mips", "-o", "ours.dds")
            command = ["nvcompress", "-nocuda", "-nomips", "-bc5", "in.png", "theirs.dds"]
            subprocess.run(command, check=True, capture_output=True)
            source = np.array(corner)[..., :2]
            ours, theirs = rms_degrees("ours.dds", source), rms_degrees("theirs.dds", source)
            print(f"{name}: {ours:.3f} and {theirs:.3f} degrees, {ours / theirs:.3f}")
            ratios.append(ours / theirs)
        mean = np.exp(np.mean(np.log(ratios)))
        print(f"geometric mean: {mean:.3f}")
        self.assertLessEqual(mean, 0.82)


unittest.main()
