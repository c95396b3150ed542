#!/usr/bin/env bash
# The library builds for WebAssembly, and its vector kernels compile for 64-bit Arm.
set -euo pipefail
source .ci/install.sh

for target in wasm32-unknown-unknown aarch64-unknown-linux-gnu; do
    [ -d "$(rustc --print target-libdir --target "$target")" ] || rustup target add "$target"
done
# Only a real build shows a constant that overflows 32 bits.
cargo build --locked --no-default-features --target wasm32-unknown-unknown --config profile.dev.opt-level=0

# The `stacker` crate has a little assembly to build.
need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
cargo check --locked --no-default-features --target aarch64-unknown-linux-gnu
