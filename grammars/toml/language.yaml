title: TOML
parser: tree_sitter_toml_ng::LANGUAGE
extensions: [toml]
comment: "# {}"
strings: [string]
is_document: true
free_form_names: true
dotted_names: true
is_exact: true
unique_keys: true
lists: [inline_table]
definitions:
  - {node: pair, kind: key, name: "0", body: "-1"}
  - {node: table, kind: section, name: "0"}
  - {node: table_array_element, kind: element, name: "0"}
