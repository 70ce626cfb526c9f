"""Godot, three.js and gltf-validator judge what texkit writes for them. run.sh starts this."""

import itertools
import json
import math
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from gpu_files import fault_of, write_gpu_files
from harness import conclude, draw, enter
from PIL import ImageColor
from scenes import CLASSIC, FAULTS, MESHES, PBR, Stage, examples, read, with_faults, write_globe

SIZE = 512  # the preview's own
LIMITS = {"toon and lit": 1, "outlines": 2, "pbr": 3}  # mean differences, in 8-bit steps
EXAMPLES = ["bump", "toon"]  # their fine stone is drawn from its mip levels
SHAPES = ["sphere", "plane", "cube", "cylinder", "torus"]


@dataclass
class Drawing:
    judge: str
    material: str
    mesh: str
    scene: dict

    @property
    def name(self):
        return f"{self.judge}-{self.material}-{self.mesh}".replace(" ", "_")


def lighting(stage, name):
    def color(key):
        return [value / 255 for value in ImageColor.getrgb(settings.get(key, "black"))]

    settings = stage.settings(name)
    return {
        "light": settings["light"],
        "light_color": color("light-color"),
        "ambient": color("ambient"),
    }


def godot_drawings(stage):
    write_globe("project/sphere.gltf", 256, mirrored=False)
    shutil.copy("mirrored.gltf", "project")
    # Godot's own mip levels average stored values, which darkens the finest stone by 1.07.
    for form, names, flags in [
        ("png", [name for name in stage.materials if name != "bump"], []),
        ("dds", ["bump", "character"], ["--format", "dds", "--codec", "raw"]),
        ("ktx2", ["metal"], ["--format", "ktx2", "--codec", "raw"]),
    ]:
        stage.build("godot", f"project/{form}", names, *flags)
        for name, mesh in itertools.product(names, MESHES):
            scene = {"mesh": f"res://{mesh}.gltf", "material": f"res://{form}/{name}.tres"}
            # Godot saves a path's quotes unescaped, and cannot read that file itself.
            scene["save"] = form == "png" and '"' not in name
            yield Drawing(f"godot-{form}", name, mesh, scene | lighting(stage, name))


def build_glb(stage, name, material, **settings):
    preview = material.get("preview", {}) | settings
    Path(f"{name}.json").write_text(json.dumps(material | {"preview": preview}))
    stage.build("gltf", "gltf", [name])
    return Path(f"gltf/{name}.glb")


def three_drawings(stage):
    for name, mesh in itertools.product(with_faults(PBR), MESHES):
        tile = stage.settings(name)["tile"]
        glb = build_glb(
            stage, f"{name}-{mesh}", stage.materials[name], mesh=MESHES[mesh], tile=tile
        )
        yield Drawing("three", name, mesh, {"glb": str(glb)} | lighting(stage, name))


def validate(stage):
    """Adds every shape, with and without textures, under a name that JSON must escape."""
    for shape, material in itertools.product(SHAPES, [{"metallic": 1}, stage.materials["clay"]]):
        glb = build_glb(stage, '"\\\t\udcff', material, mesh=shape, cutout=0.5)
        glb.rename(f"gltf/{shape}-{len(material)}.glb")
    files = sorted(Path("gltf").glob("*.glb"))
    if subprocess.run(["node", "../../validate.js", *files], check=False).returncode:
        yield "gltf-validator has complaints"
    print(f"gltf-validator: {len(files)} files")


def compare(stage, drawings):
    sound, faulty = defaultdict(list), defaultdict(list)
    for drawing in drawings:
        picture = read(f"pictures/{drawing.name}.png")
        mean = stage.difference(drawing.material, drawing.mesh, picture)
        model = "pbr" if drawing.material in with_faults(PBR) else "toon and lit"
        if "outline" in stage.settings(drawing.material):
            model = "outlines"
        is_fault = drawing.material in FAULTS
        (faulty if is_fault else sound)[drawing.judge.split("-")[0], model].append(mean)
        if (mean > LIMITS[model]) != is_fault:
            yield f"{drawing.name} differs from the preview by {mean:.2f}"
    for (judge, model), means in sound.items():
        print(
            f"{judge}, {model}: {min(means):.2f} to {max(means):.2f} in {len(means)} pictures;",
            f"a fault gives at least {min(faulty[judge, model]):.1f}",
        )


def lights(stage):
    """Godot adds a light with shadows in a pass of its own, and an omni light has no band."""
    for name in ["toon", "anime", "inked"]:
        scene = {"mesh": "res://sphere.gltf", "material": f"res://png/{name}.tres"}
        yield scene | lighting(stage, name) | {"id": f"{name}-shadows", "shadows": True}
    yield scene | lighting(stage, name) | {"id": "omni", "omni": True, "light_color": [0, 0, 0]}


def compare_lights(stage):
    x, y, z = stage.settings("toon")["light"]
    normals = stage.render("sphere", "--view", "normal")[..., :3] / 127.5 - 1
    lit = stage.inside["sphere"] & (normals @ [x, y, z] > 0.3 * math.hypot(x, y, z))
    for name in ["toon", "anime", "inked"]:
        plain = read(f"pictures/godot-png-{name}-sphere.png")
        mean = abs(read(f"pictures/{name}-shadows.png") - plain)[lit][:, :3].mean()
        print(f"godot, {name} with shadows: {mean:.2f} where it is lit")
        if mean > 1:
            yield f"shadows change {name} by {mean:.2f}"
    ambient = stage.preview("inked", "sphere", "--light-color", "black")[lit].mean()
    if not 0.5 < read("pictures/omni.png")[lit][:, :3].mean() / ambient < 1.5:
        yield "lit with a ramp has no ambient light without a sun"


def failures():
    enter("materials")
    materials = with_faults({name: examples()[name] for name in EXAMPLES} | CLASSIC | PBR)
    stage = Stage(materials, SIZE, blends_light=False)  # as the Compatibility renderer does
    godot, three = list(godot_drawings(stage)), list(three_drawings(stage))
    textures = list(write_gpu_files("project/gpu"))
    yield from validate(stage)
    yield from draw(
        SIZE,
        godot=[*(one.scene | {"id": one.name} for one in godot), *lights(stage)],
        three=[one.scene | {"id": one.name} for one in three],
        textures=[{"id": path.name, "path": f"res://gpu/{path.name}"} for path, _ in textures],
    )
    yield from compare(stage, godot + three)
    yield from compare_lights(stage)
    assert "res://png/" in Path("project/png/anime.tres").read_text(), "Godot saved nothing"
    stage.build("godot", "project/png", set(stage.materials) - {"bump"}, "--check")
    for path, kind in textures:
        if fault := fault_of(path, kind, read(f"pictures/{path.name}.png")):
            yield f"{path.name} {fault}"
    print(f"godot: {len(textures)} DDS and KTX2 files")


if __name__ == "__main__":
    conclude(failures())
