"""What a build of many materials costs, and what a large Unity project adds."""

import json
import shutil
import subprocess
from pathlib import Path

from measure import Command, Setup, in_turn, judged, milliseconds, print_table

MOST_GROWTH = 11
MOST_WALKS = 2
PROJECT_FOLDERS = 480
ASSETS_A_FOLDER = 50


def write_materials(setup: Setup, count: int) -> None:
    """Small ones, so that the time is the build's own and not the pixels'."""
    folder = Path(f"art{count}")
    folder.mkdir()
    source = setup.texkit("ramp", "warm-cool", "--width", "16", "-o", folder / "a.png")
    subprocess.run(source, check=True)
    for index in range(count):
        material = {
            "ramp": {"input": "cel-two", "width": 16},
            "normal": {"height-map": "a.png", "depth": 1 + index % 50},
            "preview": {"size": 16},
            "engine": "unity",
        }
        (folder / f"m{index}.json").write_text(json.dumps(material))


def write_project(name: str, folders: int) -> None:
    Path(name, "ProjectSettings").mkdir(parents=True)
    for index in range(folders):
        folder = Path(name, "Assets", str(index // 20), str(index))
        folder.mkdir(parents=True)
        for asset in range(index * ASSETS_A_FOLDER, (index + 1) * ASSETS_A_FOLDER):
            (folder / f"{asset}.png").touch()
            (folder / f"{asset}.png.meta").touch()


def build(setup: Setup, count: int, project: str) -> Command:
    return setup.texkit("build", f"art{count}", "-o", f"{project}/Assets/Built")


def report(setup: Setup) -> None:
    for count in 100, 1000:
        write_materials(setup, count)
    write_project("empty", 0)
    write_project("large", PROJECT_FOLDERS)
    runs = min(setup.runs, 3)
    jobs = [(100, "large"), (100, "empty"), (1000, "empty")]

    def start_afresh(index: int) -> None:
        shutil.rmtree(f"{jobs[index][1]}/Assets/Built", ignore_errors=True)

    in_large, few, many = in_turn([build(setup, *job) for job in jobs], runs, start_afresh)
    walk_command = ["find", "large/Assets", "-name", "m0.mat.meta"]
    again, walk = in_turn([build(setup, 1000, "empty"), walk_command], runs, lambda _: None)
    growth = many.seconds / few.seconds
    walks = (in_large.seconds - few.seconds) / walk.seconds
    files = 2 * PROJECT_FOLDERS * ASSETS_A_FOLDER
    print_table(
        ["Build of small Unity materials", "Time", "Against"],
        [
            ["100, first", milliseconds(few.seconds), ""],
            [
                "1,000, first",
                milliseconds(many.seconds),
                judged(f"{growth:.1f}x the time of 100", growth <= MOST_GROWTH),
            ],
            [
                f"100, first, in a project of {files:,} files",
                milliseconds(in_large.seconds),
                judged(f"adds {walks:.1f}x a walk by `find`", walks <= MOST_WALKS),
            ],
            [
                "1,000, nothing stale",
                milliseconds(again.seconds),
                f"{again.seconds / many.seconds:.0%} of the first",
            ],
        ],
    )
