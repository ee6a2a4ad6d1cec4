title: C
parser: tree_sitter_c::LANGUAGE
extensions: [c]
shared_extensions: [h]
strings: [string_literal, raw_string_literal]
attributes: [attribute_declaration]
defines_before_use: true
imports:
  - {node: preproc_include, serves_all: true}
preamble:
  - {node: preproc_call}
# A condition may stand anywhere, and each of its arms may open the same block.
blanks:
  - {matching: '(?s)^[ \t]*(#[ \t]*(?:else|elif).*?)^[ \t]*#[ \t]*endif', if_unbalanced: true}
  - {matching: '^[ \t]*(#[ \t]*(?:if|else|elif|endif)(?:.*\\\r?\n)*.*)'}
checker: cc -fsyntax-only -w {}
skip_mark: '\bGTEST_SKIP\b|\bDISABLED_\w+|\bTEST_IGNORE|\bSKIP\(|NOLINT|#pragma \w+ diagnostic ignored'
definitions:
  - node: function_definition
    kind: function
    name: &declared declarator/..qualified_identifier,identifier,field_identifier,destructor_name,operator_name,operator_cast
    params: &parameters declarator/..parameter_list
  - {node: declaration, kind: variable, name: *declared, if: declarator/=init_declarator, body: declarator/value}
  - {node: declaration, kind: prototype, name: *declared, if: *parameters, params: *parameters}
  - {node: declaration, kind: variable, name: *declared}
  - {node: type_definition, kind: type, name: declarator/..type_identifier}
  - {node: struct_specifier, kind: struct, if: body}
  - {node: union_specifier, kind: struct, if: body}
  - {node: enum_specifier, kind: enum, if: body}
  - {node: preproc_function_def, kind: macro, body: value}
  - {node: preproc_def, kind: constant, body: value}
