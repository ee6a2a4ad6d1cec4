about: Rust crates
marks: [Cargo.toml]
priority: 2
skip: [target/, Cargo.lock]
verify:
  - {run: cargo test --quiet, when: Cargo.toml}
example: src/greet.rs
