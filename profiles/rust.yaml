about: Rust crates
marks: [Cargo.toml]
priority: 2
skip: [target/, Cargo.lock]
caches: [~/.cargo/registry, ~/.cargo/git, $CARGO_HOME/registry, $CARGO_HOME/git, $CARGO_TARGET_DIR]
verify:
  - {run: cargo test --quiet, when: Cargo.toml}
example: src/greet.rs
