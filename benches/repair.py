#!/usr/bin/env python3
"""Have inlane and a real model repair public sets of faulty Python programs. The tests are visible to the model.

HumanEvalFix: the file humanevalpack.jsonl for Python, from github.com/bigcode-project/octopack.
QuixBugs: a checkout of github.com/jkoppel/QuixBugs. It needs pytest and pytest-timeout.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

CHECK_SECONDS = 60


@dataclass
class Problem:
    name: str
    lay_out: Callable[[Path], None]
    check: list[str]
    arguments: list[str]


def lay_out_humanevalfix(row: dict[str, str], folder: Path) -> None:
    name = row["entry_point"]
    (folder / "solution.py").write_text(row["prompt"] + row["buggy_solution"])
    (folder / "test_solution.py").write_text(f"from solution import *\n{row['test']}\ncheck({name})\n")
    task = {
        "prompt": f"Fix the bug in {name}",
        "access": {"write": [{"solution.py": {"func": [name], "imports": True}}]},
        "verify": f"{sys.executable} test_solution.py",
        "verify_timeout": 5,
        "attempts": 6,
    }
    (folder / "task.yaml").write_text(json.dumps(task))


def humanevalfix(data: Path) -> Iterator[Problem]:
    """Twenty even-numbered problems: 0, 8, 16 and so on."""
    for line in data.read_text().splitlines()[::8][:20]:
        row = json.loads(line)
        check = [sys.executable, "test_solution.py"]
        yield Problem(row["task_id"], partial(lay_out_humanevalfix, row), check, ["run", "task.yaml"])


def lay_out_quixbugs(data: Path, folder: Path) -> None:
    """Without the corrected programs."""
    for name in ["python_programs", "python_testcases", "json_testcases"]:
        shutil.copytree(data / name, folder / name)
    shutil.copy(data / "conftest.py", folder)


def quixbugs(data: Path) -> Iterator[Problem]:
    """The first twelve programs by name."""
    for test in sorted(data.glob("python_testcases/test_*.py"))[:12]:
        check = ["pytest", "-q", "--timeout=1", "-p", "no:cacheprovider", f"python_testcases/{test.name}"]
        yield Problem(test.stem.removeprefix("test_"), partial(lay_out_quixbugs, data), check, ["fix", "--yes"])


def passes(problem: Problem, folder: Path) -> bool:
    try:
        subprocess.run(problem.check, cwd=folder, capture_output=True, timeout=CHECK_SECONDS, check=True)
    except subprocess.SubprocessError:
        return False
    return True


def repair(problem: Problem, program: str, model: str, is_verbose: bool) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder, started = Path(name), time.monotonic()
        problem.lay_out(folder)
        command = [program, *problem.arguments, "--json", "--model", model]
        command += problem.check if problem.arguments[0] == "fix" else []
        result = json.loads(subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout)
        seconds, run = time.monotonic() - started, (result.get("runs") or [{}])[0]
        is_repaired = result["exit_code"] == 0 and passes(problem, folder)
        if is_verbose:
            subprocess.run([program, "show"], cwd=folder, stdout=sys.stderr, check=False)
    verdict = "repaired" if is_repaired else f"exit {result['exit_code']}"
    cost = f"{run.get('attempts', 0)} attempts, {run.get('tokens_written', 0)} tokens written, {seconds:.0f} s"
    print(f"{problem.name:26} {verdict:9} {cost}", flush=True)
    return is_repaired


def main() -> None:
    sets = {"humanevalfix": humanevalfix, "quixbugs": quixbugs}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=sets)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--program", type=os.path.abspath, default="target/release/inlane")
    parser.add_argument("--verbose", action="store_true", help="print each run's record on standard error")
    arguments = parser.parse_args()
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    problems = list(sets[arguments.set](arguments.data))
    repaired = sum(repair(problem, arguments.program, arguments.model, arguments.verbose) for problem in problems)
    print(f"{arguments.model}: {repaired} of {len(problems)} repaired")


if __name__ == "__main__":
    main()
