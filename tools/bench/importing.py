"""`import` of a library of downloaded sets, beside `check`, which reads all of it."""

from pathlib import Path

from measure import Setup, milliseconds, print_table, run
from PIL import Image

SETS = 200
SOURCES = {
    "Color.jpg": "albedo.png",
    "Roughness.jpg": "albedo.png",
    "AmbientOcclusion.png": "albedo.png",
    "Displacement.png": "height16.png",
    "NormalDX.png": "normal.png",
    "NormalGL.png": "normal.png",
}


def report(setup: Setup) -> None:
    for name, source in SOURCES.items():
        with Image.open(setup.inputs / source) as image:
            image.crop((0, 0, 512, 512)).save(name)
    for index in range(SETS):
        folder = Path(f"library/Set{index}")
        folder.mkdir(parents=True)
        for name in SOURCES:
            (folder / f"Set{index}_1K_{name}").hardlink_to(name)
    imported = run(setup.texkit("import", "library", "-o", "imported", "--force"))
    checked = run(setup.texkit("check", "library"))
    times = [milliseconds(cost.seconds) for cost in (imported, checked)]
    print_table(
        ["512 pixels, six files a set", "`import`", "`check`", "Ratio"],
        [[f"{SETS} sets", *times, f"{imported.seconds / checked.seconds:.2f}"]],
    )
