"""A material's layers, as `build` writes them."""

import json
import unittest
from pathlib import Path

import numpy as np
from pictures import (
    join_split_wall,
    load,
    rectangle,
    save,
    srgb,
    unit,
    vectors,
    write_quads,
    write_split_wall,
)

from support import TestCase

BUILT_INS = ["edge-wear", "dirt", "dust", "rust", "moss", "snow", "wet"]
RAMP = np.tile(np.linspace(0, 255, 64), (64, 1))


class Layered(TestCase):
    def build(self, *flags, status=0, **material):
        Path("m.json").write_text(json.dumps({"size": 64, "preview": False} | material))
        return self.texkit("build", "m.json", "-o", "out", *flags, status=status)

    def cover(self, layer, **material):
        """The mask of one layer, 0..1."""
        self.build(roughness=0, layers=[{"roughness": 1} | layer], **material)
        return load("out/m_roughness.png") / 255

    def refusal(self, **material):
        return self.build(status=2, **material).stderr.decode()


class Flat(Layered):
    def setUp(self):
        super().setUp()
        save("ramp.png", RAMP)
        rows, columns = np.mgrid[:64, :64]
        self.joints = (rows % 16 < 3) | ((columns + rows // 16 * 16) % 32 < 3)
        save("bricks.png", np.where(self.joints, 0, 255))

    def test_all_maps_go_on_together_and_the_rest_stay(self):
        layer = {"albedo": "white", "smoothness": 0.2, "metallic": 1, "where": "ramp.png"}
        self.build(albedo="black", roughness=0.4, occlusion="bricks.png", layers=[layer])
        np.testing.assert_allclose(
            load("out/m_albedo.png")[..., 1], srgb(np.round(RAMP) / 255), atol=1
        )
        np.testing.assert_allclose(load("out/m_roughness.png"), 102 + 0.4 * RAMP, atol=1)
        np.testing.assert_allclose(load("out/m_metallic.png"), RAMP, atol=1)
        np.testing.assert_array_equal(load("out/m_occlusion.png"), load("bricks.png"))

    def test_amount_is_the_share_and_the_most_fitting_come_first(self):
        exact = self.cover({"where": "ramp.png", "amount": 0.25, "noise": 0, "softness": 0})
        np.testing.assert_allclose(exact, RAMP > 191, atol=0.01)
        random = np.random.default_rng(5)
        for amount in [0, 1, *random.random(6)]:
            layer = {"noise": random.random(), "softness": random.random(), "amount": amount}
            layer |= {"where": "ramp.png"} if random.random() < 0.5 else {}
            self.assertAlmostEqual(self.cover(layer).mean(), amount, delta=0.005, msg=layer)

    def test_a_list_is_multiplied_and_opacity_and_mode_are_as_in_mix(self):
        made = self.cover({"where": ["ramp.png", "bricks.png:invert"], "opacity": 0.5})
        np.testing.assert_allclose(made, RAMP / 255 * self.joints / 2, atol=0.005)
        self.build(roughness="ramp.png", layers=[{"roughness": 0.5, "mode": "multiply"}])
        np.testing.assert_allclose(load("out/m_roughness.png"), RAMP / 2, atol=1)

    def test_amount_is_a_share_of_what_a_cut_out_shows(self):
        save("half.png", 255 * (RAMP < 128))
        layer = {"where": "ramp.png", "amount": 0.5, "noise": 0, "softness": 0}
        self.assertAlmostEqual(
            self.cover(layer, opacity="half.png")[:, :32].mean(), 0.5, delta=0.04
        )

    def test_a_layer_shows_in_the_shade_too(self):
        self.build(albedo="ramp.png", shade="ramp.png", ramp="cel-two", layers=[{"albedo": "red"}])
        np.testing.assert_array_equal(load("out/m_shade.png")[5, 5, :3], (255, 0, 0))

    def test_heights_shape_the_border(self):
        made = self.cover({"where": 0.5, "height": 0.5, "softness": 0.1}, height="bricks.png")
        self.assertAlmostEqual(made.mean(), 0.5, delta=0.04)
        save("level.png", np.full((64, 64), 128))
        made = self.cover(
            {"where": 0.5, "height": "level.png", "softness": 0.1}, height="bricks.png"
        )
        np.testing.assert_allclose(made, self.joints, atol=0.01)

    def test_moss_goes_into_joints_and_the_result_tiles(self):
        self.build(albedo="#c04020", height="bricks.png", layers=["moss"])
        red = load("out/m_albedo.png")[..., 0]
        self.assertGreater((red < 150)[self.joints].mean(), 4 * (red < 150)[~self.joints].mean())
        made = self.cover({"amount": 0.5, "softness": 1, "scale": 2})
        steps = np.abs(made - np.roll(made, 1, 1)).mean(0)
        self.assertLess(steps[0], 2 * np.median(steps))

    def test_normals_stay_unit_a_coat_softens_and_a_chip_has_an_edge(self):
        save("lean.png", np.full((64, 64, 3), (218, 128, 218)))
        self.build(normal="lean.png", layers=[{"soften": 1, "where": "ramp.png"}])
        made = vectors(load("out/m_normal.png"))
        share = RAMP[..., None] / 255
        expected = unit((1 - share) * unit(np.array([1.0, 0, 1])) + share * [0, 0, 1])
        np.testing.assert_allclose(made, expected, atol=0.015)
        save("half.png", 255 * (RAMP > 128))
        self.build(layers=[{"thickness": -2, "where": "half.png"}])
        leaning = vectors(load("out/m_normal.png"))[0, :, 0]
        self.assertGreater(leaning[32], 0.3)
        self.assertLess(np.abs(leaning[[16, 48]]).max(), 0.01)

    def test_a_file_is_overridden_and_keeps_its_own_paths_and_names(self):
        Path("lib").mkdir()
        save("lib/grey.png", np.full((64, 64), 200))
        inner = {"height": "grey.png", "roughness": "@height", "metallic": 1, "engine": "urp"}
        Path("lib/inner.json").write_text(json.dumps(inner))
        layers = [{"material": "lib/inner.json", "metallic": 0.2}]
        self.build("--depfile", "m.d", height="ramp.png", layers=layers)
        np.testing.assert_array_equal(load("out/m_roughness.png"), 200)
        np.testing.assert_array_equal(load("out/m_metallic.png"), 51)
        self.assertIn("lib/inner.json", Path("m.d").read_text())

    def test_a_materials_normals_are_read_as_its_preview_says(self):
        leaning = np.full((64, 64, 3), (128, 180, 244))
        save("leaning.png", leaning)
        self.texkit("pack", "leaning.png", "--layout", "oct", "-o", "oct.png")
        for file, preview, expected in [
            ("leaning.png", {"green": "down"}, (128, 75, 244)),
            ("oct.png", {"layout": "oct"}, (128, 180, 244)),
            ("leaning.png", {"bump-scale": 0}, (128, 128, 255)),
        ]:
            Path("coat.json").write_text(json.dumps({"normal": file, "preview": preview}))
            self.build(layers=["coat.json"])
            self.assertLess(np.abs(load("out/m_normal.png") - expected).max(), 2, preview)

    def test_prune_keeps_what_a_layer_that_is_off_or_broken_names(self):
        layer = {"albedo": "red", "where": "out/m_old.png"}
        Path("coat.json").write_text(json.dumps(layer))
        Path("other.json").write_text(json.dumps({"layers": ["coat.json"], "preview": False}))
        self.build(maps={"old": {"make": "noise"}})
        self.build("--prune", layers=[layer | {"enabled": False}])
        self.texkit("build", "other.json", "-o", "out")
        Path("coat.json").write_text(json.dumps(layer)[:-1] + ",}")
        self.build("--prune")
        self.assertTrue(Path("out/m_old.png").exists())

    def test_a_layered_normal_map_is_repacked_for_an_engines_own_material(self):
        save("leaning.png", np.full((64, 64, 3), (128, 75, 244)))
        coat = {"normal": "leaning.png", "opacity": 0}
        stated = {"normal": "leaning.png", "preview": {"green": "down", "size": 8}}
        self.build("--engine", "urp", roughness=0.5, layers=[coat], **stated)
        self.assertLess(np.abs(load("out/m_normal.png") - (128, 180, 244)).max(), 2)

    def test_recipes_read_the_base_and_the_users_maps_the_result(self):
        maps = {"copy": {"make": "mask", "input": "@height"}}
        self.build(height="ramp.png", roughness="@height", maps=maps, layers=[{"height": 1}])
        np.testing.assert_allclose(load("out/m_roughness.png"), RAMP, atol=1)
        np.testing.assert_array_equal(load("out/m_copy.png"), 255)

    def test_only_what_a_change_reaches_is_made_again(self):
        layers = [{"albedo": "red", "amount": 0.5}, {"roughness": 1, "amount": 0.5}]
        self.build(layers=layers)
        layers[1]["amount"] = 0.2
        before = {path.name: path.stat().st_ino for path in Path("out").glob("*.png")}
        self.build(layers=layers)
        changed = [name for name, was in before.items() if Path("out", name).stat().st_ino != was]
        self.assertEqual(changed, ["m_roughness.png"])

    def test_vs_changes_a_layer_and_one_that_is_off_is_nothing(self):
        self.build(albedo="#35577d", roughness=0.5, layers=["rust"])
        view = ["--size", 48, "--mesh", "plane"]
        self.texkit("preview", "m.json", *view, "--vs", "layers.0.amount=0", "-o", "vs.png")
        sheet = load("vs.png")
        rusty = sheet[..., 0] > sheet[..., 2] + 30
        half = sheet.shape[1] // 2
        self.assertTrue(rusty[:, :half].any() and not rusty[:, half:].any())
        layers = [{"roughness": 1}, {"roughness": 0, "enabled": False}]
        self.build(layers=layers)
        np.testing.assert_array_equal(load("out/m_roughness.png"), 255)

    def test_a_folder_of_materials_may_hold_layers(self):
        Path("mine.json").write_text('{"albedo": "red", "roughness": 1, "where": "edges"}')
        Path("stack.json").write_text('{"layers": ["mine.json"]}')
        self.build(height="bricks.png", layers=["stack.json"])
        self.texkit("build", ".", "-o", "all")
        self.assertEqual({path.name[:2] for path in Path("all").glob("*.png")}, {"m_"})

    def test_messages_name_the_cause(self):
        Path("a.json").write_text('{"material": "b.json"}')
        Path("b.json").write_text('{"layers": ["a.json"]}')
        cases = [
            (["m.json"], "names itself"),
            (["a.json"], "names itself"),
            (["edge-wear"], 'layers[0].where: "edges" needs a mesh or heights'),
            ([{"where": "joints"}], '"joints" are found in a texture'),
            ([{"where": "part:Face"}], "needs a mesh"),
            (["wet"] * 65, "more than 64"),
            ([{"layers": ["wet"] * 40}] * 2, "more than 64"),
            (["dirtt"], 'did you mean "dirt"'),
            ([{"amout": 1}], 'did you mean "amount"'),
            ([{"where": "edge"}], "use edges, crevices"),
            ([{"preset": "moss"}], 'with "material"'),
            ("dust", "is not a list"),
        ]
        for layers, message in cases:
            self.assertIn(message, self.refusal(albedo="red", layers=layers))


class OnMesh(Layered):
    def write_step(self, names=("step", "step")):
        """An upright face in the texture's lower half, and above it a level one, thrice as deep."""
        upright = [(-1, -1, 0), (1, -1, 0), (1, 0, 0), (-1, 0, 0)]
        level = [(-1, 0, 0), (1, 0, 0), (1, 0, -3), (-1, 0, -3)]
        quads = [(upright, rectangle(0, 0, 1, 0.5)), (level, rectangle(0, 0.5, 1, 1))]
        write_quads("step.obj", [(name, *quad) for name, quad in zip(names, quads, strict=True)])

    def test_places_come_from_the_mesh(self):
        self.write_step()
        top = self.cover({"where": "top"}, mesh="step.obj")
        np.testing.assert_allclose(top[[8, 56]].mean(1), [1, 0], atol=0.02)
        self.assertLess(self.cover({"where": "bottom"}, mesh="step.obj").max(), 0.02)
        edges = self.cover({"where": "edges"}, mesh="step.obj")[:, 32]
        self.assertGreater(edges[32], 0.5)
        self.assertLess(edges[[8, 56]].max(), 0.02)

    def test_faces_that_share_their_uvs_are_told_of_once(self):
        self.write_step()
        wall = [(0, 0), (1, 0), (1, 1), (0, 1)]
        write_quads("two.obj", [("a", [(x, y, z) for x, y in wall], wall) for z in (0, 1)])
        for mesh, count in ("step.obj", 0), ("two.obj", 1):
            said = self.build(mesh=mesh, layers=["edge-wear", "dirt"]).stderr.decode()
            self.assertEqual(said.count("lie over each other"), count, mesh)

    def test_amount_counts_surface_and_not_texels(self):
        self.write_step()
        made = self.cover({"where": "top", "amount": 0.75, "noise": 0}, mesh="step.obj")
        np.testing.assert_allclose([made[:30].mean(), made[34:].mean()], [1, 0], atol=0.03)

    def test_a_layer_keeps_to_its_part(self):
        self.write_step(("Riser", "Tread"))
        save("ramp.png", RAMP)
        layers = [{"roughness": 1, "where": "part:tread"}]
        self.build(mesh="step.obj", roughness="ramp.png", layers=layers)
        np.testing.assert_array_equal(load("out/m_Tread_roughness.png"), 255)
        (riser,) = set(Path("out").glob("*roughness.png")) - {Path("out/m_Tread_roughness.png")}
        np.testing.assert_array_equal(load(riser), np.round(RAMP))
        self.assertIn(
            "none of the mesh's", self.refusal(mesh="step.obj", layers=[{"where": "part:x"}])
        )

    def test_a_part_that_no_layer_reaches_keeps_its_texture_and_its_repeats(self):
        self.write_step(("Riser", "Tread"))
        checker = 255 * (np.indices((64, 64)).sum(axis=0) % 2)
        save("checker.png", checker)
        for layer in {"where": "part:Tread"}, {"enabled": False}:
            self.build(
                "--engine",
                "godot",
                mesh="step.obj",
                albedo="checker.png",
                preview={"tile": [4, 4], "size": 8},
                layers=[{"albedo": "red"} | layer],
            )
            np.testing.assert_array_equal(load("out/m_Riser_albedo.png"), checker)
            self.assertRegex(Path("out/m_Riser.tres").read_text(), r"Vector\d\(4(\.0)?, 4")

    def test_masks_and_triplanar_maps_run_on_across_islands(self):
        write_split_wall("wall.obj")
        save("wave.png", np.tile(128 + 100 * np.sin(np.arange(64) * np.pi / 32), (64, 1)))
        for layer in (
            {"amount": 0.5, "softness": 1, "scale": 3},
            {"roughness": "wave.png", "projection": "triplanar", "tile": 2},
        ):
            made = join_split_wall(self.cover(layer, mesh="wall.obj", size=256))
            steps = np.abs(np.diff(made, axis=1)).mean(0)
            self.assertLessEqual(steps[63], 1.3 * np.delete(steps, 63).max(), layer)
            self.assertGreater(made.std(), 0.1)

    def test_triplanar_normals_are_turned_into_each_islands_frame(self):
        write_split_wall("wall.obj")
        save("lean.png", np.full((8, 8, 3), (204, 128, 229)))
        self.build(mesh="wall.obj", layers=[{"normal": "lean.png", "projection": "triplanar"}])
        made = vectors(load("out/m_normal.png"))
        np.testing.assert_allclose(made[48, 8], [0.6, 0, 0.8], atol=0.02)
        np.testing.assert_allclose(made[16, 56], [-0.6, 0, 0.8], atol=0.02)

    def test_repeating_uvs_are_unrolled(self):
        wall = [(x, y, 0) for x, y in rectangle(-2, -1, 2, 1)]
        write_quads("wall.obj", [("wall", wall, rectangle(0, 0, 2, 1))])
        save("half.png", 255 * (RAMP > 128))
        material = {"mesh": "wall.obj", "albedo": "half.png", "size": 64}
        pictures = []
        for layers in [], [{"albedo": "red", "amount": 0}]:
            Path("m.json").write_text(json.dumps(material | {"layers": layers}))
            self.texkit("preview", "m.json", "--view", "albedo", "--size", 64, "-o", "view.png")
            pictures.append(load("view.png"))
        self.assertLess(np.abs(pictures[0] - pictures[1]).mean(), 3)
        made = self.cover({"amount": 0.5, "softness": 1}, mesh="wall.obj")
        self.assertGreater(np.abs(made[:, :32] - made[:, 32:]).mean(), 0.1)

    def draw(self, **material):
        Path("m.json").write_text(json.dumps({"size": 128} | material))
        shown = self.texkit("preview", "m.json", "--view", "albedo", "--size", 64, "-o", "view.png")
        return load("view.png")[..., :3], shown.stderr.decode()

    def test_a_layer_lies_alike_wherever_the_uvs_are(self):
        wall = [(x, y, 0) for x, y in rectangle(-1, -1, 1, 1)]
        layers = [{"albedo": "red", "amount": 0.5, "softness": 1, "scale": 2}]
        pictures = []
        for uvs in (0, 0, 0.9, 0.9), (-0.05, -0.3, 0.85, 0.6), (-1, -1, 1, 1), (-5, 0, -3, 1):
            write_quads("wall.obj", [("wall", wall, rectangle(*uvs))])
            pictures.append(self.draw(mesh="wall.obj", layers=layers)[0])
            self.assertLess(np.abs(pictures[-1] - pictures[0]).mean(), 1.5, uvs)

    def test_a_textures_transform_moves_the_base_and_not_the_layer(self):
        wall = [(x, y, 0) for x, y in rectangle(-1, -1, 1, 1)]
        write_quads("wall.obj", [("wall", wall, rectangle(0, 0, 1, 1))])
        save("ramp.png", RAMP)
        red = {"albedo": "red", "amount": 0.5, "softness": 1, "scale": 2}
        noise = {"albedo": {"make": "noise", "scale": 2}}
        pictures = []
        for options in "", "-s 3 2 1 -o 0.2 0 0", "-s 2 2 1 -clamp on":
            Path("wall.mtl").write_text(f"newmtl wall\nmap_Kd {options} ramp.png\n")
            bare = self.draw(mesh="wall.obj")[0]
            beneath = self.draw(mesh="wall.obj", layers=[red | {"amount": 0}])[0]
            self.assertLess(np.abs(beneath - bare).mean(), 1.5, options)
            over = self.draw(mesh="wall.obj", layers=[{"albedo": "white"}, red])[0]
            pictures.append(np.array([over, self.draw(mesh="wall.obj", **noise)[0]]))
            self.assertLess(np.abs(pictures[-1] - pictures[0]).mean(), 0.5, options)

    def test_an_engine_that_would_repeat_a_bake_says_so(self):
        wall = [(x, y, 0) for x, y in rectangle(-1, -1, 1, 1)]
        write_quads("wall.obj", [("wall", wall, rectangle(0, 0, 1, 1))])
        Path("wall.mtl").write_text("newmtl wall\nmap_Pr -s 3 3 1 ramp.png\n")
        save("ramp.png", RAMP)
        for layers in [], ["dust"]:
            material = {"mesh": "wall.obj", "occlusion": {"make": "noise"}, "layers": layers}
            said = self.build("--engine", "godot", **material).stderr.decode()
            self.assertEqual("placed apart" in said, not layers, said)

    def test_quantized_uvs_lose_no_texels(self):
        wall = [(x, y, 0) for x, y in rectangle(-1, -1, 1, 1)]
        write_quads("wall.obj", [("wall", wall, rectangle(0, 0, 1 / 16, 1 / 16))])
        Path("wall.mtl").write_text("newmtl wall\nmap_Kd -s 16 16 1 ramp.png\n")
        save("ramp.png", RAMP)
        self.build(mesh="wall.obj", layers=[{"albedo": "red", "amount": 0}])
        np.testing.assert_allclose(load("out/m_albedo.png")[..., 0], RAMP, atol=1)

    def test_a_part_that_cannot_hold_a_layer_goes_without(self):
        left, right = ([(x, y, 0) for x, y in rectangle(at, -1, at + 1, 1)] for at in (-1, 0))
        for uvs in rectangle(0, 0, 0, 0), rectangle(0, 0, 9, 9):
            write_quads("two.obj", [("A", left, rectangle(0, 0, 1, 1)), ("B", right, uvs)])
            layers = [{"albedo": "red", "where": "edges", "amount": 1}]
            picture, said = self.draw(mesh="two.obj", layers=layers)
            np.testing.assert_allclose(picture[32, [26, 38], 1], [0, 255], atol=1)
            self.assertIn("the part B", said)

    def test_vs_changes_one_part(self):
        left, right = ([(x, y, 0) for x, y in rectangle(at, -1, at + 1, 1)] for at in (-1, 0))
        uvs = rectangle(0, 0, 1, 1)
        write_quads("two.obj", [("A", left, uvs), ("A.001", right, uvs)])
        self.draw(mesh="two.obj", layers=[{"albedo": "red"}])
        for change in "layers.0.albedo=blue", "layers.0.opacity=0", "base-color=black":
            view = ["--view", "albedo", "--size", 64, "--vs", f"parts.A.001.{change}"]
            self.texkit("preview", "m.json", *view, "-o", "vs.png")
            row = load("vs.png")[32, :, :3]
            is_red = np.abs(row - (255, 0, 0)).max(1) < 2
            before, after = (half.sum() for half in np.array_split(is_red, 2))
            share = 1 if change.startswith("base") else 0.5  # the base colour lies beneath
            self.assertAlmostEqual(after, share * before, delta=2, msg=change)

    def test_every_built_in_changes_a_prop_quietly(self):
        listed = self.texkit("presets").stdout.decode()
        for name in BUILT_INS:
            self.assertRegex(listed, rf"layer +{name} ")
            built = self.build(
                mesh="cube", albedo="#35577d", roughness=0.45, layers=[name], size=32
            )
            self.assertNotIn(b"@", built.stderr)
            changed = np.abs(load("out/m_albedo.png") - (0x35, 0x57, 0x7D)).max(2) > 8
            self.assertTrue(0.03 < changed.mean() < 0.97, name)


unittest.main()
