title: JSON
parser: tree_sitter_json::LANGUAGE
extensions: [json, jsonc]
indent: "  "
comments_need_precedent: true
