"""BC7's PSNR on real textures, as Pillow decodes it. Prints the table of docs/gpu-files.md."""

import unittest

import numpy as np
from PIL import Image

import support

DATA = support.data_folder()
ALBEDOS = "bricks", "factory-wall", "ground", "metal-plate", "pattern", "stone-wall"
# Basis Universal's bc7f, bc7e's veryfast and ISPC's basic, rounded down.
LEAST = {"fast": 43.8, "good": 45.0, "best": 45.3}


class Quality(support.TestCase):
    def psnr(self, source, quality):
        source.save("in.png", compress_level=0)
        flags = "--role=data", "--codec=bc7", "--no-mips", "--quality", quality
        self.texkit("convert", "in.png", *flags, "-o", "out.dds")
        with Image.open("out.dds") as decoded:
            error = np.array(decoded.convert(source.mode), float) - np.array(source)
        return 10 * np.log10(255**2 / np.mean(error**2))

    def test_each_quality_matches_its_peer(self):
        materials = DATA / "materials"
        albedos = [Image.open(next((materials / name).glob("albedo.*"))) for name in ALBEDOS]
        scans = sorted((DATA / "scans").glob("*/albedo.*"))
        scans = [Image.open(path).convert("RGB").crop((0, 0, 128, 128)) for path in scans]
        decal = Image.open(materials / "decal/albedo.png")
        with_height = albedos[2].convert("RGB")
        with_height.putalpha(Image.open(materials / "ground/height.jpg").convert("L"))
        mosaic = Image.fromarray(np.vstack(scans))
        for quality, least in LEAST.items():
            mean = np.mean([self.psnr(image.convert("RGB"), quality) for image in albedos])
            others = [self.psnr(image, quality) for image in (mosaic, decal, with_height)]
            print(f"| {quality} | {mean:.2f} |", " | ".join(f"{db:.2f}" for db in others), "|")
            self.assertGreaterEqual(mean, least)


if __name__ == "__main__":
    unittest.main()
