title: Vue
parser: tree_sitter_typescript::LANGUAGE_TYPESCRIPT
extensions: [vue]
extends: typescript
regions:
  - {matching: '(?s)^<!--.*?-->'}
  - kind: namespace
    holds: own
    matching: |-
      (?s)^[ \t]?<(?<name>script)(?:\s(?:"[^"]*"|[^>"])*)?>(?<body>.*?)</script>
  - {kind: section, holds: scss, matching: '(?s)^[ \t]?<(?<name>style)(?:\s[^>]*)?>(?<body>.*?)</style>'}
  - {kind: section, holds: html, matching: '(?s)^<(?<name>template)(?:\s[^>]*)?>(?<body>.*)</template>[ \t]*$'}
  - {kind: section, matching: '(?s)^<(?<name>[a-z][\w-]*)[^>]*>(?:[^\n]*</[\w-]+>$|.*?^</[\w-]+>)'}
  - {is_fault: true, matching: '^<(?:template|script|style)(?:\s[^>]*[^/>])?>'}
