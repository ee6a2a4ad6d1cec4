title: JavaScript, JSX
parser: tree_sitter_javascript::LANGUAGE
extensions: [js, jsx, mjs, cjs]
interpreters: [node]
indent: "  "
strings: [template_string, string]
assignments: [assignment_expression, augmented_assignment_expression]
wrappers: [export_statement, lexical_declaration, variable_declaration, expression_statement, ambient_declaration]
lists: [object, lexical_declaration, variable_declaration]
attributes: [decorator]
prefixes: [export, default]
only_once: [export default, module.exports =]
required:
  - {node: try_statement, if: handler|finalizer}
imports:
  - {node: import_statement}
  - {node: export_statement, if: source}
  # All of the statement must be the import, or other code could come in with it.
  - {node: lexical_declaration, matching: &requires '^\w+\s(?:[^=()]*=\s*require\([^()]*\)(?:\.\w+|\([''"][^()]*\))*\s*,?)+;?$'}
  - {node: variable_declaration, matching: *requires}
preamble:
  - {node: hash_bang_line}
  - {node: expression_statement, if: 0/=string}
bindings:
  - {node: import_specifier, name: alias|name, original: name, module: ^/^/^/source, listed: true}
  - {node: export_specifier, name: alias|name, original: name, module: ^/^/source, listed: true}
  - {node: namespace_import, module: ^/^/source}
  - {node: identifier, if: ^/=import_clause, module: ^/^/source}
  - {node: identifier, if: ^/=variable_declarator, module: ^/value/..string}
  - {node: shorthand_property_identifier_pattern, module: ^/^/value/..string, listed: true}
  - {node: pair_pattern, name: value, original: key, module: ^/^/value/..string, listed: true}
exports:
  - {node: export_statement, if: export_clause|value/=identifier}
  - {node: expression_statement, if: "0/right/=object,identifier", matching: '^(module\.)?exports\b'}
modules:
  separator: /
  index: [index]
  relative: {here: ./, up: ../, always: true}
  circles_fail: true
  styles:
    - when: [module.exports, require(]
      import: const { {name} } = require('{module}');
      export: module.exports.{name} = {name};
    - import: import { {name} } from '{module}';
      export_prefix: "export "
      extensions: [js, mjs]
# The compiled form of JSX uses these.
acts_unnamed: '^(React|h|Fragment|jsx)$'
export_object: exports
constructors: [constructor]
arguments_are_optional: true
builtins: >-
  AbortController AbortSignal AggregateError Array ArrayBuffer Atomics Audio BigInt Blob Boolean Buffer CSS
  CustomEvent DOMParser DataView Date Error Event EventSource EventTarget File FileReader Float32Array Float64Array
  FormData Function Headers Image Int16Array Int32Array Int8Array IntersectionObserver Intl JSON JSX Map Math
  MutationObserver NodeJS Notification Number Object Promise Proxy RangeError React ReadableStream ReferenceError
  Reflect RegExp Request ResizeObserver Response Set String Symbol SyntaxError TextDecoder TextEncoder TransformStream
  TypeError URIError URL URLSearchParams Uint16Array Uint32Array Uint8Array WeakMap WeakRef WeakSet WebSocket Worker
  WritableStream XMLHttpRequest afterAll afterEach alert arguments atob beforeAll beforeEach btoa cancelAnimationFrame
  clearInterval clearTimeout confirm console crypto decodeURI decodeURIComponent describe document encodeURI
  encodeURIComponent eval expect exports fetch getComputedStyle global globalThis history isFinite isNaN it jest
  localStorage location module navigator parseFloat parseInt performance process prompt queueMicrotask
  requestAnimationFrame require self sessionStorage setImmediate setInterval setTimeout structuredClone test vi window
same_quotes: true
checker: node --check {}
skip_mark: '\b(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:skip|skipIf|only|todo|failing|fails|fixme)\b|\b(?:xit|xtest|xdescribe|fdescribe)\(|^\s*fit\(|\b(?:this|t|ctx)\.(?:skip|todo)\(|\{ *(?:skip|todo): *true|@ts-(?:ignore|nocheck|expect-error)|(?:es|ox)lint-disable|biome-ignore'
definitions:
  - {node: function_declaration, kind: function}
  - {node: generator_function_declaration, kind: function}
  - {node: class_declaration, kind: class}
  - {node: method_definition, kind: method}
  - node: variable_declarator
    kind: function
    name: name/=identifier
    if: &function value/=arrow_function,function_expression,generator_function
    params: value/parameters
    body: value/body
  - node: variable_declarator
    kind: variable
    name: name/=identifier
    if: ^/^/=program,export_statement,ambient_declaration|^/^/^/=internal_module
    body: value
    wrapper: value/=call_expression/arguments/0/=arrow_function,function_expression/^/^/function
  - {node: field_definition, kind: method, name: property, if: *function, params: value/parameters, body: value/body}
  - {node: field_definition, kind: field, name: property, body: value}
  - {node: pair, kind: method, name: key, if: *function, params: value/parameters, body: value/body}
  - node: assignment_expression
    kind: function
    name: left/=member_expression,identifier
    if: right/=arrow_function,function_expression/^/^/=expression_statement
    params: right/parameters
    body: right/body
  # `res.set = res.header = function () {}` goes by its first name.
  - node: assignment_expression
    kind: function
    name: left/=member_expression,identifier
    if: right/=assignment_expression/right/=arrow_function,function_expression/^/^/^/=expression_statement
    params: right/right/parameters
    body: right/right/body
  # A function handed to a wrapper such as `useCallback`, `asyncHandler` or `memo`.
  - node: variable_declarator
    kind: function
    name: name/=identifier
    if: &wrapped value/=call_expression/function/=identifier/^/arguments/0/=arrow_function,function_expression
    params: &wrapped_parameters value/arguments/0/parameters
    body: &wrapped_body value/arguments/0/body
    wrapper: value/function
  - {node: pair, kind: method, name: key, if: *wrapped, params: *wrapped_parameters, body: *wrapped_body, wrapper: value/function}
  - node: assignment_expression
    kind: function
    name: left/=member_expression
    if: right/=call_expression/function/=identifier/^/arguments/0/=arrow_function,function_expression/^/^/^/^/^/=program
    params: right/arguments/0/parameters
    body: right/arguments/0/body
    wrapper: right/function
  - {node: function_expression, kind: function, if: ^/=arguments}
  - {node: arrow_function, kind: function, called: default, if: ^/=export_statement}
  - {node: function_expression, kind: function, called: default, if: ^/=export_statement}
  - {node: class, kind: class, called: default, if: ^/=export_statement}
  - {node: object, kind: variable, called: default, body: ., if: ^/=export_statement}
  # Calls that hold a function: tests, routes and handlers.
  - &call
    node: call_expression
    kind: suite
    matching: '^(\w+\.)?[fx]?(describe|context|suite)\b'
    if: ^/=expression_statement/0/arguments/-1/=arrow_function,function_expression|^/=expression_statement/0/arguments/-1/=call_expression/arguments/0/=arrow_function,function_expression
    name: function
    label: arguments/string|arguments/template_string|function/object/arguments/0/=string
    body: arguments/-1/body|arguments/-1/arguments/0/body
  - {<<: *call, kind: call, matching: null}
