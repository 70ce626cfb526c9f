"""Godot draws whole toon models as `build` wrote them: a cube, and with TEXKIT_TEST_DATA the
avatars and Khronos's tests of wrapping, second UVs and vertex colours."""

import json
import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from harness import conclude, draw, enter
from scenes import read, texkit

SIZE = 384
LIMIT = 2  # the mean difference over what either picture covers, in 8-bit steps
LOOK = {"outline": "1.5%", "outline-color": "#c04020", "rim-color": "#60c0ff", "rim-power": 2}
TOON = {"ramp": "warm-cool", "preview": {"model": "toon", "filter": "bilinear"}}


@dataclass
class Model:
    name: str
    material: dict
    turn: tuple = (30, 20)
    scene: dict = field(default_factory=dict)
    like: str = ""  # a faulty model is held to the preview of this one


def with_faults(name, material, **more):
    yield Model(name, material | {"preview": LOOK}, **more)
    for fault, change in [("outline", {"outline": "off"}), ("rim", {"rim-color": "black"})]:
        yield Model(f"{name}-no-{fault}", material | {"preview": LOOK | change}, like=name, **more)


def models():
    yield from with_faults("cube", {"mesh": "cube", "ramp": "shade-cloth"})
    data = os.environ.get("TEXKIT_TEST_DATA")
    if not data:
        return
    for path in sorted(Path(data, "avatars").glob("*.vrm")):
        shutil.copy(path, ".")
        yield Model(path.stem, {"mesh": path.name}, (30, 0))
    # Only the bones move, so its smooth normals have to follow them.
    shutil.copy(Path(data, "meshes/Mage.glb"), ".")
    mage = {"mesh": "Mage.glb", "ramp": "shade-cloth"}
    yield from with_faults("mage", mage, turn=(70, 20), scene={"pose": True})
    for name in ["TextureSettingsTest", "MultiUVTest", "VertexColorTest"]:
        shutil.copy(Path(data, f"meshes/khronos/{name}.glb"), ".")
        yield Model(name, {"mesh": f"{name}.glb"} | TOON, (10, 10))


def build(model):
    """Gives its scene for Godot."""
    Path(f"{model.name}.json").write_text(json.dumps(model.material))
    folder = f"project/{model.name}"
    texkit("build", f"{model.name}.json", "--engine", "godot", "--no-preview", "-o", folder)
    (file,) = [*Path(folder).glob("*.tscn")] or Path(folder).glob("*.glb")
    light = {"light": [-3, 3, 2], "light_color": [1, 1, 1], "ambient": [0.2, 0.2, 0.2]}
    shown = {"id": model.name, "model": f"res://{model.name}/{file.name}", "turn": model.turn}
    return shown | light | {"transparent": True} | model.scene


def difference(model):
    flags = ["--size", SIZE, "--samples", 1, "--turn", "{},{}".format(*model.turn)]
    flags += ["--environment", "none", "--tonemap", "none"]
    texkit("preview", f"{model.like or model.name}.json", *flags, "-o", f"{model.name}.png")
    ours, theirs = read(f"{model.name}.png"), read(f"pictures/{model.name}.png")
    apart = ours[..., :3] * ours[..., 3:] / 255 - theirs[..., :3]
    return abs(apart)[ours[..., 3] + theirs[..., 3] > 0].mean()


def failures(names):
    enter("toon")
    chosen = [model for model in models() if not names or model.name in names]
    yield from draw(SIZE, godot=[build(model) for model in chosen])
    for model in chosen:
        mean = difference(model)
        print(f"godot, {model.name}: {mean:.2f}")
        if (mean > LIMIT) != bool(model.like):
            yield f"{model.name} differs from the preview by {mean:.2f}"


if __name__ == "__main__":
    conclude(failures(sys.argv[1:]))
