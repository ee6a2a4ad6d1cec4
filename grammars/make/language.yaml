title: Makefile
extensions: [mk]
file_names: [Makefile, makefile, GNUmakefile]
comment: "# {}"
indent: "\t"
is_document: true
free_form_names: true
needs_tabs: true
regions:
  - {matching: '^[ \t]*#.*'}
  - {matching: '^\$\(\w+ .*\)$'}
  - {kind: key, matching: '(?s)^(?:export |override )?define[ \t]+(?<name>[^\s=]+).*?^endef'}
  - {kind: key, matching: '^ *(?:export |override )?(?<name>[\w.-]+)[ \t]*[:?+!]*=(?:.*\\\r?\n)*.*'}
  # A recipe may hold blank lines, comments and conditions.
  - kind: target
    matching: '^(?<name>[^\s:#][^:\n]*?)[ \t]*::?(?:.*\\\r?\n)*.*(?:(?:\r?\n(?:#.*|[ \t]*|(?:ifn?eq|ifn?def|else|endif).*))*\r?\n\t(?:.*\\\r?\n)*.*)*'
