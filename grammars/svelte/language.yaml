title: Svelte
parser: tree_sitter_typescript::LANGUAGE_TYPESCRIPT
extensions: [svelte]
extends: typescript
regions:
  - {matching: '(?s)^<!--.*?-->'}
  - kind: namespace
    holds: own
    matching: |-
      (?s)^[ \t]?<(?<name>script)(?:\s(?:"[^"]*"|[^>"])*)?>(?<body>.*?)</script>
  - {kind: section, holds: scss, matching: '(?s)^[ \t]?<(?<name>style)(?:\s[^>]*)?>(?<body>.*?)</style>'}
  - kind: section
    called: template
    is_rest: true
    holds: html
    matching: '^[<{]'
    blanks: [{matching: '(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})', fill: _}]
