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
  - {node: future_import_statement, serves_all: true, comes_first: true}
preamble:
  - {node: expression_statement, if: 0/=string}
bindings:
  - {node: aliased_import, name: alias, original: name, module: ^/module_name, listed: true}
  - {node: dotted_name, if: ^/=import_from_statement, module: ^/module_name, listed: true}
  - {node: dotted_name, if: ^/=import_statement, name: "0"}
exports:
  - {node: expression_statement, matching: '^__all__\b'}
modules:
  separator: .
  index: [__init__]
  relative: {here: ., up: .}
  package_mark: __init__.py
  circles_fail: true
  styles:
    - import: from {module} import {name}
constructors: [__init__]
own_object: [self, cls, super]
global_keyword: global
empty_body: pass
builtins_are_all: true
builtins: >-
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception ExceptionGroup
  False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError
  ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError
  MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented NotImplementedError OSError
  OverflowError PendingDeprecationWarning PermissionError ProcessLookupError RecursionError ReferenceError
  ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError
  SystemExit TabError TimeoutError True TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError
  UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning ZeroDivisionError abs aiter all anext any ascii
  bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict dir divmod enumerate eval
  exec exit filter float format frozenset getattr globals hasattr hash help hex id input int isinstance issubclass
  iter len list locals map max memoryview min next object oct open ord pow print property quit range repr reversed
  round set setattr slice sorted staticmethod str sum super tuple type vars zip __import__ __name__ __file__ __doc__
  __class__
breaks_need_brackets: true
same_quotes: true
checker: python3 -I -m ast {}
skip_mark: '\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|@(?:unittest\.)?(?:skip\w*|expectedFailure)\b|\.skipTest\(|\braise (?:unittest\.)?SkipTest|__test__ = False|\bcollect_ignore|# *(?:(?:ruff|flake8): *)?(?i:noqa)|# *(?:type|pyright|ty): *ignore|# *pylint: *disable|# *mypy: *ignore|doctest: *\+SKIP'
definitions:
  - {node: function_definition, kind: function}
  - {node: class_definition, kind: class}
  - node: assignment
    kind: variable
    name: left/=identifier|left/=pattern_list,tuple_pattern/identifier|right/=assignment/left/=identifier
    body: right
    if: ^/=expression_statement
