reach: module_tree
manifests: '^Cargo\.toml$'
package_name: '^\[(?:package|lib)\][^\[]*?^name\s*=\s*"([^"]+)"'
infers_types: true
dereferences: true
separate_methods: true
header_is_outside: true
own_object: self Self
own_module: self
parent_module: super
root_module: crate
transparent_types: Box Rc Arc Cow Pin
containers: Vec VecDeque Option Result HashMap BTreeMap HashSet BTreeSet Mutex RwLock RefCell Cell String PathBuf Path
gives_itself: clone cloned copied to_owned as_ref as_mut as_deref iter iter_mut into_iter rev take filter ok context with_context map_err
gives_first: unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut
reserved: >-
  abstract as async await become box break const continue crate do dyn else enum extern false final fn for if impl in
  let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type
  typeof unsafe unsized use virtual where while yield
contracts: '^main$'
marks_using_names: '#\['
# The standard library's attributes, and derives that read no name but to print it.
plain_marks: '#\[(?:derive\((?:\s*(?:Debug|Clone|Copy|Default|PartialEq|Eq|PartialOrd|Ord|Hash),?)*\s*\)|(?:\w+::)?(?:cfg|cfg_attr|allow|expect|warn|deny|inline|cold|must_use|doc|test|repr|non_exhaustive|default|track_caller|deprecated|macro_export|should_panic|ignore)\b)'
constant_pattern: '^\p{Lu}'
identifiers: self super crate
strings: string_literal raw_string_literal
type_places: .path use_wildcard
uses: >-
  abstract_type arguments array_expression array_type assignment_expression await_expression base_field_initializer
  binary_expression block bounded_type bracketed_type break_expression .function .type .value .condition .return_type
  .trait .default_type closure_expression.body compound_assignment_expr expression_statement index_expression let_chain
  macro_invocation parenthesized_expression qualified_type range_expression range_pattern return_expression
  struct_expression trait_bounds try_expression tuple_expression tuple_type type_arguments unary_expression
  use_declaration visibility_modifier where_predicate parameters self_parameter
# These macros take plain expressions, so they are read as calls.
blanks:
  - {matching: '\b(?:e?print(?:ln)?|format(?:_args)?|write(?:ln)?|(?:debug_)?assert(?:_eq|_ne)?|panic|unreachable|todo|unimplemented|dbg|anyhow|bail|ensure)(!)\('}
  - {matching: '\bmatches(!)\((?:[^(){}@]|\([^(){}@]*\))*?,(?:\s*\|?\s*(?:\w+::)*(?:\p{Lu}\w*|''.'')(?:\(_\))?)+\s*\)'}
  - {matching: '(?:^|[^:\w])(vec!)\['}
scopes:
  - {node: mod_item, opens: module, if: body}
  - {node: impl_item, opens: type, owner: type, bases: trait}
  - {node: trait_item type_parameter, opens: type, bases: "bounds/*/=type_identifier,scoped_type_identifier,generic_type"}
  - {node: struct_item enum_item union_item enum_variant, opens: type}
  # What a macro makes of a name stays inside it, as far as can be known.
  - {node: function_item function_signature_item closure_expression function_type attribute token_tree macro_rule, opens: function}
  - {node: block if_expression while_expression for_expression match_arm type_item, opens: block}
declarations:
  - {node: mod_item, kind: module, name: name}
  - {node: function_item function_signature_item, kind: function, name: name, type: return_type}
  - {node: macro_definition, kind: function, name: name}
  - {node: struct_item enum_item union_item trait_item, kind: type, name: name}
  - {node: type_item associated_type, kind: alias, name: name, of: type}
  - {node: enum_variant, kind: variant, name: name}
  - {node: type_parameter const_parameter, kind: type_parameter, name: name}
  - {node: const_item static_item field_declaration, kind: variable, name: name, type: type}
  - {node: parameter, kind: parameter, name: pattern, type: type}
  - {node: closure_parameters, kind: parameter, name: "*", is: element, of: ^/^/^/function/value, unless: "-2", at: ^/^/^/function/field, matching: '^(map|filter|filter_map|find|any|all|for_each|and_then|is_some_and|is_none_or|map_or|retain)$'}
  - {node: closure_parameters, kind: parameter, name: "*"}
  - {node: let_declaration let_condition, kind: variable, name: pattern, type: type, of: value, after: .}
  - {node: for_expression, kind: variable, name: pattern, is: element, of: value, after: value, inside: true}
  - {node: match_pattern, kind: variable, name: "0", of: ^/^/^/value, after: "0", matching: '^[^_]|^_\w'}
  - {node: use_wildcard, adds: wildcard, of: 0|^/^/path}
  - {node: use_as_clause, kind: import, name: alias, original: path}
  - {node: use_declaration, kind: import, name: argument/=identifier|argument/=scoped_identifier/name}
  - {node: use_list, kind: import, name: identifier|scoped_identifier/name}
  - {node: use_list, kind: import, name: ^/path/=identifier|^/path/name, if: self}
  - {node: extern_crate_declaration, kind: import, name: alias, original: name, if: alias}
patterns:
  - {node: tuple_struct_pattern, is: element, of: "-1", matching: '^(Some|Ok)\('}
  - {node: tuple_struct_pattern slice_pattern, is: unknown, of: "*"}
  - {node: struct_pattern, type: type, of: field_pattern}
  - {node: field_pattern, is: member, name: name, of: pattern, if: pattern, space: field}
  - {node: field_pattern, is: shorthand, name: name, space: field}
  - {node: tuple_pattern, is: tuple, of: "*"}
  - {node: mut_pattern ref_pattern reference_pattern, of: "-1"}
  - {node: or_pattern captured_pattern, of: "*"}
expressions:
  - {node: field_expression, is: member, of: value, name: field, space: method, if: "^/=call_expression,generic_function"}
  - {node: field_expression, is: member, of: value, name: field, space: field}
  - {node: scoped_identifier scoped_type_identifier, is: member, of: path, name: name}
  - {node: field_initializer, is: member, of: ^/^/name, name: field, space: field}
  - {node: shorthand_field_initializer, is: shorthand, of: ^/^/name, name: identifier, space: field}
  - {node: type_binding, is: member, of: ^/^/type, name: name}
  # In a macro's tokens, a path is still a path, and what follows a dot is a member.
  - {node: identifier, is: member, of: "</<", if: "^/=token_tree", at: "<", matching: '^::$'}
  - {node: identifier, is: member, if: "^/=token_tree", at: "<", matching: '^\.$'}
  - {node: identifier, is: use, space: type, if: "^/=token_tree", at: ">", matching: '^::$'}
  - {node: scoped_use_list, is: prefix, of: path, name: list}
  - {node: lifetime label, is: label}
  - {node: attribute, is: label, name: "0"}
  - {node: call_expression, is: call, of: function, with: arguments/*}
  - {node: struct_expression, is: instance, of: name}
  - {node: type_cast_expression, is: instance, of: type}
  - {node: generic_type generic_type_with_turbofish, is: generic, of: type, with: type_arguments/*}
  - {node: reference_type pointer_type, of: type}
  - {node: abstract_type dynamic_type, of: trait}
  - {node: reference_expression, of: value}
  - {node: unary_expression, of: "0", matching: '^\*'}
  - {node: parenthesized_expression await_expression bounded_type, of: "0"}
  - {node: try_expression, is: element, of: "0"}
  - {node: array_type, is: list, of: element}
  - {node: index_expression, of: "0", if: -1/=range_expression}
  - {node: index_expression, is: index, of: "0"}
  - {node: tuple_type tuple_expression, is: tuple, of: "*"}
  - {node: primitive_type integer_literal float_literal char_literal boolean_literal lifetime unit_type, is: literal}
