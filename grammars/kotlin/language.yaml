title: Kotlin
parser: tree_sitter_kotlin_ng::LANGUAGE
extensions: [kt, kts]
strings: [multiline_string_literal, string_literal]
# At the top level, the grammar reads `@Deprecated("x")` as an expression of its own.
attributes: [annotation, annotated_expression]
values: [value_arguments, property_delegate, getter, setter]
imports:
  - {node: import}
preamble:
  - {node: package_header}
  - {node: file_annotation}
bindings:
  - {node: import, name: identifier|qualified_identifier, original: qualified_identifier, module: qualified_identifier}
header: [package_header]
folder_shares_names: true
implicit_receiver: true
has_overloads: true
test_marks: ["@Test"]
skip_mark: '@(?:\w+\.)*(?:Disabled\w*|Ignore|Suppress)\b|\bassume(?:True|False|That)\('
definitions:
  - {node: class_declaration, kind: class, body: class_body|enum_class_body}
  - {node: object_declaration, kind: class, body: class_body}
  - {node: companion_object, kind: namespace, called: Companion, body: class_body}
  - {node: function_declaration, kind: function, params: function_value_parameters, body: function_body}
  - {node: secondary_constructor, kind: constructor, called: constructor, params: function_value_parameters, body: block}
  - {node: anonymous_initializer, kind: constructor, called: init, body: block}
  - {node: property_declaration, kind: property, name: variable_declaration/identifier, if: "^/=source_file,class_body,enum_class_body"}
  - {node: type_alias, kind: type, name: type}
