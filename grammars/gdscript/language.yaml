title: GDScript
parser: tree_sitter_gdscript::LANGUAGE
extensions: [gd]
indent: "\t"
comment: "# {}"
strings: [string]
indented_blocks: [source, body, class_body]
attributes: [annotation]
preamble:
  - {node: extends_statement}
  - {node: class_name_statement}
  - {node: annotation, matching: '^@(tool|icon)\b'}
identifiers: [name]
constructors: [_init]
own_object: [self]
empty_body: pass
definitions:
  - {node: function_definition, kind: function}
  - {node: constructor_definition, kind: constructor, called: _init}
  - {node: class_definition, kind: class}
  - {node: enum_definition, kind: enum}
  - {node: signal_statement, kind: field}
  - {node: const_statement, kind: constant, body: value}
  - {node: variable_statement, kind: variable, body: value|setget}
  - {node: export_variable_statement, kind: variable, body: value}
  - {node: onready_variable_statement, kind: variable, body: value}
