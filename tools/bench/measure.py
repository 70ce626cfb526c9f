"""Timing commands, and printing tables."""

import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Setup:
    """Commands run in a scratch folder, which is the current one."""

    build: Path
    inputs: Path
    runs: int

    def texkit(self, *arguments: str | Path) -> Command:
        return [self.build / "texkit", *arguments, "--threads", "2", "--quiet"]


def run(command: Command) -> Cost:
    # A child of this process would inherit its peak memory, so GNU time stands in between.
    timed: Command = ["/usr/bin/time", "-f", "%M", "-o", "peak.txt", *command]
    start = time.perf_counter()
    subprocess.run(timed, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    return Cost(seconds, int(Path("peak.txt").read_text()) * 1024 / 1e6)


def in_turn(commands: Sequence[Command], runs: int, reset: Callable[[int], object]) -> list[Cost]:
    """Each command's median time and highest peak. `reset(i)` precedes each run of command i."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(runs):
        for index, command in enumerate(commands):
            reset(index)
            costs[index].append(run(command))
    return [
        Cost(statistics.median(c.seconds for c in each), max(c.megabytes for c in each))
        for each in costs
    ]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.02 else 1}f} ms"


def judged(text: str, met: bool) -> str:
    return text if met else f"**{text}, missed**"


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        for row in headings, ["---"] * len(headings), *rows:
            print("|", " | ".join(row), "|")
        print(flush=True)
