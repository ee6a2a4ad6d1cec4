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
  - {node: call, matching: '^require(_relative)?\b\s*\(?[^(){}]*\)?$'}
identifiers: [constant]
constructors: [initialize]
own_object: [self]
implicit_receiver: true
section_labels: [public, protected, private]
checker: ruby -c {}
skip_mark: '^\s*(?:skip|pending|xit|xdescribe|xcontext)\b|\bskip: |rubocop:disable'
definitions:
  - {node: class, kind: class}
  - {node: module, kind: class}
  - {node: method, kind: function}
  - {node: singleton_method, kind: function}
  - {node: assignment, kind: constant, name: left/=constant, body: right}
  # Calls with a block: RSpec's examples, routes and tasks.
  - {node: call, kind: suite, matching: '^(RSpec\.)?(describe|context|feature|shared_examples|namespace)\b', if: block, name: method, label: arguments/0, body: block}
  - {node: call, kind: call, matching: '^[a-z_!]+[ ({]', if: "^/=program,body_statement", name: method, label: arguments/0, body: block, needs_body: true}
