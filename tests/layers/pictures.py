"""Small images and meshes for the suites of layers."""

from pathlib import Path

import numpy as np
from PIL import Image


def save(path, values):
    Image.fromarray(np.uint8(np.round(values))).save(path)


def load(path):
    return np.asarray(Image.open(path), float)


def linear(codes):
    values = np.asarray(codes, float) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def srgb(light):
    return 255 * np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def vectors(codes):
    return np.asarray(codes, float)[..., :3] / 127.5 - 1


def unit(values):
    return values / np.linalg.norm(values, axis=-1, keepdims=True)


def write_quads(path, quads):
    """Each quad is a material's name, four corners, and their four UVs."""
    lines = [f"mtllib {Path(path).stem}.mtl"]
    for name, corners, uvs in quads:
        lines += [f"v {x} {y} {z}" for x, y, z in corners] + [f"vt {u} {v}" for u, v in uvs]
        normal = unit(np.cross(*np.diff(corners[:3], axis=0)))
        lines += ["vn {} {} {}".format(*normal), f"usemtl {name}"]
        lines.append("f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1")
    Path(path).write_text("\n".join(lines) + "\n")
    names = dict.fromkeys(name for name, _, _ in quads)
    Path(path).with_suffix(".mtl").write_text("".join(f"newmtl {n}\nKd 1 1 1\n" for n in names))


def rectangle(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def write_split_wall(path):
    """One upright square in two islands. At 64 texels its left half has columns 0 to 15 of the
    bottom 32 rows, and its right half, turned upside down, columns 48 to 63 of the top 32."""
    left = [(x, y, 0) for x, y in rectangle(-1, -1, 0, 1)]
    right = [(x, y, 0) for x, y in rectangle(0, -1, 1, 1)]
    write_quads(
        path,
        [("wall", left, rectangle(0, 0, 0.25, 0.5)), ("wall", right, rectangle(1, 1, 0.75, 0.5))],
    )


def join_split_wall(image):
    side = len(image)
    left = image[side // 2 :, : side // 4]
    return np.concatenate([left, image[: side // 2, 3 * side // 4 :][::-1, ::-1]], axis=1)
