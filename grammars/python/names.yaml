is_dynamic: true
reflects_on_all: true
members_in_body: true
header_is_outside: true
own_object: self cls
base_object: super
vague_types: Any object Self Callable
transparent_types: Optional Union Type type Final ClassVar Annotated
containers: >-
  list set frozenset dict List Set FrozenSet Dict Sequence MutableSequence Mapping MutableMapping Iterable Iterator
  Collection deque defaultdict
gives_itself: copy
gives_last: get pop setdefault
plain_bases: '^(?:object|ABC|Generic|Protocol|\w*Enum|NamedTuple|TypedDict|Exception|(?:Value|Type|Key|Runtime)Error)$'
found_by_prefix: '^[Tt]est'
reserved: >-
  False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield
contracts: '^__\w+__$'
# What the standard library and test runners look for on any object.
conventions: '^(?:(?:pytest_|visit_|do_|setup|teardown|setUp|tearDown).*|read\w*|write\w*|flush|close|closed|seek\w*|tell|fileno|isatty|keys|items|Meta|pytestmark)$'
computed_names: '(?:\b[gsh][ea][ts]attr\(|globals\(\))[^\n"'']*["'']\w+(?:\{|%s|["'']\s*\+)'
private_mark: '\b_[^\W_]\w*$'
marks_using_names: '@'
plain_marks: '@(?:\w+\.)*(?:property|setter|getter|deleter|staticmethod|classmethod|abstractmethod|overload|override|final|wraps|cache|lru_cache|cached_property|(?:async)?contextmanager|dataclass|total_ordering|runtime_checkable)\b'
override_mark: '@(?:\w+\.)?override\b'
strings: string
uses: >-
  argument_list as_pattern.- assert_statement assignment.right attribute.object augmented_assignment await
  binary_operator boolean_operator call chevron comparison_operator conditional_expression decorator
  default_parameter.value delete_statement dictionary_splat .condition except_clause.value expression_list
  expression_statement .right format_expression .body generic_type if_clause interpolation keyword_argument.value list
  list_splat match_statement member_type named_expression.value not_operator pair parenthesized_expression
  print_statement raise_statement return_statement set slice splat_type subscript tuple type
  typed_default_parameter.value unary_operator with_item yield
unquoted:
  - {node: generic_type subscript, matching: '^(\w+\.)?(Literal|Annotated)\[', is: literal}
  - {node: type}
  - {node: assignment augmented_assignment, matching: '^__all__\b', of: right}
  - {node: call, matching: '^(\w+\.)?cast\(', of: arguments/0}
scopes:
  - {node: class_definition, opens: type, bases: superclasses/*, matching: '^class [^:]*\bProtocol\b', structural: true}
  - {node: class_definition, opens: type, bases: "superclasses/*/=identifier,attribute,subscript,call"}
  - {node: function_definition lambda, opens: function}
  - {node: list_comprehension set_comprehension dictionary_comprehension generator_expression, opens: block}
declarations:
  - {node: function_definition, kind: variable, name: name, type: return_type, at: ^/=decorated_definition, matching: '^@(\w+\.)*(cached_)?property\b'}
  - {node: function_definition, kind: variable, name: name, is: "null", at: ^/=decorated_definition, matching: '^@\w+\.(setter|deleter)\b'}
  - {node: function_definition, kind: function, name: name, type: return_type}
  - {node: class_definition, kind: type, name: name}
  - {node: function_definition class_definition, kind: type_parameter, name: "type_parameters/*/..identifier", inside: true}
  - {node: parameters lambda_parameters, kind: parameter, name: "*/=identifier,list_splat_pattern,dictionary_splat_pattern"}
  - {node: default_parameter typed_default_parameter, kind: parameter, name: name, type: type}
  - {node: typed_parameter, kind: parameter, name: "0", type: type}
  - {node: assignment, kind: variable, name: left/attribute, type: type, of: right, within: type, at: left/=attribute/object, matching: '^(self|cls)$'}
  - {node: assignment, kind: variable, name: left, type: type, of: right}
  - {node: named_expression, kind: variable, name: name, of: value, within: function}
  - {node: for_statement for_in_clause, kind: variable, name: left, is: element, of: right}
  - {node: as_pattern, kind: variable, name: alias/0, if: ^/=except_clause, is: instance, of: "0"}
  - {node: as_pattern, kind: variable, name: alias/0}
  - {node: as_pattern, kind: variable, name: "-1/=identifier", if: ^/=case_pattern}
  - {node: except_clause, kind: variable, name: alias, is: instance, of: value}
  - {node: global_statement nonlocal_statement, adds: outer, of: "*"}
  - {node: import_from_statement, adds: wildcard, if: wildcard_import, is: module, of: module_name}
  - {node: import_from_statement, kind: import, name: name/=dotted_name/0, module: module_name}
  - {node: aliased_import, kind: import, name: alias, original: name/0, module: ^/module_name, if: ^/=import_from_statement}
  - {node: aliased_import, kind: import, name: alias, is: module, of: name, if: ^/=import_statement}
  - {node: dotted_name, kind: import, name: "0", is: module, of: "0", if: ^/=import_statement}
patterns:
  - {node: pattern_list tuple_pattern list_pattern tuple list, is: tuple, of: "*"}
  - {node: list_splat_pattern dictionary_splat_pattern, is: list, of: "0"}
  - {node: parenthesized_expression, is: unknown, of: "0"}
expressions:
  - {node: attribute, is: member, of: object, name: attribute}
  - {node: member_type, is: member, of: "0", name: "-1"}
  - {node: keyword_argument, is: keyword, name: name, of: ^/^/function}
  - {node: import_from_statement, is: label, name: module_name}
  - {node: dotted_name, is: label, if: "^/=import_statement,future_import_statement"}
  - {node: call, is: instance, of: arguments/0, matching: '^(\w+\.)?cast\('}
  - {node: call, is: call, of: function}
  - {node: subscript, is: same, of: value, if: subscript/=slice}
  - {node: subscript, is: generic, of: value, with: subscript}
  - {node: generic_type, is: generic, of: "0", with: type_parameter/*}
  - {node: type parenthesized_expression await, of: "0"}
  - {node: assignment, of: right}
  - {node: union_type, is: union, of: "*"}
  - {node: binary_operator, is: union, of: left|right, at: operator, matching: '^\|$'}
  - {node: boolean_operator, is: union, of: left|right}
  - {node: conditional_expression, is: union, of: 0|-1}
  - {node: expression_list, is: tuple, of: "*"}
  - {node: list set dictionary list_comprehension set_comprehension dictionary_comprehension, is: list}
  - {node: concatenated_string integer float true false, is: literal}
  - {node: none, is: "null"}
