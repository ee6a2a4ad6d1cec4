title: Bash
parser: tree_sitter_bash::LANGUAGE
extensions: [sh, bash]
interpreters: [sh, bash]
indent: "  "
comment: "# {}"
strings: [string, raw_string, ansi_c_string, heredoc_redirect]
unindented: [heredoc_end]
assignments: [variable_assignment]
wrappers: [declaration_command, redirected_statement]
imports:
  - {node: command, matching: '^(source|\.)\s'}
preamble:
  - {node: comment, matching: '^#!'}
  - {node: command, matching: '^set\s'}
identifiers: [word, variable_name]
checker: bash -n {}
skip_mark: '^\s*skip\b|# *shellcheck +disable'
definitions:
  - {node: function_definition, kind: function}
  - {node: variable_assignment, kind: variable, body: value, if: "^/=program,declaration_command"}
