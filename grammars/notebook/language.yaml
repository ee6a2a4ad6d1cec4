title: Jupyter notebook
parser: tree_sitter_python::LANGUAGE
extensions: [ipynb]
extends: python
fence_tag: python
is_notebook: true
# Cell magics that run Python, the cells of all others, and line magics and shell commands.
blanks:
  - {matching: '^(%%(?:time|timeit|capture|prun|debug)\b.*)', fill: "#", always: true}
  - {matching: '(?s)^(%%.*?)(?:^# %% \[|\z)', always: true}
  - {matching: '^[ \t]*(?:\w+ = )?([%!].*)', fill: _}
regions:
  - {kind: cell, is_heading: true, called: "cell ", matching: '^# %% \[(?<name>\w*)\].*'}
