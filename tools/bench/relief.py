"""Heights and occlusion of 4096-pixel maps. TEXKIT_1_0 may name release 1.0's program."""

import os
import sys
from pathlib import Path

from measure import Command, Setup, in_turn, judged, milliseconds, print_table

HEADINGS = ["4096 pixels", "Peer", "texkit", "Peer's time", "Times as fast", "texkit MB", "Peer MB"]
RADII = ("0.5%", "5%", "50%")


def remove_outputs(_: int) -> None:
    for name in "ours.png", "theirs.png":
        Path(name).unlink(missing_ok=True)


def race(setup: Setup, title: str, peer: str, commands: list[Command]) -> list[str]:
    ours, theirs = in_turn(commands, setup.runs, remove_outputs)
    return [
        title,
        peer,
        milliseconds(ours.seconds),
        milliseconds(theirs.seconds),
        judged(f"{theirs.seconds / ours.seconds:.1f}", ours.seconds <= theirs.seconds),
        judged(f"{ours.megabytes:.0f}", ours.megabytes <= theirs.megabytes),
        f"{theirs.megabytes:.0f}",
    ]


def report_heights(setup: Setup) -> None:
    albedo, normal = setup.inputs / "albedo.png", setup.inputs / "normal.png"
    solve: Command = [sys.executable, Path(__file__).with_name("scipy_height.py"), normal]
    integrate = setup.texkit("height", normal, "-o", "ours.png")
    rows = [race(setup, "Height of a normal map", "SciPy", [integrate, [*solve, "theirs.png"]])]
    if released := os.environ.get("TEXKIT_1_0"):
        joints = setup.texkit("mask", albedo, "--source", "joints", "-o", "ours.png")
        old: Command = [released, *joints[1:]]
        estimate = setup.texkit("height", albedo, "-o", "ours.png")
        rows.append(race(setup, "Height of an albedo", "1.0's joints mask", [estimate, old]))
        rows.append(race(setup, "Joints mask", "1.0's joints mask", [joints, old]))
    print_table(HEADINGS, rows)


def report_occlusion(setup: Setup) -> None:
    heights = setup.inputs / "height16.png"
    commands = [
        setup.texkit("occlusion", heights, "--radius", radius, "-o", "ours.png") for radius in RADII
    ]
    costs = in_turn(commands, setup.runs, remove_outputs)
    rows = [
        [radius, milliseconds(cost.seconds), f"{cost.seconds / costs[0].seconds:.1f}"]
        for radius, cost in zip(RADII, costs, strict=True)
    ]
    print_table(["Occlusion's radius", "Time", "Against the first"], rows)


def report(setup: Setup) -> None:
    report_heights(setup)
    report_occlusion(setup)
