//! Room on the machine's stack for deep expressions. WebAssembly has one stack that cannot grow.

/// How deeply a define may call itself.
pub(crate) const MOST_CALL_DEPTH: usize = if cfg!(target_family = "wasm") { 500 } else { 200_000 };

const STACK_PIECE: usize = 8 << 20;

/// Runs `work` with room for the deepest expression, on a new piece of stack if need be.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    if stack_to_add().is_some() { on_new_stack(work) } else { work() }
}

/// The bytes that [`with_stack`] would take here, if any.
#[inline]
pub(crate) fn stack_to_add() -> Option<u64> {
    const DEEPEST_EXPRESSION: usize = 512 << 10;
    #[cfg(target_family = "wasm")]
    let left = Some(usize::MAX);
    #[cfg(not(target_family = "wasm"))]
    let left = stacker::remaining_stack();
    left.is_none_or(|left| left < DEEPEST_EXPRESSION).then_some(STACK_PIECE as u64)
}

pub(crate) fn on_new_stack<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_family = "wasm")]
    return work();
    #[cfg(not(target_family = "wasm"))]
    stacker::grow(STACK_PIECE, work)
}
