title: HTML
parser: tree_sitter_html::LANGUAGE
extensions: [html, htm]
indent: "  "
comment: "<!-- {} -->"
errors: [erroneous_end_tag]
unclosed_tags: >-
  area base br col embed hr img input link meta param source track wbr
  body caption colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr
is_document: true
free_form_names: true
dotted_names: true
# The conditions of Angular, and the tags of Jinja, Handlebars and ERB.
blanks:
  - {matching: '(@\w+(?: if)? *\(.*\)) *\{', fill: _}
  - {matching: '^[ \t]*(\{\{.*\}\}|\{%.*%\}|<%.*%>)[ \t]*$'}
  - {matching: '(?s)(\{%.*?%\}|\{#.*?#\})'}
  - {matching: '(?s)(\{\{.*?\}\}|<%.*?%>)', fill: _}
definitions:
  - {node: element, kind: element, name: 0/tag_name, key: &key '\s(?:id|name)="([^"\[\]{}]+)"'}
  - {node: script_element, kind: element, name: 0/tag_name, key: *key}
  - {node: style_element, kind: element, name: 0/tag_name, key: *key}
