title: Java
parser: tree_sitter_java::LANGUAGE
extensions: [java]
strings: [string_literal]
attributes: [annotation, marker_annotation]
members_only: true
spelled_breaks: [u000a, u000d]
imports:
  - {node: import_declaration}
preamble:
  - {node: package_declaration}
bindings:
  - {node: import_declaration, if: asterisk, is_wildcard: true}
  - {node: scoped_identifier, name: name, module: scope}
header: [package_declaration]
folder_shares_names: true
implicit_receiver: true
has_overloads: true
test_marks: ["@Test"]
checker: javac -proc:none -XDshould-stop.ifError=PARSE -XDshould-stop.ifNoError=PARSE {}
skip_mark: '@(?:\w+\.)*(?:Disabled\w*|Ignore|SuppressWarnings)\b|\bassume(?:True|False|That)\(|enabled *= *false'
definitions:
  - {node: class_declaration, kind: class}
  - {node: record_declaration, kind: class}
  - {node: interface_declaration, kind: interface}
  - {node: annotation_type_declaration, kind: interface}
  - {node: enum_declaration, kind: enum}
  - {node: method_declaration, kind: method}
  - {node: constructor_declaration, kind: constructor}
  - {node: compact_constructor_declaration, kind: constructor}
  - {node: field_declaration, kind: field, name: declarator/name, body: declarator/value}
  - {node: constant_declaration, kind: constant, name: declarator/name, body: declarator/value}
package: '(?m)^\s*package\s+([\w.]+)'
# The public types of java.lang, and the methods that every class or enum has.
builtins: >-
  AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException AssertionError
  AutoCloseable Boolean BootstrapMethodError Byte CharSequence Character Class ClassCastException
  ClassCircularityError ClassFormatError ClassLoader ClassNotFoundException ClassValue CloneNotSupportedException
  Cloneable Comparable Deprecated Double Enum EnumConstantNotPresentException Error Exception
  ExceptionInInitializerError Float FunctionalInterface IllegalAccessError IllegalAccessException
  IllegalArgumentException IllegalCallerException IllegalMonitorStateException IllegalStateException
  IllegalThreadStateException IncompatibleClassChangeError IndexOutOfBoundsException InheritableThreadLocal
  InstantiationError InstantiationException Integer InternalError InterruptedException Iterable
  LayerInstantiationException LinkageError Long MatchException Math Module ModuleLayer NegativeArraySizeException
  NoClassDefFoundError NoSuchFieldError NoSuchFieldException NoSuchMethodError NoSuchMethodException
  NullPointerException Number NumberFormatException Object OutOfMemoryError Override Package Process ProcessBuilder
  ProcessHandle Readable Record ReflectiveOperationException Runnable Runtime RuntimePermission RuntimeException
  SafeVarargs ScopedValue SecurityException SecurityManager Short StackOverflowError StackTraceElement StackWalker
  StrictMath String StringBuffer StringBuilder StringIndexOutOfBoundsException SuppressWarnings System Thread
  ThreadDeath ThreadGroup ThreadLocal Throwable TypeNotPresentException UnknownError UnsatisfiedLinkError
  UnsupportedClassVersionError UnsupportedOperationException VerifyError VirtualMachineError Void WrongThreadException
  clone compareTo equals finalize getClass getDeclaringClass hashCode name notify notifyAll ordinal toString valueOf
  values wait
