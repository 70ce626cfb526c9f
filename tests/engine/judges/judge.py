"""Godot, three.js and gltf-validator judge what texkit writes for them. run.sh starts this."""

import base64
import itertools
import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from browser import run_page
from gpu_files import fault_of, write_gpu_files
from PIL import ImageColor
from scenes import CLASSIC, FAULTS, MESHES, PBR, Stage, examples, read, with_faults, write_globe

SIZE = 512  # the preview's own
LIMITS = {"toon and lit": 1, "pbr": 3}  # mean differences, in 8-bit steps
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
    if subprocess.run(["node", "../validate.js", *files], check=False).returncode:
        yield "gltf-validator has complaints"
    print(f"gltf-validator: {len(files)} files")


def draw(drawings, textures):
    """Leaves the pictures in pictures/, and gives the engines' complaints."""
    scenes = [drawing.scene | {"id": drawing.name} for drawing in drawings]
    plan = {
        "size": SIZE,
        "three": [scene for scene in scenes if "glb" in scene],
        "godot": [scene for scene in scenes if "mesh" in scene],
        "textures": [{"id": path.name, "path": f"res://gpu/{path.name}"} for path, _ in textures],
    }
    Path("project/plan.json").write_text(json.dumps(plan))
    Path("project/.godot").mkdir()
    Path("project/.godot/global_script_class_cache.cfg").write_text("list=[]\n")
    files = [path for path in Path("project").rglob("*") if path.is_file()]
    plan["files"] = [str(path.relative_to("project")) for path in files]
    Path("plan.json").write_text(json.dumps(plan))

    report = run_page()
    print(*(f"{judge} {version}" for judge, version in report["versions"].items()), sep=", ")
    Path("pictures").mkdir()
    for name, data in report["pictures"].items():
        Path(f"pictures/{name}.png").write_bytes(base64.b64decode(data))
    # Godot says so when it converts a format that the browser's GPU lacks.
    harmless = ["not supported by hardware", "at: _get_gl_image_and_format"]
    return [line for line in report["complaints"] if not any(text in line for text in harmless)]


def compare(stage, drawings):
    sound, faulty = defaultdict(list), defaultdict(list)
    for drawing in drawings:
        picture = read(f"pictures/{drawing.name}.png")
        mean = stage.difference(drawing.material, drawing.mesh, picture)
        model = "pbr" if drawing.material in with_faults(PBR) else "toon and lit"
        is_fault = drawing.material in FAULTS
        (faulty if is_fault else sound)[drawing.judge.split("-")[0], model].append(mean)
        if (mean > LIMITS[model]) != is_fault:
            yield f"{drawing.name} differs from the preview by {mean:.2f}"
    for (judge, model), means in sound.items():
        print(
            f"{judge}, {model}: {min(means):.2f} to {max(means):.2f} in {len(means)} pictures;",
            f"a fault gives at least {min(faulty[judge, model]):.1f}",
        )


def failures():
    shutil.rmtree("work", ignore_errors=True)
    shutil.copytree(Path(__file__).parent / "godot", "work/project")
    os.chdir("work")
    stage = Stage(with_faults({name: examples()[name] for name in EXAMPLES} | CLASSIC | PBR), SIZE)
    drawings = [*godot_drawings(stage), *three_drawings(stage)]
    textures = list(write_gpu_files("project/gpu"))
    yield from validate(stage)
    yield from draw(drawings, textures)
    yield from compare(stage, drawings)
    for path, kind in textures:
        if fault := fault_of(path, kind, read(f"pictures/{path.name}.png")):
            yield f"{path.name} {fault}"
    print(f"godot: {len(textures)} DDS and KTX2 files")


def main():
    status = 0
    for failure in failures():
        print("FAILED:", failure)
        status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
