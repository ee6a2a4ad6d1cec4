"""Makes a set for replay.py from the newest commits of git repositories.

It takes commits that change one to three existing source files, other than tests, by 2 to 60 lines.
"""

import argparse
import json
import lzma
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from commit import gist

SOURCE = re.compile(r"\.(py|js|jsx|ts|tsx|go|rs|java)$")
TEST = re.compile(r"(^|[/_.])(tests?|specs?|examples?|docs?)[/_.]|Test\.java$")


def git(repository: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", repository, *arguments], text=True)


def side(program: str, path: str, text: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, Path(path).name).write_text(text)
        symbols = json.loads(subprocess.check_output([program, "symbols", "--json", Path(path).name], cwd=folder))
    return {"text": text, "definitions": [[s["name"], s["kind"], s["start_line"], s["end_line"]] for s in symbols]}


def cases(program: str, repository: Path) -> Iterator[dict[str, Any]]:
    for commit in git(repository, "rev-list", "--no-merges", "--min-parents=1", "--abbrev-commit", "HEAD").split():
        rows = git(repository, "diff", "--numstat", "--no-renames", f"{commit}^", commit).splitlines()
        sources = [row.split("\t") for row in rows if SOURCE.search(row) and not TEST.search(row.split("\t")[2])]
        paths = [path for _, _, path in sources]
        if not 1 <= len(paths) <= 3 or not 2 <= sum(int(plus) + int(minus) for plus, minus, _ in sources) <= 60:
            continue
        if git(
            repository, "diff", "--name-only", "--no-renames", "--diff-filter=AD", f"{commit}^", commit, "--", *paths
        ):
            continue
        texts = {path: [git(repository, "show", f"{at}:{path}") for at in (f"{commit}^", commit)] for path in paths}
        if all(gist(old) != gist(new) for old, new in texts.values()):
            files = {
                path: {"before": side(program, path, old), "after": side(program, path, new)}
                for path, (old, new) in texts.items()
            }
            prompt = git(repository, "show", "--no-patch", "--format=%B", commit).strip()
            yield {"name": f"{repository.resolve().name}@{commit}", "prompt": prompt, "files": files}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path, help="the file to write")
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--program", type=os.path.abspath, default="target/release/inlane")
    parser.add_argument("--each", type=int, default=20, metavar="N", help="commits from each repository")
    arguments = parser.parse_args()
    with lzma.open(arguments.set, "wt") as out:
        for repository in arguments.repositories:
            for case in islice(cases(arguments.program, repository), arguments.each):
                print(json.dumps(case), file=out)


if __name__ == "__main__":
    main()
