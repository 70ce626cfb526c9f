"""How much of a library of downloaded sets `import` reads."""

import re
import subprocess
from pathlib import Path

from measure import Command, Setup, milliseconds, print_table, run
from PIL import Image

SETS = 1000
SOURCES = {
    "Color.jpg": "albedo.png",
    "Roughness.jpg": "albedo.png",
    "AmbientOcclusion.png": "albedo.png",
    "Displacement.png": "height16.png",
    "NormalDX.png": "normal.png",
    "NormalGL.png": "normal.png",
}


def bytes_read(command: Command) -> int:
    """Linux adds a child's reads to its parent's once it has been waited for."""

    def so_far() -> int:
        return int(re.findall(r"rchar: (\d+)", Path("/proc/self/io").read_text())[0])

    before = so_far()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return so_far() - before


def report(setup: Setup) -> None:
    for name, source in SOURCES.items():
        with Image.open(setup.inputs / source) as image:
            image.crop((0, 0, 512, 512)).save(name)
    for index in range(SETS):
        folder = Path(f"library/Set{index}")
        folder.mkdir(parents=True)
        for name in SOURCES:
            (folder / f"Set{index}_1K_{name}").hardlink_to(name)
    command = setup.texkit("import", "library", "-o", "imported")
    cost = run(command)
    whole = SETS * sum(Path(name).stat().st_size for name in SOURCES)
    normals = SETS * Path("NormalGL.png").stat().st_size
    others = (bytes_read(command) - normals) / (SETS * len(SOURCES))
    print_table(
        ["import", "Time", "Files", "Normal maps read", "Read besides, a file"],
        [
            [
                f"{SETS:,} sets",
                milliseconds(cost.seconds),
                f"{whole / 1e6:,.0f} MB",
                f"{normals / 1e6:,.0f} MB",
                f"{others / 1e3:.0f} KB",
            ]
        ],
    )
