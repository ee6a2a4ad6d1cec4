title: Markdown
extensions: [md, markdown, mdx]
comment: "<!-- {} -->"
is_document: true
free_form_names: true
holds_fences: true
regions:
  # Front matter, comments and fenced code hold no headings.
  - {matching: '(?s)\A---$.*?^---$'}
  - {matching: '(?s)^<!--.*?-->'}
  - {matching: '(?s)^[ \t]*````[^`\n]*$.*?(?:^[ \t]*````+[ \t]*$|\z)'}
  - {matching: '(?s)^[ \t]*```[^`\n]*$.*?(?:^[ \t]*```+[ \t]*$|\z)'}
  - {matching: '(?s)^[ \t]*~~~.*?(?:^[ \t]*~~~+[ \t]*$|\z)'}
  - {kind: section, is_heading: true, matching: '^(?<level>#{1,6})[ \t]+(?<name>\S.*?)[ \t#]*$'}
  - {kind: section, is_heading: true, level: 1, matching: '^(?<name>[^\s|>*<-].*?)[ \t]*\r?\n===+[ \t]*$'}
  - {kind: section, is_heading: true, level: 2, matching: '^(?<name>[^\s|>*<-].*?)[ \t]*\r?\n---+[ \t]*$'}
