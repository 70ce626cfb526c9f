"""Green, alpha and relief come out right with no flag. Expected values are NumPy's."""

import json
import struct
import unittest
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from support import TestCase

RANDOM = np.random.default_rng(22)


def save(path, pixels):
    Image.fromarray(np.uint8(pixels)).save(path, compress_level=1)


def load(path):
    return np.array(Image.open(path)).astype(int)


def write(path, **material):
    Path(path).write_text(json.dumps(material))


def normals_of(slope_x, slope_up):
    vectors = np.dstack([-slope_x, -slope_up, np.ones_like(slope_x)])
    return np.floor((vectors / np.linalg.norm(vectors, axis=2)[..., None] + 1) * 127.5 + 0.5)


def bumps(shape=(96, 96), period=24):
    """Of the heights sin(x) sin(y), where y runs down."""
    y, x = np.indices(shape) * 2 * np.pi / period
    return normals_of(0.5 * np.cos(x) * np.sin(y), -0.5 * np.sin(x) * np.cos(y))


def turned(normals):
    return np.dstack([normals[..., 0], 255 - normals[..., 1], normals[..., 2:]])


def dds_levels(path, channels):
    """Of a raw file."""
    data = Path(path).read_bytes()
    height, width, _, _, count = struct.unpack_from("<5I", data, 12)
    levels, start = [], 148
    for level in range(count):
        shape = max(height >> level, 1), max(width >> level, 1), channels
        levels.append(np.frombuffer(data, np.uint8, np.prod(shape), start).reshape(shape))
        start += int(np.prod(shape))
    return [level.astype(int) for level in levels]


class Meanings(TestCase):
    def said(self, *arguments, **options):
        return self.texkit(*arguments, **options).stderr.decode()

    def assert_close(self, actual, expected, within=1):
        self.assertEqual(actual.shape, expected.shape)
        self.assertLessEqual(np.abs(actual - expected).max(), within)


class Green(Meanings):
    def setUp(self):
        super().setUp()
        self.up = bumps()
        save("up.png", self.up)
        save("down.png", turned(self.up))

    def test_convert_gives_an_engine_its_own_green(self):
        up, flat = bumps(), np.full((96, 96, 3), (128, 120, 255))
        for pixels, flags, expected in [
            (turned(up), ["urp"], up),
            (turned(up), ["unreal"], turned(up)),
            (up, ["unreal"], turned(up)),
            (up, ["godot"], up),
            (turned(up), ["urp", "--green", "down"], turned(up)),
            (flat, ["unreal", "--role", "normal"], flat),
        ]:
            save("n.png", pixels)
            self.texkit("convert", "n.png", "-o", "out.png", "--engine", *flags)
            self.assert_close(load("out.png"), expected, 0)

    def test_mix_and_tile_give_an_engine_its_own_green(self):
        save("up.png", bumps())
        save("down.png", turned(bumps()))
        for command in ["mix", "#8080ff", "--where", "0.5"], ["tile", "--straighten", "off"]:
            self.texkit(command[0], "up.png", *command[1:], "-o", "plain.png")
            self.texkit(command[0], "down.png", *command[1:], "--engine", "urp", "-o", "unity.png")
            self.assertIn("textureType: 1", Path("unity.png.meta").read_text())
            self.texkit(command[0], "up.png", *command[1:], "--engine", "unreal", "-o", "dx.png")
            self.assert_close(load("unity.png"), load("plain.png"))
            self.assert_close(load("dx.png"), turned(load("plain.png")))

    def test_an_engine_never_flips_a_green_that_is_its_own(self):
        save("n.png", turned(bumps()))
        self.texkit("convert", "n.png", "-o", "out.png", "--engine", "godot")
        settings = Path("out.png.import")
        settings.write_text(settings.read_text() + "process/normal_map_invert_y=true\n")
        self.assertNotIn(
            "warning", self.said("convert", "n.png", "-o", "out.png", "--engine", "godot")
        )
        self.assert_close(load("out.png"), turned(bumps()), 0)
        self.assertIn("invert_y=true", settings.read_text())
        self.texkit("pack", "n.png", "-o", "out.png", "--engine", "godot")
        self.assert_close(load("out.png"), bumps())
        self.assertIn("invert_y=false", settings.read_text())

    def test_pack_gives_what_is_asked_and_else_its_inputs(self):
        asked = {"--engine unreal": "down", "--green down": "down", "--engine urp": "up"}
        for given in "up", "down":
            for flags, green in {**asked, "--green up": "up", "--normalize": given}.items():
                said = self.said("pack", f"{given}.png", *flags.split(), "-o", "out.png")
                self.assert_close(load("out.png"), load(f"{green}.png"))
                is_news = flags in (*asked, "--green up") and given == "down"
                self.assertEqual(said.count("give --from-green"), is_news, flags)

    def test_what_is_stated_beats_the_pixels_and_they_beat_the_name(self):
        self.texkit("pack", "down.png", "--from-green", "up", "--green", "up", "-o", "out.png")
        self.assert_close(load("out.png"), turned(self.up))
        tilt = np.full((8, 8, 3), (128, 200, 233))
        for pixels, green in (self.up, self.up), (tilt, turned(tilt)):
            save("wall_normal_dx.png", pixels)
            self.texkit("pack", "wall_normal_dx.png", "--green", "up", "-o", "out.png")
            self.assert_close(load("out.png"), green)

    def test_a_large_map_that_is_flat_at_the_top_tells_in_a_file_and_in_a_pipe(self):
        tall = np.full((1300, 1024, 3), (128, 128, 255))
        tall[-96:, :96] = self.up
        save("tall.png", turned(tall))
        for name in "tall.png", "-":
            piped = Path("tall.png").read_bytes()
            self.texkit("pack", name, "--green", "up", "-o", "out.png", input=piped)
            self.assert_close(load("out.png"), tall)

    def test_x_in_alpha_is_found(self):
        full = np.full((96, 96), 255)
        save("ag.png", np.dstack([full, 255 - self.up[..., 1], full, self.up[..., 0]]))
        said = self.said("pack", "ag.png", "--green", "up", "-o", "out.png")
        self.assert_close(load("out.png"), self.up)
        self.assertIn("ag layout", said)

    def test_a_material_finds_x_in_alpha(self):
        y = 255 - self.up[..., 1]
        save("ag.png", np.dstack([np.full((96, 96), 255), y, y, self.up[..., 0]]))
        uses = {"wear": {"make": "curvature", "input": "@normal"}}
        for given in "up", "ag":
            write(f"{given}.json", normal=f"{given}.png", maps=uses, preview={"size": 48})
            said = self.said("build", f"{given}.json", "-o", "out", "--engine", "godot")
            self.assertEqual(said.count("ag layout"), given == "ag", said)
            self.assertNotIn("warning", said)
            self.texkit("preview", f"{given}.json", "-o", f"out/{given}_shown.png")
        for key in "normal", "wear", "preview", "shown":
            self.assert_close(load(f"out/ag_{key}.png"), load(f"out/up_{key}.png"), 3)
        write("ag.json", normal="ag.png", maps=uses, preview={"size": 48, "layout": "rgb"})
        self.texkit("build", "ag.json", "-o", "out", "--engine", "godot")
        self.assert_close(load("out/ag_normal.png")[..., 3], self.up[..., 0], 0)

    def test_a_map_that_lies_in_place_gets_a_copy_if_the_engine_needs_another(self):
        full = np.full((96, 96), 255)
        x_in_alpha = np.dstack([full, self.up[..., 1], full, self.up[..., 0]])
        write("wall.json", normal="wall_normal.png", roughness=0.5, preview=False)
        for pixels in turned(self.up), x_in_alpha:
            save("wall_normal.png", pixels)
            said = self.said("build", "wall.json", "-o", ".", "--engine", "godot")
            self.assertNotIn("warning", said)
            self.assertIn("wall_normal_godot.png", Path("wall.tres").read_text())
            self.assert_close(load("wall_normal_godot.png"), self.up)
            self.assert_close(load("wall_normal.png"), pixels, 0)
        save("wall_normal.png", self.up)
        self.texkit("build", "wall.json", "-o", ".", "--engine", "godot", "--prune")
        self.assertIn('"wall_normal.png"', Path("wall.tres").read_text())
        self.assertFalse(Path("wall_normal_godot.png").exists())

    def test_an_imported_set_builds_into_its_own_folder(self):
        save("wall_normal.png", turned(self.up))
        self.texkit("import", "wall_normal.png")
        self.texkit("build", "wall.json", "-o", ".", "--engine", "urp", "--no-preview")
        self.assert_close(load("wall_normal_urp.png"), self.up)
        self.assert_close(load("wall_normal.png"), turned(self.up), 0)

    def test_mix_can_be_told_its_inputs_green(self):
        self.texkit("mix", "up.png", "down.png", "-o", "out.png")
        self.assert_close(load("out.png"), self.up)
        self.texkit("mix", "up.png", "down.png", "--from-green", "up", "-o", "out.png")
        self.assert_close(load("out.png"), turned(self.up))

    def test_blend_reads_each_input_its_own_way(self):
        self.texkit("blend", "up.png", "up.png", "-o", "both.png")
        for base, detail in ("up", "down"), ("down", "up"), ("down", "down"):
            self.texkit("blend", f"{base}.png", f"{detail}.png", "-o", "out.png")
            both = load("both.png")
            self.assert_close(load("out.png"), both if base == "up" else turned(both))

    def test_a_preview_is_lit_as_its_twin(self):
        self.texkit("pack", "down.png", "-o", "down.dds", "--codec", "raw")
        write("m.json", normal="down.png")
        self.texkit("preview", "--normal", "up.png", "--size", 48, "-o", "twin.png")
        for given in ["--normal", "down.png"], ["--normal", "down.dds"], ["m.json"]:
            said = self.said("preview", *given, "--size", 48, "-o", "out.png")
            self.assert_close(load("out.png"), load("twin.png"), 2)
            self.assertEqual(said.count("green points down"), 1, said)
        self.texkit("preview", "--normal", "down.png", "--green", "up", "--size", 48, "-o", "o.png")
        self.assertGreater(np.abs(load("o.png") - load("twin.png")).max(), 20)

    def test_a_build_turns_a_finished_map_for_its_engine(self):
        uses = {"wear": {"make": "curvature", "input": "@normal"}}
        for engine, green in ("godot", "up"), ("glsl", "up"), ("unreal", "down"), (None, None):
            for given in "up", "down":
                write(f"{given}.json", normal=f"{given}.png", maps=uses, preview={"size": 48})
                flags = ["--engine", engine] if engine else []
                said = self.said("build", f"{given}.json", "-o", engine or "none", *flags)
                built = load(f"{engine or 'none'}/{given}_normal.png")
                self.assert_close(built, load(f"{green or given}.png"), 0)
                self.assertLessEqual(said.count("green points"), 1, said)
            for key in "preview", "wear":
                twins = [load(f"{engine or 'none'}/{g}_{key}.png") for g in ("up", "down")]
                self.assert_close(*twins)

    def test_a_rebuild_still_turns_it(self):
        for radius in 1, 2:
            uses = {"wear": {"make": "curvature", "input": "@normal", "radius": radius}}
            write("m.json", normal="down.png", maps=uses, preview=False)
            self.texkit("build", "m.json", "-o", "out", "--engine", "godot")
        self.texkit("curvature", "up.png", "--radius", 2, "-o", "wear.png")
        self.assert_close(load("out/m_wear.png"), load("wear.png"))


def sprite(hidden, colors=(80, 200, 60)):
    y, x = np.indices((128, 128))
    shows = (np.hypot(x - 64, y - 64) < 20) | ((x % 9 < 2) & (y > 70))
    return np.dstack([np.where(shows[..., None], colors, hidden), 255 * shows])


class Alpha(Meanings):
    def test_alpha_that_a_material_takes_as_smoothness_is_data(self):
        stripes = np.zeros((32, 32, 4))
        stripes[:, ::2] = 255
        save("a.png", stripes)
        write("m.json", albedo="a.png", smoothness="a.png:a", size=16, preview=False)
        self.assertNotIn("coverage", self.said("build", "m.json", "-o", "out", "--engine", "urp"))
        # Half of white's light is 188.
        self.assert_close(load("out/m_albedo.png")[..., :3], np.full((16, 16, 3), 188))

    def assert_leaf(self, image, coverage):
        shows = image[..., 3] >= 128
        self.assertLessEqual(np.abs(image[..., 1][image[..., 3] > 0] - 200).max(), 1)
        self.assertAlmostEqual(shows.mean(), coverage, delta=0.02)

    def test_a_leaf_keeps_its_colour_and_its_coverage(self):
        save("leaf.png", sprite(0))
        coverage = (sprite(0)[..., 3] > 0).mean()
        said = self.said("convert", "leaf.png", "--resize", 32, "-o", "small.png")
        self.assertEqual(said.count("--cutout off"), 1)
        self.assert_leaf(load("small.png"), coverage)
        write("m.json", albedo="leaf.png", size=32, preview=False)
        write("d.json", albedo={"input": "leaf.png", "format": "dds", "codec": "raw"})
        self.texkit("build", "m.json", "d.json", "-o", "out", "--engine", "glsl")
        self.assert_leaf(load("out/m_albedo.png"), coverage)
        self.texkit("convert", "leaf.png", "--codec", "raw", "-o", "leaf.dds")
        for path in "leaf.dds", "out/d_albedo.dds":
            for level in dds_levels(path, 4)[:4]:
                self.assert_leaf(level, coverage)

    def test_a_leaf_keeps_its_colour_when_it_is_mixed_enlarged_or_layered(self):
        green, side = "#50c83c", len(sprite(0))
        save("leaf.png", sprite(0))
        save("large.png", np.full((3 * side, 3 * side), 255))
        coverage = (sprite(0)[..., 3] > 0).mean()
        self.texkit("mix", "leaf.png", green, "--where", 0.3, "--codec", "raw", "-o", "mixed.dds")
        self.assert_leaf(dds_levels("mixed.dds", 4)[2], coverage)
        self.texkit("mix", green, "leaf.png", "--where", "large.png", "-o", "mixed.png")
        self.assertLessEqual(np.abs(load("mixed.png")[..., 1] - 200).max(), 1)
        decal = {"albedo": "leaf.png", "tile": 2}
        for name, material in {
            "opacity": {"opacity": "large.png"},
            "sized": {"size": f"{3 * side}x{3 * side}"},
            "painted": {"size": side // 2, "layers": [{"albedo": green, "opacity": 0.3}]},
            "decal": {"albedo": green, "roughness": "large.png", "layers": [decal]},
        }.items():
            write(f"{name}.json", **{"albedo": "leaf.png", "preview": False} | material)
            self.texkit("build", f"{name}.json", "-o", "out", "--engine", "urp")
            made = load(f"out/{name}_albedo.png")
            shown = made[made[..., 3] > 0] if made.shape[2] == 4 else made
            self.assertLessEqual(np.abs(shown[..., 1] - 200).max(), 1, name)

    def test_an_opaque_material_keeps_the_colour_under_its_alpha(self):
        save("paint.png", sprite((20, 20, 200)))
        save("decal.png", sprite(0))
        opaque = {"albedo": "paint.png", "preview": {"alpha": "opaque", "size": 8}}
        for keys in {"size": "256x256"}, {"layers": [{"albedo": "decal.png"}]}:
            write("m.json", **opaque, **keys)
            self.texkit("build", "m.json", "-o", "out", "--engine", "godot")
            self.assert_close(load("out/m_albedo.png")[9, 9, :3], np.array([20, 20, 200]))

    def test_mix_does_not_see_through_alpha_that_is_data(self):
        rock = np.full((8, 8, 4), (100, 60, 30, 64))
        for name, *flags in ["rock_AlbedoSmoothness.png"], ["rock.png", "--cutout", "off"]:
            save(name, rock)
            self.texkit("mix", "blue", name, *flags, "-o", "out.png")
            self.assert_close(load("out.png"), rock[..., :3], 0)

    def test_alpha_is_data_if_a_flag_the_name_or_the_pixels_say_so(self):
        painted = sprite(RANDOM.integers(0, 256, (128, 128, 3)))
        smooth = sprite(0)
        smooth[..., 3] //= 2
        cases = [("leaf.png", sprite(0), "--cutout=off"), ("rock_alb_ht.png", sprite(0))]
        for name, pixels, *flags in [*cases, ("painted.png", painted), ("smooth.png", smooth)]:
            save(name, pixels)
            said = self.said("convert", name, "--role=color", "--resize=32", *flags, "-o", "o.png")
            means = pixels[..., 3].reshape(32, 4, 32, 4).mean((1, 3))
            self.assert_close(load("o.png")[..., 3], means)
            self.assertNotIn("taken as coverage", said)

    def test_a_convert_that_averages_nothing_keeps_every_value(self):
        save("leaf.png", sprite(0))
        self.texkit("convert", "leaf.png", "--engine", "unity", "-o", "out.png")
        self.assert_close(load("out.png"), sprite(0), 0)
        self.texkit("convert", "leaf.png", "--codec", "raw", "--no-mips", "-o", "out.dds")
        self.assert_close(dds_levels("out.dds", 4)[0], sprite(0), 0)

    def test_a_padded_sprites_normal_map_keeps_its_alpha(self):
        padded = sprite(np.dstack([np.indices((128, 128))[1]] * 3), (90, 90, 90))
        save("padded.png", padded)
        self.assertEqual(self.said("normal", "padded.png", "-o", "out.png"), "")
        self.assert_close(load("out.png")[..., 3], padded[..., 3], 0)

    def test_hidden_texels_play_no_part_in_a_sprites_maps(self):
        colors = RANDOM.integers(60, 180, (128, 128, 3))
        save("black.png", sprite(0, colors))
        save("white.png", sprite(255, colors))
        shows = sprite(0)[..., 3] > 0
        for command in "mask --levels auto", "mask --blur 2", "height", "occlusion", "normal":
            self.texkit(*command.split(), "black.png", "-o", "a.png")
            self.texkit(*command.split(), "white.png", "-o", "b.png")
            self.assert_close(load("a.png")[shows], load("b.png")[shows], 0)
        self.texkit("mask", "white.png", "--levels", "auto", "-o", "out.png")
        luma = (colors @ [0.2126, 0.7152, 0.0722])[shows]
        low, high = np.percentile(luma, [0.5, 99.5])
        self.assert_close(load("out.png")[shows], 255 * np.clip((luma - low) / (high - low), 0, 1))
        self.texkit("mask", "white.png", "-o", "plain.png")
        self.assertEqual(load("plain.png")[0, 0], 255)


class Shape(Meanings):
    def test_light_mortar_is_sunk(self):
        y, x = np.indices((256, 256))
        mortar = (y % 32 < 4) | ((x + 32 * (y // 32)) % 64 < 4)
        grain = RANDOM.normal(0, 5, (256, 256, 1))
        save("wall.png", np.where(mortar[..., None], (215, 210, 200), (130, 70, 50)) + grain)
        # A brick's upper edge faces up the image, so it is green if the joint above it is sunk.
        upper_edges = (y % 32 == 4) & ~mortar
        self.assertIn("--source luma", self.said("normal", "wall.png", "-o", "out.png"))
        self.assertGreater(load("out.png")[upper_edges, 1].mean(), 150)
        self.texkit("normal", "wall.png", "--source", "luma", "-o", "out.png")
        self.assertLess(load("out.png")[upper_edges, 1].mean(), 106)
        self.texkit("occlusion", "wall.png", "-o", "out.png")
        self.assertLess(load("out.png")[mortar].mean(), load("out.png")[~mortar].mean() - 20)
        save("grey.png", np.dstack([255 * mortar] * 3))
        self.assertEqual(self.said("normal", "grey.png", "-o", "out.png"), "")
        self.assertLess(load("out.png")[upper_edges, 1].mean(), 106)

        save("height.png", 255 * ~mortar)
        self.texkit("mask", "wall.png", "--height-map", "height.png", "-o", "out.png")
        self.assertGreater(load("out.png")[~mortar].mean() - load("out.png")[mortar].mean(), 180)

    def test_roughness_takes_what_the_normals_lose(self):
        save("fine.png", normals_of(*RANDOM.normal(0, 0.35, (2, 128, 128))))
        save("flat.png", np.full((128, 128, 3), (128, 128, 255)))
        save("rough.png", np.full((128, 128), 38))
        gpu = {"format": "dds", "codec": "raw", "preview": False}
        for normal, far, within in ("fine.png", 166, 15), ("flat.png", 38, 0):
            write("m.json", normal=normal, roughness="rough.png", **gpu)
            write("n.json", normal=normal, roughness=38 / 255, **gpu)
            self.texkit("build", "m.json", "-o", "plain")
            self.texkit("build", "n.json", "-o", "urp", "--engine", "urp")
            smoothness = [255 - level[..., 3] for level in dds_levels("urp/n_packed.dds", 4)]
            for levels in dds_levels("plain/m_roughness.dds", 1), smoothness:
                self.assertEqual(set(levels[0].flat), {38})
                self.assertAlmostEqual(levels[4].mean(), far, delta=within)

    def test_a_tiled_picture_is_stored_as_colour(self):
        save("wall.png", RANDOM.integers(0, 99, (64, 64, 1)) + np.array([120, 70, 40]))
        self.texkit("tile", "wall.png", "--codec", "raw", "-o", "wall.dds")
        r8g8b8a8_unorm_srgb = 29
        stored = struct.unpack_from("<I", Path("wall.dds").read_bytes(), 128)
        self.assertEqual(stored, (r8g8b8a8_unorm_srgb,))

    def test_a_picture_in_a_float_tiff_is_linear_light(self):
        codes = RANDOM.integers(0, 99, (64, 64, 1)) + np.array([120, 70, 40])
        light = ((codes / 255 + 0.055) / 1.055) ** 2.4
        cv2.imwrite("wall.tif", np.float32(light[..., ::-1]), [cv2.IMWRITE_TIFF_COMPRESSION, 1])
        self.texkit("convert", "wall.tif", "--bits", 8, "-o", "wall.png")
        self.assert_close(load("wall.png"), codes)

    def test_a_picture_of_two_colours_is_no_normal_map(self):
        y, x = np.indices((128, 128))
        spots = (np.sin(x / 5) * np.sin(y / 7) > 0.5)[..., None]
        for name, colors in {
            "a": ((32, 8, 6), (255, 250, 220)),
            "b": ((255, 250, 220), (32, 8, 6)),
        }.items():
            save(f"{name}_Color.png", np.where(spots, *colors))
            (found,) = json.loads(self.texkit("check", f"{name}_Color.png", "--json").stdout)[
                "files"
            ]
            self.assertEqual(found["role"], "color")

    def test_a_dds_that_direct3d_would_refuse_is_raw(self):
        save("odd.png", RANDOM.integers(0, 256, (250, 250, 3)))
        write("m.json", roughness="odd.png:g", format="dds", preview=False)
        self.texkit("build", "m.json", "-o", ".", "--engine", "unreal")
        self.texkit("convert", "odd.png", "--role", "color", "-o", "auto.dds")
        self.texkit("convert", "odd.png", "--role", "color", "--codec", "bc1", "-o", "named.dds")
        for path, dxgi in ("auto.dds", 29), ("named.dds", 72), ("m_packed.dds", 28):
            self.assertEqual(struct.unpack_from("<I", Path(path).read_bytes(), 128), (dxgi,))


if __name__ == "__main__":
    unittest.main()
