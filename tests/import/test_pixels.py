"""Where a name and the pixels disagree, import follows the pixels, and so agrees with check."""

import json
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from support import SOURCE, TestCase

SIDE = 96


def sample(name, mode):
    with Image.open(SOURCE / f"presets/materials/stone_{name}.png") as image:
        values = np.asarray(image.crop((0, 0, 2 * SIDE, 2 * SIDE)).convert(mode), float)
    return values[::2, ::2] * 255 / values.max()


COLOR = sample("albedo", "RGB")
GREY = sample("height", "F")
BLACK, WHITE = np.zeros_like(GREY), np.full_like(GREY, 255)
HALF = np.where(np.arange(SIDE) < SIDE // 2, BLACK, WHITE)
DOWN, ACROSS = np.gradient(GREY / 30)
VECTORS = np.dstack([-ACROSS, DOWN, np.ones_like(GREY)])
NORMALS = (VECTORS / np.linalg.norm(VECTORS, axis=2, keepdims=True) + 1) * 127.5
CUT_OUT = {"preview": {"cutout": 0.5}}


def stack(*channels):
    return np.dstack(channels)


class Pixels(TestCase):
    def imported(self, **images):
        """The one material that they make, after holding each file to check's verdict."""
        for path in Path().iterdir():
            path.unlink()
        for name, values in images.items():
            Image.fromarray(np.uint8(values + 0.5)).save(f"{name}.png")
        (entry,) = json.loads(self.texkit("import", ".", "--json").stdout)["sets"]
        checked = json.loads(self.texkit("check", ".", "--json").stdout)["files"]
        roles = {Path(file["path"]).name: file["role"] for file in checked}
        for file in entry["files"]:
            if "instead" in file.get("left-out", ""):
                continue
            is_normal = "normal" in file.get("taken-for", "")
            self.assertEqual(is_normal, roles[Path(file["path"]).name] == "normal", file)
        material = json.loads(Path(entry["material"]).read_text().replace(".png", ""))
        del material["version"]
        return material

    def test_what_is_named_a_normal_map_is_one_only_if_its_pixels_are(self):
        for values in COLOR, COLOR[..., ::-1], GREY, stack(GREY, GREY, GREY):
            self.assertEqual(self.imported(w_albedo=COLOR, w_normal=values), {"albedo": "w_albedo"})
            self.assertIn(b"note normal-", self.texkit("check", "w_normal.png").stdout)

    def test_plain_normals_serve_under_any_suffix(self):
        for name in (
            "w_ddn",
            "w_xq",
            "w_tangent_space",
            "w_height",
            "w_spec",
            "w_b",
            "w_depth",
            "wTs",
        ):
            material = self.imported(w_diff=COLOR, **{name: NORMALS})
            self.assertEqual(material, {"albedo": "w_diff", "normal": name})
        self.assertEqual(self.imported(w=COLOR, w_xq=NORMALS), {"albedo": "w", "normal": "w_xq"})
        self.assertEqual(self.imported(w_nor=NORMALS, w_xq=NORMALS), {"normal": "w_nor"})

    def test_two_words_are_the_colour_channels_and_then_alpha(self):
        self.assertEqual(
            self.imported(r_alb_ht=stack(COLOR, HALF), r_nrm_rgh=stack(NORMALS, GREY)),
            {
                "albedo": "r_alb_ht",
                "normal": "r_nrm_rgh",
                "roughness": "r_nrm_rgh:a",
                "height": "r_alb_ht:a",
            },
        )
        self.assertEqual(
            self.imported(r_AlbedoSpecular=stack(COLOR, HALF)),
            {"albedo": "r_AlbedoSpecular", "mask": "r_AlbedoSpecular:a"},
        )
        self.assertEqual(
            self.imported(r_AlbedoAlpha=stack(COLOR, HALF), r_SpecularGloss=stack(COLOR, GREY)),
            {
                "albedo": "r_AlbedoAlpha",
                "mask": "r_SpecularGloss:g",
                "smoothness": "r_SpecularGloss:a",
            }
            | CUT_OUT,
        )

    def test_a_grey_map_is_only_its_last_word(self):
        self.assertEqual(
            self.imported(r_albedo=COLOR, r_diffuse_ao=GREY, r_normal_height=GREY, r_n=NORMALS),
            {
                "albedo": "r_albedo",
                "normal": "r_n",
                "occlusion": "r_diffuse_ao",
                "height": "r_normal_height",
            },
        )

    def test_heights_without_normals_get_a_hint(self):
        self.imported(w_albedo=COLOR, w_height=GREY)
        command = "import", "w_albedo.png", "w_height.png", "--force"
        self.assertIn(b"--derive makes one", self.texkit(*command).stderr)
        self.assertNotIn(b"--derive", self.texkit(*command, "--derive").stderr)

    def test_mos(self):
        for values, channel in (
            (stack(HALF, GREY, BLACK, GREY.T), "a"),
            (stack(HALF, GREY, GREY.T), "b"),
        ):
            self.assertEqual(
                self.imported(c_albedo=COLOR, c_mos=values),
                {
                    "albedo": "c_albedo",
                    "metallic": "c_mos:r",
                    "occlusion": "c_mos:g",
                    "smoothness": f"c_mos:{channel}",
                },
            )

    def test_the_word_may_come_first(self):
        for name in "Wood", "Metal", "Rough":
            maps = {
                "albedo": f"Color{name}",
                "normal": f"Normal{name}",
                "smoothness": f"Gloss{name}",
            }
            images = dict(zip(maps.values(), (COLOR, NORMALS, GREY), strict=True))
            self.assertEqual(self.imported(**images), maps)

    def test_a_map_in_one_channel_is_that_channel(self):
        for values, channel in (
            (stack(BLACK, GREY, BLACK), "g"),
            (stack(GREY, WHITE, WHITE), "r"),
            (stack(WHITE, WHITE, WHITE, GREY), "a"),
        ):
            self.assertEqual(self.imported(w_height=values), {"height": f"w_height:{channel}"})

    def test_a_picture_is_no_grey_map_and_no_packed_one(self):
        for name in "w_height", "w_roughness", "w_arm", "w_ramp":
            self.assertEqual(self.imported(w_albedo=COLOR, **{name: COLOR}), {"albedo": "w_albedo"})

    def test_a_half_transparent_albedo_is_cut_out(self):
        for color in COLOR, COLOR * stack(HALF) / 255:
            leaf = stack(color, HALF)
            self.assertEqual(self.imported(w_albedo=leaf), {"albedo": "w_albedo"} | CUT_OUT)
            self.assertNotIn("preview", self.imported(w_AlbedoSmoothness=leaf))
        self.assertNotIn("preview", self.imported(w_albedo=stack(COLOR, WHITE)))

    def test_what_is_partly_transparent_is_blended(self):
        glass = self.imported(w_AlbedoTransparency=stack(COLOR, WHITE / 3))
        self.assertEqual(glass["preview"], {"alpha": "blend"})
        self.assertNotIn("preview", self.imported(w_albedo=COLOR, w_opacity=WHITE / 3))
        self.assertEqual(self.imported(w_opacity=HALF), {"opacity": "w_opacity"} | CUT_OUT)

    def test_a_specular_colour_map_may_have_srgb_on(self):
        for name, values in (
            ("w_specular", COLOR * [1, 1, 0]),
            ("w_SpecularSmoothness", stack(GREY, GREY, GREY, GREY)),
        ):
            Image.fromarray(np.uint8(values)).save("source.png")
            self.texkit(
                "convert", "source.png", "--role", "color", "--engine", "unity", "-o", f"{name}.png"
            )
            self.assertNotIn(b"import-srgb", self.texkit("check", f"{name}.png").stdout)


if __name__ == "__main__":
    unittest.main()
