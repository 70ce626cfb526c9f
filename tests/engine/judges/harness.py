"""What the judges share: a folder to work in, and one run of Chromium for all their scenes."""

import base64
import json
import os
import shutil
import sys
from pathlib import Path

from browser import run_page


def enter(name):
    """Makes work/NAME the current folder, with an empty Godot project in its `project`."""
    folder = Path("work", name)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(Path(__file__).parent / "godot", folder / "project")
    os.chdir(folder)


def draw(size, *, godot=(), three=(), textures=()):
    """Leaves each picture in pictures/ID.png, and gives the engines' complaints. godot/main.gd and
    page.js say what a scene holds."""
    plan = {"size": size, "godot": list(godot), "three": list(three), "textures": list(textures)}
    Path("project/plan.json").write_text(json.dumps(plan))
    Path("project/.godot").mkdir()
    Path("project/.godot/global_script_class_cache.cfg").write_text("list=[]\n")
    files = [path for path in Path("project").rglob("*") if path.is_file()]
    plan["files"] = [str(path.relative_to("project")) for path in files]
    Path("plan.json").write_text(json.dumps(plan))

    report = run_page()
    print(*(f"{judge} {version}" for judge, version in report["versions"].items()), sep=", ")
    Path("pictures").mkdir()
    for name, data in report["pictures"].items():
        Path(f"pictures/{name}.png").write_bytes(base64.b64decode(data))
    for scene in plan["godot"]:
        if scene["id"] in report["saved"]:
            file = Path("project", scene["material"].removeprefix("res://"))
            file.write_bytes(base64.b64decode(report["saved"][scene["id"]]))
    # Godot says so when it converts a format that the browser's GPU lacks.
    harmless = ["not supported by hardware", "at: _get_gl_image_and_format"]
    return [line for line in report["complaints"] if not any(text in line for text in harmless)]


def conclude(failures):
    status = 0
    for failure in failures:
        print("FAILED:", failure)
        status = 1
    sys.exit(status)
