//! The settings of the property tests.

use proptest::test_runner::{Config, RngSeed};

/// This many cases, the same in every run. `PROPTEST_CASES` asks for so many new ones instead.
pub(crate) fn seeded(cases: u32) -> Config {
    let asked = Config { failure_persistence: None, ..Config::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => asked,
        None => Config { cases, rng_seed: RngSeed::Fixed(1), ..asked },
    }
}
