//! The rivals in C++.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Builds `benches/rivals/NAME.cpp` as a contest's judge would, and gives the program.
pub fn in_cpp(name: &str) -> PathBuf {
    let source = format!("{}/benches/rivals/{name}.cpp", env!("CARGO_MANIFEST_DIR"));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let built = Command::new("g++").args(["-O2", &source, "-o"]).arg(&program).status();
    assert!(built.expect("g++ is installed").success());
    program
}
