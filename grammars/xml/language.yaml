title: XML
parser: tree_sitter_xml::LANGUAGE_XML
extensions: [xml, csproj, fsproj, vbproj, props, targets, xaml, resx, svg, plist]
indent: "  "
comment: "<!-- {} -->"
is_document: true
free_form_names: true
dotted_names: true
is_exact: true
blanks:
  - {matching: '^[ \t]*(\{\{.*\}\}|\{%.*%\}|<%.*%>)[ \t]*$'}
  - {matching: '(?s)(\{%.*?%\}|\{#.*?#\})'}
  - {matching: '(?s)(\{\{.*?\}\}|<%.*?%>)', fill: _}
definitions:
  - node: element
    kind: element
    name: 0/Name
    key: '\s(?:\w+:)?(?:id|[nN]ame|[kK]ey|Include)="(?:@\+?id/)?([^"\[\]{}]+)"'
