title: Lua
parser: tree_sitter_lua::LANGUAGE
extensions: [lua]
interpreters: [lua]
indent: "  "
comment: "-- {}"
strings: [string]
assignments: [assignment_statement]
wrappers: [variable_declaration]
lists: [table_constructor]
defines_before_use: true
imports:
  - {node: variable_declaration, matching: '^local\s[^=]*=\s*require\s*\(?[^(),]*\)?(?:\.\w+)*$'}
  - {node: function_call, matching: '^require\b\s*\(?[^(),]*\)?$'}
preamble:
  - {node: hash_bang_line}
bindings:
  - {node: identifier, if: ^/=variable_list, module: ^/^/..string}
constructors: [new]
own_object: [self]
arguments_are_optional: true
checker: luac -p {}
skip_mark: '\bpending\(|luacheck: *ignore|@diagnostic +disable'
definitions:
  - {node: function_declaration, kind: function}
  - node: assignment_statement
    kind: function
    name: variable_list/name
    if: expression_list/value/=function_definition
    params: expression_list/value/parameters
    body: expression_list/value/body
  - {node: assignment_statement, kind: variable, name: variable_list/name, body: expression_list, if: ^/=chunk|^/=variable_declaration/^/=chunk}
  - {node: field, kind: method, if: value/=function_definition, params: value/parameters, body: value/body}
