# Changes that span places, in a small model-written application with a schema and a template.
files:
  schema.sql:
    - |
      CREATE TABLE notes (
          id INTEGER PRIMARY KEY,
          title TEXT NOT NULL,
          body TEXT NOT NULL
      );
  note.html:
    - |
      <article>
        <h1>{title}</h1>
        <p>{body}</p>
      </article>
  notes.py:
    - |
      import json
      import os
      import sqlite3
      from dataclasses import asdict, dataclass
      from pathlib import Path


      @dataclass
      class Note:
          title: str
          body: str


      def connect():
          db = sqlite3.connect(":memory:")
          db.executescript(Path("schema.sql").read_text())
          return db


      def save(db, note):
          cursor = db.execute("INSERT INTO notes (title, body) VALUES (?, ?)", (note.title, note.body))
          return cursor.lastrowid


      def load(db, note_id):
          row = db.execute("SELECT title, body FROM notes WHERE id = ?", (note_id,)).fetchone()
          return Note(*row)


      def render(note):
          return Path("note.html").read_text().format(**asdict(note))


      def shorten(text):
          return text[:20]


      def to_json(note):
          return json.dumps({"title": shorten(note.title)})
  listing.py:
    - |
      from notes import load, shorten


      def count(db):
          return db.execute("SELECT count(*) FROM notes").fetchone()[0]


      def teaser(db, note_id):
          return shorten(load(db, note_id).body)
  tags.py:
    - |
      def normalise(tag):
          """The tag in lower case, without white space at its ends."""
          raise NotImplementedError


      def is_private(tag):
          """Whether the tag starts with an underscore."""
          raise NotImplementedError


      def join(tags):
          """The tags in alphabetical order, parted by a comma and a space."""
          raise NotImplementedError


      def longest(tags):
          """The tag with the most characters."""
          raise NotImplementedError
tasks:
  span-feature:
    task:
      prompt: >-
        Notes get an author, a text field after the body. It must be saved and loaded, so the table needs the column.
        The template shows it in a footer element.
      access: {write: [notes.py, schema.sql, note.html]}
    check: |
      python3 -c '
      from notes import *
      db = connect()
      page = render(load(db, save(db, Note("T", "B", "Ada"))))
      assert "<footer" in page and "Ada" in page and "<p>B</p>" in page'
    solution:
      - [notes.py, "    body: str\n", "    body: str\n    author: str\n"]
      - [notes.py, "body) VALUES (?, ?)\", (note.title, note.body)", "body, author) VALUES (?, ?, ?)\", (note.title, note.body, note.author)"]
      - [notes.py, "body FROM", "body, author FROM"]
      - [schema.sql, "body TEXT NOT NULL", "body TEXT NOT NULL, author TEXT"]
      - [note.html, </p>, "</p><footer>{author}</footer>"]
  span-stubs:
    task:
      prompt: Rien n'est encore écrit dans ce fichier. Implémente chaque fonction selon sa docstring.
      access: {write: [tags.py]}
    check: |
      python3 -c '
      from tags import *
      assert (normalise(" A "), is_private("_a"), is_private("a"), join(["b", "a"]), longest(["b", "aa"])) == ("a", True, False, "a, b", "aa")'
    solution:
      - [tags.py, "ends.\"\"\"", "ends.\"\"\"\n    return tag.strip().lower()"]
      - [tags.py, "underscore.\"\"\"", "underscore.\"\"\"\n    return tag[0] == '_'"]
      - [tags.py, "space.\"\"\"", "space.\"\"\"\n    return ', '.join(sorted(tags))"]
      - [tags.py, "characters.\"\"\"", "characters.\"\"\"\n    return max(tags, key=len)"]
  span-parameter:
    task:
      prompt: >-
        shorten should no longer fix the length at 20. Give it a required second parameter, limit.
        Every caller passes 20, so that nothing behaves differently.
      access: {write: [notes.py, listing.py]}
    check: |
      python3 -c '
      import inspect, listing
      from notes import *
      db, note = connect(), Note("t" * 30, "b" * 30)
      assert shorten("abc", 2) == "ab" and inspect.signature(shorten).parameters["limit"].default is inspect.Parameter.empty
      assert listing.teaser(db, save(db, note)) == "b" * 20 and to_json(note).count("t") == 22'
    solution:
      - [notes.py, "(text):\n    return text[:20]", "(text, limit):\n    return text[:limit]"]
      - [notes.py, "(note.title)}", "(note.title, 20)}"]
      - [listing.py, .body), ".body, 20)"]
  span-imports:
    task:
      prompt: The linter says that os is imported but unused. Get rid of that import, and keep all the others.
      access: {write: [notes.py]}
    check: |
      ! grep -qw os notes.py && python3 -c '
      from notes import *
      db = connect()
      assert to_json(load(db, save(db, Note("T", "B")))) and render(Note("T", "B"))'
    solution: [[notes.py, "import os\n", ""]]
