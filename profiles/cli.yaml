about: Command-line tools built with make or CMake
marks: [Makefile, CMakeLists.txt]
priority: -1
skip: [dist/, build/]
caches: [$CACHE/ccache]
verify:
  # make takes a folder named `test` for the finished target, unless the target is phony or made anew.
  - run: make -B test
    when: Makefile
    matching: &test '(?m)^(?:[\w./-]+ +)*test(?: +[\w./-]+)* *::?(?:[^=:]|$)'
    unless: '(?m)^\.PHONY *:(?:.*\\\r?\n)*(?:.*\s)?test(?:\s|$)'
    beside: test/**
    defines_command: true
  - {run: make test, when: Makefile, matching: *test, defines_command: true}
  - {run: make check, when: Makefile, matching: '(?m)^(?:[\w./-]+ +)*check(?: +[\w./-]+)* *::?(?:[^=:]|$)', defines_command: true}
  # Many a Makefile does not know which headers a file includes.
  - {run: make -B, when: Makefile, extensions: &c [c, h, cc, cpp, cxx, hh, hpp, hxx], beside: "*.{c,cc,cpp,cxx}", defines_command: true}
  - {run: cmake --build build, when: build/CMakeCache.txt, extensions: *c}
