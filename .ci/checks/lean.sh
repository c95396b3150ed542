#!/usr/bin/env bash
# The library without the command line, the compiler and the pictures; then with each alone.
set -euo pipefail

cargo clippy --locked --no-default-features --all-targets -- -D warnings
cargo test --locked --no-default-features
for feature in cli jit plot; do
    cargo clippy --locked --no-default-features --features "$feature" --all-targets -- -D warnings
done

if cargo tree --locked --no-default-features --edges normal --prefix none | grep -E '^(clap|cranelift|png)'; then
    echo "the lean library still depends on these" >&2
    exit 1
fi
