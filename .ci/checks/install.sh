#!/usr/bin/env bash
# `cargo install` works from the package alone, and the program then needs no checkout.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The tests have built the dependencies there.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

package=grundy-$(cargo pkgid | sed 's/.*[#@]//')
cargo package --locked --allow-dirty --no-verify
tar -xzf "$CARGO_TARGET_DIR/package/$package.crate" -C "$scratch"
cargo install --locked --debug --config profile.dev.package.grundy.opt-level=0 \
    --path "$scratch/$package" --root "$scratch"
rm -rf "${scratch:?}/$package"
program=$scratch/bin/grundy
cd "$scratch"

# expect TEXT ARGUMENT...: the installed program prints TEXT.
expect() {
    local wanted=$1 printed
    shift
    printed=$("$program" "$@")
    if [[ $printed != *"$wanted"* ]]; then
        printf 'grundy %s printed no "%s":\n%s\n' "$*" "$wanted" "$printed" >&2
        return 1
    fi
}

expect "9,15,0" table wythoff --format csv
expect '"sg":2' solve nim 3 4 5 --format json
expect "period 12" pattern kayles n=0..=500
"$program" new mine.ron
"$program" check mine.ron
"$program" plot mine.ron -o mine.png
test -s mine.png
