reach: package
dereferences: true
own_object: this
inferred_types: auto
transparent_types: unique_ptr shared_ptr optional
containers: vector deque list array string
reserved: >-
  auto break case char const continue default do double else enum extern float for goto if inline int long register
  return short signed sizeof static struct switch typedef union unsigned void volatile while
contracts: '^main$'
conventions: '^(?:c?r?begin|c?r?end|size|swap|value_type|iterator|const_iterator|push_back|lock|unlock|what|SetUp|TearDown)$'
override_mark: '\boverride\b'
marks_every_override: false
file_private_mark: '\bstatic\b'
identifiers: this
strings: string_literal raw_string_literal system_lib_string
uses: >-
  argument_list array_declarator.size assignment_expression binary_expression .function .type .value .condition
  .argument comma_expression conditional_expression expression_statement for_statement initializer_list
  parenthesized_expression preproc_defined preproc_ifdef.name return_statement subscript_expression
scopes:
  - {node: struct_specifier union_specifier, opens: type, if: body}
  - {node: function_definition preproc_function_def, opens: function}
  - {node: parameter_list, opens: function, unless: ^/^/=function_definition|^/^/^/=function_definition|^/^/^/^/=function_definition}
  - {node: compound_statement for_statement, opens: block}
declarations:
  - {node: function_definition, kind: function, name: declarator, type: type}
  - {node: declaration field_declaration, kind: function, name: declarator, type: type, if: declarator/=function_declarator/declarator/=identifier|declarator/=function_declarator/declarator/=field_identifier|declarator/declarator/=function_declarator}
  - {node: declaration field_declaration, kind: variable, name: declarator, type: type, of: declarator/value}
  - {node: parameter_declaration, kind: parameter, name: declarator, type: type}
  - {node: type_definition, kind: alias, name: declarator, of: type}
  - {node: struct_specifier union_specifier enum_specifier, kind: type, name: name, if: body}
  - {node: enumerator, kind: variable, name: name}
  - {node: preproc_def preproc_function_def, kind: variable, name: name, within: module}
  - {node: preproc_params, kind: parameter, name: "*"}
patterns:
  - {node: pointer_declarator array_declarator init_declarator function_declarator, of: declarator}
  - {node: parenthesized_declarator, of: "0"}
expressions:
  - {node: field_expression, is: member, of: argument, name: field}
  - {node: struct_specifier union_specifier enum_specifier, is: use, name: name, unless: body}
  - {node: field_designator, is: member, name: "0"}
  - {node: labeled_statement goto_statement, is: label, name: label}
  - {node: call_expression, is: call, of: function, with: arguments/*}
  - {node: cast_expression, is: instance, of: type}
  - {node: type_descriptor, of: type}
  - {node: pointer_expression subscript_expression, of: argument}
  - {node: parenthesized_expression, of: "0"}
  - {node: primitive_type sized_type_specifier number_literal, is: literal}
