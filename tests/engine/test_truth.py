"""The preview tells the truth: Mesa draws the same picture with the shaders that `build` writes."""

import json
import math
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from support import SOURCE, TestCase

SIZE = 256
LIMIT = 0.5  # the mean difference, in 8-bit steps
EXAMPLES = SOURCE / "presets/materials"

# Unity's includes, for a mesh at the origin of its left-handed world and the preview's camera.
UNITY_INCLUDES = """
static const float4x4 unity_ObjectToWorld = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const float4 unity_WorldTransformParams = float4(0, 0, 0, 1);
#define TRANSFORM_TEX(uv, name) (uv * name##_ST.xy + name##_ST.zw)
float4 UnityObjectToClipPos(float4 v) { return float4(v.xy / tan(radians(15.0)), 0, 4.25 + v.z); }
float3 UnityObjectToWorldNormal(float3 n) { return normalize(n); }
float3 UnityObjectToWorldDir(float3 d) { return normalize(d); }
float3 UnityWorldSpaceViewDir(float3 p) { return float3(0, 0, -4.25) - p; }
float3 UnityWorldSpaceLightDir(float3 p) { return _WorldSpaceLightPos0.xyz; }
float3 UnpackNormal(float4 texel) {
    float2 xy = 2 * float2(texel.r * texel.a, texel.g) - 1;
    return float3(xy, sqrt(1 - saturate(dot(xy, xy))));
}
"""

STONE = {"albedo": "stone_albedo.png"}
HEIGHT = {"height-map": "stone_height.png", "depth": "3%"}
ATLAS = {
    "rows": [
        {"name": "warm", "stops": ["#402010", "#ffe0c0"]},
        {"name": "cool", "stops": ["#102040", "#c0e0ff"]},
    ]
}
# What the examples leave out, so that every line of the templates runs.
VARIANTS = {
    "oct": {"normal": {**HEIGHT, "layout": "oct", "green": "down"}, "preview": {"model": "toon"}},
    "hemi-oct": {"normal": {**HEIGHT, "layout": "hemi-oct", "green": "down"}},
    "down": {
        "normal": {**HEIGHT, "green": "down"},
        "preview": {"bump-scale": -1.5, "tile": [3, 2]},
    },
    "atlas": {
        "ramp": ATLAS,
        "preview": {"ramp-row": "cool", "ramp-input": "lambert", "light": [2, -1, 1]},
    },
    "linear-ramp": {
        **STONE,
        "ramp": {"stops": ["navy", "orange"], "encoding": "linear"},
        "preview": {"light-color": "#ffc080", "base-color": "#a0c0ff"},
    },
    'a "b" * {name}\\ #é': {},
}


def run(*command):
    # Mesa and LLVM keep memory until exit.
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0", "LP_NUM_THREADS": "0"}
    result = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def decoded(color):
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color]


def away_from_rim():
    """Where dot(N, V) > 0.25."""
    axis = ((np.arange(SIZE) + 0.5) / SIZE * 2 - 1) * math.tan(math.radians(15))
    squared = axis[:, None] ** 2 + axis[None, :] ** 2
    return 1 - 4.25**2 * squared / (1 + squared) > 0.25**2


def unity_yaml(path):
    text = re.sub(r"guid: (\w+)", r'guid: "\1"', path.read_text())
    return yaml.safe_load(re.sub(r"^(%|---).*\n", "", text, flags=re.M))


def guid_of(meta):
    return re.search(r"^guid: (\w+)", meta.read_text(), re.M)[1]


def to_glsl(hlsl, stage):
    Path("shader.hlsl").write_text(hlsl)
    options = ["-D", "-V", "--hlsl-dx9-compatible", "--auto-map-bindings", "--auto-map-locations"]
    run("glslangValidator", *options, "-S", stage, "-e", stage, "-o", "shader.spv", "shader.hlsl")
    return run("spirv-cross", "--version", "410", "--no-es", "--no-420pack-extension", "shader.spv")


class Truth(TestCase):
    def materials(self, engine):
        """Builds each material in turn, in the folder where its preview is then drawn."""
        examples = {path.stem: json.loads(path.read_text()) for path in EXAMPLES.glob("*.json")}
        self.assertGreaterEqual(len(examples), 5)
        for image in EXAMPLES.glob("*.png"):
            shutil.copy(image, ".")
        for name, material in {**examples, **VARIANTS}.items():
            Path(f"{name}.json").write_text(json.dumps({**material, "engine": engine}))
            self.texkit("build", f"{name}.json", "-o", "out")
            yield name, material

    def assert_like_preview(self, name, shaders, linear, hand, textures):
        target = "srgb" if linear else "plain"
        run(os.environ["MESA_DRAW"], *shaders, "mesa.png", str(SIZE), target, hand, *textures)
        flags = ["--size", SIZE, "--samples", 1, "--filter", "bilinear"]
        self.texkit("preview", f"{name}.json", *flags, "-o", "ours.png")
        ours, mesa = (np.array(Image.open(path), dtype=int) for path in ("ours.png", "mesa.png"))
        mean = np.abs(ours - mesa)[away_from_rim()][:, :3].mean()
        print(f"{self.id().split('.')[-1]} {name}: {mean:.3f}")
        self.assertLessEqual(mean, LIMIT, name)

    def test_glsl(self):
        """Each texture is bound as the comment beside its sampler asks."""
        for name, material in self.materials("glsl"):
            shaders = [Path(f"out/{name}.{stage}").read_text() for stage in ("vert", "frag")]
            textures = []
            for slot, form, wrap in re.findall(r"(\w+)_map; // (\w+) format, (\w+)", shaders[1]):
                built = Path(f"out/{name}_{slot}.png")
                path = built if built.exists() else material[slot]
                textures += [f"{slot}_map", path, form.lower(), wrap]
            linear = "GL_FRAMEBUFFER_SRGB" in shaders[1]
            self.assert_like_preview(name, shaders, linear, "right", textures)

    def test_unity(self):
        """Values come from the .mat, and textures through their guids and import settings."""
        for name, material in self.materials("unity"):
            text = Path(f"out/{name}.shader").read_text()
            self.assertRegex(text, r'\nShader "texkit/[^"\\*{}\n]+" \{\n')
            saved = unity_yaml(Path(f"out/{name}.mat"))["Material"]
            self.assertIn(guid_of(Path(f"out/{name}.shader.meta")), str(saved["m_Shader"]))
            settings = material.get("preview", {})
            linear = settings.get("workflow", "linear") == "linear"
            hlsl, textures = self.bind(text, saved["m_SavedProperties"], settings, linear)
            shaders = [to_glsl(hlsl, stage) for stage in ("vert", "frag")]
            self.assert_like_preview(name, shaders, linear, "left", textures)

    def bind(self, text, saved, settings, linear):
        """Does what Unity does before a draw. Gives the HLSL, and mesa_draw's texture arguments."""
        listed = {
            kind: {key: value for entry in saved[kind] for key, value in entry.items()}
            for kind in ("m_TexEnvs", "m_Floats", "m_Colors")
        }
        declared = re.findall(r'(_\w+) \("', text)
        self.assertCountEqual(declared, [key for kind in listed.values() for key in kind])

        def color(rgb):
            return [*(decoded(rgb) if linear else rgb), 1]

        values = {key: [value] for key, value in listed["m_Floats"].items()}
        values |= {key: color([c["r"], c["g"], c["b"]]) for key, c in listed["m_Colors"].items()}
        scale = listed["m_TexEnvs"]["_MainTex"]["m_Scale"]
        values["_MainTex_ST"] = [scale["x"], scale["y"], 0, 0]
        x, y, z = settings.get("light", [-3, 3, 2])
        light = Image.new("RGB", (1, 1), settings.get("light-color", "white")).getpixel((0, 0))
        values["_WorldSpaceLightPos0"] = [x, y, -z, 0]
        values["_LightColor0"] = color([c / 255 for c in light])

        program = re.search(r"CGPROGRAM\n(.*)ENDCG", text, re.S)[1]
        hlsl = "float4 _WorldSpaceLightPos0; float4 _LightColor0;" + UNITY_INCLUDES
        hlsl += re.sub(r"#(include|pragma).*", "", program)
        hlsl = re.sub(
            r"\b(float4?) (_\w+);",
            lambda m: f"static const {m[1]} {m[2]} = {m[1]}({str(values[m[2]])[1:-1]});",
            hlsl,
        )

        Image.new("RGB", (1, 1), "white").save("white.png")
        metas = {guid_of(meta): meta for meta in Path().glob("**/*.png.meta")}
        textures = []
        for key, entry in listed["m_TexEnvs"].items():
            if not entry["m_Texture"]["fileID"]:
                textures += [key, "white.png", "plain", "repeat"]
                continue
            meta = next(metas[guid] for guid in metas if guid in str(entry["m_Texture"]))
            importer = unity_yaml(meta)["TextureImporter"]
            is_normal_map = importer["textureType"] == 1
            self.assertEqual(is_normal_map, f"UnpackNormal(tex2D({key}" in text)
            srgb = linear and importer["mipmaps"]["sRGBTexture"] and not is_normal_map
            wrap = "clamp" if importer["textureSettings"]["wrapU"] == 1 else "repeat"
            textures += [key, meta.with_suffix(""), "srgb" if srgb else "plain", wrap]
        return hlsl, textures


if __name__ == "__main__":
    unittest.main()
