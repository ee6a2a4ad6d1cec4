"""Replays real commits with a model that is never wrong: the most that any model can get through inlane.

A case's prompt is the commit's message, and its source files are granted whole. It is `complete` when the files end
as the commit left them; order, white space and comment lines aside. `half-done` is the worst outcome: inlane exited
with 0 and they do not. Tokens are characters divided by four, and a prefix that a server would cache is read once.
"""

import argparse
import json
import lzma
import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from commit import Change, Side, gist
from oracle import Oracle
from server import MODEL, Exchange, serving


@dataclass
class Result:
    outcome: str
    files: int
    places: int
    requests: int
    sent_back: int
    read: int
    written: int
    floor: int


def run(arguments: argparse.Namespace, prompt: str, changes: list[Change], url: str) -> tuple[int, str, list[str]]:
    """The exit code, what was printed, and the files afterwards."""
    task = {"prompt": prompt, "model": MODEL, "access": {"write": [change.path for change in changes]}} | arguments.task
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        for path, text in [(change.path, change.old.text) for change in changes] + [("task.yaml", json.dumps(task))]:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(text.encode())
        line = [arguments.program, "run", "task.yaml", "--host", url, "--stall-timeout", "1800"]
        environment = os.environ | {"INLANE_CONFIG_DIR": folder, "NO_COLOR": "1"}
        done = subprocess.run(line, cwd=root, env=environment, capture_output=True, text=True, input="", check=False)
        return done.returncode, done.stderr + done.stdout, [(root / c.path).read_bytes().decode() for c in changes]


def replay(arguments: argparse.Namespace, case: dict[str, Any]) -> Result:
    changes = [Change(path, Side(**sides["before"]), Side(**sides["after"])) for path, sides in case["files"].items()]
    oracle = Oracle(changes)
    exchanges: list[Exchange] = []
    with serving(oracle.answer, exchanges) as url:
        exit_code, printed, ended = run(arguments, case["prompt"], changes, url)
    is_complete = all(gist(text) == gist(change.new.text) for text, change in zip(ended, changes, strict=True))
    if arguments.verbose:
        print(*(f"{'=' * 40}\n{read}{'-' * 40}\n{written}" for read, written in exchanges), printed, sep="\n")
    prompts = [read for read, _ in exchanges]
    cached = sum(len(os.path.commonprefix(pair)) for pair in pairwise(prompts))
    return Result(
        outcome="complete" if is_complete and not exit_code else "failed" if exit_code else "half-done",
        files=len(changes),
        places=sum(change.places() for change in changes),
        requests=len(exchanges),
        sent_back=oracle.sent_back,
        read=(sum(map(len, prompts)) - cached) // 4,
        written=sum(len(written) for _, written in exchanges) // 4,
        floor=sum(change.changed_characters() for change in changes) // 4,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path, help="one case a line, in JSON, compressed with xz; collect.py makes one")
    parser.add_argument("--program", type=os.path.abspath, default="target/release/inlane")
    parser.add_argument("--task", type=json.loads, default={}, help="more keys for every task, as JSON")
    parser.add_argument("--only", default="", help="only the cases whose names hold this")
    parser.add_argument("--verbose", action="store_true", help="print every request and reply")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth case")
    arguments = parser.parse_args()
    with lzma.open(arguments.set, "rt") as lines:
        cases = [case for case in map(json.loads, list(lines)[:: arguments.every]) if arguments.only in case["name"]]
    results = []
    for case in cases:
        results.append(replay(arguments, case))
        print(f"{case['name']:40}", *(f"{key} {value}" for key, value in vars(results[-1]).items()), flush=True)
    count = Counter(result.outcome for result in results)
    several = Counter(result.outcome for result in results if result.places > 1)
    print(
        f"{count['complete']}/{len(results)} complete, {count['half-done']} half-done, {count['failed']} failed; "
        f"{several['complete']}/{several.total()} of those with several places; "
        f"{sum(result.requests for result in results)} requests, "
        f"{sum(result.sent_back for result in results)} replies sent back; "
        f"{sum(result.read for result in results)} tokens read, {sum(result.written for result in results)} written, "
        f"{sum(result.floor for result in results)} in the changed lines"
    )
    return not results


if __name__ == "__main__":
    sys.exit(main())
