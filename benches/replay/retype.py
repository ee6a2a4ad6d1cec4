"""Gives files back to inlane as real commits left them, to see whether it refuses valid code as a syntax error.

Each file is granted whole, and a stand-in model retypes it. Notebooks are left out, since a model sees them as Python.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from commit import gist
from draft import block
from oracle import SENT_BACK, choices_of
from server import MODEL, Request, serving

LARGEST_FILE = 100_000


class Retyper:
    """It gives the whole file, also when that is sent back, and means all that follows from it."""

    def __init__(self, path: str, text: str) -> None:
        self.reply = f"{block(path, text)}\n\ndone"

    def answer(self, request: Request) -> str:
        if "format" in request:
            choices = choices_of(request)
            return json.dumps({"answer": "nothing" if choices[0] == "nothing" else choices[1:]})
        has_written = any(message["content"] == self.reply for message in request["messages"])
        return "done" if has_written and SENT_BACK not in request["messages"][-1]["content"] else self.reply


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=False).stdout


def modified(repository: Path) -> Iterator[tuple[str, str]]:
    """Each commit with each file that it changes, newest first."""
    log = git(repository, "log", "--no-merges", "--no-renames", "--diff-filter=M", "--name-only", "--format=%x00%h")
    for entry in log.decode().split("\0")[1:]:
        commit, *paths = filter(None, entry.splitlines())
        yield from ((commit, path) for path in paths)


def retype(program: str, name: str, old: bytes, new: bytes) -> tuple[str, str]:
    """The outcome, and what inlane printed."""
    retyper = Retyper(name, new.decode().removesuffix("\n"))
    with tempfile.TemporaryDirectory() as folder, serving(retyper.answer, []) as url:
        file = Path(folder, "project", name)
        file.parent.mkdir()
        file.write_bytes(old)
        task = {"prompt": "Bring it up to date", "model": MODEL, "access": {"write": [name]}}
        Path(file.parent, "inlane-task.yaml").write_text(json.dumps(task))
        line, environment = [program, "run", "inlane-task.yaml", "--host", url], {"INLANE_CONFIG_DIR": folder}
        done = subprocess.run(line, cwd=file.parent, env=os.environ | environment, capture_output=True, check=False)
        is_same = gist(file.read_text()) == gist(new.decode())
    printed = done.stderr.decode()
    if done.returncode:
        return "refused as a syntax error" if "syntax error" in printed else "failed otherwise", printed
    return "written" if is_same else "written with a difference", printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--kinds", type=str.split, required=True, help='extensions or names, as in "ts vue Makefile"')
    parser.add_argument("--each", type=int, default=10, metavar="N", help="files of a kind from each repository")
    parser.add_argument("--program", type=os.path.abspath, default="target/release/inlane")
    arguments = parser.parse_args()
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for repository in arguments.repositories:
        taken: Counter[str] = Counter()
        for commit, path in modified(repository):
            kind = Path(path).name.rpartition(".")[2]
            if kind not in arguments.kinds or taken[kind] == arguments.each:
                continue
            old, new = (git(repository, "show", f"{at}:{path}") for at in (f"{commit}^", commit))
            if 0 < len(new) <= LARGEST_FILE and old.split() != new.split():
                outcome, printed = retype(arguments.program, Path(path).name, old, new)
                taken[kind] += 1
                outcomes[kind][outcome] += 1
                if outcome != "written":
                    print(f"{repository} {commit} {path}: {outcome}", *printed.splitlines()[-3:], sep="\n  ")
    for kind, counts in [*sorted(outcomes.items()), ("all", sum(outcomes.values(), Counter[str]()))]:
        print(f"{kind:10}", ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))


if __name__ == "__main__":
    main()
