"""Compares the lines that `inlane symbols` gives Python's functions and classes with those of the `ast` module.

usage: compare_python_spans.py INLANE [FOLDER]

FOLDER is the standard library by default. The exit code is 1 if fewer than 99.9% agree.
"""

import ast
import json
import subprocess
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path

Span = tuple[int, int]


def spans_by_ast(tree: ast.AST) -> Iterator[tuple[str, Span]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            first = min(part.lineno for part in [node, *node.decorator_list])
            yield node.name, (first, node.end_lineno or first)


def spans_by_inlane(program: str, file: Path) -> set[Span]:
    listed = subprocess.run([program, "symbols", "--json", str(file)], capture_output=True, check=False)
    symbols = json.loads(listed.stdout) if listed.returncode == 0 else []
    return {(symbol["start_line"], symbol["end_line"]) for symbol in symbols}


def main(program: str, folder: str = sysconfig.get_path("stdlib")) -> int:
    warnings.simplefilter("ignore")
    total, different = 0, 0
    for file in sorted(Path(folder).rglob("*.py")):
        if "site-packages" in file.relative_to(folder).parts:
            continue
        try:
            tree = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError):
            # The standard library's tests include files that are broken on purpose.
            continue
        found = spans_by_inlane(program, file)
        for name, span in spans_by_ast(tree):
            total += 1
            if span not in found:
                different += 1
                print(f"{file}:{span[0]}-{span[1]} {name}")
    print(f"{total - different} of {total} definitions agree")
    return int(total == 0 or different * 1000 > total)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
