title: CSS
parser: tree_sitter_css::LANGUAGE
extensions: [css]
indent: "  "
comment: "/* {} */"
free_form_names: true
errors: [js_comment]
imports:
  - {node: import_statement}
preamble:
  - {node: charset_statement}
definitions:
  - {node: rule_set, kind: rule, name: selectors, body: block}
  - {node: media_statement, kind: namespace, named_by_header: true, body: block}
  - {node: supports_statement, kind: namespace, named_by_header: true, body: block}
  - {node: keyframes_statement, kind: rule, named_by_header: true, body: keyframe_block_list}
  - {node: at_rule, kind: rule, named_by_header: true, body: block}
