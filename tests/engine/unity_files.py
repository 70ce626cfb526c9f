"""Reads Unity's files as Unity would, and compiles a shader's passes against stand-in includes."""

import os
import re
import subprocess
from pathlib import Path

import yaml
from PIL import Image

STAND_INS = Path(__file__).parent / "stand_ins"
GLSLANG = ["glslangValidator", "-D", "-V", "--hlsl-dx9-compatible", "--amb", "--aml"]
UNITY_2022, UNITY_6_1 = 202230, 60010000
UNITY_KEYWORDS = {
    "fog": ["_", "FOG_LINEAR", "FOG_EXP", "FOG_EXP2"],
    "instancing": ["_", "INSTANCING_ON"],
    "fwdbase": ["_", "SHADOWS_SCREEN"],
    "fwdadd": ["_", "POINT"],
}


def run(*command):
    # Mesa and LLVM keep memory until exit.
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0", "LP_NUM_THREADS": "0"}
    result = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def read_yaml(path):
    """All of a file's documents as one mapping. A guid stays text even if it is all digits."""
    text = re.sub(r"guid: (\w{32})\b", r'guid: "\1"', Path(path).read_text())
    return yaml.safe_load(re.sub(r"^(%|---).*\n", "", text, flags=re.M))


def properties(material, kind):
    listed = material["m_SavedProperties"][kind]
    return {key: value for entry in listed for key, value in entry.items()}


def assets():
    """The files in and beneath the current folder, by guid."""
    return {
        re.search(r"^guid: (\w+)", meta.read_text(), re.M)[1]: meta.with_suffix("")
        for meta in Path().glob("**/*.meta")
    }


def decoded(color):
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color]


def literal(numbers):
    return f"float{len(numbers) if len(numbers) > 1 else ''}({', '.join(map(str, numbers))})"


class Pass:
    def __init__(self, shared, text, two_sided):
        self.name = re.search(r'Name "(\w+)"', text)[1]
        self.faces = "back" if "Cull Front" in text else "both" if two_sided else "front"
        self.code = shared + re.search(r"(?:CG|HLSL)PROGRAM\n(.*)END(?:CG|HLSL)", text, re.S)[1]
        self.entries = {
            stage: re.search(rf"#pragma {stage}\w+ (\w+)", text)[1] for stage in ("vert", "frag")
        }

    def keyword_sets(self, version):
        """The choices of each multi_compile that this version of Unity sees."""
        code = re.sub(
            r"#if UNITY_VERSION >= (\d+)\n(.*?)#else\n(.*?)#endif",
            lambda m: m[2] if version >= int(m[1]) else m[3],
            self.code,
            flags=re.S,
        )
        found = re.findall(r"#pragma multi_compile_?(\w*)(.*)", code)
        return [UNITY_KEYWORDS.get(kind) or words.split() for kind, words in found]


class Material:
    """A .mat for one of our shaders: values from it, and textures through their guids."""

    def __init__(self, path, linear):
        saved = read_yaml(path)["Material"]
        files = assets()
        self.text = files[saved["m_Shader"]["guid"]].read_text()
        head, *passes = self.text.split("Pass {")
        language, shared = re.search(r"(CG|HLSL)INCLUDE\n(.*)END(?:CG|HLSL)", head, re.S).groups()
        self.pipeline = "urp" if language == "HLSL" else "unity"
        passes = [Pass(shared, text, "Cull Off" in head) for text in passes]
        self.passes = {one.name: one for one in passes}
        self.blends = "Blend SrcAlpha OneMinusSrcAlpha" in head
        self.linear = linear

        textures = properties(saved, "m_TexEnvs")
        self.values = {key: [value] for key, value in properties(saved, "m_Floats").items()}
        for key, color in properties(saved, "m_Colors").items():
            self.values[key] = [*self.working([color[channel] for channel in "rgb"]), color["a"]]
        self.numbers = list(self.values)
        declared = re.findall(r'(_\w+) \("', self.text)
        assert sorted(declared) == sorted([*self.numbers, *textures]), declared
        self.textures = [self.bind(key, entry, files) for key, entry in textures.items()]

    def working(self, color):
        return decoded(color) if self.linear else color

    def bind(self, key, entry, files):
        """Gives mesa_draw's arguments for a texture, as its import settings have it."""
        self.values[f"{key}_ST"] = [*entry["m_Scale"].values(), *entry["m_Offset"].values()]
        uniform = f"SPIRV_Cross_Combined{key}sampler{key}" if self.pipeline == "urp" else key
        if not entry["m_Texture"]["fileID"]:
            Image.new("RGB", (1, 1), "white").save("white.png")
            return [uniform, "white.png", "plain", "repeat"]
        path = files[entry["m_Texture"]["guid"]]
        with Image.open(path) as image:
            width, height = image.size
        self.values[f"{key}_TexelSize"] = [1 / width, 1 / height, width, height]
        importer = read_yaml(f"{path}.meta")["TextureImporter"]
        is_normal_map = importer["textureType"] == 1
        assert is_normal_map == bool(re.search(rf"UnpackNormal\(\w+\({key}", self.text))
        srgb = self.linear and importer["mipmaps"]["sRGBTexture"] and not is_normal_map
        wrap = "clamp" if importer["textureSettings"]["wrapU"] == 1 else "repeat"
        return [uniform, path, "srgb" if srgb else "plain", wrap]

    def hlsl(self, name, light, light_color):
        """The pass after the stand-ins, with the material's numbers as constants."""
        x, y, z = light
        sun = {"DIRECTION": [x, y, -z], "COLOR": self.working(light_color)}
        values = self.values | {"_LightDirection": [x, y, -z], "_LightPosition": [x, y, -z]}
        head = "".join(f"#define SUN_{key} {literal(value)}\n" for key, value in sun.items())
        for file in ["common", self.pipeline]:
            head += (STAND_INS / f"{file}.hlsl").read_text()
        return head + re.sub(
            r"\b(float\d?) (_\w+);",
            lambda m: f"static const {m[1]} {m[2]} = {literal(values[m[2]])};",
            re.sub(r"#(include|pragma).*", "", self.passes[name].code),
        )


def compile_stage(hlsl, stage, entry, macros):
    Path("shader.hlsl").write_text(hlsl)
    defines = [f"-D{macro}" for macro in macros]
    run(*GLSLANG, *defines, "-S", stage, "-e", entry, "-o", "shader.spv", "shader.hlsl")


def to_glsl(hlsl, entries, macros):
    for stage, entry in entries.items():
        compile_stage(hlsl, stage, entry, macros)
        yield run("spirv-cross", "--version", "410", "--no-420pack-extension", "shader.spv")
