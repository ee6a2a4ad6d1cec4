title: YAML
parser: tree_sitter_yaml::LANGUAGE
extensions: [yaml, yml]
comment: "# {}"
is_document: true
free_form_names: true
dotted_names: true
is_exact: true
unique_keys: true
anchors: [anchor_name, alias_name]
lists: [flow_mapping]
# The tags of Helm, Jinja and ERB.
blanks:
  - {matching: '^[ \t]*(\{\{.*\}\}|\{%.*%\}|<%.*%>)[ \t]*$'}
  - {matching: '(?s)(\{%.*?%\}|\{#.*?#\})'}
  - {matching: '(?s)(\{\{.*?\}\}|<%.*?%>)', fill: _}
definitions:
  - {node: block_mapping_pair, kind: key, name: key, body: value}
  - {node: flow_pair, kind: key, name: key, body: value}
  - {node: block_sequence_item, kind: item, called: item, body: "0", if: 0/block_mapping|0/flow_mapping}
