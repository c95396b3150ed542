use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::*;
use crate::budget::{Budget, STEPS_PER_SECOND};
use crate::lang::syntax::{Snippet, parse_expression};
use crate::lang::{Formula, Type, Value};

const TRACKS: [Track; 2] = [Track(0), Track(16)];

/// Replaces each `#` by an integer expression, each `?` by a condition and each `@` by a constant.
fn random_expression(template: &str, depth: u32, random: &mut Rng) -> String {
    const ATOMS: &[&str] = &["x", "y", "x", "y", "@", "(x - y)", "(x - @)"];
    #[rustfmt::skip]
    const NUMBERS: &[&str] = &[
        "(# + #)", "(# - #)", "(@ * #)", "(# / @)", "(# % @)", "(# / (@ - 4))", "(# % (@ - 4))",
        "(# / (y % 3))", "(# * (x % 3))", "(# & #)", "(# | #)", "xor(#, #)", "(# & (@ - 4))", "xor(#, @)",
        "(~#)", "(# >> 1)", "(# << y % 3)", "min(#, #)", "max(#, #)", "abs(#)", "sign(#)", "(# if ? else #)",
        "[3, 0, 7][#]", "[x, y, 5][# % 3]", "sorted([#, y, 4])[1]", "(popcount(#) % @)", "lowbit(#)",
        "(1 << bit_length(#))", "(valuation(#, 2) % 3)", "min(valuation(#, 3), @)", "(3 ** ilog(#, 3))",
        "floor_phi(#)", "isqrt(8 * (x - y) ** 2)", "isqrt(5 * x * x)", "zeckendorf(#)[0]", "zeckendorf(#)[-1]",
        "(len(zeckendorf(#)) % 2)", "(sum(digits(#, 3)) % @)", "max(digits(#, 3))", "digits(#, 3)[0]",
        "digits(#, 3)[-1]", "min(len(digits(#, 3)), 4)", "sum(k * k for k in 0..# % 4)", "gcd(# % 5, 6)",
        "max(k for k in 0..=# if k % 3 == 1)", "len(range(#, y, 3))", "(x / (x + y + 1))", "int(?)",
        "replace([1, x, y], # % 4, 9)[1:][0]", "([x, y] * (# % 3) + [@])[1]", "(x % 3) ** (y % 3)",
        "[x, #, y][::2][1]", "remove([x, y, 3], # % 4)[1]",
    ];
    #[rustfmt::skip]
    const CONDITIONS: &[&str] = &[
        "# < #", "# == #", "# >= #", "(? and ?)", "(? or ?)", "(not ?)", "(# in [1, 4, 6])", "(# in digits(x, 3))",
        "any(# == 2 * k for k in -2..y)", "all(k % 5 != # for k in x..=y)", "is_fib(#)", "(#, y) < (x, #)",
        "bit_length(#) > bit_length(#)", "popcount(#) <= @", "any(x == 1 << k for k in 0..bit_length(y))",
        "is_prime(# % 12)", "any((# >> k) & 1 == 0 for k in 0..bit_length(y))", "any(sum(c) == y for c in combinations(0..min(x, 9), 2))",
    ];
    let piece = |mark: char| {
        let choices = match mark {
            '@' => return random.i64(1..=7).to_string(),
            '#' if depth == 0 || random.u8(..4) == 0 => ATOMS,
            '#' => NUMBERS,
            '?' => CONDITIONS,
            _ => return mark.into(),
        };
        random_expression(choices[random.usize(..choices.len())], depth.saturating_sub(1), random)
    };
    template.chars().map(piece).collect()
}

/// The value at a point, or `None` if no branch has one.
fn value_at(translator: &mut Translator, branches: &Branches, point: [u64; 2]) -> Option<i64> {
    let here = translator.logic.point(&TRACKS, &point).unwrap();
    let values = branches
        .iter()
        .flat_map(|(guard, value)| translator.integer(&guard.and(&here).unwrap(), value).unwrap());
    values.map(|(_, value)| value).at_most_one().map_err(|_| "two values").unwrap()
}

#[test]
fn branches_and_hazards_agree_with_the_interpreter() {
    let rounds = std::env::var("GRUNDY_PROOF_ROUNDS").map_or(250, |rounds| rounds.parse().unwrap());
    let (mut translated, mut faults) = (0, 0);
    for seed in 0..rounds {
        let (mut random, budget) = (Rng::with_seed(seed), Budget::new());
        let text = random_expression("#", 2, &mut random);
        let arguments = [("x", &Type::Int), ("y", &Type::Int)];
        let syntax = parse_expression(&Snippet::alone("test", &text));
        let formula = syntax.and_then(|syntax| {
            Formula::new(&syntax, &Globals::default(), arguments, Vec::new(), &budget)
        });
        let Ok(mut formula) = formula else { continue };
        let translate = |numeration| {
            let mut translator = Translator::new(&Logic::new(numeration, &budget), &[]);
            let (all, (program, function)) = (translator.logic.universe(TRACKS)?, formula.parts());
            let arguments = TRACKS.map(|track| Symbolic::Number(track.into())).into();
            let branches = budget.briefly(STEPS_PER_SECOND / 100, || {
                translator.call(program, function, &all, arguments)
            })?;
            Ok((translator, branches))
        };
        let first = [Numeration::BINARY, Numeration::ZECKENDORF, Numeration { a: 3, b: 0 }]
            [seed as usize % 3];
        let result = translate(first).or_else(|obstacle| match obstacle {
            Obstacle::Numeration(needed, _) => translate(needed),
            _ => Err(obstacle),
        });
        let Ok((mut translator, branches)) = result else { continue };
        translated += 1;
        let mut number = |most| random.u64(..most);
        let corner = iproduct!(0..2, 0..2).map(|(x, y)| [x, y]);
        for point in
            corner.chain([8, 8, 8, 40, 40, 40, 3000].map(|most| [number(most), number(most)]))
        {
            let expected = formula
                .value(&point.map(|at| Value::Int(at as i64)), None)
                .ok()
                .and_then(|value| value.as_int());
            let is_met = |hazard: &&Hazard| {
                hazard.when.meets(&translator.logic.point(&TRACKS, &point).unwrap()).unwrap()
            };
            let hazards = translator
                .hazards
                .iter()
                .filter(is_met)
                .map(|hazard| &hazard.obstacle)
                .collect_vec();
            let is_sure = hazards.iter().any(|obstacle| matches!(obstacle, Obstacle::Fault(_)));
            match expected {
                None => assert!(!hazards.is_empty(), "{text} faults at {point:?}"),
                Some(_) if !hazards.is_empty() => {
                    assert!(!is_sure, "{text} has no fault at {point:?}")
                }
                Some(_) => assert_eq!(
                    value_at(&mut translator, &branches, point),
                    expected,
                    "{text} at {point:?}"
                ),
            }
            faults += u64::from(expected.is_none());
        }
    }
    assert!(
        translated > rounds * 2 / 3 && faults > rounds / 4,
        "{translated} translated, {faults} faults"
    );
}
