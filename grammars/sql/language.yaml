title: SQL
extensions: [sql]
comment: "-- {}"
is_document: true
free_form_names: true
dotted_names: true
regions:
  - {matching: '--[^\n]*|(?s:/\*.*?\*/)'}
  - {kind: statement, matching: '(?is)^copy\s+(?<name>[\w."]+)[^;]*from stdin[^;]*;.*?(?:^\\\.|\z)'}
  # A statement goes by what it makes or changes. Strings, comments and blocks may hold a `;` that does not end it.
  - kind: statement
    matching: |-
      (?isx) ^[\x20\t]* (?: create | alter | drop | insert | update | delete | replace ) \s+
      (?: (?: or | replace | alter | temp | temporary | unique | materialized | virtual | unlogged | table | view | index
        | function | procedure | trigger | type | sequence | schema | extension | policy | domain | role | user | if | not
        | exists | only | concurrently | into | from | ignore ) \s+ )*
      (?<name> [\w."`\[\]]+ )
      (?: '[^']*' | --[^\n]* | /\*.*?\*/ | \$\$.*?\$\$ | \$\w+\$.*?\$\w+\$ | \s begin \s+ [^;\s] .*? ^end | . )*?
      (?: ; | ^go[\x20\t]*$ | \z )
