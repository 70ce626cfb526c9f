"""Bakes with Cycles, selected to active. Blender runs this: see baking.py.

Arguments after "--": LOW HIGH NORMAL|AO WIDTH HEIGHT DISTANCE, then RAYS:SEED:OUTPUT for each bake.
An image that is narrower than it is high holds only the left of the UVs.
"""

import sys
from typing import Any

import bpy
import numpy as np

setattr(np, "bool", bool)  # noqa: B010 - Blender 3.4's glTF importer needs it


def load(path: str) -> Any:
    bpy.ops.import_scene.gltf(filepath=path)
    return bpy.context.selected_objects[0]


def main(low_path: str, high_path: str, kind: str, *rest: str) -> None:
    width, height, distance = int(rest[0]), int(rest[1]), float(rest[2])
    for stock in list(bpy.data.objects):
        bpy.data.objects.remove(stock)
    high, low = load(high_path), load(low_path)
    for corner in low.data.uv_layers.active.data:
        corner.uv.x *= height / width
    for way in "camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow":
        setattr(low, f"visible_{way}", False)
    material = bpy.data.materials.new("baked")
    material.use_nodes = True
    node = material.node_tree.nodes.active = material.node_tree.nodes.new("ShaderNodeTexImage")
    low.data.materials.append(material)
    high.select_set(True)
    bpy.context.view_layer.objects.active = low
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.world.light_settings.distance = distance
    for job in rest[3:]:
        rays, seed, path = job.split(":")
        deep = width < height  # a strip is for measuring noise
        image = bpy.data.images.new(path, width, height, float_buffer=deep, is_data=True)
        node.image = image
        scene.cycles.samples, scene.cycles.seed = int(rays), int(seed)
        bpy.ops.object.bake(
            type=kind, use_selected_to_active=True, cage_extrusion=0.08, max_ray_distance=0.16
        )
        image.filepath_raw, image.file_format = path, "PNG"
        image.save()


main(*sys.argv[sys.argv.index("--") + 1 :])
