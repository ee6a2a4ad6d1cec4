title: "C#"
parser: tree_sitter_c_sharp::LANGUAGE
extensions: [cs]
strings: [verbatim_string_literal, raw_string_literal, interpolated_string_expression, string_literal]
wrappers: [global_statement]
attributes: [attribute_list]
values: [constructor_initializer, argument_list]
members_only: true
required:
  - {node: try_statement, if: catch_clause|finally_clause}
imports:
  - {node: using_directive, serves_all: true}
folder_shares_names: true
implicit_receiver: true
has_overloads: true
test_marks: ["[Test]", "[Fact]", "[Theory]", "[TestMethod]"]
# A condition may stand anywhere, and each of its arms may open the same block.
blanks:
  - {matching: '(?s)^[ \t]*(#[ \t]*(?:else|elif).*?)^[ \t]*#[ \t]*endif', if_unbalanced: true}
  - {matching: '^[ \t]*(#[ \t]*(?:if|else|elif|endif)(?:.*\\\r?\n)*.*)'}
has_directives: true
skip_mark: '[\[,] *(?:Ignore|Explicit|SuppressMessage)\b|\bSkip *= *"|\bAssert\.(?:Ignore|Inconclusive|Skip\w*|Pass)\(|#pragma warning disable'
definitions:
  - {node: namespace_declaration, kind: namespace}
  - {node: class_declaration, kind: class}
  - {node: struct_declaration, kind: struct}
  - {node: record_declaration, kind: class}
  - {node: interface_declaration, kind: interface}
  - {node: enum_declaration, kind: enum}
  - {node: delegate_declaration, kind: type}
  - {node: method_declaration, kind: method}
  - {node: local_function_statement, kind: function}
  - {node: constructor_declaration, kind: constructor}
  - {node: destructor_declaration, kind: method, called: Finalize}
  - {node: operator_declaration, kind: method, name: operator, name_prefix: operator}
  - {node: conversion_operator_declaration, kind: method, called: operator}
  - {node: indexer_declaration, kind: property, called: this, body: accessors|value}
  - {node: property_declaration, kind: property, body: accessors|value}
  - {node: event_declaration, kind: property, body: accessors}
  - {node: field_declaration, kind: field, name: variable_declaration/variable_declarator/name}
  - {node: event_field_declaration, kind: field, name: variable_declaration/variable_declarator/name}
package: '(?m)^\s*namespace\s+([\w.]+)'
packages_nest: true
# The methods of every object, and the commonest types of a new project's namespaces. Others only earn a warning.
builtins: >-
  Action Activator ArgumentException ArgumentNullException ArgumentOutOfRangeException Array BitConverter
  CancellationToken Console Convert DateOnly DateTime DateTimeOffset Dictionary Directory Enum Enumerable Environment
  Equals EventArgs EventHandler Exception File FormatException Func GC GetHashCode GetType Guid HashSet IDisposable
  IEnumerable IList IReadOnlyList InvalidOperationException KeyNotFoundException Lazy List Math MathF MemberwiseClone
  NotImplementedException NotSupportedException ObjectDisposedException Path Queue Random ReadOnlySpan ReferenceEquals
  Span Stack Stream String StringComparer StringComparison Task Thread TimeSpan ToString Type Uri nameof
