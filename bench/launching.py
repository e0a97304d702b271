"""Starts seqsweep and reads its stores, with Python's own library alone, so that it runs on any cluster."""

import csv
import io
import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SEQSWEEP = ROOT / "build" / "seqsweep"


def output_of(*command: object) -> str:
    finished = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if finished.returncode != 0:
        raise SystemExit(f"{command[0]} ended with {finished.returncode}:\n{finished.stderr}")
    return finished.stdout


def export(store: Path, table: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(output_of(SEQSWEEP, "export", store, table))))


def json_of(command: str, *arguments: object) -> Any:
    return json.loads(output_of(SEQSWEEP, command, *arguments, "--format", "json"))


def mpirun(ranks: int) -> list[str]:
    return ["mpirun", "--oversubscribe", "-n", str(ranks)]


def print_row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def print_columns(*names: str) -> None:
    print_row(*names)
    print("|" + "--:|" * len(names))
