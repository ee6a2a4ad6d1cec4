title: TSX
parser: tree_sitter_typescript::LANGUAGE_TSX
extensions: [tsx]
extends: typescript
