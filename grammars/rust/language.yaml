title: Rust
parser: tree_sitter_rust::LANGUAGE
extensions: [rs]
strings: [string_literal, raw_string_literal]
attributes: [attribute_item]
receivers: [self, Self]
imports_hide_names: true
imports:
  - {node: use_declaration}
  - {node: extern_crate_declaration}
preamble:
  - {node: inner_attribute_item}
  - {node: line_comment, if: inner}
  - {node: block_comment, if: inner}
definitions:
  - {node: function_item, kind: function}
  - {node: function_signature_item, kind: prototype}
  - {node: impl_item, kind: impl, name: type/..type_identifier|type}
  - {node: struct_item, kind: struct}
  - {node: union_item, kind: struct}
  - {node: enum_item, kind: enum}
  - {node: trait_item, kind: interface}
  - {node: type_item, kind: type}
  - {node: mod_item, kind: namespace, if: body}
  - {node: const_item, kind: constant, body: value}
  - {node: static_item, kind: variable, body: value}
  - {node: macro_definition, kind: macro, body: macro_rule}
