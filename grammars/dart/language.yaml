title: Dart
parser: tree_sitter_dart::LANGUAGE
extensions: [dart]
indent: "  "
strings: [string_literal]
wrappers: [member_declaration]
attributes: [annotation]
imports:
  - {node: import_or_export, serves_all: true}
preamble:
  - {node: library_name}
  - {node: part_of_directive}
implicit_receiver: true
skip_mark: '\bskip: |@Skip\b|// *ignore(?:_for_file)?:'
definitions:
  - {node: class_declaration, kind: class}
  - {node: mixin_declaration, kind: class}
  - {node: extension_declaration, kind: class}
  - {node: extension_type_declaration, kind: class}
  - {node: enum_declaration, kind: enum}
  - {node: type_alias, kind: type, name: type_identifier}
  - {node: function_declaration, kind: function, name: signature/name, params: signature/formal_parameter_list}
  - {node: getter_declaration, kind: function, name: signature/name}
  - {node: setter_declaration, kind: function, name: signature/name, params: signature/formal_parameter_list}
  - {node: local_function_declaration, kind: function, name: function_signature/name, body: function_body}
  - {node: method_declaration, kind: method, name: "signature/0/=constructor_signature,factory_constructor_signature/-2|signature/0/name|signature/0/operator", params: signature/0/formal_parameter_list}
  - {node: declaration, kind: prototype, name: function_signature/name|getter_signature/name}
  - {node: declaration, kind: constructor, name: 0/-2, if: 0/formal_parameter_list, params: 0/formal_parameter_list}
  - node: declaration
    kind: field
    name: &declared initialized_identifier_list/initialized_identifier/name|static_final_declaration_list/static_final_declaration/name
  - {node: top_level_variable_declaration, kind: variable, name: *declared}
