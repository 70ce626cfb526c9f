"""The materials and meshes that every judge draws, and how a picture is held to the preview."""

import base64
import itertools
import json
import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from support import SOURCE, TEXKIT

SAMPLES = SOURCE / "presets/materials"
MESHES = {"sphere": "sphere", "mirrored": "mirrored.gltf"}
GEM = "gem.obj"

HEIGHT = {"height-map": "height.png", "depth": "3%"}
ATLAS = {
    "rows": [
        {"name": "warm", "stops": ["#402010", "#ffe0c0"]},
        {"name": "cool", "stops": ["#102040", "#c0e0ff"]},
        {"name": "moss", "stops": ["#204010", "#e0ffc0"]},
    ]
}
STONE = {"albedo": "albedo.png", "normal": "normal.png"}
GLOWING = {**STONE, "occlusion": "orm.png:r", "emission": "glow.png"}

# Between them, every line of the shaders runs.
CLASSIC = {
    "character": {
        **GLOWING,
        "ramp": ATLAS,
        "ramp-map": "rows.png",
        "mask": "orm.png:g",
        "preview": {
            "tile": [2, 1.5],
            "ambient": "#607090",
            "ambient-mix": "multiply",
            "highlight-edge": [0.5, 0.1],
        },
    },
    "leaf": {**GLOWING, "opacity": "holes.png", "preview": {"cutout": 0.5, "ambient": "#808080"}},
    "gamma": {
        **GLOWING,
        "normal": {**HEIGHT, "layout": "ag"},
        "ramp": "warm-cool",
        "tint": "linear-gradient(white, orange)",
        "preview": {"workflow": "gamma", "model": "lit", "light-color": "#ffe0c0"},
    },
    "oct": {"normal": {**HEIGHT, "layout": "oct", "green": "down"}, "preview": {"model": "toon"}},
    "hemi-oct": {"normal": {**HEIGHT, "layout": "hemi-oct"}, "occlusion": 0.25},
    "down": {
        "normal": "flipped.png",
        "tint": "linear-gradient(skyblue, salmon)",
        "preview": {"green": "down", "bump-scale": -1.5, "tile": [3, 2]},
    },
    "atlas": {
        "ramp": ATLAS,
        "preview": {"ramp-row": "cool", "ramp-input": "lambert", "light": [2, -1, 1]},
    },
    'a "b" *{c} #é\';$(d)': {
        "albedo": "albedo.png",
        "ramp": {"stops": ["navy", "orange"], "encoding": "linear"},
        "preview": {"light-color": "#ffc080", "base-color": "#a0c0ff"},
    },
}

ANIME = {
    **STONE,
    "ramp": "linear-gradient(#202030 45%, white 55%)",
    "shade": "glow.png",
    "ramp-shift": "orm.png:r",
    "matcap": "matcap.png",
    "rim-map": "orm.png",
    "outline-map": "orm.png:r",
}
LOOK = {
    "shade-color": "#c0a0ff",
    "ramp-shift-range": [-0.5, 0.25],
    "rim-color": "#80ffc0",
    "rim-power": 2,
    "rim-lift": 0.1,
    "rim-lighting": 0.7,
    "matcap-color": "#a0a0a0",
    "outline": "2%",
    "outline-color": "#ff8040",
    "outline-lighting": 0.5,
    "light-color": "#e0e0d0",
}
HARD_RIM = {"rim-color": "orange", "rim-power": 1, "rim-edge": [0.5, 0.1], "rim-side": "lit"}
INK = {"outline": "0.16m", "outline-color": "white", "outline-lighting": 0}
CLASSIC |= {
    "anime": {**ANIME, "preview": LOOK},
    "inked": {
        "ramp": "warm-cool",
        "ramp-shift": 0.4,
        "outline-map": 0.5,
        "preview": {**HARD_RIM, **INK, "model": "lit", "shade-color": "teal"},
    },
    "sticker": {
        "albedo": "albedo.png",
        "opacity": "holes.png",
        "preview": {"model": "unlit", "cutout": 0.5, "outline": "1%", "outline-normals": "mesh"},
    },
    "veil": {"albedo": "albedo.png", "opacity": "orm.png:g", "preview": {"sides": "one"}},
}

DIRECT = {"environment": "none", "tonemap": "none", "ambient": "black"}
PBR = {
    "metal": {
        **STONE,
        "roughness": "orm.png:g",
        "metallic": "orm.png:b",
        "preview": {**DIRECT, "tile": [2, 1.5], "light": [-2, 2, 3], "base-color": "#ffe8d0"},
    },
    "clay": {
        **GLOWING,
        "normal": "flipped.png",
        "roughness": 0.7,
        "preview": {**DIRECT, "ambient": "#505050", "green": "down"},
    },
    "lace": {
        "albedo": "albedo.png",
        "opacity": "holes.png",
        "preview": {**DIRECT, "model": "pbr", "cutout": 0.5},
    },
}


def misread(material):
    return {"normal": "flipped.png", "preview": material["preview"] | {"green": "up"}}


# Mistakes that a comparison must catch: each is drawn, and held to the sound material's preview.
FAULTS = {
    "anime-no-outline": ("anime", {"preview": {**LOOK, "outline": "off"}}),
    "anime-no-rim": ("anime", {"preview": {**LOOK, "rim-color": "black"}}),
    "character-flipped-green": ("character", misread(CLASSIC["character"])),
    "metal-flipped-green": ("metal", misread(PBR["metal"])),
    "metal-swapped-channels": ("metal", {"roughness": "orm.png:b", "metallic": "orm.png:g"}),
}


def texkit(*arguments):
    result = subprocess.run([TEXKIT, *map(str, arguments)], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode(errors="replace")


def examples():
    names = ["bump", "bump-mask", "bump-specular", "lit-ramp", "tint", "toon"]
    return {name: json.loads((SAMPLES / f"{name}.json").read_text()) for name in names}


def with_faults(materials):
    faulty = {
        name: {**materials[sound], **change}
        for name, (sound, change) in FAULTS.items()
        if sound in materials
    }
    return materials | faulty


def save(name, *channels):
    pixels = np.rint(255 * np.clip(np.dstack(channels), 0, 1)).astype(np.uint8)
    Image.fromarray(pixels.squeeze()).save(name)


def write_textures():
    """None is symmetric, so that a picture that is turned over or mirrored differs."""
    for name in ["albedo", "height"]:
        shutil.copy(SAMPLES / f"stone_{name}.png", ".")
        texkit("convert", f"stone_{name}.png", "--resize", "128x128", "-o", f"{name}.png")
    texkit("normal", "height.png", "--depth", "4%", "--blur", "1px", "-o", "normal.png")
    x, y, z = np.moveaxis(np.array(Image.open("normal.png").convert("RGB")) / 255, 2, 0)
    save("flipped.png", x, 1 - y, z)
    v, u = np.mgrid[0:64, 0:64] / 64 * 2 * math.pi
    metal = 0.5 + 3 * np.sin(2 * u + v)
    save("orm.png", 0.6 + 0.4 * np.sin(u - 3 * v), 0.45 + 0.2 * np.sin(v + 1), metal)
    save("glow.png", 0.5 * np.sin(3 * u + 1) * np.sin(v), 0.3 * np.sin(u + 2 * v), 0 * u)
    save("holes.png", 0.8 + 0.7 * np.sin(3 * u + 1) * np.sin(2 * v + 0.5))
    save("matcap.png", u / 9, 0.3 + 0.2 * np.sin(v), u * v / 50)
    save("rows.png", np.array([[0, 85, 170], [255, 169, 84]]) / 255)


def write_globe(path, segments, mirrored):
    """A glTF file without tangents, so that each reader makes its own. The mirrored one is an egg
    whose left half has the right half's UVs, as on a character."""
    rings = segments // 2
    # The middle column stands twice, since Godot gives each vertex only one tangent.
    columns = np.insert(np.arange(segments + 1), rings, rings)
    s, t = np.meshgrid(columns / segments, np.arange(rings + 1) / rings)
    longitude, latitude = (s - 0.5) * 2 * math.pi, (t - 0.5) * math.pi
    radius = np.cos(latitude)
    unit = np.dstack([radius * np.sin(longitude), np.sin(latitude), radius * np.cos(longitude)])
    axes = np.array([1, 0.85, 0.7] if mirrored else [1, 1, 1])
    normals = unit / axes / np.linalg.norm(unit / axes, axis=2, keepdims=True)
    uvs = np.dstack([abs(2 * s - 1) if mirrored else s, 1 - t])
    low = np.arange(rings)[:, None] * columns.size + np.flatnonzero(np.diff(columns))
    high = low + columns.size
    # One triangle of each quad at a pole has no area.
    below, above = np.dstack([low, low + 1, high + 1])[1:], np.dstack([low, high + 1, high])[:-1]
    indices = np.concatenate([below.ravel(), above.ravel()]).astype("<u4")
    arrays = [*(a.astype("<f4") for a in (unit * axes, normals, uvs)), indices]
    accessors = [
        {"bufferView": i, "componentType": 5126, "count": s.size, "type": kind}
        for i, kind in enumerate(["VEC3", "VEC3", "VEC2", "SCALAR"])
    ]
    accessors[0] |= {"min": list(-axes * 1.0), "max": list(axes * 1.0)}
    accessors[3] |= {"componentType": 5125, "count": indices.size}
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
    prefix = "data:application/octet-stream;base64,"
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 3}]}],
        "accessors": accessors,
        "bufferViews": [{"buffer": i, "byteLength": a.nbytes} for i, a in enumerate(arrays)],
        "buffers": [
            {"uri": prefix + base64.b64encode(a.tobytes()).decode(), "byteLength": a.nbytes}
            for a in arrays
        ],
    }
    Path(path).write_text(json.dumps(document))


def write_gem(path):
    """An octahedron, all of whose edges are hard."""
    axes = np.array([1, 0.85, 0.7])
    lines = ["vt 0 0", "vt 1 0", "vt 0 1"]
    for signs in itertools.product([1, -1], repeat=3):
        corners = np.diag(axes * signs)[:: math.prod(signs)]
        lines += [f"v {x} {y} {z}" for x, y, z in corners]
        lines += ["vn {} {} {}".format(*(signs / axes)), "f -3/1/-1 -2/2/-1 -1/3/-1"]
    Path(path).write_text("\n".join(lines))


def read(path):
    return np.array(Image.open(path).convert("RGBA"), dtype=float)


class Stage:
    """Fills the current folder with textures, meshes and materials, and holds their previews."""

    def __init__(self, materials, size, *preview_flags, blends_light=True):
        write_textures()
        write_globe(MESHES["mirrored"], 64, mirrored=True)
        write_gem(GEM)
        self.materials = materials
        self.size = size
        self.blends_light = blends_light  # and else stored values
        self.flags = ["--size", size, "--samples", 1, *preview_flags]
        self.previews = {}
        for name, material in materials.items():
            Path(f"{name}.json").write_text(json.dumps(material))
        self.inside = {mesh: self.covered(mesh) for mesh in [*MESHES, GEM]}

    def settings(self, name):
        usual = {"light": [-3, 3, 2], "light-color": "white", "workflow": "linear", "tile": [1, 1]}
        return usual | self.materials[name].get("preview", {})

    def build(self, engine, folder, names, *flags):
        files = [f"{name}.json" for name in names]
        texkit("build", *files, "--engine", engine, "--no-preview", "-o", folder, *flags)

    def render(self, mesh, *arguments):
        texkit(
            "preview",
            *arguments,
            "--mesh",
            MESHES.get(mesh, mesh),
            *self.flags,
            "-o",
            "preview.png",
        )
        return read("preview.png")

    def covered(self, mesh):
        inside = self.render(mesh)[..., 3] > 0
        assert inside.mean() > 0.3
        return inside

    def preview(self, name, mesh, *flags):
        """RGB on black, with the repeats that the material has on a user's mesh."""
        key = (name, mesh, *flags)
        if key not in self.previews:
            tile = ",".join(map(str, self.settings(name)["tile"]))
            picture = self.render(mesh, f"{name}.json", "--tile", tile, *flags) / 255
            color, alpha = picture[..., :3], picture[..., 3:]
            if self.blends_light:
                light = np.where(color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92)
                light *= alpha
                color = np.where(
                    light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light
                )
            self.previews[key] = 255 * color * (1 if self.blends_light else alpha)
        return self.previews[key]

    def distance(self, mesh, one, other):
        """The mean difference in 8-bit steps, over the mesh and whatever else either shows."""
        apart = np.abs(one[..., :3] - other[..., :3])
        return apart[self.inside[mesh] | one[..., :3].any(2) | other[..., :3].any(2)].mean()

    def difference(self, name, mesh, picture):
        sound = FAULTS[name][0] if name in FAULTS else name
        return self.distance(mesh, self.preview(sound, mesh), picture)
