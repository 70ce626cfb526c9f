"""Small glTF files for tests, and reading a .glb back."""

import base64
import io
import json
import struct
from pathlib import Path

import numpy as np
from PIL import Image

SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
FRONT = [0, 1, 2, 0, 2, 3]
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
UNLIT = {"KHR_materials_unlit": {}}


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(file, "png")
    return file.getvalue()


class Gltf(dict):
    def __init__(self, **members):
        super().__init__(asset={"version": "2.0"}, scene=0, scenes=[{"nodes": []}], **members)

    def add(self, key, item):
        self.setdefault(key, []).append(item)
        return len(self[key]) - 1

    def view(self, content):
        buffer = self.add("buffers", {"uri": data_uri(content), "byteLength": len(content)})
        return self.add("bufferViews", {"buffer": buffer, "byteLength": len(content)})

    def accessor(self, values, component=5126):
        array = np.array(values, COMPONENTS[component]).reshape(len(values), -1)
        accessor = {"bufferView": self.view(array.tobytes()), "componentType": component}
        accessor |= {"count": len(array), "type": TYPES[array.shape[1]]}
        bounds = {"min": array.min(0).tolist(), "max": array.max(0).tolist()}
        return self.add("accessors", accessor | bounds)

    def texture(self, pixels, name="", **sampler):
        """Of an array, or of a file's name."""
        image = {"uri": pixels if isinstance(pixels, str) else data_uri(png(pixels)), "name": name}
        texture = {"source": self.add("images", image), "sampler": self.add("samplers", sampler)}
        return {"index": self.add("textures", texture)}

    def part(self, material, indices=FRONT, node=None, **attributes):
        """A node of its own, by default with a square that faces the eye."""
        attributes = {"POSITION": SQUARE, "TEXCOORD_0": UVS} | attributes
        primitive = {
            "attributes": {
                key: self.accessor(values, 5121 if key == "JOINTS_0" else 5126)
                for key, values in attributes.items()
                if values is not None
            },
            "indices": self.accessor(indices, 5123),
            "material": self.add("materials", material),
        }
        for name in material.get("extensions", {}):
            self["extensionsUsed"] = sorted({name, *self.get("extensionsUsed", [])})
        mesh = self.add("meshes", {"primitives": [primitive]})
        self["scenes"][0]["nodes"].append(self.add("nodes", {"mesh": mesh, **(node or {})}))
        return primitive

    def save(self, path="m.gltf"):
        Path(path).write_text(json.dumps(self))
        return path


def rigged():
    """A strip with mirrored UVs, a skin, a morph target and an animation, beside a square."""
    model = Gltf()
    points = [(x, y, -0.4 * abs(x)) for y in (-1, 1) for x in (-1, 0, 1)]
    bumps = model.texture([[(192, 128, 238)]], "bumps")
    paint = model.texture([[(200, 60, 40), (40, 60, 200)]], "paint", wrapS=33071)
    base = {"baseColorTexture": paint, "baseColorFactor": [1, 0.5, 1, 1], "metallicFactor": 0}
    strip = model.part(
        {"name": "Cloth", "pbrMetallicRoughness": base, "normalTexture": bumps},
        [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4],
        {"name": "cape", "skin": 0},
        POSITION=points,
        NORMAL=[(0.6 * x, 0, 0.8 if x else 1) for x, _, _ in points],
        TEXCOORD_0=[(abs(x), (1 - y) / 2) for x, y, _ in points],
        JOINTS_0=[(y > 0, 0, 0, 0) for _, y, _ in points],
        WEIGHTS_0=[(1, 0, 0, 0)] * 6,
    )
    strip["targets"] = [{"POSITION": model.accessor([(0, 0.1 * i, 0) for i in range(6)])}]
    steel = {"baseColorFactor": [0.2, 0.5, 0.2, 1], "roughnessFactor": 0.6}
    place = {"name": "shield", "translation": [2.2, 0, 0]}
    model.part({"name": "Steel", "pbrMetallicRoughness": steel}, node=place)
    tip = model.add("nodes", {"name": "tip"})
    root = model.add("nodes", {"name": "root", "children": [tip]})
    model["scenes"][0]["nodes"].append(root)
    model.add("skins", {"joints": [root, tip]})
    times = model.accessor([0, 1])
    moves = [([(0, 0, 0), (-1, 0, 0)], tip, "translation"), ([0, 1], 0, "weights")]
    samplers = [{"input": times, "output": model.accessor(values)} for values, _, _ in moves]
    channels = [
        {"sampler": i, "target": {"node": node, "path": path}}
        for i, (_, node, path) in enumerate(moves)
    ]
    model.add("animations", {"name": "wave", "samplers": samplers, "channels": channels})
    return model


class Glb(dict):
    def __init__(self, path):
        content = Path(path).read_bytes()
        end = 20 + struct.unpack_from("<I", content, 12)[0]
        super().__init__(json.loads(content[20:end]))
        self.binary = content[end + 8 :]

    def view(self, index):
        view = self["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def values(self, index):
        accessor = self["accessors"][index]
        kind = np.dtype(COMPONENTS[accessor["componentType"]])
        width = next(width for width, name in TYPES.items() if name == accessor["type"])
        view = accessor["bufferView"]
        stride = self["bufferViews"][view].get("byteStride", width * kind.itemsize)
        shape, offset = (accessor["count"], width), accessor.get("byteOffset", 0)
        return np.ndarray(shape, kind, self.view(view), offset, (stride, kind.itemsize))
