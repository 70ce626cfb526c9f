"""three.js and Godot draw a low mesh with its baked normals as they draw the high mesh.

The low mesh is an egg whose left half has the right half's UVs. The high one has dents, which run
across that seam. Godot makes the low mesh's tangents itself.
"""

import itertools
import json
import math
from pathlib import Path

import numpy as np
from harness import conclude, draw, enter
from scenes import read, texkit, write_globe

SIZE = 384
LIMIT = 0.6  # the mean difference, in 8-bit steps
LIGHTS = {"side": [2, 0.5, 2], "top": [-0.5, 2, 2]}
BAKED = {"baked": [], "upside-down": ["--green", "down"]}


def write_dented_egg(path, segments):
    def surface(longitude, latitude):
        ring = np.cos(latitude)
        x, y, z = ring * np.sin(longitude), np.sin(latitude), ring * np.cos(longitude)
        depth = 0.006 * (1 - np.cos(24 * x) * np.cos(21 * y)) * z**2
        return np.dstack([x, 0.85 * y, 0.7 * z]) * (1 - depth[..., None])

    rise = np.linspace(-1.57, 1.57, segments // 2 + 1)
    turn, rise = np.meshgrid(np.linspace(-math.pi, math.pi, segments + 1), rise)
    points = surface(turn, rise)
    normals = np.cross(surface(turn + 1e-6, rise) - points, surface(turn, rise + 1e-6) - points)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    grid = np.arange(1, turn.size + 1).reshape(turn.shape)
    quads = np.dstack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]])
    with open(path, "w") as file:
        np.savetxt(file, points.reshape(-1, 3), "v %.6f %.6f %.6f")
        np.savetxt(file, normals.reshape(-1, 3), "vn %.6f %.6f %.6f")
        np.savetxt(file, quads.reshape(-1, 4).repeat(2, axis=1), "f" + " %d//%d" * 4)


def build(name, **keys):
    material = {"albedo": "#cccccc", "roughness": 0.7} | keys
    Path(f"{name}.json").write_text(json.dumps(material))
    texkit("build", f"{name}.json", "--engine", "gltf", "-o", "project/gltf")
    Path(f"{name}.json").write_text(json.dumps(material | {"mesh": "project/low.gltf"}))
    texkit("build", f"{name}.json", "--engine", "godot", "-o", "project/godot")


def failures():
    enter("baking")
    write_globe("project/low.gltf", 48, mirrored=True)
    write_dented_egg("high.obj", 320)
    build("high", mesh="high.obj")
    build("bare", mesh="project/low.gltf")
    for name, flags in BAKED.items():
        pair = ["project/low.gltf", "--high", "high.obj", "--size", 1024]
        texkit("bake", *pair, "--map", "normal", *flags, "-o", f"{name}.png")
        build(name, mesh="project/low.gltf", normal={"input": f"{name}.png", "from-green": "up"})

    three, godot = [], []
    for name, (way, light) in itertools.product(["high", "bare", *BAKED], LIGHTS.items()):
        lit = {"light": light, "light_color": [1, 1, 1], "ambient": [0.2, 0.2, 0.2]}
        three.append(lit | {"id": f"three-{name}-{way}", "glb": f"project/gltf/{name}.glb"})
        mesh = "res://gltf/high.glb" if name == "high" else "res://low.gltf"
        scene = {"mesh": mesh, "material": f"res://godot/{name}.tres"}
        godot.append(lit | scene | {"id": f"godot-{name}-{way}"})
    yield from draw(SIZE, three=three, godot=godot)

    y, x = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE * 2 - 1
    inside = np.hypot(x, y / 0.85) < 0.8
    areas = {"right": x > 0, "mirrored": x < 0, "seam": abs(x) < 4 / SIZE}
    for judge, (area, chosen) in itertools.product(["three", "godot"], areas.items()):
        means = {}
        for name in "bare", *BAKED:
            pictures = [
                [read(f"pictures/{judge}-{n}-{w}.png") for w in LIGHTS] for n in (name, "high")
            ]
            means[name] = abs(np.subtract(*pictures))[:, inside & chosen, :3].mean()
        print(f"{judge}, {area}:", ", ".join(f"{name} {mean:.2f}" for name, mean in means.items()))
        for name, mean in means.items():
            if (mean < LIMIT) != (name == "baked"):
                yield f"{judge} draws the {name} egg's {area} {mean:.2f} from the high mesh"


if __name__ == "__main__":
    conclude(failures())
