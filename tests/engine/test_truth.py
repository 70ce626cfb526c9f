"""The preview tells the truth: Mesa draws the same picture with the shaders that `build` writes."""

import itertools
import os
import re
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import ImageColor
from scenes import CLASSIC, FAULTS, GEM, MESHES, PBR, Stage, examples, read, with_faults
from unity_files import UNITY_6_1, UNITY_2022, Material, decoded, run, to_glsl

SIZE = 256
LIMIT = 0.5  # the mean difference, in 8-bit steps
TONEMAPPED = {"tonemapped": {**PBR["metal"], "preview": {"environment": "none"}}}


def setUpModule():
    global stage
    folder = tempfile.TemporaryDirectory(prefix="texkit-test-")
    unittest.addModuleCleanup(folder.cleanup)
    unittest.addModuleCleanup(os.chdir, os.getcwd())
    os.chdir(folder.name)
    materials = with_faults(examples() | CLASSIC | PBR | TONEMAPPED)
    stage = Stage(materials, SIZE, "--filter", "bilinear")
    stage.build("glsl", "glsl", materials)
    for engine in ["unity", "urp"]:
        stage.build(engine, engine, with_faults(CLASSIC))


def draw(passes, linear, hand, blends, textures, mesh):
    """Gives a picture of each mesh. A pass is its two shaders, and the faces that it draws."""
    state = ["srgb" if linear else "plain", hand, "blend" if blends else "opaque", str(len(passes))]
    arguments = [*state, *itertools.chain(*passes, *textures)]
    run(os.environ["MESA_DRAW"], MESHES.get(mesh, mesh), str(SIZE), *arguments)
    return {"sphere": read("sphere.png"), mesh: read("mesh.png")}


def draw_glsl(name, mesh="mirrored"):
    """It is drawn, and each texture is bound, as its comments ask."""
    vertex, text = (Path(f"glsl/{name}.{suffix}").read_text() for suffix in ("vert", "frag"))
    keys = {"row": "ramp-map", "shift": "ramp-shift", "rim": "rim-map", "outline": "outline-map"}
    textures = []
    for slot, form, wrap in re.findall(r"(\w+)_map; // (\w+) format, (\w+)", text):
        built = Path(f"glsl/{name}_{keys.get(slot, slot)}.png")
        path = built if built.exists() else stage.materials[name]["albedo"]
        textures.append([f"{slot}_map", path, form.lower(), wrap])
    faces = ["back"] * ("outline_pass" in text) + [
        "both" if "GL_CULL_FACE off" in text else "front"
    ]
    passes = [[vertex, text, drawn] for drawn in faces]
    return draw(passes, "GL_FRAMEBUFFER_SRGB" in text, "right", "GL_BLEND" in text, textures, mesh)


def load(engine, name):
    return Material(f"{engine}/{name}.mat", stage.settings(name)["workflow"] == "linear")


def draw_unity(engine, name, *keywords, only=None, version=UNITY_2022, scene=(), mesh="mirrored"):
    """As in Unity, a keyword that a pass does not declare stays off."""
    material = load(engine, name)
    settings = stage.settings(name)
    color = [value / 255 for value in ImageColor.getrgb(settings["light-color"])]
    passes = []
    for key in (
        [only] if only else [key for key in ["Outline", "Forward"] if key in material.passes]
    ):
        chosen = material.passes[key]
        declared = set(itertools.chain(*chosen.keyword_sets(version)))
        macros = [f"UNITY_VERSION={version}", *scene, *declared.intersection(keywords)]
        hlsl = material.hlsl(key, settings["light"], color)
        passes.append([*to_glsl(hlsl, chosen.entries, macros), chosen.faces])
    return draw(passes, material.linear, "left", material.blends, material.textures, mesh)


class Truth(unittest.TestCase):
    def judge(self, engine, names, draw_one):
        worst, slightest_fault = 0, 255
        for name in names:
            for mesh, picture in draw_one(name).items():
                mean = stage.difference(name, mesh, picture)
                with self.subTest(name=name, mesh=mesh):
                    self.assertEqual(mean > LIMIT, name in FAULTS, mean)
                if name in FAULTS:
                    slightest_fault = min(slightest_fault, mean)
                else:
                    worst = max(worst, mean)
        print(f"Mesa, {engine}: at worst {worst:.2f}; a fault gives at least {slightest_fault:.1f}")

    def test_glsl(self):
        self.judge("glsl", stage.materials, draw_glsl)

    def test_unity(self):
        self.judge("unity", with_faults(CLASSIC), lambda name: draw_unity("unity", name))

    def test_urp(self):
        self.judge("urp", with_faults(CLASSIC), lambda name: draw_unity("urp", name))

    def test_an_outline_closes_over_hard_edges(self):
        split = stage.preview("inked", GEM, "--outline-normals", "mesh")
        for engine in ["glsl", "unity", "urp"]:
            drawn = (
                draw_glsl("inked", GEM)
                if engine == "glsl"
                else draw_unity(engine, "inked", mesh=GEM)
            )
            self.assertLess(stage.difference("inked", GEM, drawn[GEM]), LIMIT, engine)
            self.assertGreater(stage.distance(GEM, split, drawn[GEM]), LIMIT)


class BuiltIn(unittest.TestCase):
    """The scene is that of stand_ins/unity.hlsl."""

    def test_shadows_more_lights_and_both_eyes(self):
        lit, dark = (stage.preview("leaf", "sphere", *f) for f in [(), ("--light-color", "black")])
        half = np.hstack([lit[:, : SIZE // 2], dark[:, SIZE // 2 :]])
        direct = stage.preview("atlas", "sphere", "--ambient", "black")
        for pictures, expected in [
            (draw_unity("unity", "leaf", "SHADOWS_SCREEN"), half),
            (draw_unity("unity", "atlas", "POINT", only="MoreLights"), direct),
            (draw_unity("unity", "anime", scene=["STEREO"]), stage.preview("anime", "sphere")),
        ]:
            self.assertLess(stage.distance("sphere", pictures["sphere"], expected), LIMIT)

    def test_the_outline_lies_in_the_fog(self):
        for engine in ["unity", "urp"]:
            clear, foggy = (draw_unity(engine, "anime", *k)["sphere"] for k in [(), ("FOG_EXP",)])
            outline = (clear[..., 3] > 0) & ~stage.inside["sphere"]
            expected = (np.array(decoded(clear[outline].mean(0)[:3] / 255)) + [0, 0, 0.5]) / 2
            np.testing.assert_allclose(decoded(foggy[outline].mean(0)[:3] / 255), expected, 0.1)


class Urp(unittest.TestCase):
    """The scene is that of stand_ins/urp.hlsl."""

    def assert_shows(self, pictures, expected):
        self.assertLess(stage.distance("sphere", pictures["sphere"], expected), LIMIT)

    def test_a_shadow_leaves_ambient_light_and_emission(self):
        lit, dark = (stage.preview("leaf", "sphere", *f) for f in [(), ("--light-color", "black")])
        expected = np.hstack([lit[:, : SIZE // 2], dark[:, SIZE // 2 :]])
        for kind in ["", "_CASCADE", "_SCREEN"]:
            self.assert_shows(draw_unity("urp", "leaf", f"_MAIN_LIGHT_SHADOWS{kind}"), expected)

    def test_another_light_shines_on_every_path(self):
        directional, point = ["SECOND_LIGHT=1"], ["SECOND_LIGHT=2"]
        for keyword, version, scene in [
            ("_ADDITIONAL_LIGHTS", UNITY_2022, point),
            ("_ADDITIONAL_LIGHTS_VERTEX", UNITY_2022, point),
            ("_FORWARD_PLUS", UNITY_2022, point),
            ("_CLUSTER_LIGHT_LOOP", UNITY_6_1, directional),
        ]:
            pictures = draw_unity("urp", "character", keyword, version=version, scene=scene)
            self.assert_shows(pictures, stage.preview("character", "sphere"))

    def test_a_light_on_another_layer_does_not(self):
        keywords = ["_ADDITIONAL_LIGHTS", "_LIGHT_LAYERS"]
        pictures = draw_unity("urp", "character", *keywords, scene=["SECOND_LIGHT=2"])
        self.assert_shows(pictures, stage.preview("character", "sphere", "--light-color", "black"))

    def test_fog_and_screen_occlusion(self):
        dim = stage.preview("hemi-oct", "sphere", "--occlusion", 0.125, "--light-color", "black")
        keywords = ["FOG_EXP2", "_SCREEN_SPACE_OCCLUSION"]
        pictures = draw_unity("urp", "hemi-oct", *keywords, scene=["SECOND_LIGHT=2"])
        middle = SIZE // 2, SIZE // 2
        expected = (np.array(decoded(dim[middle] / 255)) + [0, 0, 0.5]) / 2
        np.testing.assert_allclose(decoded(pictures["sphere"][middle][:3] / 255), expected, 0.1)

    def test_depth_passes_cut_out_the_same_texels(self):
        """Each writes the depth to red."""
        flags = ["--tile", "1,1", "--view", "normal"]
        covered = stage.render("sphere", "leaf.json", *flags)[..., 3] > 0
        self.assertLess(covered[stage.inside["sphere"]].mean(), 0.99)
        for name in ["ShadowCaster", "DepthOnly"]:
            drawn = draw_unity("urp", "leaf", only=name)["sphere"][..., 0] > 0
            self.assertLess((drawn != covered)[stage.inside["sphere"]].mean(), 0.001)

    def test_every_pass_fades_between_levels_of_detail(self):
        for name in load("urp", "anime").passes:
            drawn = draw_unity("urp", "anime", "LOD_FADE_CROSSFADE", only=name)["sphere"].any(2)
            self.assertEqual([drawn[:, 0::2].any(), drawn[:, 1::2].any()], [False, True], name)

    def test_the_normals_pass_has_the_bumps(self):
        """The target clips what is below 0, and Unity's Z points away."""
        pictures = draw_unity("urp", "gamma", only="DepthNormals")
        normals = stage.preview("gamma", "sphere", "--view", "normal") * 2 - 255
        expected = np.clip(normals * [1, 1, -1], 0, 255) * stage.inside["sphere"][..., None]
        self.assert_shows(pictures, expected)

    def test_every_number_is_where_the_srp_batcher_needs_it(self):
        for name in CLASSIC:
            material = load("urp", name)
            for one in material.passes.values():
                (block,) = re.findall(r"START\(UnityPerMaterial\)(.*)CBUFFER_END", one.code, re.S)
                inside = re.findall(r"float\d? (_\w+);", block)
                derived = set(re.findall(r"\b_\w+_(?:ST|TexelSize)\b", one.code))
                self.assertCountEqual(inside, [*material.numbers, *derived])


if __name__ == "__main__":
    unittest.main()
