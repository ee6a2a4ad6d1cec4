"""A stand-in for a model that is never wrong: it knows how a real commit ended.

It is held to what a model could do. It changes only code that the request shows. It picks only from the schema's
choices, and only a part whose name the request shows. It keeps no memory between requests.
"""

import json
import re
import textwrap
import urllib.request
from typing import Any

import hunks
from commit import IMPORT, Change, Side, gist, own_name, squeezed

FENCED = re.compile(r"^(`{3,})[^\n]*\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
Request = dict[str, Any]


def text_of(request: Request) -> str:
    return str(next(message["content"] for message in request["messages"] if message["role"] == "user"))


def choices_of(request: Request) -> tuple[list[str], int]:
    """The choices, and how many may be picked."""
    answer = request["format"]["properties"]["answer"]
    return answer.get("items", answer)["enum"], answer.get("maxItems", 1)


class Oracle:
    def __init__(self, changes: list[Change]) -> None:
        self.changes = changes

    def answer(self, request: Request) -> str:
        text = text_of(request)
        if "format" not in request:
            return f"````\n{self.write(text)}\n````\n"
        choices, most = choices_of(request)
        picks = [choice for choice in self.choose(text, choices) if choice in choices][:most] or choices[:1]
        return json.dumps({"answer": picks if "items" in request["format"]["properties"]["answer"] else picks[0]})

    def write(self, text: str) -> str:
        order = text.strip().split("\n")[-1]
        about = text if order.startswith("Write the updated") else order
        # The task itself may name another file, so only what precedes it counts.
        change = max(self.changes, key=lambda change: (about.rpartition("Task: ")[0] or about).rfind(change.path))
        seen, blocks = squeezed(text), [code for _, code in FENCED.findall(text.rpartition("<<<<<<< OLD")[0] or text)]
        wants_changes = order.endswith("Give only the changes.")
        if re.match(r"Write the new (version of|file) (?!this part)", order):
            return self.as_changes(blocks[-1], change.new.text, []) if wants_changes else change.new.text
        unwritten = [name for name in change.added if not self.is_written(change, name, seen)]
        names: list[str] = []
        parts: list[str] = []
        if order.startswith("Write all the imports"):
            return change.rewrite_imports(blocks[-1])
        if updated := re.match(r"Write the updated `(.*)`", order):
            name = updated[1] if updated[1] in change.new.spans else self.old_name(change, blocks[-1], updated[1])
            names = [successor] if name and (successor := change.successor(name)) else []
            parts = [] if name else blocks[-1:]
        elif "this part of" in order:
            parts = [change.rewrite_lines(blocks[-1])]
        elif "import lines" not in order:
            owner = re.search(r"members to add to (\S+) in", order)
            names = [name for name in unwritten if owner is None or self.owner(change, name) == owner[1]]
        pieces = self.with_what_it_needs(change, names, parts, unwritten)
        if not wants_changes:
            return "\n\n".join(pieces)
        own = "".join([*map(change.new.source, names), *parts])
        return self.as_changes(blocks[-1], own, [piece for piece in pieces if piece != own])

    @staticmethod
    def as_changes(shown: str, wanted: str, additions: list[str]) -> str:
        margin = shown[: len(shown) - len(shown.lstrip(" \t"))]
        wanted = wanted if wanted.startswith(margin) else textwrap.indent(wanted, margin)
        changes = hunks.between(shown, wanted.replace("\r\n", "\n").strip("\n"))
        return "\n".join([*(hunks.block([], [addition]) for addition in additions), *changes])

    @staticmethod
    def old_name(change: Change, shown: str, name: str) -> str | None:
        """An overload's name changes with its neighbours, so its text tells which one is meant."""
        by_text = (old for old in change.old.spans if squeezed(change.old.source(old)) == squeezed(shown))
        return next(by_text, name if name in change.old.spans else None)

    @staticmethod
    def is_written(change: Change, name: str, seen: str) -> bool:
        is_successor = any(change.successor(old) == name for old in change.removed)
        return is_successor or squeezed(change.new.source(name)) in seen and change.new.kinds[name] != "variable"

    @staticmethod
    def owner(change: Change, name: str) -> str | None:
        outer = [other for other in change.new.spans if change.new.inside(name, other) and other in change.old.spans]
        return outer[-1] if outer else None

    def with_what_it_needs(self, change: Change, names: list[str], parts: list[str], unwritten: list[str]) -> list[str]:
        """The definitions, the new ones that they use, and the new imports that any of them use."""
        in_reach = {None, *(self.owner(change, name) for name in names)}
        unwritten = [name for name in unwritten if self.owner(change, name) in in_reach]
        for _ in unwritten:
            text = "\n".join([*map(change.new.source, names), *parts])
            fresh = [name for name in unwritten if name not in names and change.new.source(name).strip() not in text]
            names = names + [name for name in fresh if re.search(rf"(?<![.\w]){own_name(name)}\b", text)]
        body = [*map(change.new.source, sorted(change.new.outermost(names), key=change.new.spans.__getitem__)), *parts]
        old_words, used = gist(change.old.text)[0], set(re.findall(r"\w+", "".join(body)))
        imports = [line for line in change.imports if not body or (gist(line)[0] - old_words) & used]
        return list(filter(None, ["\n".join(imports), *body]))

    def choose(self, text: str, choices: list[str]) -> list[str]:
        question = text.strip().split("\n")[-1]
        if "What does it ask for" in question:
            return [choice for choice in choices[1:] if self.is_asked_for(choice)]
        if renamed := re.match(r"What is the new name for `(.*?)`", question):
            names = [own_name(c.successor(renamed[1]) or "") for c in self.changes if renamed[1] in c.old.spans]
            return [name for name in names if name in choices] or choices[-1:]
        if moved := re.match(r"To which file does `(.*?)` move", question):
            return [change.path for change in self.changes if moved[1] in change.added]
        if question.startswith(("After the changes", "Which other parts")):
            # Its plan named all that it knew of, and it has no memory of what became of that.
            return ["nothing"]
        return [label for change in self.changes for label in self.plan(change, text, choices)]

    def plan(self, change: Change, text: str, choices: list[str]) -> list[str]:
        def label(name: str, verb: str = "") -> list[str]:
            is_shown = re.search(rf"(?<!\w){re.escape(own_name(name))}(?!\w)", text)
            spellings = [f"{verb}{name} in {change.path}", f"{verb}{name}"]
            return [spelling for spelling in spellings if spelling in choices and is_shown][:1]

        def edit(name: str) -> list[str]:
            """A part that has no choice of its own is reached through one around it."""
            outer = [other for other in change.old.spans if change.old.inside(name, other)]
            return next(filter(None, map(label, [name, *reversed(outer)])), [f"all of {change.path}"])

        new = label("a new definition")
        imports = [choice for choice in (f"the imports of {change.path}", "the imports") if choice in choices][:1]
        picks = [pick for name in change.changed for pick in edit(name)]
        for name in change.removed:
            successor, moved = change.successor(name), any(name in c.added for c in self.changes if c is not change)
            if successor and own_name(successor) == own_name(name):
                picks += edit(name)
            elif successor:
                picks += label(name, "rename ") + edit(name)
            else:
                picks += label(name, "move " if moved else "remove ") or [f"all of {change.path}"]
        for name in change.added:
            is_moved = any(name in other.removed for other in self.changes if other is not change)
            if not is_moved and not any(change.successor(old) == name for old in change.removed):
                owner = self.owner(change, name)
                picks += (label(owner, "a new member of ") if owner else []) or new or [f"all of {change.path}"]
        picks += imports if change.touches_imports else []
        return list(dict.fromkeys(picks + self.top_level(change, choices)))

    @staticmethod
    def top_level(change: Change, choices: list[str]) -> list[str]:
        """The stretches of top-level code that start last before each changed line that is in no definition."""
        if not change.touches_top_level:
            return []
        old = change.old
        starts: dict[int, str] = {}
        for choice in (choice for choice in choices if choice.startswith("top-level code: ")):
            words = squeezed(choice.removeprefix("top-level code: ").removesuffix(f" in {change.path}")).rstrip("…")
            rows = (row for row, line in enumerate(old.lines) if line.strip() and words.startswith(squeezed(line)[:20]))
            starts |= {row: choice for row in rows if squeezed("".join(old.lines[row : row + 20])).startswith(words)}

        def is_loose(side: Side, start: int, end: int) -> bool:
            rows = [row for row in range(start, end) if not any(a <= row < b for a, b in side.spans.values())]
            return bool(gist("\n".join(side.lines[row] for row in rows))[1])

        loose = [a for a, b, c, d in change.hunks if is_loose(old, a, b) or is_loose(change.new, c, d)]
        before = [max((start for start in starts if start <= row), default=None) for row in loose]
        return [f"all of {change.path}" if start is None else starts[start] for start in before]

    def is_asked_for(self, action: str) -> bool:
        """Whether the commit did what a confirming question lists."""
        return any(self.did(change, action) for change in self.changes)

    @staticmethod
    def did(change: Change, action: str) -> bool:
        old, new = change.old, change.new
        action = action.replace(f" in {change.path}", "")
        if found := re.fullmatch(r"rename (.*) to (\w+)", action):
            return found[1] in old.spans and own_name(change.successor(found[1]) or "") == found[2]
        if found := re.fullmatch(r"remove the import of (.*)|remove ((?:import|from|use|var|const) .*)", action):
            return not set(re.findall(r"\w+", found[1] or found[2])) <= gist(new.text)[0] | {"import"}
        if found := re.fullmatch(r"remove the documentation of (.*)", action):
            return found[1] in change.changed
        if found := re.fullmatch(r"take the line `(.*)` out of .*|remove the code (.*?)…?|remove (.*) from .*", action):
            line = squeezed(found[1] or found[2] or found[3])
            return squeezed(new.text).count(line) < squeezed(IMPORT.sub("", old.text)).count(line)
        if found := re.fullmatch(r"(?:remove|move) (.*?)(?: to \S+)?", action):
            return found[1] in old.spans and found[1] not in new.spans
        return action.startswith(("change the signature", "edit ", "rewrite "))


class ChoosingModel(Oracle):
    """A real model answers every question that has a schema. The oracle only writes the code."""

    def __init__(self, changes: list[Change], model: str, ollama: str) -> None:
        super().__init__(changes)
        self.model, self.ollama = model, ollama

    def answer(self, request: Request) -> str:
        if "format" not in request:
            return super().answer(request)
        options = {"seed": 1} | request["options"] | {"num_ctx": 8192}
        body = json.dumps(request | {"model": self.model, "options": options}).encode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        said = ""
        with direct.open(f"{self.ollama}/api/chat", body) as answer:
            for line in answer:
                said += json.loads(line)["message"]["content"]
                # inlane stops reading at the first repeat too.
                picks = re.findall(r'"(?:[^"\\]|\\.)*"', said)
                if len(set(picks)) < len(picks):
                    break
        return said
