"""Times texkit beside other image tools, checks its outputs, and prints Markdown tables."""

import argparse
import contextlib
import os
import re
import sys
import tempfile
from pathlib import Path

import baking
import blocks
import checking
import editing
import growth
import importing
import inputs
import layering
import materials
import preview
import races
import readers
import relief
import tiling
from measure import Setup

RACES = {name: job.race for name, job in races.JOBS.items()} | {"build": races.race_build}
REPORTS = {
    "bc7": blocks.report,
    "readers": readers.report,
    "preview": preview.report,
    "relief": relief.report,
    "tile": tiling.report,
    "import": importing.report,
    "materials": materials.report,
    "check": checking.report,
    "edit": editing.report,
    "bake": baking.report,
    "layers": layering.report,
}
JOBS = [*RACES, "pixels", "settings", *REPORTS]
INPUTS = sorted({job.source for job in races.JOBS.values()})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help=f"holds {', '.join(INPUTS)}")
    parser.add_argument("--build", type=Path, required=True, help="the CMake build folder")
    parser.add_argument("--only", action="append", choices=JOBS, help="run this job; repeatable")
    parser.add_argument("--runs", type=int, default=5, help="of each command (default: 5)")
    arguments = parser.parse_args()
    for name in INPUTS:
        if arguments.folder and not (arguments.folder / name).is_file():
            parser.error(f"{arguments.folder} has no {name}; without a folder, inputs are made")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def take_two_cores() -> str:
    """Keeps every program to the same two cores, and describes them."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)
    os.environ["VIPS_CONCURRENCY"] = os.environ["LP_NUM_THREADS"] = str(len(cores))
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(cores)} cores of {model[1] if model else os.uname().machine}"


def main() -> None:
    arguments = parse_arguments()
    jobs = arguments.only or JOBS
    with tempfile.TemporaryDirectory(prefix="texkit-bench-") as scratch:
        folder = (arguments.folder or Path(scratch, "inputs")).resolve()
        setup = Setup(arguments.build.resolve(), folder, arguments.runs)
        print(f"{take_two_cores()}; medians of {setup.runs} runs.\n", flush=True)
        if not arguments.folder:
            print("making inputs", file=sys.stderr)
            inputs.make(folder)
        with contextlib.chdir(scratch):
            results = races.Results()
            for name, race in RACES.items():
                if name in jobs:
                    print(f"timing {name}", file=sys.stderr)
                    race(setup, results)
            results.print()
            growth.report(setup, jobs)
            for name, report in REPORTS.items():
                if name in jobs:
                    print(f"timing {name}", file=sys.stderr)
                    report(setup)


if __name__ == "__main__":
    main()
