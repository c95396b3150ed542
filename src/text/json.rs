//! Integers in JSON, which JavaScript and `jq` read as doubles.

/// Whether every reader of JSON takes the integer exactly: RFC 8259, section 6.
#[inline]
pub(crate) fn fits_json(number: impl Into<i128>) -> bool {
    number.into().unsigned_abs() < 1 << 53
}

/// A number where it fits, and otherwise its decimal digits as a string.
pub(crate) fn json_integer(number: impl Into<i128>) -> serde_json::Value {
    let number = number.into();
    if fits_json(number) { (number as i64).into() } else { number.to_string().into() }
}
