"""texkit beside the fastest peer for each job."""

import json
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import numpy as np
import references
from measure import Command, Setup, in_turn, judged, milliseconds, print_table, run

VIPS_OUTPUT = "theirs.png[compression=1,filter=sub]"
LARGEST_SIZE_RATIO = 1.05
MATERIALS = 100


@dataclass
class Results:
    times: list[list[str]] = field(default_factory=list)
    files: list[list[str]] = field(default_factory=list)

    def add_time(
        self, title: str, ours: float, theirs: float, peer: str, aims: tuple[float, float]
    ) -> None:
        ratio = judged(f"{theirs / ours:.1f}x", theirs / ours >= aims[0])
        times = [milliseconds(ours), f"{milliseconds(theirs)} ({peer})"]
        self.times.append([title, *times, ratio, f"{aims[0]}x", f"{aims[1]}x"])

    def print(self) -> None:
        print_table(["Job", "texkit", "Peer", "Faster by", "Target", "Goal"], self.times)
        headings = ["Job", "Serial decode", "Job over that", "Peak MB", "Peer's MB", "Output"]
        print_table(headings, self.files)


@dataclass(frozen=True)
class Job:
    title: str
    source: str
    arguments: str
    peer: str
    peer_command: Callable[[Path], Command]
    aims: tuple[float, float]
    expected: Callable[[Path], references.Pixels] | None = None  # None for a DDS
    tolerance: int = 1
    most_megabytes: float = float("inf")

    @property
    def suffix(self) -> str:
        return ".png" if self.expected else ".dds"

    def command(self, setup: Setup, source: Path) -> Command:
        return setup.texkit(*self.arguments.split(), source, "-o", "ours" + self.suffix)

    def check(self, source: Path) -> str:
        """Stops the benchmark if our output is wrong, and otherwise says how good it is."""
        ours = Path("ours" + self.suffix)
        if not self.expected:
            error, peer_error = (
                references.bc5_error(p, source) for p in (ours, Path("theirs.dds"))
            )
            return judged(f"RMS error {error:.2f}; peer's {peer_error:.2f}", error <= peer_error)
        pixels = references.load(ours)
        if abs(pixels.astype(np.int16) - self.expected(source)).max() > self.tolerance:
            sys.exit(f"{self.title}: the output is wrong")
        ratio = ours.stat().st_size / references.libpng_size(pixels)
        size = f"{ours.stat().st_size / 1e6:.1f} MB, {ratio:.3f} of libpng's"
        return judged(size, ratio <= LARGEST_SIZE_RATIO)

    def race(self, setup: Setup, results: Results) -> None:
        source = setup.inputs / self.source
        outputs = [Path(name + self.suffix) for name in ("ours", "theirs")]
        commands = [self.command(setup, source), self.peer_command(source)]
        ours, theirs = in_turn(commands, setup.runs, lambda i: outputs[i].unlink(missing_ok=True))
        results.add_time(self.title, ours.seconds, theirs.seconds, self.peer, self.aims)
        serial = references.serial_seconds(source)
        peak = judged(f"{ours.megabytes:.0f}", ours.megabytes < self.most_megabytes)
        floor = [milliseconds(serial), f"{ours.seconds / serial:.1f}x"]
        results.files.append(
            [self.title, *floor, peak, f"{theirs.megabytes:.0f}", self.check(source)]
        )


def vips_grey(source: Path) -> Command:
    return ["vips", "colourspace", source, VIPS_OUTPUT, "b-w"]


def vips_add_channel(source: Path) -> Command:
    return ["vips", "bandjoin_const", source, VIPS_OUTPUT, "255"]


def opencv_normal(source: Path) -> Command:
    return [sys.executable, Path(__file__).with_name("opencv_normal.py"), source, "theirs.png"]


def nvcompress(source: Path) -> Command:
    return ["nvcompress", "-fast", "-normal", "-bc5", source, "theirs.dds"]


JOBS = {
    "mask": Job(
        "mask, PNG to PNG",
        "albedo.png",
        "mask",
        "vips",
        vips_grey,
        (3, 5),
        references.mask_of,
        most_megabytes=32,
    ),
    "jpeg": Job(
        "mask, JPEG to PNG", "albedo.jpg", "mask", "vips", vips_grey, (1.5, 3), references.mask_of
    ),
    "normal": Job(
        "normal, from 16-bit PNG",
        "height16.png",
        "normal",
        "OpenCV",
        opencv_normal,
        (6, 12),
        references.normal_map_of,
    ),
    "pack": Job(
        "pack to ag",
        "normal.png",
        "pack --layout ag",
        "vips",
        vips_add_channel,
        (3, 5),
        references.ag_of,
        tolerance=0,
        most_megabytes=32,
    ),
    "bc5": Job("pack to BC5 with mips", "normal.png", "pack", "nvcompress", nvcompress, (3, 8)),
}


def build_command(setup: Setup, count: int) -> Command:
    """Builds `count` materials into built/. Each has its own inputs, as in a real project."""
    if not Path("material").exists():
        inputs.crop_material(setup.inputs, Path("material"))
    paths = [Path(f"material/m{i}.json") for i in range(count)]
    for i, path in enumerate(paths):
        for name in "albedo", "height16":
            shutil.copy(f"material/{name}.png", f"material/{name}-{i}.png")
        material = {
            "albedo": f"albedo-{i}.png",
            "ramp": "warm-cool",
            "mask": {"invert": True},
            "normal": {"height-map": f"height16-{i}.png"},
            "preview": {"gloss": 20 + i},
        }
        path.write_text(json.dumps(material))
    return setup.texkit("build", *paths, "-o", "built")


def race_build(setup: Setup, results: Results) -> None:
    command = build_command(setup, MATERIALS)
    shutil.rmtree("built", ignore_errors=True)
    first = run(command)
    made = {path: path.stat().st_mtime_ns for path in Path("built").glob("*.png")}
    (again,) = in_turn([command], setup.runs, lambda _: None)
    if len(made) != 4 * MATERIALS or any(p.stat().st_mtime_ns != at for p, at in made.items()):
        sys.exit("build: outputs are missing, or were made again")
    title = f"build of {MATERIALS} materials, none stale"
    results.add_time(title, again.seconds, first.seconds, "first build", (20, 50))
