title: JavaScript, JSX
parser: tree_sitter_javascript::LANGUAGE
extensions: [js, jsx, mjs, cjs]
interpreters: [node]
indent: "  "
strings: [template_string, string]
assignments: [assignment_expression, augmented_assignment_expression]
wrappers: [export_statement, lexical_declaration, variable_declaration, expression_statement, ambient_declaration]
lists: [object, lexical_declaration, variable_declaration]
attributes: [decorator]
prefixes: [export, default]
imports_hide_names: true
required:
  - {node: try_statement, if: handler|finalizer}
imports:
  - {node: import_statement}
  - {node: lexical_declaration, matching: '^(const|let)\s[^=]*=\s*require\('}
  - {node: variable_declaration, matching: '^var\s[^=]*=\s*require\('}
preamble:
  - {node: hash_bang_line}
  - {node: expression_statement, if: 0/=string}
definitions:
  - {node: function_declaration, kind: function}
  - {node: generator_function_declaration, kind: function}
  - {node: class_declaration, kind: class}
  - {node: method_definition, kind: method}
  - node: variable_declarator
    kind: function
    name: name/=identifier
    if: &function value/=arrow_function,function_expression,generator_function
    params: value/parameters
    body: value/body
  - node: variable_declarator
    kind: variable
    name: name/=identifier
    if: ^/^/=program,export_statement,ambient_declaration|^/^/^/=internal_module
    body: value
  - {node: field_definition, kind: method, name: property, if: *function, params: value/parameters, body: value/body}
  - {node: field_definition, kind: field, name: property, body: value}
  - {node: pair, kind: method, name: key, if: *function, params: value/parameters, body: value/body}
  - node: assignment_expression
    kind: function
    name: left/=member_expression,identifier
    if: right/=arrow_function,function_expression/^/^/=expression_statement
    params: right/parameters
    body: right/body
  # A function handed to a wrapper such as `useCallback`, `asyncHandler` or `memo`.
  - node: variable_declarator
    kind: function
    name: name/=identifier
    if: &wrapped value/=call_expression/function/=identifier/^/arguments/0/=arrow_function,function_expression
    params: &wrapped_parameters value/arguments/0/parameters
    body: &wrapped_body value/arguments/0/body
  - {node: pair, kind: method, name: key, if: *wrapped, params: *wrapped_parameters, body: *wrapped_body}
  - node: assignment_expression
    kind: function
    name: left/=member_expression
    if: right/=call_expression/function/=identifier/^/arguments/0/=arrow_function,function_expression/^/^/^/^/^/=program
    params: right/arguments/0/parameters
    body: right/arguments/0/body
  - {node: function_expression, kind: function, if: ^/=arguments}
  - {node: arrow_function, kind: function, called: default, if: ^/=export_statement}
  - {node: function_expression, kind: function, called: default, if: ^/=export_statement}
  - {node: class, kind: class, called: default, if: ^/=export_statement}
  - {node: object, kind: variable, called: default, body: ., if: ^/=export_statement}
