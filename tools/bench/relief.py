"""Heights and occlusion of 4096-pixel maps."""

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
    normal = setup.inputs / "normal.png"
    solve: Command = [sys.executable, Path(__file__).with_name("scipy_height.py"), normal]
    integrate = setup.texkit("height", normal, "-o", "ours.png")
    rows = [race(setup, "Height of a normal map", "SciPy", [integrate, [*solve, "theirs.png"]])]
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
