"""three.js, three-vrm and gltf-validator judge how models are drawn and built.

Without TEXKIT_TEST_DATA, only the models that are made here are judged.
"""

import base64
import itertools
import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from browser import run_page
from gltf_files import UNLIT, Glb, Gltf, rigged
from harness import conclude, enter
from PIL import Image

SIZE = 384
AMBIENT = "#333333"
LIGHTS = [(-3, 3, 2), (4, 1, 1), (0, -1, -2)]
MOST_MEAN = 3  # in 8-bit steps, over what either draws
LEAST_OVERLAP = 0.99
REMOVALS = {"outline": ["--outline", "off"], "rim": ["--rim-color", "black"]}


@dataclass(frozen=True)
class View:
    model: str
    light: tuple = LIGHTS[0]
    turn: float = 0
    seconds: float = 0

    @property
    def name(self):
        light = LIGHTS.index(self.light)
        return f"{self.model.replace('/', '-')}-{light}-{self.turn}-{self.seconds}"


def texkit(*arguments):
    subprocess.run(
        [os.environ["TEXKIT"], *map(str, arguments), "--quiet"], check=True, stdout=subprocess.PIPE
    )


def preview(view, *flags):
    """Over black in linear light, as three.js leaves it."""
    light = ",".join(map(str, view.light))
    scene = ["--light", light, "--turn", f"{view.turn},0", "--ambient", AMBIENT]
    plain = ["--environment", "none", "--tonemap", "none", "--samples", 1, "--size", SIZE]
    path = f"pictures/{view.name}-preview{''.join(flags)}.png"
    texkit("preview", view.model, *scene, *plain, *flags, "-o", path)
    picture = np.array(Image.open(path)) / 255
    color, alpha = picture[..., :3], picture[..., 3:]
    light = alpha * np.where(color > 0.04045, ((color + 0.055) / 1.055) ** 2.4, color / 12.92)
    color = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    return 255 * np.dstack([color, alpha])


def draw(views):
    models = {}
    for view in views:
        models.setdefault(view.model, []).append(vars(view) | {"id": view.name, "ambient": AMBIENT})
    Path("plan.json").write_text(json.dumps({"size": SIZE, "models": models}))
    report = run_page("models.html")
    assert not report["complaints"], report["complaints"]
    pictures = {}
    for view in views:
        pixels = np.frombuffer(base64.b64decode(report["pictures"][view.name]), np.uint8)
        pictures[view] = pixels.reshape(SIZE, SIZE, 4)[::-1].astype(float)
        Image.fromarray(np.uint8(pictures[view])).save(f"pictures/{view.name}.png")
    return pictures


def difference(a, b, where):
    return abs(a - b)[where][:, :3].mean()


def compare(title, pairs):
    means, overlaps = [], []
    for view, ours, theirs in pairs:
        either, both = (join(ours[..., 3], theirs[..., 3]) > 0 for join in (np.maximum, np.minimum))
        means.append(difference(ours, theirs, either))
        overlaps.append(both.sum() / either.sum())
        if means[-1] > MOST_MEAN or overlaps[-1] < LEAST_OVERLAP:
            yield f"{view.name} differs by {means[-1]:.2f}, and overlaps by {overlaps[-1]:.1%}"
    if means:
        spread = f"{min(means):.2f} to {max(means):.2f} in {len(means)} pictures"
        print(f"{title}: {spread}, overlapping by at least {min(overlaps):.1%}")


def notice_removals(views, pictures):
    """A thin outline moves the whole mean little, so it is taken where the term shows."""
    for term, flags in REMOVALS.items():
        found = []
        for view in views:
            whole, without = preview(view), preview(view, *flags)
            shows = abs(whole - without).max(axis=2) > 4 * MOST_MEAN
            if shows.sum() < 100:
                continue
            found.append([difference(ours, pictures[view], shows) for ours in (whole, without)])
            if found[-1][1] < max(MOST_MEAN, 2 * found[-1][0]):
                yield f"{view.name} does not show that its {term} is missing: {found[-1]}"
        if not found:
            yield f"no model has a {term}"
            continue
        kept, lost = np.array(found).T
        figures = f"{kept.max():.2f} at most, and {lost.min():.1f} at least without"
        print(f"three-vrm, {len(found)} {term}s: {figures}")


def blended():
    """Three panes that overlap, listed from front to back, before an opaque one."""
    model = Gltf()
    colors = (1, 0.1, 0, 0.3), (0, 0.8, 0.2, 0.5), (0.1, 0.2, 1, 0.7), (0.6, 0.6, 0.6, 1)
    for i, color in enumerate(colors):
        base = {"baseColorFactor": color, "metallicFactor": 0}
        material = {"pbrMetallicRoughness": base, "alphaMode": "BLEND" if i < 3 else "OPAQUE"}
        place = {"translation": [0.4 * i, 0.3 * (i % 2), -0.5 * i]}
        model.part(
            material | ({"extensions": UNLIT} if i == 1 else {}), node=place, NORMAL=[(0, 0, 1)] * 4
        )
    return model.save("blended.gltf")


def toon_ball():
    """MToon with a rim and an outline."""
    v, u = np.meshgrid(np.linspace(0, np.pi, 25), np.linspace(0, 2 * np.pi, 49), indexing="ij")
    points = np.dstack([np.sin(v) * np.sin(u), np.cos(v), np.sin(v) * np.cos(u)]).reshape(-1, 3)
    cells = (49 * np.arange(24)[:, None] + np.arange(48)).reshape(-1, 1)
    toon = {"specVersion": "1.0", "shadeColorFactor": [0.2, 0.1, 0.4], "shadingToonyFactor": 0.8}
    toon |= {"parametricRimColorFactor": [0.1, 0.4, 0.6], "parametricRimFresnelPowerFactor": 3}
    toon |= {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.04}
    material = {"pbrMetallicRoughness": {"baseColorFactor": [0.7, 0.4, 0.2, 1]}}
    material["extensions"] = {"VRMC_materials_mtoon": toon | {"outlineColorFactor": [0.5, 0, 0]}}
    model = Gltf()
    indices = (cells + [0, 49, 50, 0, 50, 1]).ravel()
    model.part(material, indices, POSITION=points, NORMAL=points, TEXCOORD_0=None)
    return model.save("ball.gltf")


def fetch(pattern):
    data = os.environ.get("TEXKIT_TEST_DATA")
    found = sorted(Path(data).glob(pattern)) if data else []
    return [Path(shutil.copy(path, ".")).name for path in found]


def build(source, *flags):
    texkit("import", source, "--force")
    texkit("build", Path(source).with_suffix(".json"), "--no-preview", *flags)


def check_built(sources):
    for source in sources:
        build(source, "--engine", "gltf", "-o", "built")
        if not source.endswith(".glb"):
            continue
        before, after = Glb(source), Glb(f"built/{source}")
        for key in "nodes", "skins", "animations":
            if before.get(key) != after.get(key):
                yield f"{source} has other {key} once it is built"


def validate(sources, for_godot):
    """Godot's copy has smooth normals where there is an outline."""
    for source in for_godot:
        build(source, "--engine", "godot", "-o", "godot")
    files = [*Path("built").glob("*.glb"), *Path("godot").glob("*.glb")]
    assert len(files) == len(sources) + len(for_godot)
    if subprocess.run(["node", "../../validate.js", *files], check=False).returncode:
        yield "gltf-validator has complaints"
    print(f"gltf-validator: {len(files)} models")


def failures():
    enter("three")
    os.mkdir("pictures")
    plain = [View(model) for model in [blended(), *fetch("meshes/khronos/*.glb")]]
    avatars = [toon_ball(), *fetch("avatars/*.vrm")]
    toons = [View(*view) for view in itertools.product(avatars, LIGHTS, (0, 150))]
    toons += map(View, fetch("toon-previews/mtoon.glb"))
    sources = [
        rigged().save("rigged.gltf"),
        *fetch("meshes/Mage.glb"),
        *fetch("meshes/WaterBottle.glb"),
    ]
    plain += [View(model) for model in sources[1:]]
    sources[1:] = [view.model for view in plain]
    fetch("meshes/s[pw]o*/*")  # with their textures
    others = [
        *fetch("meshes/fbx/z_up.fbx"),
        *fetch("meshes/sword/*.fbx"),
        *fetch("meshes/spot/*.obj"),
    ]
    yield from check_built(sources + others)
    yield from validate(sources + others, avatars[:1] + avatars[3:4])
    rebuilt = {}
    for model, seconds in [(model, 0) for model in sources] + [(sources[0], 0.5)]:
        copy = f"built/{Path(model).stem}.glb"
        rebuilt[View(model, seconds=seconds)] = View(copy, seconds=seconds)

    pictures = draw(list(dict.fromkeys([*plain, *toons, *rebuilt, *rebuilt.values()])))
    for title, views in ("three.js", plain), ("three-vrm", toons):
        yield from compare(title, ((view, preview(view), pictures[view]) for view in views))
    yield from compare("built models", ((b, pictures[a], pictures[b]) for a, b in rebuilt.items()))
    yield from notice_removals(toons[::6], pictures)


if __name__ == "__main__":
    conclude(failures())
