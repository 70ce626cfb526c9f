"""The BC7 encoder's CPU time on one thread, beside astcenc's."""

import statistics
import subprocess
from pathlib import Path

from measure import Command, Setup, judged, milliseconds, print_table, run
from PIL import Image

TARGETS = {"fast": 18, "good": 4, "best": 1}
MOST_MEGABYTES = 120


def cpu_seconds(command: Command) -> float:
    timed: Command = ["/usr/bin/time", "-f", "%U %S", "-o", "cpu.txt", *command]
    subprocess.run(timed, check=True, stdout=subprocess.DEVNULL)
    return sum(map(float, Path("cpu.txt").read_text().split()))


def report(setup: Setup) -> None:
    albedo = setup.inputs / "albedo.png"
    with Image.open(albedo) as image:
        image.crop((0, 0, 2048, 2048)).save("corner.png")
    flags = ["--role=color", "--codec=bc7", "-o", "ours.dds"]
    ours: Command = [setup.build / "texkit", "convert", "corner.png", *flags, "--no-mips"]
    commands: list[Command] = [
        ["astcenc", "-cl", "corner.png", "theirs.astc", "4x4", "-fast", "-j", "1"],
        *([*ours, "--threads=1", "--quality", quality] for quality in TARGETS),
    ]
    times = [[cpu_seconds(command) for command in commands] for _ in range(min(setup.runs, 3))]
    theirs, *medians = (statistics.median(each) for each in zip(*times, strict=True))
    rows = [
        [
            quality,
            milliseconds(seconds),
            judged(f"{theirs / seconds:.1f}x", theirs / seconds >= aim),
        ]
        for (quality, aim), seconds in zip(TARGETS.items(), medians, strict=True)
    ]
    print_table(["BC7", "CPU time", f"As fast as astcenc ({milliseconds(theirs)})"], rows)

    one, two = (
        run([setup.build / "texkit", "convert", albedo, *flags, f"--threads={n}"]) for n in (1, 2)
    )
    peak = judged(f"{two.megabytes:.0f}", two.megabytes < MOST_MEGABYTES)
    row = ["4096 pixels with mips", milliseconds(one.seconds), milliseconds(two.seconds), peak]
    print_table(["BC7, good", "One thread", "Two threads", "Peak MB"], [row])
