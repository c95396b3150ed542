//! The pieces from which the typing rules of functions are made.

use super::domain::at_least;
use crate::error::Result;
use crate::lang::{Arena, Type, Word};

/// Whether `given` may stand for `wanted`, where a bool counts as an integer.
fn accepts(wanted: &Type, given: &Type) -> bool {
    match wanted {
        Type::Int => given.is_scalar(),
        Type::List(wanted) => item(given).is_some_and(|given| accepts(wanted, given)),
        _ => given.fits(wanted),
    }
}

/// Whether the arguments are as many as `wanted`, and each may stand for its type.
pub(crate) fn takes(given: &[Type], wanted: &[Type]) -> bool {
    given.len() == wanted.len() && wanted.iter().zip(given).all(|(one, other)| accepts(one, other))
}

/// Whether there are `count` arguments, all integers.
pub(crate) fn ints(given: &[Type], count: usize) -> bool {
    given.len() == count && given.iter().all(Type::is_scalar)
}

/// Whether the arguments are two or more integers, or one list of them.
pub(super) fn several_ints(given: &[Type]) -> bool {
    takes(given, &[Type::ints()]) || (given.len() >= 2 && ints(given, given.len()))
}

/// The type of a list's items. A tuple whose items are alike serves as a list.
pub(super) fn item(list: &Type) -> Option<&Type> {
    match list {
        Type::Never => Some(list),
        Type::List(item) => Some(item),
        Type::Tuple(items) if items.windows(2).all(|pair| pair[0] == pair[1]) => items.first(),
        Type::Tuple(items) if items.iter().all(Type::is_scalar) => Some(&Type::Int),
        _ => None,
    }
}

/// The type of the items of the first argument, if `more` integers follow it and nothing else.
pub(super) fn list_and_ints(given: &[Type], more: usize) -> Option<&Type> {
    let (list, rest) = given.split_first()?;
    item(list).filter(|_| ints(rest, more))
}

/// The type that covers both, where a bool among integers counts as one.
pub(super) fn common(left: &Type, right: &Type) -> Option<Type> {
    left.join(right).or_else(|| (left.is_scalar() && right.is_scalar()).then_some(Type::Int))
}

/// The type by which the words of a checked list, tuple or text are compared.
pub(super) fn word_type(list: &Type) -> &Type {
    match list {
        Type::List(item) => item,
        Type::Tuple(items) => items.first().unwrap_or(&Type::Int),
        _ => &Type::Int,
    }
}

/// Whether an argument is one size, or a list of them.
pub(crate) fn is_sizes(given: &Type) -> bool {
    given.is_scalar() || accepts(&Type::ints(), given)
}

/// The sizes in such an argument, which `call` knows as `name`.
pub(crate) fn sizes(
    arena: &Arena,
    given: Word,
    of: &Type,
    call: &str,
    name: &str,
) -> Result<Vec<u64>> {
    let listed = if of.is_scalar() { std::slice::from_ref(&given) } else { arena.items(given) };
    listed.iter().map(|&size| at_least(0, call, name, size)).collect()
}
