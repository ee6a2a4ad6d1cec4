title: Jupyter notebook
parser: tree_sitter_python::LANGUAGE
extensions: [ipynb]
extends: python
fence_tag: python
is_notebook: true
# Magic and shell commands.
blanks:
  - {matching: '^[ \t]*(?:\w+ = )?([%!].*)', fill: _}
regions:
  - {kind: cell, is_heading: true, called: "cell ", matching: '^# %% \[(?<name>\w*)\].*'}
