title: JSON
parser: tree_sitter_json::LANGUAGE
extensions: [json, jsonc]
indent: "  "
is_document: true
free_form_names: true
dotted_names: true
is_exact: true
single_value: true
unique_keys: true
comments_need_precedent: true
lists: [object, array]
# A comma after the last member, which only a file that is no strict JSON may have.
blanks:
  - {matching: '(,)(?:\s|//.*)*[}\]]'}
definitions:
  - {node: pair, kind: key, name: key, body: value}
  - {node: object, kind: item, called: item, body: ., if: ^/=array}
