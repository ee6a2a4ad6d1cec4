title: Rust
parser: tree_sitter_rust::LANGUAGE
extensions: [rs]
strings: [string_literal, raw_string_literal]
attributes: [attribute_item]
receivers: [self, Self]
imports:
  - {node: use_declaration}
  - {node: extern_crate_declaration}
preamble:
  - {node: inner_attribute_item}
  - {node: line_comment, if: inner}
  - {node: block_comment, if: inner}
bindings:
  - {node: use_wildcard, is_wildcard: true}
  - {node: use_as_clause, name: alias, original: path, module: path/path|^/^/path}
  - {node: scoped_identifier, if: "^/=use_declaration,use_list", name: name, module: path}
  - {node: identifier, if: ^/=use_list, module: ^/^/path, listed: true}
  - {node: identifier, if: "^/=use_declaration,extern_crate_declaration"}
modules:
  separator: "::"
  index: [mod, lib, main]
  roots: [crate, super, self]
  source_folder: src
  styles:
    - import: use {module}::{name};
      export_prefix: "pub(crate) "
# A trait's import lets code call its methods.
acts_unnamed: '^[A-Z][a-z]'
constructors: [new]
own_object: [self, Self]
trait_keyword: for
test_marks: ["#[test]", "#[tokio::test]"]
builtins_are_all: true
underscore_is_no_name: true
builtins: >-
  align_of align_of_val size_of size_of_val
  Box Clone Default Err From Into IntoIterator Iterator None Ok Option Result Self Some String ToString TryFrom Vec
  alloc bool cfg char core derive drop f32 f64 i128 i16 i32 i64 i8 isize std str u128 u16 u32 u64 u8 usize
checker: rustfmt --edition 2024 < {}
skip_mark: '#!?\[(?:ignore|should_panic|allow\(|expect\(|cfg\((?:any\(\)|false)\))'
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
