#!/usr/bin/env bash
# Lints the helpers of `grundy pattern --emit`, and runs its code in all three languages.
set -euo pipefail
source .ci/install.sh

need g++ g++
need python3 python3
python3 -c 'import ensurepip' 2>/dev/null || need python3-venv python3-venv
tools=target/python-tools
[ -x "$tools/bin/pip" ] || python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0

helpers=src/pattern/emit/helpers
runtime=src/pattern/emit/strategy/runtime
"$tools/bin/ruff" check --no-cache --line-length 100 "$helpers" "$runtime" tests/laws
"$tools/bin/ruff" format --no-cache --line-length 100 --check "$helpers" "$runtime" tests/laws
for folder in "$helpers" "$runtime"; do
    "$tools/bin/mypy" --strict --cache-dir target/mypy "$folder/python.py"
    g++ -std=c++17 -Wall -Wextra -Werror -fsyntax-only "$folder/cpp.cpp"
    rustfmt --check "$folder/rust.rs"
    clippy-driver --edition 2021 --crate-type lib --emit metadata --out-dir target/tmp \
        -D warnings -A dead_code "$folder/rust.rs"
done

cargo test --locked --quiet --test suite -- --ignored examples_that_run_python
python3 -B tests/laws/check_emitted.py target/debug/grundy python,cpp,rust
python3 -B tests/laws/check_strategies.py target/debug/grundy python,cpp,rust
