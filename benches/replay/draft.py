"""What the oracle would write for one file, given the rows of it that it has been shown."""

import difflib
import re
from collections import Counter

import hunks
from commit import CALLABLE, Change, Side

TYPES = {"class", "struct", "enum", "interface", "trait", "type"}
OPENS_TYPE = re.compile(r"(?:[\w()]+ )*(?:class|impl|trait|interface)\b.*[{:]$")
# A function that keeps less than this share of its lines is written anew.
LEAST_KEPT = 0.5


def is_indented(side: Side, name: str) -> bool:
    return side.lines[side.spans[name][0]][:1].isspace()


def header(side: Side, name: str) -> str | None:
    """The line that opens the top-level type of which this is a direct member."""
    start = side.spans[name][0]
    margin = len(side.lines[start]) - len(side.lines[start].lstrip())
    outer = next((line for line in reversed(side.lines[:start]) if line[:margin].strip()), "")
    return outer if OPENS_TYPE.match(outer) else None


class Draft:
    """New and mostly rewritten definitions are written whole, and removed ones named. The rest is old and new lines."""

    def __init__(self, change: Change, seen: set[int], doubted: Counter[str], only_lines: bool) -> None:
        self.change, self.seen = change, seen
        old, new = change.old, change.new
        successors = {name: change.successor(name) for name in change.removed}
        added = [name for name in change.added if name not in successors.values()]
        rewritten = [name for name in change.changed if self.is_rewritten(name)]
        self.whole = [name for name in added + rewritten if not only_lines and self.stands_alone(new, name)]
        gone = [name for name, successor in successors.items() if not successor]
        self.removed = [name for name in gone if not only_lines and self.stands_alone(old, name)]
        self.rest = self.without_definitions()
        self.hunks = hunks.between(old.lines, self.rest, seen, doubted)
        # What a hunk has changed or taken out cannot be removed by name as well.
        quoted = {row for hunk in self.hunks for row in hunk.rows}
        if any(quoted.intersection(range(*old.spans[name])) for name in self.removed):
            self.whole, self.removed, self.rest = [], [], new.lines
            self.hunks = hunks.between(old.lines, self.rest, seen, doubted)

    def is_rewritten(self, name: str) -> bool:
        before, after = (hunks.filled(side.source(name).split("\n")) for side in (self.change.old, self.change.new))
        likeness = difflib.SequenceMatcher(None, before, after, False).ratio()
        return self.change.old.kinds[name] in CALLABLE and likeness < LEAST_KEPT

    def stands_alone(self, side: Side, name: str) -> bool:
        """Whether its name and its type say where it belongs. Of overloads, and of a variable's place, they do not."""
        is_placed = not is_indented(side, name) or self.change.old.lines.count(header(side, name) or "\0") == 1
        return is_placed and side.kinds[name] in CALLABLE | TYPES and re.fullmatch(r"[\w.:]+", name) is not None

    def without_definitions(self) -> list[str]:
        """The file as the hunks are to leave it: the commit, but for what is written whole or removed by name."""
        old, new = self.change.old, self.change.new
        lines = [[line] for line in new.lines]
        for name in self.whole:
            start, end = new.spans[name]
            while name not in old.spans and start and not new.lines[start - 1].strip():
                start -= 1
            lines[start:end] = [[] for _ in range(start, end)]
            lines[start] = old.lines[slice(*old.spans[name])] if name in old.spans else []
        rest = [line for group in lines for line in group]
        named = {row for name in self.removed for row in range(*old.spans[name])}
        kept: list[str] = []
        for _, a, b, c, d in difflib.SequenceMatcher(None, old.lines, rest, False).get_opcodes():
            rows = {row for row in range(a, b) if old.lines[row].strip()}
            is_named = rows and rows <= named
            kept += old.lines[a:b] if is_named and not hunks.filled(rest[c:d]) else rest[c:d]
        return kept

    def unseen(self) -> list[range]:
        """The stretches that it must be shown before it can write."""
        old, new = self.change.old, self.change.new
        needed = [hunk.rows for hunk in self.hunks]
        needed += [range(*old.spans[name]) for name in self.whole + self.removed if name in old.spans]
        headers = [header(new, name) for name in self.whole if name not in old.spans]
        needed += [range(row, row + 1) for row, line in enumerate(old.lines) if line in headers]
        return [rows for rows in needed if any(old.lines[row].strip() and row not in self.seen for row in rows)]

    def definition(self, name: str) -> str:
        """A member stands inside its type, if the line that opens that was shown."""
        old, new = self.change.old, self.change.new
        opening = header(new, name)
        if opening is None or old.lines.index(opening) not in self.seen:
            return new.source(name)
        closing = ["}"] if opening.endswith("{") else []
        return "\n".join([opening, *new.lines[slice(*new.spans[name])], *closing])

    def blocks(self) -> list[str]:
        changes = "\n".join(hunk.text(self.change.old.lines, self.rest) for hunk in self.hunks)
        codes = [changes, "\n\n".join(self.definition(name) for name in self.whole if not self.is_member(name))]
        codes += [self.definition(name) for name in self.whole if self.is_member(name)]
        return [block(self.change.path, code) for code in codes if code]

    def is_member(self, name: str) -> bool:
        return is_indented(self.change.new, name)

    def commands(self) -> list[str]:
        return [f"remove {self.change.path}:{name}" for name in self.removed]


def block(path: str, code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{path}\n{fence}\n{code}\n{fence}"
