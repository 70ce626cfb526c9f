"""Godot draws a model that went through `import` and `build` as the preview does."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from gltf_files import rigged
from harness import conclude, draw, enter
from PIL import Image

SIZE = 256
LIMIT = 3  # the mean difference where either shows the model, in 8-bit steps
LIGHT = {"light": [-1, 1, 1], "light_color": [1, 1, 1], "ambient": [0, 0, 0]}
VIEW = ["--light", "-1,1,1", "--environment", "none", "--tonemap", "none", "--samples", 1]
LOOKS = {"own": {}, "toon": {"ramp": "shade-cloth"}}


def texkit(*arguments):
    subprocess.run([os.environ["TEXKIT"], *map(str, arguments), "--quiet"], check=True)


def build(mesh, look):
    """Once into the project, for import settings, and once elsewhere, for a scene."""
    name = f"{Path(mesh).stem}_{look}"
    texkit("import", mesh, "-o", name)
    material = Path(name, f"{Path(mesh).stem}.json")
    material.write_text(json.dumps(json.loads(material.read_text()) | LOOKS[look]))
    for folder in f"project/{name}", f"{name}/out":
        texkit("build", material, "-o", folder, "--engine", "godot", "--no-preview")
    shutil.move(f"{name}/out", f"project/{name}_moved")
    ambient = [] if LOOKS[look] else ["--ambient", "black"]
    flags = [*VIEW, *ambient, "--background", "transparent", "--size", SIZE]
    texkit("preview", material, *flags, "-o", f"{name}.png")
    models = {
        "settings": f"{name}/{material.stem}.glb",
        "scene": f"{name}_moved/{material.stem}.tscn",
    }
    return [
        {"id": f"{name}-{way}", "model": f"res://{model}", "transparent": True, **LIGHT}
        for way, model in models.items()
    ]


def difference(scene):
    paths = f"pictures/{scene['id']}.png", f"{scene['id'].split('-')[0]}.png"
    drawn, expected = (np.array(Image.open(path).convert("RGBA"), float) for path in paths)
    shown = np.maximum(drawn[..., 3], expected[..., 3]) > 0
    mean = abs(drawn[..., :3] * drawn[..., 3:] - expected[..., :3] * expected[..., 3:])[
        shown
    ].mean()
    print(f"Godot, {scene['id']}: {mean / 255:.2f}")
    return mean / 255


def main():
    mage = Path(os.environ.get("TEXKIT_TEST_DATA", ""), "meshes/Mage.glb").resolve()
    enter("models")
    rig = rigged()
    cloth = rig["materials"][0]
    # Textures of a texel or two would show only how Godot filters them.
    del cloth["normalTexture"], cloth["pbrMetallicRoughness"]["baseColorTexture"]
    meshes = [rig.save("rig.gltf"), *[mage] * mage.exists()]
    scenes = [scene for mesh in meshes for look in LOOKS for scene in build(mesh, look)]
    complaints = draw(SIZE, godot=scenes)
    conclude(complaints + [scene["id"] for scene in scenes if not difference(scene) <= LIMIT])


main()
