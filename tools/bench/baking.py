"""Baking beside Blender: a torus of 2,000 triangles from a bumpy one of a million.

The inputs folder's low.glb and high.glb are taken if it has them. Times are whole processes' CPU
time, but for the row on threads.
"""

import json
import math
import shutil
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from measure import Command, Setup, in_turn, judged, print_table
from numpy.typing import NDArray

SIDE = 1024
STRIP = 48  # the columns of a SIDE-texel map on which noise is measured
RADIUS = 2.0  # of occlusion, in the meshes' units: about half their diagonal
Array = NDArray[np.float64]


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def usage(command: Command) -> Usage:
    timed: Command = ["/usr/bin/time", "-f", "%U %S %M", "-o", "usage.txt", *command]
    subprocess.run(timed, check=True, stdout=subprocess.DEVNULL)
    user, system, kilobytes = map(float, Path("usage.txt").read_text().split())
    return Usage(user + system, kilobytes * 1024 / 1e6)


def write_torus(path: Path, rings: int, sides: int, bumpy: bool) -> None:
    u, v = np.meshgrid(np.linspace(0, 1, rings + 1), np.linspace(0, 1, sides + 1), indexing="ij")

    def surface(s: Array, t: Array) -> Array:
        swell = 0.035 * np.cos(48 * np.pi * s) * np.cos(20 * np.pi * t)
        grain = 0.006 * np.cos(180 * np.pi * s) * np.cos(72 * np.pi * t)
        tube = (0.4 + bumpy * (swell + grain)) * np.exp(2j * np.pi * t)
        ring = (1 + tube.real) * np.exp(-2j * np.pi * s)
        return np.stack([ring.real, tube.imag, ring.imag], -1)

    points = surface(u, v)
    normals = np.cross(surface(u + 1e-7, v) - points, surface(u, v + 1e-7) - points)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    grid = np.arange(u.size).reshape(u.shape)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    columns = {"indices": np.stack([a, b, c, a, c, d], -1).astype("<u4").reshape(-1, 1)}
    for key, values in ("POSITION", points), ("NORMAL", normals):
        columns[key] = values.astype("<f4").reshape(-1, 3)
    if not bumpy:
        columns["TEXCOORD_0"] = (
            (0.02 + 0.96 * np.stack([u, 1 - v], -1)).astype("<f4").reshape(-1, 2)
        )
    starts = np.cumsum([0, *(values.nbytes for values in columns.values())]).tolist()
    attributes = {key: index for index, key in enumerate(columns) if index}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"indices": 0, "attributes": attributes}]}],
        "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": end - start}
            for start, end in zip(starts, starts[1:], strict=False)
        ],
        "accessors": [
            {
                "bufferView": index,
                "count": len(values),
                "componentType": 5126 if index else 5125,
                "type": f"VEC{values.shape[1]}" if index else "SCALAR",
            }
            for index, values in enumerate(columns.values())
        ],
    }
    text = json.dumps(document).encode()
    text = text.ljust(len(text) + -len(text) % 4)
    with path.open("wb") as file:
        file.write(b"glTF" + struct.pack("<III", 2, 28 + len(text) + starts[-1], len(text)))
        file.write(b"JSON" + text + struct.pack("<I", starts[-1]) + b"BIN\0")
        file.writelines(values.tobytes() for values in columns.values())


def ours(setup: Setup, *flags: str, high: str = "high.glb", threads: int = 2) -> Command:
    common = ["--size", str(SIDE), "--threads", str(threads), "--quiet"]
    return [setup.build / "texkit", "bake", "low.glb", "--high", high, *common, *flags]


def blender(kind: str, width: int, *jobs: str) -> Command:
    script = Path(__file__).with_name("blender_bake.py")
    start: Command = ["blender", "-b", "--factory-startup", "-t", "2", "--python-exit-code", "1"]
    sizes = [str(width), str(SIDE), str(RADIUS)]
    return [*start, "-P", script, "--", "low.glb", "high.glb", kind, *sizes, *jobs]


def best(command: Command, runs: int) -> Usage:
    return sorted(usage(command) for _ in range(runs))[runs // 2]


def strip_difference(first: str, second: str) -> float:
    """The root mean square, of 255, inside the UVs and away from the strip's cut edge."""
    a, b = (cv2.imread(name, cv2.IMREAD_ANYDEPTH)[24:-24, 22:-4] / 257 for name in (first, second))
    return float(np.sqrt(np.mean((a - b) ** 2)))


def rays_to_match(setup: Setup, width: int) -> tuple[float, float, float]:
    """Our error by default, Blender's noise at 16 rays, and the rays at which that falls to ours.

    Blender's noise is the difference of two seeds, and follows a power of the number of rays.
    """
    strip = ["--map", "occlusion", "--radius", f"{RADIUS}m", "--samples", "1", "--bits", "16"]
    strip += ["--size", f"{width}x{SIDE}", "--tile", f"{SIDE / width},1"]
    usage(ours(setup, *strip, "-o", "default.png"))
    usage(ours(setup, *strip, "--rays", "2048", "-o", "converged.png"))
    error = strip_difference("default.png", "converged.png")
    counts = 16, 128
    jobs = [f"{rays}:{seed}:{rays}-{seed}.png" for rays in counts for seed in (1, 2)]
    usage(blender("AO", width, *jobs))
    few, many = (strip_difference(f"{n}-1.png", f"{n}-2.png") / math.sqrt(2) for n in counts)
    power = math.log(few / many) / math.log(counts[1] / counts[0])
    return error, few, counts[1] * (many / error) ** (1 / power)


def race_rows(setup: Setup, runs: int) -> list[list[str]]:
    def row(title: str, own: Usage, theirs: float, asked: int) -> list[str]:
        ratio = theirs / own.seconds
        times = [f"{own.seconds:.2f} s", f"{theirs:.1f} s"]
        return [title, *times, judged(f"{ratio:.1f}x", ratio >= asked), f"{asked}x"]

    one = ["--samples", "1", "-o", "ours.png"]
    shade = ["--map", "occlusion", "--radius", f"{RADIUS}m", *one]
    normals = usage(blender("NORMAL", SIDE, "1:0:theirs.png")).seconds
    sixteen = usage(blender("AO", SIDE, "16:0:theirs.png")).seconds
    error, noise, rays = rays_to_match(setup, STRIP)
    print(f"Occlusion is {error:.2f} of 255 from converged; Blender's at 16 rays, {noise:.1f}.\n")
    # A bake of normals is all of Blender's work but the rays of occlusion.
    matched = normals + (sixteen - normals) * rays / 16
    return [
        row("Normals", best(ours(setup, "--map", "normal", *one), runs), normals, 8),
        row("Occlusion, 16 rays", best(ours(setup, *shade, "--rays", "16"), runs), sixteen, 5),
        row(
            f"Occlusion by default; Blender scaled to the {rays:.0f} rays that match it",
            best(ours(setup, *shade), 1),
            matched,
            10,
        ),
    ]


def scaling_rows(setup: Setup) -> list[list[str]]:
    def row(title: str, value: float, unit: str, asked: float, at_most: bool = True) -> list[str]:
        met = value <= asked if at_most else value >= asked
        return [title, judged(f"{value:.3g}{unit}", met), f"{asked:g}{unit}"]

    maps = ["--samples", "1", "-o", "maps/"]
    one, two = in_turn([ours(setup, *maps, threads=n) for n in (1, 2)], 1, lambda _: None)
    peak = usage(ours(setup, "--size", "2048", "--rays", "16", "-o", "maps/")).megabytes
    write_torus(Path("tenth.glb"), 316, 158, True)
    quick = [*maps, "--rays", "16"]
    whole = usage(ours(setup, *quick)).seconds
    fewer = usage(ours(setup, *quick, high="tenth.glb")).seconds
    smaller = usage(ours(setup, *quick, "--size", "324")).seconds
    return [
        row("Two threads against one, default maps", one.seconds / two.seconds, "x", 1.8, False),
        row("Peak memory at 2048, default maps", peak, " MB", 400),
        row("Time for ten times the triangles", whole / fewer, "x", 10),
        row("Time for ten times the texels", whole / smaller, "x", 10),
    ]


def report(setup: Setup) -> None:
    for name, rings, sides, bumpy in ("low.glb", 40, 25, False), ("high.glb", 1000, 500, True):
        if (setup.inputs / name).exists():
            shutil.copy(setup.inputs / name, name)
        else:
            write_torus(Path(name), rings, sides, bumpy)
    if shutil.which("blender"):
        headings = [f"Baking at {SIDE}, one sample", "texkit", "Blender", "Ratio", "Asked"]
        print_table(headings, race_rows(setup, min(setup.runs, 3)))
    else:
        print("Blender is not installed, so baking is not timed beside it.\n")
    print_table(["Baking", "Measured", "Asked"], scaling_rows(setup))
