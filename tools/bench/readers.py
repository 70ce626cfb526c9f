"""Converting the formats that artists bring to PNG, against vips."""

import struct
import subprocess
from pathlib import Path

from measure import Command, Setup, in_turn, milliseconds, print_table

SIDE = 2048
HEADINGS = [f"{SIDE} pixels to PNG", "texkit", "vips", "Times as fast", "texkit MB", "vips MB"]
PNG = "theirs.png[compression=1]"


def attribute(name: str, kind: str, value: bytes) -> bytes:
    return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value


def write_grey_exr(path: str, floats: bytes) -> None:
    """vips reads EXR but does not write it."""
    window = struct.pack("<4i", 0, 0, SIDE - 1, SIDE - 1)
    header = b"".join(
        [
            b"\x76\x2f\x31\x01\x02\0\0\0",
            attribute("channels", "chlist", b"Y\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0"),
            attribute("compression", "compression", b"\0"),
            attribute("dataWindow", "box2i", window),
            attribute("displayWindow", "box2i", window),
            b"\0",
        ]
    )
    row = 4 * SIDE
    offsets = [len(header) + 8 * SIDE + y * (8 + row) for y in range(SIDE)]
    lines = [struct.pack("<2i", y, row) + floats[y * row : (y + 1) * row] for y in range(SIDE)]
    Path(path).write_bytes(header + struct.pack(f"<{SIDE}Q", *offsets) + b"".join(lines))


def make_inputs(setup: Setup) -> None:
    crop = ["0", "0", str(SIDE), str(SIDE)]
    steps: list[Command] = [
        ["vips", "crop", setup.inputs / "albedo.png", "colour.v", *crop],
        ["vips", "copy", "colour.v", "albedo.webp[Q=90,effort=0]"],
        ["vips", "colourspace", "colour.v", "albedo.hdr", "scrgb"],
        ["vips", "crop", setup.inputs / "height16.png", "height.v", *crop],
        ["vips", "linear", "height.v", "floats.v", str(1 / 65535), "0"],
        ["vips", "rawsave", "floats.v", "floats.raw"],
    ]
    for step in steps:
        subprocess.run(step, check=True)
    write_grey_exr("plain.exr", Path("floats.raw").read_bytes())
    for packing in "zip", "dwaa":
        packed = f"height_{packing}.exr"
        subprocess.run(["exrmaketiled", "-z", packing, "plain.exr", packed], check=True)


def remove_outputs(_: int) -> None:
    for name in "ours.png", "theirs.png":
        Path(name).unlink(missing_ok=True)


def report(setup: Setup) -> None:
    make_inputs(setup)
    rows = []
    for title, name, role in (
        ("WebP colour", "albedo.webp", "color"),
        ("Radiance HDR colour", "albedo.hdr", "color"),
        ("EXR heights, ZIP", "height_zip.exr", "data"),
        ("EXR heights, DWAA", "height_dwaa.exr", "data"),
    ):
        commands: list[Command] = [
            setup.texkit("convert", name, "--role", role, "--bits", "8", "-o", "ours.png"),
            ["vips", "--vips-concurrency=2", "copy", name, PNG],
        ]
        ours, theirs = in_turn(commands, setup.runs, remove_outputs)
        times = [milliseconds(ours.seconds), milliseconds(theirs.seconds)]
        sizes = [f"{ours.megabytes:.0f}", f"{theirs.megabytes:.0f}"]
        rows.append([title, *times, f"{theirs.seconds / ours.seconds:.1f}", *sizes])
    print_table(HEADINGS, rows)
