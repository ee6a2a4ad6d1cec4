title: Java
parser: tree_sitter_java::LANGUAGE
extensions: [java]
strings: [string_literal]
attributes: [annotation, marker_annotation]
members_only: true
spelled_breaks: [u000a, u000d]
imports:
  - {node: import_declaration}
preamble:
  - {node: package_declaration}
bindings:
  - {node: import_declaration, if: asterisk, is_wildcard: true}
  - {node: scoped_identifier, name: name, module: scope}
header: [package_declaration]
folder_shares_names: true
implicit_receiver: true
has_overloads: true
test_marks: ["@Test"]
checker: javac -proc:none -XDshould-stop.ifError=PARSE -XDshould-stop.ifNoError=PARSE {}
skip_mark: '@(?:\w+\.)*(?:Disabled\w*|Ignore|SuppressWarnings)\b|\bassume(?:True|False|That)\(|enabled *= *false'
definitions:
  - {node: class_declaration, kind: class}
  - {node: record_declaration, kind: class}
  - {node: interface_declaration, kind: interface}
  - {node: annotation_type_declaration, kind: interface}
  - {node: enum_declaration, kind: enum}
  - {node: method_declaration, kind: method}
  - {node: constructor_declaration, kind: constructor}
  - {node: compact_constructor_declaration, kind: constructor}
  - {node: field_declaration, kind: field, name: declarator/name, body: declarator/value}
  - {node: constant_declaration, kind: constant, name: declarator/name, body: declarator/value}
