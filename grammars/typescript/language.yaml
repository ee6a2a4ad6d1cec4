title: TypeScript
parser: tree_sitter_typescript::LANGUAGE_TYPESCRIPT
extensions: [ts, mts, cts]
extends: javascript
# Without semicolons, a generic call signature reads as type arguments of the line before it.
blanks:
  - {matching: '[\w>\])]\r?\n(?:\s*(?://.*\n|/\*(?s:.*?)\*/))*\s*([ \t])<(?:\r?\n|[A-Z]\w*(?:,|>\(| extends | = ))', fill: ";"}
definitions:
  - {node: abstract_class_declaration, kind: class}
  - {node: interface_declaration, kind: interface}
  - {node: enum_declaration, kind: enum}
  - {node: type_alias_declaration, kind: type, body: value}
  - {node: internal_module, kind: namespace}
  - {node: function_signature, kind: prototype}
  - {node: method_signature, kind: prototype, if: "^/=class_body,interface_body"}
  - {node: abstract_method_signature, kind: prototype}
  - node: public_field_definition
    kind: method
    if: value/=arrow_function,function_expression
    params: value/parameters
    body: value/body
  - {node: public_field_definition, kind: field, body: value}
