reserved: class delete friend namespace new operator private protected public template this throw try catch using virtual
uses: >-
  base_class_clause .scope .default_value .right delete_expression template_type.name template_function.name
  subscript_argument_list throw_statement field_initializer destructor_name
scopes:
  - {node: namespace_definition, opens: package, name: name}
  - {node: class_specifier struct_specifier, opens: type, bases: "base_class_clause/*/=type_identifier,qualified_identifier,template_type", if: body}
  - {node: function_definition, opens: type, owner: declarator/..function_declarator/declarator/=qualified_identifier/scope, if: declarator/..function_declarator/declarator/=qualified_identifier, body: declarator/..parameter_list}
  - {node: lambda_expression, opens: function}
  - {node: parameter_list, opens: none, if: ^/^/=lambda_expression}
  - {node: for_range_loop catch_clause, opens: block}
declarations:
  - {node: class_specifier, kind: type, name: name, if: body}
  - {node: alias_declaration, kind: alias, name: name, of: type}
  - {node: optional_parameter_declaration, kind: parameter, name: declarator, type: type}
  - {node: for_range_loop, kind: variable, name: declarator, type: type, is: element, of: right, inside: true}
  - {node: using_declaration, adds: wildcard, of: "0", matching: '^using namespace\b'}
patterns:
  - {node: reference_declarator, of: "0"}
expressions:
  - {node: qualified_identifier, is: member, of: scope, name: name/=identifier|name/=type_identifier|name/=template_type/name}
  - {node: class_specifier, is: use, name: name, unless: body}
  - {node: template_type, is: generic, of: name, with: arguments/*}
  - {node: new_expression, is: instance, of: type}
