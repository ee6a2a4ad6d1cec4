title: SCSS
parser: tree_sitter_css::LANGUAGE
extensions: [scss]
indent: "  "
free_form_names: true
# With its values and arguments blanked, SCSS reads as nested CSS.
blanks:
  - {always: true, fill: _, matching: '(#\{[^{}]*\})'}
  - {always: true, matching: '[^\s/][ \t]+(//.*)'}
  - {always: true, fill: _, matching: '^[ \t]*\$[\w.-]+[ \t]*:\s*((?:"[^"\n]*"|//.*|[^;])*);'}
  - {always: true, fill: _, matching: '^[ \t]*[\w-]+:\s+((?:"[^"\n]*"|[^;{}])+);'}
  - {always: true, fill: _, matching: '^[ \t}]*@[\w-]+\s+([^;{\s][^;{]*)'}
  - {always: true, matching: '^[ \t}]*@[\w-]+(\([^;{]*)'}
  - {always: true, fill: _, matching: '([$%&])[\w-]'}
imports:
  - {node: import_statement}
  - {node: at_rule, matching: '^@(use|forward)\b'}
  - {node: postcss_statement, matching: '^@(use|forward)\b'}
definitions:
  - {node: rule_set, kind: rule, name: selectors, body: block}
  - {node: declaration, kind: variable, name: property_name, if: ^/=stylesheet, body: "-1"}
  - {node: media_statement, kind: namespace, named_by_header: true, body: block}
  - {node: supports_statement, kind: namespace, named_by_header: true, body: block}
  - {node: keyframes_statement, kind: rule, named_by_header: true, body: keyframe_block_list}
  - {node: at_rule, kind: rule, named_by_header: true, body: block, matching: '^@(mixin|function|font-face)\b'}
