is_dynamic: true
reflects_on_all: true
dereferences: true
manifests: '^(package|[jt]sconfig[\w.-]*)\.json$'
package_name: '^\s{0,4}"name":\s*"([^"]+)"'
own_object: this
base_object: super
own_module: exports
vague_types: any unknown object Object Proxy Function
transparent_types: Readonly Partial Required NonNullable Promise Awaited
containers: Array ReadonlyArray Map ReadonlyMap WeakMap Set ReadonlySet WeakSet Record Iterable
gives_itself: filter slice sort reverse concat
gives_last: get find pop shift at
reserved: >-
  await break case catch class const continue debugger default delete do else enum export extends false finally for
  function if import in instanceof new null return super switch this throw true try typeof var void while with yield
contracts: '^constructor$'
computed_names: '[\w)]\[[`"'']\w+(?:\$\{|["'']\s*\+)'
conventions: '^(?:toString|toJSON|valueOf|then|next|return|throw|done|value|length|handleEvent)$'
private_mark: '\bprivate\b|#'
override_mark: '\boverride\b'
marks_using_names: '@\w'
identifiers: this super
strings: string template_string regex jsx_text
uses: >-
  arguments array .right .value .body .condition .object assignment_expression augmented_assignment_expression
  await_expression binary_expression call_expression class_heritage computed_property_name decorator
  export_specifier.name expression_statement for_statement jsx_closing_element jsx_expression jsx_opening_element
  jsx_self_closing_element new_expression parenthesized_expression return_statement sequence_expression spread_element
  subscript_expression template_substitution ternary_expression throw_statement unary_expression update_expression
  yield_expression
scopes:
  - {node: class_declaration class, opens: type, bases: class_heritage/*}
  - {node: object, opens: type, literal: true}
  - {node: function_declaration function_expression generator_function generator_function_declaration, opens: function, rebinds: true, type: return_type}
  - {node: arrow_function method_definition, opens: function, type: return_type}
  - {node: statement_block for_statement for_in_statement catch_clause switch_body, opens: block}
declarations:
  - {node: function_declaration generator_function_declaration, kind: function, name: name, type: return_type}
  - {node: function_expression generator_function, kind: function, name: name, inside: true}
  - {node: class_declaration, kind: type, name: name}
  - {node: class, kind: variable, name: name, of: ., inside: true}
  - {node: method_definition, kind: variable, name: name, type: return_type, matching: '^(\w+ )*get \w'}
  - {node: method_definition, kind: function, name: name, type: return_type}
  - {node: field_definition, kind: variable, name: property, of: value}
  - {node: pair, kind: variable, name: key, of: value}
  # `module.exports = { parse }` passes the name on.
  - {node: shorthand_property_identifier, kind: import, at: ^/^/left, matching: '^module\.exports$'}
  - {node: shorthand_property_identifier, kind: variable, of: .}
  - {node: variable_declarator, kind: function, name: name/=identifier, type: value/return_type, of: value, if: "value/=arrow_function,function_expression", unless: type|^/=variable_declaration}
  - {node: variable_declarator, kind: variable, name: name, type: type, of: value, within: function, if: ^/=variable_declaration}
  - {node: variable_declarator, kind: variable, name: name, type: type, of: value, unless: ^/=variable_declaration}
  - {node: assignment_expression, kind: variable, name: left/property, of: right, within: module, matching: '^(module\.)?exports\.\w+\s*='}
  - {node: assignment_expression, kind: variable, name: left/property, of: right, within: type, if: left/object/=this, at: ^/^/^/=method_definition, matching: '^constructor\b'}
  - {node: assignment_expression, adds: default_export, of: right, matching: '^module\.exports\s*='}
  - {node: formal_parameters, kind: parameter, name: "*/=identifier,assignment_pattern,rest_pattern,object_pattern,array_pattern"}
  - {node: arrow_function, kind: parameter, name: parameter, is: element, of: ^/^/function/object, if: parameter, inside: true, at: ^/^/function/property, matching: '^(forEach|map|filter|find|some|every)$'}
  - {node: arrow_function, kind: parameter, name: parameter, if: parameter, inside: true}
  - {node: catch_clause, kind: variable, name: parameter, inside: true}
  - {node: for_in_statement, kind: variable, name: left, is: element, of: right, if: kind, inside: true}
  - {node: import_specifier, kind: import, name: alias, original: name, module: ^/^/^/source, if: alias}
  - {node: import_specifier, kind: import, name: name, module: ^/^/^/source, unless: alias}
  - {node: export_specifier, kind: import, name: alias, original: name, module: ^/^/source, if: alias}
  - {node: export_specifier, kind: import, name: name, module: ^/^/source, if: ^/^/source, unless: alias}
  - {node: namespace_import, kind: import, name: "0", is: module, of: ^/^/source}
  - {node: namespace_export, kind: import, name: "0", is: module, of: ^/source}
  - {node: import_clause, kind: import, name: identifier, is: default, of: ^/source}
  - {node: export_statement, adds: wildcard, is: module, of: source, unless: export_clause|namespace_export}
  - {node: export_statement, adds: default_export, of: declaration/name|value, matching: '^export default\b'}
patterns:
  - {node: object_pattern, of: "*"}
  - {node: shorthand_property_identifier_pattern, is: shorthand}
  - {node: pair_pattern, is: member, name: key, of: value}
  - {node: assignment_pattern object_assignment_pattern, of: left}
  - {node: array_pattern, is: unknown, of: "*"}
  - {node: rest_pattern, is: unknown, of: "0"}
expressions:
  - {node: member_expression, is: member, of: object, name: property}
  - {node: jsx_opening_element jsx_closing_element jsx_self_closing_element, is: label, name: name, at: name/=identifier, matching: '^[a-z]'}
  - {node: jsx_attribute, is: member, name: "0"}
  - {node: labeled_statement break_statement continue_statement, is: label, name: label}
  - {node: call_expression, is: module, of: arguments/0/=string, matching: '^(require|import)\(\s*[''"][^()]*\)$'}
  - {node: call_expression, is: call, of: function}
  - {node: new_expression, is: instance, of: constructor}
  - {node: subscript_expression, is: index, of: object}
  - {node: parenthesized_expression await_expression, of: "0"}
  - {node: assignment_expression, of: right}
  - {node: binary_expression, is: union, of: left|right, at: operator, matching: '^(\|\||\?\?)$'}
  - {node: ternary_expression, is: union, of: consequence|alternative}
  - {node: array, is: list}
  - {node: number true false, is: literal}
  - {node: null undefined, is: "null"}
