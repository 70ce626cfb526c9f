"""What ten times the input costs."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import Command, Setup, in_turn, judged, milliseconds, print_table
from races import JOBS, build_command

MOST_GROWTH = 11
HEADINGS = ["Ten times the", "Time before", "Time after", "Growth", "MB before", "MB after"]


def remove_outputs(_: int) -> None:
    shutil.rmtree("built", ignore_errors=True)
    Path("ours.png").unlink(missing_ok=True)


def compare(setup: Setup, title: str, commands: list[Command], most_mb: float = 1e9) -> list[str]:
    usual, large = in_turn(commands, min(setup.runs, 3), remove_outputs)
    growth = large.seconds / usual.seconds
    return [
        title,
        milliseconds(usual.seconds),
        milliseconds(large.seconds),
        judged(f"{growth:.1f}x", growth <= MOST_GROWTH),
        f"{usual.megabytes:.0f}",
        judged(f"{large.megabytes:.0f}", large.megabytes < most_mb),
    ]


def write_mosaic(source: Path, name: str, across: int, down: int) -> None:
    """Each tile of a row is turned differently, or deflate would find the repeats."""
    turns = [("rot", "d0"), ("rot", "d90"), ("rot", "d180"), ("rot", "d270"), ("flip", "vertical")]
    tiles = [f"tile{index}.v" for index in range(across)]
    for tile, (operation, way) in zip(tiles, turns, strict=False):
        subprocess.run(["vips", operation, source, tile, way], check=True)
    output = f"{name}[compression=1,filter=paeth]"
    join = ["arrayjoin", " ".join(tiles * down), output, f"--across={across}"]
    # vips 8.14 crashes when it joins a single image.
    subprocess.run(["vips", *(join if across > 1 else ["copy", tiles[0], output])], check=True)


def pixel_rows(setup: Setup) -> Iterator[list[str]]:
    """Five times as wide and twice as high. vips writes both sizes, so they are encoded alike."""
    for job in JOBS["mask"], JOBS["pack"], JOBS["normal"]:
        commands = []
        for name, across, down in ("usual.png", 1, 1), ("large.png", 5, 2):
            write_mosaic(setup.inputs / job.source, name, across, down)
            commands.append(job.command(setup, Path(name)))
        yield compare(setup, f"pixels: {job.title}", commands, 2 * job.most_megabytes)


def ramp_command(setup: Setup, rows: int, stops: int) -> Command:
    colors = [f"hsl({i * 37 % 360} 60% 50%)" for i in range(stops)]
    preset = {"space": "oklab", "rows": [{"name": f"r{i}", "stops": colors} for i in range(rows)]}
    path = Path(f"ramp-{rows}-{stops}.json")
    path.write_text(json.dumps(preset))
    return setup.texkit("ramp", path, "-o", "ours.png")


def setting_rows(setup: Setup) -> Iterator[list[str]]:
    yield compare(setup, "stops: 400 to 4,000", [ramp_command(setup, 1, n) for n in (400, 4000)])
    yield compare(setup, "rows: 400 to 4,000", [ramp_command(setup, n, 8) for n in (400, 4000)])
    albedo = setup.inputs / "albedo.png"
    blurs = [setup.texkit("mask", albedo, "--blur", size, "-o", "ours.png") for size in ("8", "80")]
    yield compare(setup, "blur radius: 8 to 80 pixels", blurs)
    yield compare(setup, "materials: 4 to 40", [build_command(setup, n) for n in (4, 40)])


def report(setup: Setup, jobs: list[str]) -> None:
    rows = list(pixel_rows(setup)) if "pixels" in jobs else []
    rows += setting_rows(setup) if "settings" in jobs else []
    print_table(HEADINGS, rows)
