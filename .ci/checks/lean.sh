#!/usr/bin/env bash
# The library without the command line, the compiler and the pictures; then with each alone.
set -euo pipefail

cargo clippy --locked --no-default-features --all-targets -- -D warnings
for feature in cli jit plot; do
    cargo clippy --locked --no-default-features --features "$feature" -- -D warnings
done
# Only the engines and what runs on them work differently there.
cargo test --locked --no-default-features --lib --config profile.dev.package.grundy.opt-level=0 \
    -- engine::memo solver::tests::files solver::tests::keys

if cargo tree --locked --no-default-features --edges normal --prefix none | grep -E '^(clap|cranelift|png)'; then
    echo "the lean library still depends on these" >&2
    exit 1
fi
