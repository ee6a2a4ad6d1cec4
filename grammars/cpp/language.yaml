title: C++
parser: tree_sitter_cpp::LANGUAGE
extensions: [cpp, cc, cxx, hpp, hh, hxx, h, ino]
extends: c
wrappers: [template_declaration]
values: [field_initializer_list, initializer_list, argument_list]
preamble:
  - {node: using_declaration}
implicit_receiver: true
has_overloads: true
section_labels: [public, protected, private]
checker: c++ -fsyntax-only -w {}
# Macros that export a class or a function, and those that annotate a member.
blanks:
  - {matching: '\b(?:class|struct)[ \t]+([A-Z][A-Z0-9_]+[ \t]+)[A-Za-z_]\w*[a-z]\w*\s*(?:final\b|:[^:]|\{)', always: true}
  - matching: '^[ \t]*((?:[A-Z0-9]+_)*(?:API|EXPORT|PUBLIC|INLINE|CONSTEXPR\d*)[ \t]+)[\w:<>,*& ]*[\w>][ \t*&]+[\w:]+\('
    fill: inline
    always: true
  - {matching: '(?:\)|\bconst|\boverride|\w[ *&]+[a-z]\w*)\s+([A-Z]+_[A-Z_]+\([^()\n]*\))\s*[;{=]'}
definitions:
  - {node: class_specifier, kind: class, if: body}
  - {node: namespace_definition, kind: namespace}
  - {node: alias_declaration, kind: type}
  - node: field_declaration
    kind: prototype
    name: declarator/..field_identifier,operator_name
    if: declarator/..parameter_list
    params: declarator/..parameter_list
  - {node: field_declaration, kind: field, name: declarator/..field_identifier, body: default_value}
