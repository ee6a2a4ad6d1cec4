title: HTML
parser: tree_sitter_html::LANGUAGE
extensions: [html, htm]
indent: "  "
comment: "<!-- {} -->"
errors: [erroneous_end_tag]
