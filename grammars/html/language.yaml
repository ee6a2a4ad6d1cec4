title: HTML
parser: tree_sitter_html::LANGUAGE
extensions: [html, htm]
indent: "  "
comment: "<!-- {} -->"
errors: [erroneous_end_tag]
is_document: true
free_form_names: true
dotted_names: true
# The tags of Jinja, Handlebars and ERB.
blanks:
  - {matching: '^[ \t]*(\{\{.*\}\}|\{%.*%\}|<%.*%>)[ \t]*$'}
  - {matching: '(?s)(\{%.*?%\}|\{#.*?#\})'}
  - {matching: '(?s)(\{\{.*?\}\}|<%.*?%>)', fill: _}
definitions:
  - {node: element, kind: element, name: 0/tag_name, key: &key '\s(?:id|name)="([^"\[\]{}]+)"'}
  - {node: script_element, kind: element, name: 0/tag_name, key: *key}
  - {node: style_element, kind: element, name: 0/tag_name, key: *key}
