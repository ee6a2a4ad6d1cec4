title: YAML
parser: tree_sitter_yaml::LANGUAGE
extensions: [yaml, yml]
indent: "  "
comment: "# {}"
