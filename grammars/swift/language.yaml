title: Swift
parser: tree_sitter_swift::LANGUAGE
extensions: [swift]
strings: [multi_line_string_literal, raw_string_literal, line_string_literal]
attributes: [attribute]
imports:
  - {node: import_declaration, serves_all: true}
folder_shares_names: true
implicit_receiver: true
has_overloads: true
own_object: [self, Self, super]
skip_mark: '\bXCTSkip\w*\(|\.disabled\("|\bXCTExpectFailure\b|swiftlint:disable'
definitions:
  - {node: class_declaration, kind: impl, if: declaration_kind/=extension}
  - {node: class_declaration, kind: class}
  - {node: protocol_declaration, kind: interface}
  - {node: function_declaration, kind: function, params: ., param: parameter}
  - {node: protocol_function_declaration, kind: prototype, params: ., param: parameter}
  - {node: init_declaration, kind: constructor, called: init, params: ., param: parameter}
  - {node: deinit_declaration, kind: method, called: deinit}
  - {node: subscript_declaration, kind: method, called: subscript, params: ., param: parameter, body: computed_property}
  - {node: property_declaration, kind: property, body: computed_value|value, if: "^/=source_file,class_body,enum_class_body"}
  - {node: typealias_declaration, kind: type}
