reach: package
import: using {module};
reflects_on_all: true
own_object: this
base_object: base
inferred_types: var
vague_types: dynamic
transparent_types: Nullable
containers: List IList IReadOnlyList IEnumerable ICollection IReadOnlyCollection HashSet Queue Stack Dictionary IDictionary
gives_itself: Where ToList ToArray OrderBy
gives_last: First FirstOrDefault Last Single Dequeue Peek Pop
plain_bases: '^(?:Object|Attribute|Exception|MonoBehaviour|ScriptableObject|IDisposable)$'
reserved: >-
  abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else
  enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock
  long namespace new null object operator out override params private protected public readonly ref return sbyte sealed
  short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort
  using virtual void volatile while
contracts: '^Main$'
# What the compiler and Unity call by name. An attribute's uses leave its ending out.
conventions: '^(?:Dispose\w*|Deconstruct|GetEnumerator|MoveNext|Current|GetAwaiter|Awake|Start|Reset|(?:Fixed|Late)?Update|On[A-Z]\w*|\w+Attribute)$'
override_mark: '\boverride\b'
marks_every_override: false
private_mark: '\b(?:private|static|const)\b'
marks_using_names: '(?m)^\s*\[\w'
plain_marks: '\[(?:field: *)?(?:\w+\.)*(?:Obsolete|Pure|MethodImpl|Flags|Fact|Theory|Test\w*|InlineData|Debugger\w+|EditorBrowsable|Serializable|SerializeField|SerializeReference|Range|Min|Tooltip|Header|Space|HideInInspector|FormerlySerializedAs|RequireComponent|CreateAssetMenu|SuppressMessage)\b'
file_follows:
  - {companion: meta}
keeps_old_name:
  - in_file: &unity '\bUnityEngine\b'
    header: '\bfield: *Serialize(?:Field|Reference)\b'
    mark: '[field: UnityEngine.Serialization.FormerlySerializedAs("<{}>k__BackingField")]'
  - in_file: *unity
    header: '\b(?:public|SerializeField|SerializeReference)\b'
    unless: '\b(?:static|const|readonly|event|NonSerialized)\b'
    only_fields: true
    mark: '[UnityEngine.Serialization.FormerlySerializedAs("{}")]'
identifiers: this base implicit_parameter
strings: string_literal verbatim_string_literal raw_string_literal interpolated_string_expression
type_places: .type .returns base_list type_argument_list attribute.name .qualifier explicit_interface_specifier
uses: >-
  argument.- array_rank_specifier arrow_expression_clause as_expression assignment_expression attribute_argument.-
  await_expression binary_expression .value .condition .expression .function .right .body catch_filter_clause
  checked_expression conditional_expression constant_pattern expression_element for_statement generic_name
  initializer_expression interpolation is_expression lock_statement parenthesized_expression postfix_unary_expression
  prefix_unary_expression range_expression ref_expression relational_pattern return_statement spread_element
  switch_expression switch_expression_arm switch_section throw_expression throw_statement
  type_parameter_constraints_clause unary_expression using_directive.- using_statement variable_declarator.- when_clause
  with_expression yield_statement constructor_initializer parameter.-
scopes:
  - {node: namespace_declaration, opens: package, name: name}
  - {node: class_declaration struct_declaration interface_declaration record_declaration enum_declaration, opens: type, bases: base_list/*, body: parameter_list|body}
  - {node: method_declaration constructor_declaration local_function_statement lambda_expression anonymous_method_expression operator_declaration conversion_operator_declaration indexer_declaration delegate_declaration accessor_declaration query_expression, opens: function}
  - {node: block for_statement foreach_statement catch_clause using_statement switch_section switch_expression_arm arrow_expression_clause, opens: block}
declarations:
  - {node: file_scoped_namespace_declaration, adds: own_package, of: name}
  - {node: using_directive, kind: import, name: name, original: "-1", if: name, space: root}
  - {node: using_directive, adds: wildcard, of: "-1", unless: name, space: root}
  - {node: class_declaration struct_declaration interface_declaration record_declaration enum_declaration delegate_declaration, kind: type, name: name}
  - {node: type_parameter, kind: type_parameter, name: name}
  - {node: method_declaration, kind: function, name: name, type: returns}
  - {node: local_function_statement, kind: function, name: name, type: type}
  - {node: enum_member_declaration, kind: variant, name: name}
  - {node: property_declaration event_declaration, kind: variable, name: name, type: type}
  - {node: variable_declarator, kind: variable, name: name, type: ^/type, of: "-1"}
  - {node: parameter, kind: component, name: name, type: type, if: ^/^/=record_declaration}
  - {node: parameter parameter_list bracketed_parameter_list, kind: parameter, name: name, type: type, if: name}
  - {node: implicit_parameter, kind: parameter}
  - {node: catch_declaration declaration_expression declaration_pattern recursive_pattern var_pattern, kind: variable, name: name, type: type}
  - {node: foreach_statement, kind: variable, name: left, type: type, is: element, of: right, after: right, inside: true}
expressions:
  - {node: member_access_expression, is: member, of: expression, name: name/=identifier|name/identifier}
  - {node: member_binding_expression, is: member, of: ^/condition, name: name/=identifier|name/identifier}
  - {node: qualified_name, is: member, of: qualifier, name: name/=identifier|name/identifier}
  - {node: assignment_expression, is: member, name: left, of: ^/^/type, if: ^/=initializer_expression}
  - {node: subpattern, is: member, name: "0", if: "-2"}
  - {node: attribute_argument, is: member, name: name, of: ^/^/name, if: name}
  - {node: argument, is: keyword, name: name, of: ^/^/function|^/^/type, if: name}
  - {node: argument, of: "-1"}
  - {node: constructor_declaration destructor_declaration, is: use, name: name, space: type}
  - {node: accessor_declaration, is: label, name: name}
  - {node: invocation_expression, is: call, of: function, with: arguments/*}
  - {node: object_creation_expression cast_expression, is: instance, of: type}
  - {node: as_expression, is: instance, of: right}
  - {node: generic_name, is: generic, of: identifier, with: type_argument_list/*}
  - {node: nullable_type primary_constructor_base_type, of: type}
  - {node: array_type, is: list, of: type}
  - {node: element_access_expression, is: index, of: expression}
  - {node: parenthesized_expression postfix_unary_expression, of: "0"}
  - {node: conditional_access_expression, of: member_binding_expression}
  - {node: predefined_type integer_literal real_literal boolean_literal character_literal, is: literal}
  - {node: null_literal, is: "null"}
