title: Python
parser: tree_sitter_python::LANGUAGE
extensions: [py, pyi, pyw]
interpreters: [python, python3]
comment: "# {}"
strings: [string]
indented_blocks: [module, block]
docstring: body/0/=expression_statement/0/=string
assignments: [assignment, augmented_assignment]
wrappers: [decorated_definition, expression_statement]
attributes: [decorator]
method_start: def {}(self
receivers: [self, cls, staticmethod]
required:
  - {node: try_statement, if: except_clause|finally_clause}
imports:
  - {node: import_statement}
  - {node: import_from_statement}
  - {node: future_import_statement}
preamble:
  - {node: expression_statement, if: 0/=string}
definitions:
  - {node: function_definition, kind: function}
  - {node: class_definition, kind: class}
  - node: assignment
    kind: variable
    name: left/=identifier|left/=pattern_list,tuple_pattern/identifier|right/=assignment/left/=identifier
    body: right
    if: ^/=expression_statement
