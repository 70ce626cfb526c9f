"""`mix` beside libvips, and how the cost of a material's layers grows."""

import json
import os
import shutil
import sys
from pathlib import Path

from measure import Setup, in_turn, judged, milliseconds, print_table, run
from races import VIPS_OUTPUT

LAYERS = ["edge-wear", "dirt", "moss", "dust"]
SIDE = 2048


def race_mix(setup: Setup) -> list[str]:
    base, over = setup.inputs / "albedo.png", setup.inputs / "normal.png"
    run(setup.texkit("mask", base, "-o", "where.png"))
    mix = ["mix", str(base), str(over), "--where", "where.png"]
    commands = [
        setup.texkit(*mix, "-o", "ours.png"),
        ["vips", "ifthenelse", "where.png", str(over), str(base), VIPS_OUTPUT, "--blend"],
    ]
    ours, theirs = in_turn(commands, setup.runs, lambda _: None)
    ratio = theirs.seconds / ours.seconds
    return [
        "mix of two PNGs by a third",
        milliseconds(ours.seconds),
        judged(f"{ratio:.1f}x as fast as libvips", ratio >= 3),
        judged(f"{ours.megabytes:.0f}", ours.megabytes < 32),
    ]


def layer_rows(setup: Setup) -> list[list[str]]:
    """The bake is the cost of the same places with plain layers, and is taken off."""
    data = os.environ.get("TEXKIT_TEST_DATA")
    mesh = Path(data, "meshes/skull/low.obj") if data else Path("torus")
    plain = [{"roughness": 1, "where": place} for place in ("edges", "crevices")]
    again = [{"material": name, "seed": 100 + i} for i, name in enumerate(LAYERS)]
    commands = []
    for name, layers in ("bake", plain), ("four", LAYERS), ("eight", [*LAYERS, *again]):
        material = {"mesh": str(mesh), "albedo": "#35577d", "size": SIDE, "layers": layers}
        Path(f"{name}.json").write_text(json.dumps(material))
        commands.append(setup.texkit("build", f"{name}.json", "-o", "layered", "--no-preview"))
    print(f"layering {mesh.name}", file=sys.stderr)
    bake, four, eight = in_turn(
        commands, min(setup.runs, 3), lambda _: shutil.rmtree("layered", ignore_errors=True)
    )
    growth = (eight.seconds - bake.seconds) / (four.seconds - bake.seconds)
    return [
        [
            f"Four layers at {SIDE}, after the bake",
            milliseconds(four.seconds - bake.seconds),
            "",
            judged(f"{four.megabytes:.0f}", four.megabytes < 600),
        ],
        [
            "Eight",
            milliseconds(eight.seconds - bake.seconds),
            judged(f"{growth:.1f}x as long as four", growth <= 2.2),
            f"{eight.megabytes:.0f}",
        ],
    ]


def report(setup: Setup) -> None:
    print_table(["Job", "texkit", "Ratio", "Peak MB"], [race_mix(setup), *layer_rows(setup)])
