"""A stand-in for a model that is never wrong: it knows how a real commit ended.

It is held to what a model could do. It changes only code that the conversation has shown it, and looks up the rest
first. It judges whether old lines are there only once by what it has seen, and quotes more when it is told otherwise.
"""

import json
import re
from collections import Counter

from commit import COMMENT, IMPORT, Change, gist, own_name, squeezed
from draft import Draft
from server import Request

HEADED_BLOCK = re.compile(r"^(.*)\n(`{3,})[^\n]*\n((?s:.*?))\n\2$", re.MULTILINE)
SENT_BACK = "Nothing of your reply was written"
# In lines: what is looked up around a change, and the longest definition that is asked for by its name.
MARGIN = 5
LONGEST_BY_NAME = 150


def choices_of(request: Request) -> list[str]:
    answer = request["format"]["properties"]["answer"]
    return list(answer.get("items", answer)["enum"])


def rows_shown(change: Change, messages: list[str]) -> set[int]:
    """The rows of the old file that stand in a block under its path. An excerpt counts where its place is plain."""
    have, seen = [line.strip() for line in change.old.lines], set[int]()
    for heading, _, code in (found for message in messages for found in HEADED_BLOCK.findall(message)):
        where = re.search(rf"(?:^|^This is |^`?(.*?)`? in ){re.escape(change.path)}:(?:(\d+)-(\d+))?$", heading)
        if where is None:
            continue
        first, last = (int(where[2]) - 1, int(where[3])) if where[2] else change.old.spans.get(where[1], (0, len(have)))
        lines = "\n".join(line.strip() for line in code.split("\n"))
        for pieces in ([lines], re.split(r"^\.\.\.$", lines, flags=re.MULTILINE)):
            for wanted in (piece.strip("\n").split("\n") for piece in pieces):
                starts = [row for row in range(first, last) if have[row : row + len(wanted)] == wanted]
                seen.update(range(starts[0], starts[0] + len(wanted)) if len(starts) == 1 else ())
    return seen


class Oracle:
    """For one run."""

    def __init__(self, changes: list[Change]) -> None:
        self.changes = changes
        self.asked: set[str] = set()
        # The first lines of hunks that inlane found more than once.
        self.doubted: Counter[str] = Counter()
        self.only_lines = False
        self.has_written = False
        self.sent_back = 0

    def answer(self, request: Request) -> str:
        if "format" in request:
            return json.dumps({"answer": self.choose(choices_of(request))})
        messages = [message["content"] for message in request["messages"] if message["role"] == "user"]
        if SENT_BACK in messages[-1]:
            ambiguous = re.findall(r"^`(.*?)…?` is there more than once", messages[-1])
            self.doubted.update(ambiguous)
            self.only_lines |= not ambiguous
            self.has_written, self.sent_back = False, self.sent_back + 1
        return "done" if self.has_written else self.write(messages)

    def write(self, messages: list[str]) -> str:
        drafts = [Draft(it, rows_shown(it, messages), self.doubted, self.only_lines) for it in self.changes]
        look_ups = [self.look_up(draft.change, rows, messages) for draft in drafts for rows in draft.unseen()]
        if look_ups:
            fresh = [command for command in dict.fromkeys(look_ups) if command not in self.asked]
            self.asked.update(fresh)
            return "\n".join(fresh) or f"cannot: `{look_ups[0]}` did not give me that code"
        self.has_written = True
        blocks = [block for draft in drafts for block in draft.blocks()]
        return "\n\n".join([*blocks, *(command for draft in drafts for command in draft.commands()), "done"])

    def look_up(self, change: Change, rows: range, messages: list[str]) -> str:
        """By the name of the definition around the rows, if a message has that name. Failing that, by lines."""
        old = change.old
        around = [(b - a, name) for name, (a, b) in old.spans.items() if a <= rows.start and rows.stop <= b]
        length, name = min(around, default=(0, ""))
        is_known = any(re.search(rf"\b{re.escape(own_name(name))}\b", message) for message in messages)
        if name and is_known and length <= LONGEST_BY_NAME and f"show {name}" not in self.asked:
            return f"show {name}"
        return f"show {change.path}:{max(rows.start + 1 - MARGIN, 1)}-{min(rows.stop + MARGIN, len(old.lines))}"

    def choose(self, choices: list[str]) -> str | list[str]:
        if choices == ["nothing", "more"]:
            return "nothing" if self.has_written else "more"
        return [effect for effect in choices[1:] if any(did(change, effect) for change in self.changes)] or ["none"]


def did(change: Change, effect: str) -> bool:
    """Whether the commit did what a question lists."""
    old, new = change.old, change.new
    effect = effect.removesuffix(f" in {change.path}")
    if effect.startswith("remove the second of the lines"):
        return False
    if effect.startswith(("change how ", "put a comment ", "replace this text ", "remove or escape ", "remove most ")):
        # These ask whether the reply is meant as it is written.
        return True
    if found := re.fullmatch(r"rename (.*) to (\w+)", effect):
        return found[1] in old.spans and own_name(change.successor(found[1]) or "") == found[2]
    if found := re.fullmatch(r"remove the import of (.*)", effect):
        words = set(re.findall(r"\w+", found[1])) - {"import"}
        return bool(words & (gist(old.text)[0] - gist(new.text)[0]))
    if found := re.fullmatch(r"remove the documentation of (.*)", effect):
        source = new.source(found[1]) if found[1] in change.changed else None
        return source is not None and not COMMENT.match(source) and '"""' not in source
    if found := re.fullmatch(r"remove the code (.*?)…?|remove (.*) from .*", effect):
        code = squeezed(found[1] or found[2])
        return squeezed(new.text).count(code) < squeezed(IMPORT.sub("", old.text)).count(code)
    name = effect.removeprefix("remove ")
    return name in old.spans and name not in new.spans
