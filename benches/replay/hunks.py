"""Writes the difference between two texts as a model is asked to: old and new lines between conflict marks."""

import difflib

LONGEST_QUOTED = 6


def count(lines: list[str], wanted: list[str]) -> int:
    """How often `wanted` stands in `lines`, blank lines and indentation aside."""
    have, sought = ([line.strip() for line in side if line.strip()] for side in (lines, wanted))
    return sum(have[row : row + len(sought)] == sought for row in range(len(have))) if sought else 0


def block(old: list[str], new: list[str]) -> str:
    return "\n".join(["<<<<<<< OLD", *old, "=======", *new, ">>>>>>> NEW"])


def abridged(lines: list[str], old: list[str]) -> list[str]:
    is_clear = len(old) > LONGEST_QUOTED and count(lines, old[:2]) == count(lines, old[-2:]) == 1
    return [*old[:2], "...", *old[-2:]] if is_clear and old[0].strip() and old[-1].strip() else old


def between(shown: str, wanted: str) -> list[str]:
    """Each hunk is applied before the next is written, and has just enough old lines to stand in one place."""
    lines, new, hunks = shown.split("\n"), wanted.split("\n"), []
    while changes := [op for op in difflib.SequenceMatcher(None, lines, new, False).get_opcodes() if op[0] != "equal"]:
        _, start, end, first, last = changes[0]
        before = after = 0
        while count(lines, lines[start - before : end + after]) != 1 and (start - before or end + after < len(lines)):
            if start - before and (before <= after or end + after == len(lines)):
                before += 1
            else:
                after += 1
        replacement = lines[start - before : start] + new[first:last] + lines[end : end + after]
        hunks.append(block(abridged(lines, lines[start - before : end + after]), replacement))
        lines[start:end] = new[first:last]
    return hunks
