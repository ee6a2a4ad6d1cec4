reach: package
import: import {module}.{name};
reflects_on_all: true
separate_methods: true
own_object: this
base_object: super
inferred_types: var
containers: List ArrayList LinkedList Set HashSet Collection Iterable Queue Deque ArrayDeque Optional
gives_itself: iterator listIterator stream filter
gives_last: get getFirst getLast next poll peek pop orElseThrow getValue
plain_bases: '^(?:Object|Serializable|Cloneable)$'
conventions: '^(?:clone|finalize)$'
reserved: >-
  abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while
contracts: '^(?:main|toString|equals|hashCode|serialVersionUID|readObject|readObjectNoData|writeObject|readResolve|writeReplace)$'
override_mark: '@Override\b'
file_private_mark: '\bprivate\b'
private_mark: '\b(?:private|static)\b'
marks_using_names: '@\w'
plain_marks: '@(?:\w+\.)*(?:Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|Nullable|NonNull|Nonnull|NotNull|CanIgnoreReturnValue|VisibleForTesting|Test|ParameterizedTest|Before\w*|After\w*|Ignore|Disabled|Retention|Target|Documented|RunWith|interface)\b'
file_follows:
  - {required_by: '\bpublic\b'}
identifiers: this super
strings: string_literal
type_places: annotation.name marker_annotation.name
uses: >-
  annotated_type annotation_argument_list argument_list array_access array_initializer array_type assert_statement
  assignment_expression binary_expression catch_type class_literal .type .value .object .condition .scope .body
  dimensions_expr element_value_array_initializer explicit_constructor_invocation expression_statement for_statement
  generic_type guard instanceof_expression.left instanceof_expression.right method_reference method_invocation.-
  parenthesized_expression resource.- return_statement scoped_type_identifier spread_parameter superclass
  ternary_expression throw_statement throws type_arguments type_bound type_list unary_expression update_expression
  wildcard yield_statement object_creation_expression
scopes:
  - {node: class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration, opens: type, bases: superclass/*|interfaces/type_list/*|extends_interfaces/type_list/*, body: parameters|body}
  - {node: class_body, opens: type, bases: ^/type, body: ., if: ^/=object_creation_expression}
  - {node: class_body, opens: type, bases: ^/^/^/name, body: ., if: ^/=enum_constant}
  - {node: type_parameter, opens: type, bases: type_bound/*}
  - {node: method_declaration constructor_declaration compact_constructor_declaration lambda_expression, opens: function}
  - {node: block constructor_body for_statement enhanced_for_statement catch_clause try_with_resources_statement switch_block switch_rule, opens: block}
declarations:
  - {node: package_declaration, adds: own_package, of: "-1"}
  - {node: import_declaration, adds: wildcard, of: "0", if: asterisk, space: root}
  - {node: import_declaration, kind: import, name: scoped_identifier/name, original: scoped_identifier, unless: asterisk, space: root}
  - {node: class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration, kind: type, name: name}
  - {node: type_parameter, kind: type_parameter, name: type_identifier}
  - {node: method_declaration annotation_type_element_declaration, kind: function, name: name, type: type}
  - {node: enum_constant, kind: variant, name: name}
  - {node: variable_declarator, kind: parameter, name: name, is: list, of: ^/-2, if: ^/=spread_parameter}
  - {node: variable_declarator, kind: variable, name: name, if: dimensions}
  - {node: variable_declarator, kind: variable, name: name, type: ^/type, of: value, after: name}
  # A record's component is its field and its accessor at once.
  - {node: formal_parameter, kind: component, name: name, type: type, if: ^/^/=record_declaration}
  - {node: formal_parameter, kind: parameter, name: name, type: type}
  - {node: catch_formal_parameter, kind: variable, name: name, is: union, of: catch_type/*}
  - {node: resource, kind: variable, name: name, type: type, of: value}
  - {node: enhanced_for_statement, kind: variable, name: name, type: type, is: element, of: value, after: value, inside: true}
  - {node: instanceof_expression, kind: variable, name: name, type: right, after: .}
  - {node: lambda_expression, kind: parameter, name: parameters/=identifier, is: element, of: ^/^/object, inside: true, at: ^/^/name, matching: '^(forEach|removeIf|filter|map|anyMatch|allMatch|ifPresent)$'}
  - {node: lambda_expression, kind: parameter, name: parameters/=identifier|parameters/=inferred_parameters/*, inside: true}
expressions:
  - {node: field_access, is: member, of: object, name: field, space: field}
  - {node: method_invocation, is: member, of: object, name: name, with: arguments/*, if: object, space: method}
  - {node: method_invocation, is: use, name: name, with: arguments/*, space: method}
  - {node: method_reference, is: member, of: "0", name: "-1", if: "-2", space: method}
  - {node: scoped_identifier, is: member, of: scope, name: name}
  - {node: scoped_type_identifier, is: member, of: "0", name: "-1"}
  - {node: element_value_pair, is: member, of: ^/^/name, name: key}
  - {node: identifier, is: key, of: ^/^/^/^/condition, if: ^/=switch_label}
  - {node: constructor_declaration compact_constructor_declaration, is: use, name: name, space: type}
  - {node: labeled_statement break_statement continue_statement, is: label, name: identifier}
  - {node: object_creation_expression cast_expression, is: instance, of: type}
  - {node: generic_type, is: generic, of: "0", with: type_arguments/*}
  - {node: array_type, is: list, of: element}
  - {node: array_access, is: index, of: array}
  - {node: parenthesized_expression, of: "0"}
  - {node: annotated_type wildcard, of: "-1"}
  - {node: ternary_expression, is: union, of: consequence|alternative}
  - {node: integral_type floating_point_type boolean_type decimal_integer_literal decimal_floating_point_literal hex_integer_literal character_literal true false binary_expression unary_expression, is: literal}
  - {node: class_literal, is: list, of: "0"}
  - {node: null_literal, is: "null"}
