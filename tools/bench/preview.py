"""The preview: frames beside Mesa's llvmpipe, peak memory, and growth with the triangles."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import inputs
import numpy as np
from measure import Command, Setup, in_turn, judged, milliseconds, print_table, run
from numpy.typing import NDArray
from PIL import Image

FOLDER = Path("preview")
TRIANGLES = 100_000
BUILT_MATERIALS = 8


def unit(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def write_knot(path: Path, triangles: int) -> None:
    """A thick trefoil that covers half the picture and hides part of itself, as a GLB file."""
    around = round((triangles / 20) ** 0.5)
    along = -(-triangles // (2 * around))
    u, v = np.meshgrid(np.linspace(0, 1, along + 1), np.linspace(0, 1, around + 1), indexing="ij")

    def spine(share: NDArray[np.float64]) -> NDArray[np.float64]:
        angle = 2 * np.pi * share
        reach = 2 + np.cos(3 * angle)
        return np.stack(
            [reach * np.cos(2 * angle), reach * np.sin(2 * angle), np.sin(3 * angle)], axis=-1
        )

    forward = unit(spine(u + 1e-4) - spine(u - 1e-4))
    side = unit(np.cross([0, 0, 1], forward))
    turn = 2 * np.pi * v[..., None]
    normals = np.cos(turn) * side - np.sin(turn) * np.cross(forward, side)
    corner = (np.arange(along)[:, None] * (around + 1) + np.arange(around)).reshape(-1, 1)
    arrays = {
        "POSITION": (spine(u) + 0.75 * normals).astype("<f4"),
        "NORMAL": normals.astype("<f4"),
        "TEXCOORD_0": np.stack([4 * u, 1 - v], axis=-1).astype("<f4"),
        "indices": (corner + np.array([0, around + 1, around + 2, 0, around + 2, 1])).astype("<u4"),
    }
    views, accessors, data = [], [], b""
    for index, (name, array) in enumerate(arrays.items()):
        width = 1 if name == "indices" else array.shape[-1]
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        accessors.append(
            {
                "bufferView": index,
                "componentType": 5125 if width == 1 else 5126,
                "count": array.size // width,
                "type": "SCALAR" if width == 1 else f"VEC{width}",
            }
        )
        data += array.tobytes()
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
    path.write_bytes(head + text + struct.pack("<I4s", len(data), b"BIN\0") + data)


def make_frame_inputs(source: Path) -> None:
    inputs.crop_material(source, FOLDER)
    grey = Image.open(FOLDER / "mask.png")
    turned = [grey.rotate(angle) for angle in (0, 90, 180)]
    Image.merge("RGB", turned).save(FOLDER / "packed.png")
    write_knot(FOLDER / "knot.glb", TRIANGLES)


def frame_rows(
    setup: Setup, job: str, arguments: Command, asked: tuple[float, float]
) -> list[list[str]]:
    command = [setup.build / "tests/bench_frame", FOLDER, *arguments]
    figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    if figures["mean_difference"] > 1:
        sys.exit(f"{job}: our picture differs from Mesa's")
    rows = []
    for name, key, least in zip(
        (job, "The same, light moved"), ("frame_ms", "relight_ms"), asked, strict=True
    ):
        ratio = figures["mesa_ms"] / figures[key]
        times = [milliseconds(figures[each] / 1000) for each in (key, "mesa_ms")]
        rows.append([name, *times, judged(f"{ratio:.1f}x", ratio >= least), f"{least}x"])
    return rows


def report_frames(setup: Setup) -> None:
    knot = FOLDER / "knot.glb"
    run(setup.texkit("ramp", "shade-cloth", "-o", FOLDER / "ramp.png"))
    rows = [
        *frame_rows(setup, f"pbr, {TRIANGLES:,} triangles", [knot, "none"], (3, 5)),
        *frame_rows(setup, "The same in the studio, which Mesa lacks", [knot, "studio"], (2, 5)),
        *frame_rows(setup, "pbr with shadows", [knot, "shadows"], (2, 2)),
        *frame_rows(setup, "toon with a rim and an outline", [knot, "toon"], (2.5, 10)),
        *frame_rows(setup, "The sphere, lit", [], (3, 10)),
    ]
    print_table(["1024-pixel frame", "texkit", "llvmpipe", "Ratio", "Target"], rows)


def three_maps(albedo: Path, normal: Path) -> Command:
    """The mask is a copy, since a file that fills two slots is read only once."""
    mask = FOLDER / f"mask-{albedo.name}"
    mask.write_bytes(albedo.read_bytes())
    return ["--albedo", albedo, "--normal", normal, "--mask", mask]


def build_command(setup: Setup) -> Command:
    paths = [FOLDER / f"m{i}.json" for i in range(BUILT_MATERIALS)]
    for i, path in enumerate(paths):
        material = {
            "albedo": str((setup.inputs / "albedo.png").resolve()),
            "mask": {"invert": True, "gamma": 1 + i / 10},
            "normal": {"height-map": str((setup.inputs / "height16.png").resolve())},
        }
        path.write_text(json.dumps(material))
    return [setup.build / "texkit", "build", *paths, "-o", FOLDER / "built", "--threads", "8"]


def report_memory(setup: Setup) -> None:
    maps = [setup.inputs / "albedo.png", setup.inputs / "normal.png"]
    larger = [FOLDER / f"8192-{path.name}" for path in maps]
    for path, large in zip(maps, larger, strict=True):
        run(setup.texkit("convert", path, "--resize", "8192x8192", "--role", "data", "-o", large))
    picture = ["preview", "-o", str(FOLDER / "picture.png")]
    jobs = [
        ("The default preview, three 4096-pixel maps", [*three_maps(*maps)], 160),
        ("Three 8192-pixel maps at `--size 128`", [*three_maps(*larger), "--size", "128"], 160),
    ]
    costs = [(name, run(setup.texkit(*picture, *flags)), most) for name, flags, most in jobs]
    building = run([*build_command(setup), "--quiet"])
    costs.append((f"`build --threads 8`, {BUILT_MATERIALS} 4K materials", building, 1000))
    rows = [
        [
            name,
            milliseconds(cost.seconds),
            judged(f"{cost.megabytes:,.0f} MB", cost.megabytes <= most),
            f"{most:,} MB",
        ]
        for name, cost, most in costs
    ]
    print_table(["Preview", "Time", "Peak memory", "Target"], rows)


def report_growth(setup: Setup) -> None:
    counts = [2 * TRIANGLES, 20 * TRIANGLES]
    commands = []
    for count in counts:
        mesh = FOLDER / f"knot-{count}.glb"
        write_knot(mesh, count)
        commands.append(setup.texkit("preview", "--mesh", mesh, "-o", FOLDER / "picture.png"))
    few, many = in_turn(commands, setup.runs, lambda _: None)
    time, memory = many.seconds / few.seconds, many.megabytes / few.megabytes
    row = [
        f"{counts[0]:,} to {counts[1]:,}, loading included",
        judged(f"{milliseconds(few.seconds)} to {milliseconds(many.seconds)}", time <= 10),
        judged(f"{few.megabytes:,.0f} to {many.megabytes:,.0f} MB", memory <= 10),
    ]
    print_table(["Ten times the triangles", "Time", "Peak memory"], [row])


def report(setup: Setup) -> None:
    make_frame_inputs(setup.inputs)
    report_frames(setup)
    report_memory(setup)
    report_growth(setup)
