reach: folder
manifests: '^go\.mod$'
package_name: '^module\s+"?([^\s"]+)'
header_is_outside: true
has_second_results: true
implements_silently: true
build_suffixes: >-
  test aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows 386 amd64
  arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm
reserved: >-
  break case chan const continue default defer else fallthrough for func go goto if import interface map package range
  return select struct switch type var
contracts: '^(?:main|init)$'
# The methods of the standard library's interfaces, and what `go test` runs.
conventions: '^(?:(?:Example|TestMain|Marshal|Unmarshal|Gob|Read|Write|Close|Set\w*Deadline).*|String|GoString|Format|Error|Unwrap|Is|As|Len|Less|Swap|Push|Pop|Seek|Flush|Hijack|Header|ServeHTTP|RoundTrip|Deadline|Done|Err|Value|Scan|Open|Stat|Lock|Unlock|Timeout|Temporary)$'
found_by_prefix: '^(?:Test|Benchmark|Fuzz)(?:[^a-z]|$)'
example_prefix: Example
private_mark: '\b[a-z_]\w*$'
exported: '^\p{Lu}'
strings: raw_string_literal interpreted_string_literal
uses: >-
  argument_list array_type binary_expression .function .type .value .operand .result .condition .element .key .right
  dec_statement defer_statement expression_list expression_statement go_statement inc_statement index_expression
  literal_element negated_type parenthesized_expression parenthesized_type pointer_type qualified_type.package
  send_statement slice_expression type_constraint type_elem type_instantiation_expression variadic_argument
  for_statement
scopes:
  - {node: type_spec, opens: type, bases: type}
  - {node: struct_type, opens: type}
  - {node: interface_type, opens: type, structural: true}
  - {node: function_declaration method_declaration func_literal function_type method_elem, opens: function}
  - {node: block if_statement for_statement expression_switch_statement type_switch_statement expression_case type_case default_case communication_case, opens: block}
declarations:
  - {node: package_clause, adds: own_package, of: "0"}
  - {node: import_spec, adds: wildcard, is: module, of: path, if: name/=dot}
  - {node: import_spec, adds: imported_package, of: path, unless: name}
  - {node: import_spec, kind: import, name: name/=package_identifier, is: module, of: path}
  - {node: function_declaration method_elem, kind: function, name: name, type: result}
  - {node: method_declaration, kind: function, name: name, type: result, owner: receiver/0/type}
  - {node: type_spec, kind: type, name: name}
  - {node: type_alias, kind: alias, name: name, of: type}
  - {node: type_parameter_declaration, kind: type_parameter, name: name}
  - {node: field_declaration, kind: variable, name: name, type: type}
  # An embedded type is a field of its name too.
  - {node: field_declaration, adds: base, of: type, unless: name}
  - {node: field_declaration, kind: import, name: type/=type_identifier|type/name|type/type/=type_identifier, original: type, unless: name}
  - {node: type_elem, adds: base, of: "0", if: ^/=interface_type}
  - {node: parameter_declaration, kind: parameter, name: name, type: type}
  - {node: variadic_parameter_declaration, kind: parameter, name: name, is: list, of: type}
  - {node: var_spec const_spec, kind: variable, name: name, type: type, of: value, after: .}
  - {node: short_var_declaration, kind: variable, name: left/*, of: right, after: .}
  - {node: range_clause, kind: variable, name: left/*, is: entry, of: right, after: ., matching: ':='}
  - {node: receive_statement, kind: variable, name: left/*, after: ., matching: ':='}
  - {node: type_switch_statement, kind: variable, name: alias/*, after: value, inside: true}
expressions:
  - {node: selector_expression, is: member, of: operand, name: field}
  - {node: qualified_type, is: member, of: package, name: name}
  - {node: keyed_element, is: key, name: key/0, of: ^}
  - {node: literal_value, is: instance, of: ^/type, if: ^/=composite_literal}
  - {node: literal_value, is: index, of: ^/^/=literal_value|^/^/^}
  - {node: composite_literal type_assertion_expression type_conversion_expression, is: instance, of: type}
  - {node: call_expression, is: instance, of: arguments/0, matching: '^(new|make)\('}
  - {node: call_expression, is: call, of: function, with: arguments/*}
  - {node: generic_type, of: type}
  - {node: slice_type array_type implicit_length_array_type, is: list, of: element}
  - {node: map_type, is: list, of: value}
  - {node: index_expression, is: index, of: operand}
  - {node: unary_expression, of: operand, matching: '^[&*]'}
  - {node: slice_expression, of: operand}
  - {node: pointer_type parenthesized_expression parenthesized_type, of: "0"}
  - {node: expression_list, is: tuple, of: "*"}
  - {node: parameter_list, is: tuple, of: "*/type", matching: '^\([^,]*\)$|^\(([^, ]+,\s*)*[^, ]+\)$|^\((\w+ [^,]+,?\s*)+\)$'}
  - {node: int_literal float_literal rune_literal true false, is: literal}
  - {node: nil, is: "null"}
