about: Command-line tools built with make or CMake
marks: [Makefile, CMakeLists.txt]
priority: -1
skip: [dist/, build/]
caches: [$CACHE/ccache]
verify:
  - {run: make test, when: Makefile, containing: "test:", defines_command: true}
  - {run: make check, when: Makefile, containing: "check:", defines_command: true}
  - {run: make, when: Makefile, defines_command: true}
  - {run: cmake --build build, when: build/CMakeCache.txt}
