"""The preview tells the truth: Mesa draws the same picture with the shaders that `build` writes."""

import itertools
import os
import re
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import ImageColor
from scenes import CLASSIC, FAULTS, MESHES, PBR, Stage, examples, read, with_faults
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


def draw(shaders, linear, hand, two_sided, textures):
    """Gives a picture of each mesh."""
    state = ["srgb" if linear else "plain", hand, "both" if two_sided else "front"]
    arguments = [MESHES["mirrored"], str(SIZE), *state, *itertools.chain(*textures)]
    run(os.environ["MESA_DRAW"], *shaders, *arguments)
    return {"sphere": read("sphere.png"), "mirrored": read("mesh.png")}


def draw_glsl(name):
    """Each texture is bound as the comment beside its sampler asks."""
    shaders = [Path(f"glsl/{name}.{suffix}").read_text() for suffix in ("vert", "frag")]
    textures = []
    for slot, form, wrap in re.findall(r"(\w+)_map; // (\w+) format, (\w+)", shaders[1]):
        built = Path(f"glsl/{name}_{slot.replace('row', 'ramp-map')}.png")
        path = built if built.exists() else stage.materials[name]["albedo"]
        textures.append([f"{slot}_map", path, form.lower(), wrap])
    linear, two_sided = (word in shaders[1] for word in ("GL_FRAMEBUFFER_SRGB", "GL_CULL_FACE off"))
    return draw(shaders, linear, "right", two_sided, textures)


def load(engine, name):
    return Material(f"{engine}/{name}.mat", stage.settings(name)["workflow"] == "linear")


def source(material, name, light_mode):
    settings = stage.settings(name)
    color = [value / 255 for value in ImageColor.getrgb(settings["light-color"])]
    return material.hlsl(light_mode, settings["light"], color)


def draw_unity(engine, name, *keywords, light_mode=None, version=UNITY_2022, scene=()):
    """As in Unity, a keyword that the pass does not declare stays off."""
    material = load(engine, name)
    light_mode = light_mode or next(iter(material.passes))
    chosen = material.passes[light_mode]
    declared = set(itertools.chain(*chosen.keyword_sets(version)))
    macros = [f"UNITY_VERSION={version}", *scene, *declared.intersection(keywords)]
    shaders = to_glsl(source(material, name, light_mode), chosen.entries, macros)
    return draw(shaders, material.linear, "left", "Cull Off" in material.text, material.textures)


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
        for light_mode in ["ShadowCaster", "DepthOnly"]:
            drawn = draw_unity("urp", "leaf", light_mode=light_mode)["sphere"][..., 0] > 0
            self.assertLess((drawn != covered)[stage.inside["sphere"]].mean(), 0.001)

    def test_the_normals_pass_has_the_bumps(self):
        """The target clips what is below 0, and Unity's Z points away."""
        pictures = draw_unity("urp", "gamma", light_mode="DepthNormalsOnly")
        normals = stage.preview("gamma", "sphere", "--view", "normal") * 2 - 255
        expected = np.clip(normals * [1, 1, -1], 0, 255)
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
