title: TOML
parser: tree_sitter_toml_ng::LANGUAGE
extensions: [toml]
comment: "# {}"
strings: [string]
