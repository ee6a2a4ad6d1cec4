"""Writes the difference between two texts as a model is asked to: old and new lines between conflict marks."""

import difflib
import re
from collections import Counter
from dataclasses import dataclass

# Repeating this many lines between two changes costs less than another set of marks.
LONGEST_GAP = 1


@dataclass
class Hunk:
    rows: range
    new_rows: range

    def text(self, old: list[str], new: list[str]) -> str:
        before, after = (old[row] for row in self.rows), (new[row] for row in self.new_rows)
        return "\n".join(["<<<<<<< OLD", *before, "=======", *after, ">>>>>>> NEW"])


def filled(lines: list[str]) -> list[str]:
    return [line.strip() for line in lines if line.strip()]


def count(lines: list[str], wanted: list[str]) -> int:
    """How often `wanted` stands in `lines`, blank lines and indentation aside."""
    have, sought = filled(lines), filled(wanted)
    return sum(have[row : row + len(sought)] == sought for row, line in enumerate(have) if [line] == sought[:1])


def with_context(old: list[str], rows: range, seen: set[int], doubted: Counter[str]) -> range:
    """Enough rows to stand once in what was seen. More, each time that their first line was `doubted`."""
    known = [line if row in seen or row in rows or not line.strip() else "\0" for row, line in enumerate(old)]
    start, end = rows.start, rows.stop
    while start or end < len(old):
        quoted = old[start:end]
        if re.search(r"\w", "".join(quoted)) and count(known, known[start:end]) == 1:
            doubts = sum(times for line, times in doubted.items() if filled(quoted)[0].startswith(line))
            return range(max(start - 2 * doubts, 0), min(end + 2 * doubts, len(old)))
        above = (start == 0, start - 1 not in seen, rows.start - start)
        below = (end == len(old), end not in seen, end - rows.stop)
        start, end = (start - 1, end) if above <= below else (start, end + 1)
        known[start:end] = old[start:end]
    return range(start, end)


def between(old: list[str], new: list[str], seen: set[int], doubted: Counter[str]) -> list[Hunk]:
    """The hunks do not overlap, since all are copied from `old`. Their rows are `seen` ones where those will do."""
    opcodes = difflib.SequenceMatcher(None, old, new, False).get_opcodes()
    changes = [Hunk(range(a, b), range(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]
    groups: list[tuple[range, Hunk, Hunk]] = []
    for last in changes:
        rows, first = with_context(old, last.rows, seen, doubted), last
        while groups and rows.start - groups[-1][0].stop <= LONGEST_GAP:
            earlier, first, _ = groups.pop()
            rows = range(min(earlier.start, rows.start), max(earlier.stop, rows.stop))
        groups.append((rows, first, last))
    hunks = []
    for rows, first, last in groups:
        before, after = first.rows.start - rows.start, rows.stop - last.rows.stop
        hunks.append(Hunk(rows, range(first.new_rows.start - before, last.new_rows.stop + after)))
    return hunks
