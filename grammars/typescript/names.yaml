own_object: this
identifiers: this_type
uses: >-
  adding_type_annotation array_type as_expression asserts conditional_type constraint .type default_type
  extends_type_clause generic_type implements_clause index_type_query instantiation_expression intersection_type
  lookup_type nested_type_identifier.module non_null_expression omitting_type_annotation opting_type_annotation
  optional_type parenthesized_type readonly_type rest_type .return_type satisfies_expression template_type tuple_type
  type_annotation type_arguments type_predicate type_query union_type .index_type mapped_type_clause.alias
scopes:
  - {node: class_declaration abstract_class_declaration class, opens: type, bases: class_heritage/extends_clause/value|class_heritage/implements_clause/*}
  - {node: interface_declaration, opens: type, bases: extends_type_clause/type, structural: true}
  - {node: object_type, opens: type, structural: true}
  - {node: enum_declaration, opens: type}
  - {node: internal_module module, opens: package}
  - {node: statement_block, opens: none, if: "^/=internal_module,module"}
  - {node: function_signature method_signature abstract_method_signature function_type constructor_type call_signature construct_signature, opens: function}
  - {node: type_alias_declaration index_signature conditional_type, opens: block}
declarations:
  - {node: abstract_class_declaration interface_declaration enum_declaration, kind: type, name: name}
  - {node: type_alias_declaration, kind: alias, name: name, of: value}
  - {node: internal_module module, kind: module, name: name}
  - {node: function_signature method_signature abstract_method_signature, kind: function, name: name, type: return_type}
  - {node: property_signature public_field_definition, kind: variable, name: name, type: type, of: value}
  - {node: enum_body enum_assignment, kind: variant, name: name}
  - {node: required_parameter optional_parameter, kind: parameter, name: pattern|name, type: type}
  - {node: required_parameter optional_parameter, kind: variable, name: pattern, type: type, within: type, matching: '^(@\S+ )*(public|private|protected|readonly) '}
  - {node: type_parameter, kind: type_parameter, name: name, of: constraint/0}
  - {node: mapped_type_clause, kind: type_parameter, name: name}
  - {node: infer_type, kind: type_parameter, name: "0"}
  - {node: index_signature, kind: parameter, name: name, if: name, inside: true}
expressions:
  - {node: nested_type_identifier, is: member, of: module, name: name}
  - {node: nested_identifier, is: member, of: object, name: property}
  - {node: type_annotation parenthesized_type readonly_type non_null_expression satisfies_expression type_query, of: "0"}
  - {node: as_expression, is: instance, of: "-1", if: "-2"}
  - {node: as_expression, of: "0"}
  - {node: generic_type, is: generic, of: name, with: type_arguments/*}
  - {node: array_type, is: list, of: "0"}
  - {node: union_type, is: union, of: "*"}
  - {node: intersection_type, is: intersection, of: "*"}
  - {node: literal_type, of: "0"}
  - {node: predefined_type, is: literal, matching: '^(string|number|boolean|symbol)$'}
expected:
  - {node: variable_declarator public_field_definition, is: instance, of: type}
  - {node: as_expression satisfies_expression, is: instance, of: "-1", if: "-2"}
  - {node: assignment_expression, of: left}
  - {node: return_statement arrow_function, is: returned}
  - {node: arguments, is: argument, of: ^/function}
  - {node: parenthesized_expression ternary_expression, is: expected}
  - {node: array, is: element}
