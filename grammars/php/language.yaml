title: PHP
parser: tree_sitter_php::LANGUAGE_PHP
extensions: [php]
interpreters: [php]
opening: "<?php"
strings: [string, encapsed_string, heredoc, nowdoc, text]
attributes: [attribute_list]
imports:
  - {node: namespace_use_declaration}
  - {node: expression_statement, matching: '^(require|include)(_once)?\b'}
preamble:
  - {node: php_tag}
  - {node: declare_statement}
  - {node: namespace_definition, matching: '^[^{]*;$'}
bindings:
  - {node: namespace_use_clause, name: alias|0, original: "0", module: "0"}
header: [php_tag, declare_statement, namespace_definition]
identifiers: [name]
constructors: [__construct]
own_object: [this, self, static, parent]
checker: php -l {}
wrappers: [expression_statement]
skip_mark: '\bmarkTest(?:Skipped|Incomplete)\(|->skip\(|@phpstan-ignore|@psalm-suppress|phpcs:(?:ignore|disable)'
definitions:
  - {node: namespace_definition, kind: namespace, if: body}
  - {node: class_declaration, kind: class}
  - {node: interface_declaration, kind: interface}
  - {node: trait_declaration, kind: interface}
  - {node: enum_declaration, kind: enum}
  - {node: function_definition, kind: function}
  - {node: method_declaration, kind: method}
  - {node: property_declaration, kind: field, name: property_element/name/name}
  - {node: const_declaration, kind: constant, name: const_element/name}
  # Routes, and Pest's tests.
  - {node: scoped_call_expression, kind: call, if: ^/=expression_statement, label: &label arguments/0/0, body: &closure arguments/-1/0/body, needs_body: true}
  - {node: function_call_expression, kind: call, if: ^/=expression_statement, name: function, label: *label, body: *closure, needs_body: true}
