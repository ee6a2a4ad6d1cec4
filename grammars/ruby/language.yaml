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
imports:
  - {node: call, matching: '^require(_relative)?\b'}
identifiers: [constant]
constructors: [initialize]
own_object: [self]
implicit_receiver: true
section_labels: [public, protected, private]
definitions:
  - {node: class, kind: class}
  - {node: module, kind: class}
  - {node: method, kind: function}
  - {node: singleton_method, kind: function}
  - {node: assignment, kind: constant, name: left/=constant, body: right}
