#!/usr/bin/env python3
"""Rename and move a seeded sample of a project's symbols with no model, and run its check after each.

It works on a copy of FOLDER. CHECK is a shell command, such as a compiler or the tests, that passes there.
"""

import argparse
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

KINDS = [
    "function",
    "method",
    "class",
    "struct",
    "enum",
    "interface",
    "type",
    "constant",
    "variable",
    "field",
    "property",
]
OUTCOMES = ["done", "asked", "refused", "BROKEN"]


@dataclass(frozen=True)
class Symbol:
    path: Path
    name: str

    @property
    def own_name(self) -> str:
        return self.name.partition("(")[0].replace("::", ".").rpartition(".")[2]


@dataclass
class Project:
    folder: Path
    program: Path
    check: str
    environment: dict[str, str]

    def inlane(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.program), *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )

    def run_check(self) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.check,
            shell=True,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def symbols(self, paths: list[str]) -> list[Symbol]:
        listed = json.loads(self.inlane("symbols", "--json", *paths).stdout)
        symbols = [Symbol(Path(row["path"]), row["name"]) for row in listed if row["kind"] in KINDS]
        return [symbol for symbol in symbols if symbol.own_name.isidentifier()]

    def outcome(self, arguments: list[str]) -> tuple[str, str]:
        """What came of the command, and why."""
        ran = self.inlane(*arguments)
        if ran.returncode != 0:
            if ran.returncode > 3:
                sys.exit(f"inlane {' '.join(arguments)} has crashed:\n{ran.stderr}")
            return "asked" if "no model is at hand" in ran.stderr else "refused", ran.stderr
        checked = self.run_check()
        if self.inlane("undo", "--yes").returncode != 0:
            sys.exit(f"inlane {' '.join(arguments)} could not be undone")
        return ("done", "") if checked.returncode == 0 else ("BROKEN", checked.stdout)


def new_name(old: str) -> str:
    """In the style of the old one."""
    if old.isupper():
        return f"{old}_ANEW"
    return f"{old}_anew" if "_" in old.strip("_") else f"{old}Anew"


def moves(symbols: list[Symbol], rng: random.Random) -> list[list[str]]:
    """Each top-level symbol to another file of its folder. One that names its file goes to a folder nearby."""
    files = sorted({symbol.path for symbol in symbols})
    commands = []
    for symbol in symbols:
        if symbol.name != symbol.own_name:
            continue
        kin = [path for path in files if path.suffix == symbol.path.suffix]
        if symbol.path.suffix in (".java", ".cs") and symbol.name == symbol.path.stem:
            folders = sorted({path.parent for path in kin if path.parent != symbol.path.parent})
            places = [folder / symbol.path.name for folder in folders]
        else:
            places = [path for path in kin if path.parent == symbol.path.parent and path != symbol.path]
        if places:
            commands.append(["move", f"{symbol.path}:{symbol.name}", str(rng.choice(places))])
    return commands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("check")
    parser.add_argument("--among", nargs="+", default=["."], metavar="PATH", help="where the symbols are taken from")
    parser.add_argument("--renames", type=int, default=40)
    parser.add_argument("--moves", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", type=Path, default=Path("target/release/inlane"))
    parser.add_argument("--verbose", action="store_true", help="say why each that is not done is not")
    args = parser.parse_args()
    # A port that is taken and has no listener refuses at once, and can be nobody's server.
    with tempfile.TemporaryDirectory() as scratch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = {"INLANE_HOST": f"127.0.0.1:{closed.getsockname()[1]}", "INLANE_CONFIG_DIR": scratch}
        folder = shutil.copytree(args.folder, Path(scratch) / "project", symlinks=True)
        project = Project(folder, args.program.resolve(), args.check, dict(os.environ) | settings)
        if (first := project.run_check()).returncode != 0:
            sys.exit(f"The check fails before any change:\n{first.stdout}")
        rng, symbols = random.Random(args.seed), project.symbols(args.among)
        renames = [["rename", f"{it.path}:{it.name}", new_name(it.own_name)] for it in symbols]
        tally: Counter[tuple[str, str]] = Counter()
        for commands, count in [(renames, args.renames), (moves(symbols, rng), args.moves)]:
            for command in rng.sample(commands, min(count, len(commands))):
                outcome, why = project.outcome(command)
                tally[command[0], outcome] += 1
                if outcome == "BROKEN" or (args.verbose and why):
                    print(f"{outcome}: {' '.join(command)}\n{why[-1500:]}", flush=True)
    for verb in ["rename", "move"]:
        print(f"{verb}: " + ", ".join(f"{tally[verb, outcome]} {outcome}" for outcome in OUTCOMES))
    sys.exit(1 if tally["rename", "BROKEN"] + tally["move", "BROKEN"] else 0)


if __name__ == "__main__":
    main()
