title: Go
parser: tree_sitter_go::LANGUAGE
extensions: [go]
indent: "\t"
strings: [raw_string_literal, interpreted_string_literal]
wrappers: [type_declaration, const_declaration, var_declaration, var_spec_list]
import_form: import {}
imports:
  - {node: import_spec}
preamble:
  - {node: package_clause}
  - {node: import_declaration}
bindings:
  - {node: import_spec, name: name|path, module: path}
header: [package_clause]
folder_shares_names: true
unused_imports_fail: true
underscore_is_no_name: true
builtins_are_all: true
builtins: >-
  any append bool byte cap clear close complex copy delete error float32 float64 imag int int16 int32 int64 int8 len
  make max min new panic print println real recover rune string uint uint16 uint32 uint64 uint8 uintptr
checker: gofmt -e {}
skip_mark: '\b[tbs]\.Skip(?:f|Now)?\(|//go:build ignore|// ?nolint|//lint:ignore'
definitions:
  - {node: function_declaration, kind: function}
  - {node: method_declaration, kind: method, owner: receiver/..type_identifier}
  - {node: type_spec, kind: struct, if: type/=struct_type, body: type/field_declaration_list}
  - {node: type_spec, kind: type}
  - {node: type_alias, kind: type}
  - {node: const_spec, kind: constant, body: value}
  - {node: var_spec, kind: variable, body: value}
