"""What `check` costs on a project, beside a program that only decodes the same files."""

import shutil
from pathlib import Path

from measure import Command, Setup, in_turn, milliseconds, print_table, run

SIDE = 1024
SETS = (4, 40)


def make_project(setup: Setup, sets: int) -> list[Path]:
    folder = Path(f"project{sets}")
    folder.mkdir(exist_ok=True)
    for name in "albedo", "normal":
        source = Path(f"{name}.png")
        if not source.exists():
            run(setup.texkit("convert", setup.inputs / source, "--resize", str(SIDE), "-o", source))
        for index in range(sets):
            shutil.copy(source, folder / f"set{index}_{name}.png")
    return sorted(folder.iterdir())


def report(setup: Setup) -> None:
    rows = []
    for sets in SETS:
        images = make_project(setup, sets)
        peer: Command = ["identify", "-format", "%[mean]", *images]
        commands = [setup.texkit("check", images[0].parent), peer]
        ours, theirs = in_turn(commands, min(setup.runs, 2), lambda _: None)
        rows.append(
            [
                f"{len(images)} PNGs of {SIDE} px",
                milliseconds(ours.seconds),
                milliseconds(theirs.seconds),
                f"{theirs.seconds / ours.seconds:.1f}",
                f"{ours.megabytes:.0f}",
            ]
        )
    print_table(["`check` on", "texkit", "ImageMagick's mean", "Times faster", "MB"], rows)
