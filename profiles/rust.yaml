about: Rust crates
marks: [Cargo.toml]
priority: 2
skip: [target/, Cargo.lock]
extensions: [rs]
# From a member, cargo finds the workspace. A crate that is no member is reached only from its own folder.
nearest: true
caches: [~/.cargo/registry, ~/.cargo/git, $CARGO_HOME/registry, $CARGO_HOME/git, $CARGO_TARGET_DIR, $CACHE/sccache, $ABOVE/target, $ABOVE/Cargo.lock]
verify:
  - {run: cargo test --workspace --quiet, when: Cargo.toml}
example: src/greet.rs
