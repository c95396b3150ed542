//! What a strategy in Rust runs on. The parts marked `linter` are not copied into it.

// == terms
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::panic;
use std::rc::Rc;

type Int = i128;

/// A number, or else a list, a tuple or a text.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Number(Int),
    Items(Rc<Vec<Term>>),
}

impl Term {
    fn n(&self) -> Int {
        match self {
            Term::Number(n) => *n,
            Term::Items(_) => 0,
        }
    }

    fn items(&self) -> &[Term] {
        match self {
            Term::Number(_) => &[],
            Term::Items(items) => items,
        }
    }
}

fn insist(holds: bool) {
    assert!(holds, "a move cannot be computed");
}

/// What the work gives, or `None` if it panics, which then prints nothing.
fn attempt<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                usual(info)
            }
        }));
    });
    let was_quiet = IS_QUIET.replace(true);
    let result = panic::catch_unwind(panic::AssertUnwindSafe(work));
    IS_QUIET.set(was_quiet);
    result.ok()
}

fn quotient_of(a: Int, b: Int) -> Int {
    a / b - Int::from(a % b != 0 && (a < 0) != (b < 0))
}

fn remainder_of(a: Int, b: Int) -> Int {
    a - quotient_of(a, b) * b
}

fn multiplied(a: Int, b: Int) -> Int {
    a.checked_mul(b).filter(|n| n.unsigned_abs() <= 1 << 122).expect("a product is too large")
}

fn term_of(items: Vec<Term>) -> Term {
    Term::Items(Rc::new(items))
}

fn length_of(term: Term) -> Int {
    term.items().len() as Int
}

fn item_at(term: Term, place: Int) -> Term {
    term.items()[usize::try_from(place).expect("a place is not negative")].clone()
}

fn slice_of(term: Term, start: Int, end: Int) -> Term {
    let len = term.items().len() as Int;
    let start = start.clamp(0, len);
    term_of(term.items()[start as usize..end.clamp(start, len) as usize].to_vec())
}

fn append_all(items: &mut Vec<Term>, more: Term) {
    items.extend_from_slice(more.items());
}

fn repeated(term: Term, times: Int) -> Term {
    let len = multiplied(term.items().len() as Int, times).max(0);
    insist(len <= 10_000_000);
    term_of(term.items().iter().cycle().take(len as usize).cloned().collect())
}

fn sorted_term(term: Term) -> Term {
    let mut items = term.items().to_vec();
    items.sort();
    term_of(items)
}

// The turns of plain loops since the last move was tried.
thread_local!(static STEPS: Cell<Int> = const { Cell::new(0) });

fn span(low: Int, high: Int) -> std::ops::RangeInclusive<Int> {
    insist(STEPS.get() + high - low < 3_000_000);
    STEPS.set(STEPS.get() + (high - low).max(0));
    low..=high
}

fn numbers_term<T: Copy + Into<Int>>(numbers: &[T]) -> Term {
    term_of(numbers.iter().map(|&n| Term::Number(n.into())).collect())
}

fn text_term(text: &str) -> Term {
    term_of(text.chars().map(|letter| Term::Number(letter as Int)).collect())
}

fn texts_term(rows: &[impl AsRef<str>]) -> Term {
    term_of(rows.iter().map(|row| text_term(row.as_ref())).collect())
}

fn rows_term(rows: &[Vec<LawInt>]) -> Term {
    term_of(rows.iter().map(|row| numbers_term(row)).collect())
}

fn as_number(term: &Term) -> LawInt {
    LawInt::try_from(term.n()).expect("a number is too large")
}

fn as_numbers(term: &Term) -> Vec<LawInt> {
    term.items().iter().map(as_number).collect()
}

fn as_rows(term: &Term) -> Vec<Vec<LawInt>> {
    term.items().iter().map(as_numbers).collect()
}

fn as_text(term: &Term) -> String {
    term.items().iter().map(|code| char::from_u32(code.n() as u32).expect("a letter")).collect()
}

fn as_texts(term: &Term) -> Vec<String> {
    term.items().iter().map(as_text).collect()
}

// == linter
type LawInt = i64;
const RULE_COUNT: Int = 1;
const GAUGE_COUNT: Int = 1;
const MEASURE_COUNT: Int = 1;
const MOST_TRIES: Int = 1;
static HAS_VALUES: bool = false;
static IS_MISERE: bool = false;
use std::convert::{identity as admitted, identity as canonical_form};
fn law_value(_: Term) -> Int {
    0
}
fn measured(_: Term, _: Int) -> Int {
    0
}
fn apply_rule(_: &mut Search, _: Term, _: Int) {}

// == search
#[derive(Default)]
struct Search {
    target: Int,
    tries_left: Int,
    is_over: bool,
    is_cut: bool,
    has_moves: bool,
    is_listing: bool,
    /// What each move leaves, when listing; otherwise the move that was found.
    moves: Vec<Term>,
    /// The values of positions outside the law's domain, and the tries left to find more.
    known: BTreeMap<Term, Int>,
    spare: Int,
    /// A long loop takes `width` turns at each end, or guesses if it is nested `guess_level` deep.
    width: Int,
    method: Int,
    guess_level: Int,
    level: Int,
    deepest: Int,
    gauges: Vec<Int>,
    hints: Vec<Int>,
}

/// By the law, or where that does not apply, by trying every move.
fn value_of(s: &mut Search, p: &Term, depth: Int) -> Int {
    let known = s.known.get(p).copied().or_else(|| attempt(|| law_value(p.clone())));
    if let Some(value) = known.or_else(|| attempt(|| law_value(canonical_form(p.clone())))) {
        return value;
    }
    insist(depth < 300 && s.spare > 0);
    let tries_left = std::mem::take(&mut s.spare);
    let mut lister = Search { is_listing: true, tries_left, ..Search::default() };
    (0..RULE_COUNT).for_each(|rule| apply_rule(&mut lister, p.clone(), rule));
    s.spare = lister.tries_left;
    let values: BTreeSet<_> = lister.moves.iter().map(|m| value_of_sum(s, m, depth + 1)).collect();
    let mex = (0..).take_while(|value| values.contains(value)).count() as Int;
    let value = if HAS_VALUES { mex } else { (mex > 0 || IS_MISERE && values.is_empty()).into() };
    s.known.insert(p.clone(), value);
    value
}

fn value_of_sum(s: &mut Search, parts: &Term, depth: Int) -> Int {
    let odd = parts.items().iter().map(Term::items).filter(|part| part[1].n() % 2 == 1);
    odd.fold(0, |total, part| total ^ value_of(s, &part[0], depth))
}

fn count_try(s: &mut Search) {
    s.tries_left -= 1 + STEPS.take() / 16;
    s.is_over = s.tries_left < 0;
    insist(!s.is_over);
}

/// Goes on after a move that cannot be computed or valued, unless the search is over.
fn pass_over(s: &mut Search) {
    insist(!s.is_over);
    (s.is_cut, s.tries_left) = (true, s.tries_left - 99);
    count_try(s);
}

fn measures(p: &Term, count: Int) -> Vec<Int> {
    (0..count).map(|which| attempt(|| measured(p.clone(), which)).unwrap_or(0)).collect()
}

/// Whether these positions, each with a count, are what a move to the target leaves.
fn is_wanted(s: &mut Search, leavings: Term) -> bool {
    count_try(s);
    let left = leavings.items().iter().map(Term::items).filter(|part| part[1].n() > 0);
    let parts = left.map(|part| term_of(vec![admitted(part[0].clone()), part[1].clone()]));
    let parts = term_of(parts.collect());
    if parts.items().iter().any(|part| part.items()[0].items().is_empty()) {
        return false;
    }
    s.has_moves = true;
    if s.is_listing {
        s.moves.push(parts);
        return false;
    }
    let value = attempt(|| value_of_sum(s, &parts, 0));
    match value {
        None => pass_over(s),
        Some(value) if value == s.target => {
            let parts = parts.items().iter().map(Term::items);
            s.moves = parts.flat_map(|p| span(1, p[1].n()).map(|_| p[0].clone())).collect();
        }
        Some(value) if s.method > 0 && s.gauges.is_empty() => {
            let first = parts.items().first().map_or(&parts, |part| &part.items()[0]);
            s.gauges = [vec![value - s.target], measures(first, GAUGE_COUNT)].concat();
        }
        Some(_) => {}
    }
    value == Some(s.target)
}

fn finish(s: &mut Search, label: Term) {
    s.moves = vec![term_of(std::mem::take(&mut s.moves)), label];
    (s.is_over, s.tries_left) = (true, 0);
    insist(false);
}

type Turn<'a> = &'a dyn Fn(&mut Search, Int);

fn take_turn(s: &mut Search, turn: Turn, k: Int) {
    if attempt(|| turn(s, k)).is_none() {
        pass_over(s);
    }
}

fn find_move(given: Term, target: Int) -> Vec<Term> {
    let s = &mut Search { target, tries_left: MOST_TRIES, spare: 1_000_000, ..Search::default() };
    STEPS.set(0);
    let p = admitted(given);
    assert!(!p.items().is_empty(), "this is no position of the game");
    let value = attempt(|| value_of(s, &p, 0)).expect("the position is outside the law's domain");
    if !(0..value).contains(&target) {
        return Vec::new();
    }
    s.hints = measures(&p, MEASURE_COUNT);
    for stage in 0..13 {
        // First the ends of the long loops, then three ways to guess at two levels, then ever more.
        (s.method, s.guess_level) =
            if (1..7).contains(&stage) { ((stage - 1) % 3 + 1, (stage + 2) / 3) } else { (0, 0) };
        s.width = 4 << (4 * (stage - 6).max(0));
        if s.guess_level > s.deepest {
            continue;
        }
        (s.is_cut, s.spare) = (false, (64 * s.width).min(1_000_000));
        for rule in 0..RULE_COUNT {
            attempt(|| take_turn(s, &|s, which| apply_rule(s, p.clone(), which), rule));
            if s.is_over {
                assert!(s.tries_left == 0, "no winning move was found in time");
                return s.moves.clone();
            }
        }
        if !s.is_cut {
            assert!(IS_MISERE && !s.has_moves, "the law is wrong: no move wins here");
            return Vec::new();
        }
    }
    panic!("no winning move was found: some moves lead outside the law's domain")
}

// == guesses
/// How far a move is from each equation of the law, or nothing if it is no move.
type Probe<'a> = &'a mut dyn FnMut(Int) -> Vec<Int>;

/// Takes the turns of a loop from `low` to `high`, or if it is long, the most promising.
fn search_turns(s: &mut Search, low: Int, high: Int, turn: Turn) {
    let take = |s: &mut Search, k| {
        count_try(s);
        if s.is_listing {
            turn(s, k)
        } else {
            take_turn(s, turn, k)
        }
    };
    insist(!s.is_listing || high - low < s.tries_left);
    if s.is_listing || high - low < (2 * s.width).max(128) {
        return (low..=high).for_each(|k| take(s, k));
    }
    (s.is_cut, s.level) = (true, s.level + 1);
    s.deepest = s.deepest.max(s.level);
    if s.level != s.guess_level {
        (0..s.width).flat_map(|k| [low + k, high - k]).for_each(|k| take(s, k));
    } else {
        let (method, hints, target) = (s.method, s.hints.clone(), s.target);
        let probe = &mut |k| {
            s.gauges.clear();
            if (low..=high).contains(&k) {
                take(s, k);
            }
            s.gauges.clone()
        };
        match method {
            1 => guess_by_bits(low, high, probe),
            2 => guess_by_halves(low, high, probe),
            _ => guess_by_hints(&hints, target, low, high, probe),
        }
    }
    s.level -= 1;
}

/// Mends the lowest wrong bit again and again, which solves XORs and remainders.
fn guess_by_bits(low: Int, high: Int, probe: Probe) {
    for gauge in 0..=GAUGE_COUNT as usize {
        for (mut k, way) in [(low, 1), (high, -1)] {
            let mut step = 0;
            while let Some(bit) = probe(k).get(gauge).map(|gap| gap & -gap).filter(|&b| b > step) {
                (k, step) = (k + way * bit, bit);
            }
        }
    }
}

/// Bisects where a gauge jumps most, where it changes sign, and where the moves end.
fn guess_by_halves(low: Int, high: Int, probe: Probe) {
    type Seen = BTreeMap<Int, Vec<Int>>;
    let mut at = |seen: &mut Seen, k: Int, gauge: usize| {
        seen.entry(k).or_insert_with(|| probe(k)).get(gauge).copied()
    };
    let pairs = |seen: &Seen| -> Vec<_> {
        seen.keys().copied().zip(seen.keys().copied().skip(1)).collect()
    };
    let seen = &mut Seen::new();
    for j in (0..).take_while(|&j: &Int| 1 << j <= high - low) {
        for k in [low + (1 << j) - 1, high - (1 << j) + 1, low + (high - low) / 16 * (j % 16)] {
            at(seen, k, 0);
        }
    }
    for gauge in 0..=GAUGE_COUNT as usize {
        let mut jump = |seen: &mut Seen, a, b| {
            at(seen, a, gauge).zip(at(seen, b, gauge)).map_or(0, |(a, b)| (a - b).abs())
        };
        let steepest = pairs(seen).into_iter().max_by_key(|&(a, b)| jump(seen, a, b));
        let (mut a, mut b) = steepest.unwrap_or_default();
        while b - a > 1 {
            let m = a + (b - a) / 2;
            (a, b) = if jump(seen, a, m) > jump(seen, m, b) { (a, m) } else { (m, b) };
        }
        let mut side = |seen: &mut Seen, k| at(seen, k, gauge).map(Int::signum);
        let mut crossings = pairs(seen);
        crossings.retain(|&(a, b)| side(seen, a) != side(seen, b));
        for (mut a, mut b) in crossings.into_iter().take(8) {
            while b - a > 1 {
                let m = a + (b - a) / 2;
                (a, b) = if side(seen, m) == side(seen, a) { (m, b) } else { (a, m) };
            }
            ((a - 8).max(low)..=(b + 8).min(high)).for_each(|k| _ = side(seen, k));
        }
    }
}

/// Tries to take or to leave a number that the law computes, or the target in high bits.
fn guess_by_hints(hints: &[Int], target: Int, low: Int, high: Int, probe: Probe) {
    let doubled = (0..64).map(|j| (2 * target + 1) << j).take_while(|n| n >> 64 == 0);
    for hint in hints.iter().copied().chain(doubled) {
        for k in [hint, low + hint, high - hint].into_iter().chain(hints.iter().map(|n| n - hint)) {
            [k, k - 1, k + 1].into_iter().for_each(|near| _ = probe(near));
        }
    }
}
