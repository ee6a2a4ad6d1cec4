"""What one commit did to one file, in terms of its definitions, imports and top-level code."""

import difflib
import re
import textwrap
from collections import Counter
from dataclasses import dataclass

IMPORT = re.compile(
    r"^(?:from \S+ import (?:\([^)]*\)|.*)|import \([^)]*\)|import (?:type )?(?:\w+, )?\{[^}]*\}.*|import .*"
    r"|(?:pub )?use [^;]*;|using [\w. =]+;|(?:var|const) .*= require\(.*)$",
    re.MULTILINE,
)
COMMENT = re.compile(r"^\s*(?:#(?![\[!])|//|/\*|\* |\*$|\*/).*$", re.MULTILINE)
CALLABLE = {"function", "method", "constructor", "call"}

# Name, kind, first line and last line, as `inlane symbols` gives them.
Definition = tuple[str, str, int, int]


def squeezed(text: str) -> str:
    return "".join(text.split())


def own_name(name: str) -> str:
    words: list[str] = re.findall(r"\w+", re.split(r"\(|#(?=\d)", name)[0] or name)
    return words[-1] if words else name


def gist(text: str) -> tuple[set[str], Counter[str]]:
    """A file's words without their order, its white space and its comment lines."""
    imported = set(re.findall(r"\w+", " ".join(IMPORT.findall(text))))
    return imported, Counter(re.findall(r"\w+|\S", COMMENT.sub("", IMPORT.sub("", text))))


@dataclass
class Side:
    """A file before or after the commit."""

    text: str
    definitions: list[Definition]

    def __post_init__(self) -> None:
        self.lines = self.text.split("\n")
        self.spans = {name: (first - 1, last) for name, _, first, last in self.definitions}
        self.kinds = {name: kind for name, kind, _, _ in self.definitions}

    def inside(self, name: str, outer: str) -> bool:
        (a, b), (c, d) = self.spans[name], self.spans[outer]
        return (a, b) != (c, d) and c <= a and b <= d

    def outermost(self, names: list[str]) -> list[str]:
        return [name for name in names if not any(self.inside(name, other) for other in names)]

    def source(self, name: str) -> str:
        return textwrap.dedent("\n".join(self.lines[slice(*self.spans[name])]))

    def own_text(self, name: str | None) -> str:
        """Of a class, or with None of the file: what is in none of its members."""
        if name and self.kinds[name] in CALLABLE:
            return squeezed(self.source(name))
        members = [span for other, span in self.spans.items() if name is None or self.inside(other, name)]
        rows = range(*self.spans[name]) if name else range(len(self.lines))
        kept = "\n".join(self.lines[row] for row in rows if not any(a <= row < b for a, b in members))
        return squeezed(COMMENT.sub("", IMPORT.sub("", kept)))


class Change:
    def __init__(self, path: str, old: Side, new: Side) -> None:
        self.path, self.old, self.new = path, old, new
        self.changed = old.outermost([n for n in old.spans if n in new.spans and old.own_text(n) != new.own_text(n)])
        self.added, self.removed = self.only_in(new, old), self.only_in(old, new)
        self.touches_top_level = old.own_text(None) != new.own_text(None)
        opcodes = difflib.SequenceMatcher(None, old.lines, new.lines, False).get_opcodes()
        self.hunks = [(a, b, c, d) for tag, a, b, c, d in opcodes if tag != "equal"]

    def only_in(self, side: Side, other: Side) -> list[str]:
        names = side.outermost([name for name in side.spans if name not in other.spans])
        return [name for name in names if not any(side.inside(name, outer) for outer in self.changed)]

    def places(self) -> int:
        return len(self.changed + self.added + self.removed) + self.touches_top_level

    def changed_characters(self) -> int:
        return sum(len("\n".join(self.new.lines[c:d])) for *_, c, d in self.hunks)

    def successor(self, name: str) -> str | None:
        """What a definition is called afterwards, also where its name or its parameters changed."""
        if name in self.new.spans:
            return name

        def likeness(old: str, new: str) -> float:
            return difflib.SequenceMatcher(None, self.old.source(old).split(), self.new.source(new).split()).ratio()

        fresh = [new for new in self.new.spans if new not in self.old.spans]
        best = max(fresh, key=lambda new: likeness(name, new), default=None)
        gone = [old for old in self.old.spans if old not in self.new.spans]
        is_mutual = best is not None and all(likeness(old, best) <= likeness(name, best) for old in gone)
        return best if best and is_mutual and likeness(name, best) > 0.6 else None
