"""How soon `texkit edit` answers a key, and how loading a mesh grows with its triangles."""

import fcntl
import json
import os
import pty
import statistics
import struct
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
from measure import Setup, in_turn, judged, milliseconds, print_table

END_OF_FRAME = b"\x1b[?2026l"
DOWN, RIGHT, LEFT = b"\x1b[B", b"\x1b[C", b"\x1b[D"
KEYS = 20
TARGET = 30
LAYER_TARGET = 10
# Rows, columns, and the window's width and height in pixels.
WINDOWS = {"blocks": (24, 80, 0, 0), "kitty": (24, 80, 800, 480)}


def await_frame(terminal: int) -> None:
    seen = b""
    while END_OF_FRAME not in seen:
        seen = seen[-len(END_OF_FRAME) :] + os.read(terminal, 1 << 20)


def edit_session(
    setup: Setup, mesh: str, display: str, keys: list[bytes], before: bytes = b""
) -> tuple[float, float]:
    """Seconds to the first frame, and the median from a key that adjusts to its frame."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("HHHH", *WINDOWS[display]))
    command = setup.texkit("edit", "edited.json", "--mesh", mesh, "--display", display)
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs) as editor:
        os.close(theirs)
        await_frame(ours)
        first = time.perf_counter() - start
        if before:
            os.write(ours, before)
            await_frame(ours)
        redraws = []
        for key in keys:
            start = time.perf_counter()
            os.write(ours, key)
            await_frame(ours)
            redraws.append(time.perf_counter() - start)
        editor.kill()
    os.close(ours)
    return first, statistics.median(redraws)


def report_editor(setup: Setup) -> None:
    material = {
        "albedo": str(setup.inputs / "albedo.png"),
        "normal": str(setup.inputs / "normal.png"),
        "mask": str(setup.inputs / "height16.png"),
        "ramp": "anime-skin",
    }
    Path("edited.json").write_text(json.dumps(material))
    rows = []
    for mesh in "sphere", "torus":
        for display in WINDOWS:
            sessions = [
                edit_session(setup, mesh, display, [RIGHT, LEFT] * (KEYS // 2))
                for _ in range(setup.runs)
            ]
            first, key = (statistics.median(each) for each in zip(*sessions, strict=True))
            ratio = judged(f"{first / key:.0f}", first / key > TARGET)
            rows.append([f"{mesh}, {display}", milliseconds(first), milliseconds(key), ratio])
    headings = ["`edit`, three 4K maps, 80 by 24", "First frame", "Moving a stop", "Ratio"]
    print_table(headings, rows)


def report_layers(setup: Setup) -> None:
    """Each key gives an amount that is new, so that no map comes from the cache."""
    layers = ["edge-wear", "dirt", "rust", "dust"]
    tower = str(Path(__file__).resolve().parents[2] / "presets/materials/tower.obj")
    rows = []
    for mesh in "cube", tower:
        material = {"mesh": mesh, "albedo": "#35577d", "size": 1024, "layers": layers}
        Path("edited.json").write_text(json.dumps(material))
        sessions = [
            edit_session(setup, mesh, "blocks", [RIGHT] * KEYS, DOWN) for _ in range(setup.runs)
        ]
        first, key = (statistics.median(each) for each in zip(*sessions, strict=True))
        ratio = judged(f"{first / key:.0f}", first / key > LAYER_TARGET)
        rows.append([Path(mesh).stem, milliseconds(first), milliseconds(key), ratio])
    print_table(
        ["`edit`, four layers at 1024", "First frame", "The lowest's `amount`", "Ratio"], rows
    )


def write_grid(path: str, columns: int, rows: int) -> None:
    """A rippled OBJ of quads, without normals, so that both they and the tangents must be made."""
    v, u = (axis.ravel() for axis in np.mgrid[: rows + 1, : columns + 1])
    points = zip((u / columns).tolist(), (v / rows).tolist(), np.sin(u + v).tolist(), strict=True)
    firsts = (1 + np.flatnonzero((u < columns) & (v < rows))).tolist()
    with open(path, "w") as file:
        file.writelines(
            f"v {x:.6f} {y:.6f} {z / columns:.6f}\nvt {x:.6f} {y:.6f}\n" for x, y, z in points
        )
        corners = ((a, a + 1, a + columns + 2, a + columns + 1) for a in firsts)
        file.writelines(f"f {a}/{a} {b}/{b} {c}/{c} {d}/{d}\n" for a, b, c, d in corners)


def report_meshes(setup: Setup) -> None:
    write_grid("small.obj", 250, 200)
    write_grid("large.obj", 1000, 500)
    commands = [
        setup.texkit("preview", "--mesh", mesh, "-o", "grid.png")
        for mesh in ("small.obj", "large.obj")
    ]
    small, large = in_turn(commands, setup.runs, lambda _: None)
    time_ratio = large.seconds / small.seconds
    memory_ratio = large.megabytes / small.megabytes
    rows = [
        [
            "Time",
            milliseconds(small.seconds),
            milliseconds(large.seconds),
            judged(f"{time_ratio:.1f}", time_ratio <= 10),
        ],
        [
            "Peak memory",
            f"{small.megabytes:.0f} MB",
            f"{large.megabytes:.0f} MB",
            judged(f"{memory_ratio:.1f}", memory_ratio <= 10),
        ],
    ]
    print_table(["`preview` of an OBJ", "100,000 triangles", "1,000,000", "Ratio"], rows)


def report(setup: Setup) -> None:
    report_editor(setup)
    report_layers(setup)
    report_meshes(setup)
