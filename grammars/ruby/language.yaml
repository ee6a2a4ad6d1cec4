title: Ruby
parser: tree_sitter_ruby::LANGUAGE
extensions: [rb, rake]
interpreters: [ruby]
indent: "  "
comment: "# {}"
strings: [string, heredoc_body]
heredocs: [heredoc_body]
assignments: [assignment, operator_assignment]
# `private def open`
wrappers: [argument_list, call]
prefixes: [identifier]
imports_hide_names: true
imports:
  - {node: call, matching: '^require(_relative)?\b'}
definitions:
  - {node: class, kind: class}
  - {node: module, kind: class}
  - {node: method, kind: function}
  - {node: singleton_method, kind: function}
  - {node: assignment, kind: constant, name: left/=constant, body: right}
