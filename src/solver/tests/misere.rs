//! Misère theory, beside a search of whole sums that shares no code with it.

use std::collections::BTreeMap;

use fastrand::Rng;
use hashbrown::HashMap;
use itertools::Itertools;

use crate::game::for_each_move;
use crate::misere::{Invariant, InvariantValue};
use crate::rules::random;
use crate::{
    At, Budget, Engine, ErrorKind, GameFile, Limit, Natural, Outcome, Position, Quotient,
    QuotientStatus, Rules, Solver, Sum, Turn,
};

/// Sums of a game's positions and of Nim heaps, played move by move.
struct BruteForce {
    rules: Rules,
    numbers: HashMap<Position, usize>,
    options: Vec<Vec<Vec<usize>>>,
    longest_plays: Vec<u64>,
    values: HashMap<Vec<usize>, usize>,
}

impl BruteForce {
    /// The Nim heaps of 0, 1 and 2 have those numbers.
    fn new(rules: &Rules) -> Self {
        let options = vec![vec![], vec![vec![]], vec![vec![], vec![1]]];
        Self {
            rules: rules.clone(),
            numbers: HashMap::new(),
            options,
            longest_plays: vec![0, 1, 2],
            values: HashMap::new(),
        }
    }

    fn number(&mut self, position: &Position) -> usize {
        if let Some(&number) = self.numbers.get(position) {
            return number;
        }
        let mut moves = Vec::new();
        for_each_move(&self.rules, position, |next| {
            let copies = |(part, copies): (&Position, u64)| vec![part.clone(); copies as usize];
            moves.push(next.parts().flat_map(copies).collect_vec());
            Ok(())
        })
        .unwrap();
        let options = moves.iter().map(|left| left.iter().map(|part| self.number(part)).collect());
        let options: Vec<Vec<usize>> = options.unique().collect();
        let longest = options.iter().map(|left| self.longest_play(left).saturating_add(1)).max();
        self.longest_plays.push(longest.unwrap_or(0));
        self.options.push(options);
        self.numbers.insert(position.clone(), self.options.len() - 1);
        self.options.len() - 1
    }

    fn after_each_move(&self, sum: &[usize]) -> Vec<Vec<usize>> {
        let within = |place: usize| {
            let whole = move |left| [&sum[..place], left, &sum[place + 1..]].concat();
            self.options[sum[place]].iter().map(Vec::as_slice).map(whole)
        };
        (0..sum.len()).flat_map(within).collect()
    }

    fn misere_value(&mut self, mut sum: Vec<usize>) -> usize {
        sum.retain(|&part| !self.options[part].is_empty());
        sum.sort_unstable();
        if let Some(&value) = self.values.get(&sum).or(sum.is_empty().then_some(&1)) {
            return value;
        }
        let values = self.after_each_move(&sum).into_iter().map(|next| self.misere_value(next));
        let values = values.collect_vec();
        let value = (0..).find(|value| !values.contains(value)).unwrap();
        self.values.insert(sum, value);
        value
    }

    fn longest_play(&self, sum: &[usize]) -> u64 {
        sum.iter().map(|&part| self.longest_plays[part]).fold(0, u64::saturating_add)
    }
}

/// Whether a product of words is losing, by the report's own relations.
fn is_losing<'a>(quotient: &Quotient, words: impl IntoIterator<Item = &'a str>) -> bool {
    let factors = |word: &str| {
        let mut factors = BTreeMap::new();
        let starts = word.match_indices(char::is_alphabetic).map(|(at, _)| at).chain([word.len()]);
        for (start, end) in starts.tuple_windows() {
            let (name, power) =
                word[start..end].split_once('^').unwrap_or((&word[start..end], "1"));
            *factors.entry(name.to_owned()).or_insert(0) += power.parse::<i32>().unwrap();
        }
        factors
    };
    let mut product = factors(&words.into_iter().filter(|&word| word != "1").collect::<String>());
    let relations =
        quotient.relations.iter().map(|sides| sides.each_ref().map(|side| factors(side)));
    let relations = relations.collect_vec();
    while let Some([from, to]) = (relations.iter())
        .find(|[from, _]| from.iter().all(|(name, power)| product.get(name) >= Some(power)))
    {
        for (side, sign) in [(from, -1), (to, 1)] {
            side.iter().for_each(|(name, power)| {
                *product.entry(name.clone()).or_insert(0) += sign * power
            });
        }
    }
    product.retain(|_, power| *power > 0);
    quotient.losing.iter().any(|word| factors(word) == product)
}

fn rules_of(game: &str) -> Rules {
    GameFile::load(game).unwrap().misere().unwrap().rules(&Budget::new()).unwrap()
}

fn heap(rules: &Rules, size: u64) -> Position {
    rules.position_at(&[size as i64]).unwrap().unwrap()
}

fn random_code(random: &mut Rng) -> String {
    let base = if random.u8(..6) == 0 { 16 } else { 8 };
    let digits: String = (0..random.usize(1..=4)).map(|_| random.digit(base)).collect();
    format!("{}.{digits}", random.choice(["0", "0", "0", "0", "4", "4!"]).unwrap())
}

/// As far as a moment's work takes it.
fn brief_quotient(
    rules: &Rules,
    find: impl FnOnce(&mut Solver<Rules>) -> crate::Result<Quotient>,
) -> crate::Result<Quotient> {
    let budget = Budget::new();
    let mut solver = Solver::new(rules.clone()).with_budget(&budget);
    budget.briefly(3_000_000, || find(&mut solver))
}

#[test]
fn quotients_of_random_codes_judge_random_sums_rightly() {
    let (mut random, mut wild, mut past_proof) = (Rng::with_seed(1), 0, 0);
    for _ in 0..100 {
        let code = random_code(&mut random);
        let rules = rules_of(&code);
        let quotient = brief_quotient(&rules, |solver| solver.quotient_of_heaps(Some(22))).unwrap();
        let mut brute = BruteForce::new(&rules);
        let word = |size: u64| match quotient.period.zip(quotient.preperiod) {
            Some((period, start)) if size > start => {
                &quotient.heaps[(start + (size - start) % period) as usize][..]
            }
            _ => &quotient.heaps[size as usize],
        };
        let last = if quotient.period.is_some() { 22 } else { quotient.last_heap.unwrap() };
        for _ in 0..40 {
            let mut room = 22;
            let mut take = |_| Some(random.u64(0..=last.min(room))).inspect(|size| room -= size);
            let sizes = (0..5).filter_map(&mut take).collect_vec();
            let sum = sizes.iter().map(|&size| brute.number(&heap(&rules, size))).collect();
            let verdict = is_losing(&quotient, sizes.iter().map(|&size| word(size)));
            assert_eq!(verdict, brute.misere_value(sum) == 0, "{code}: {sizes:?}");
            past_proof += sizes.iter().filter(|&&size| Some(size) > quotient.last_heap).count();
        }
        wild += usize::from(!quotient.tame);
    }
    assert!(wild >= 30 && past_proof >= 20, "{wild} wild games, {past_proof} heaps past a proof");
}

#[test]
fn quotients_of_random_game_files_judge_random_sums_rightly() {
    let (mut random, mut tried, mut wild) = (Rng::with_seed(2), 0, 0);
    for seed in 0..400 {
        let game = random::game(seed);
        let Ok(file) = GameFile::parse("random", &game.text) else { continue };
        let Ok(rules) = file.rules(&Budget::new()) else { continue };
        let positions = game.points.iter().filter_map(|fields| rules.position(fields).ok()?);
        let positions = positions.collect_vec();
        let Ok(quotient) = brief_quotient(&rules, |solver| solver.quotient(&positions)) else {
            continue;
        };
        if quotient.positions.is_empty() || !crate::Game::is_canonical_proved(&rules) {
            continue;
        }
        let mut brute = BruteForce::new(&rules);
        for _ in 0..10 {
            let places = (0..random.usize(1..=3))
                .map(|_| random.usize(..quotient.positions.len()))
                .collect_vec();
            let sum = places.iter().map(|&place| brute.number(&positions[place])).collect_vec();
            if brute.options.len() < 40 && brute.longest_play(&sum) <= 14 {
                let verdict = is_losing(
                    &quotient,
                    places.iter().map(|&place| &quotient.positions[place].element[..]),
                );
                assert_eq!(verdict, brute.misere_value(sum) == 0, "{places:?} in {}", game.text);
                tried += 1;
                wild += usize::from(!quotient.tame);
            }
        }
    }
    assert!(tried >= 500 && wild >= 10, "{tried} sums, {wild} of them in wild games");
}

/// Plambeck and Siegel, *Misère quotients for impartial games*; the figures are MisereSolver's.
#[test]
fn known_quotients_have_their_sizes_and_periods() {
    for (game, last, size, period) in [
        ("kayles", None, (40, 9), Some((12, 71))),
        ("0.123", None, (20, 5), Some((5, 5))),
        ("0.07", Some(30), (360, 65), None),
        ("grundy", Some(27), (48, 7), None),
    ] {
        for engine in [Engine::Auto, Engine::Memo] {
            let found =
                Solver::new(rules_of(game)).with_engine(engine).quotient_of_heaps(last).unwrap();
            assert_eq!((found.order, found.losing_count), size, "{game}");
            assert_eq!(found.period.zip(found.preperiod), period, "{game}");
            assert!(found.shortfall().is_none() && !found.tame, "{game}");
        }
    }
}

#[test]
fn a_period_is_proved_only_where_a_theorem_covers_the_rules() {
    // It is like taking 1 or 2 until the heap of 500.
    let late = r#"Game(state: ["n"], moves: [(for: "k in 1..=2", to: "n - k"), (if: "n == 500", to: "1")])"#;
    let late = GameFile::parse("late", late).unwrap().rules(&Budget::new()).unwrap();
    for rules in [late, rules_of("0.[30]"), rules_of("4=.0")] {
        let found = Solver::new(rules).quotient_of_heaps(Some(60)).unwrap();
        assert_eq!(
            (found.status, found.period, found.last_heap),
            (QuotientStatus::Partial, None, Some(60))
        );
    }
}

#[test]
fn an_infinite_quotient_is_reported_with_the_heaps_before_it() {
    let found = Solver::new(rules_of("0.76")).quotient_of_heaps(None).unwrap();
    assert!(found.seems_infinite && found.status == QuotientStatus::Partial);
    assert_eq!(found.shortfall().map(crate::Error::kind), Some(ErrorKind::Limit(Limit::Size)));
    let before = Solver::new(rules_of("0.76")).quotient_of_heaps(found.last_heap).unwrap();
    assert_eq!((&found.relations, &found.heaps), (&before.relations, &before.heaps));
}

#[test]
fn invariants_of_random_codes_are_those_of_a_search() {
    let mut random = Rng::with_seed(3);
    for _ in 0..40 {
        let code = random_code(&mut random);
        let rules = rules_of(&code);
        let (mut solver, mut brute) = (Solver::new(rules.clone()), BruteForce::new(&rules));
        let mut genera = HashMap::new();
        for position in (0..=12).map(|size| heap(&rules, size)) {
            let mut ask = |invariant| solver.invariant(At::Position(&position), invariant).unwrap();
            let InvariantValue::Text(genus) = ask(Invariant::Genus) else {
                panic!("a genus is text")
            };
            let written = genus.split_once('^').unwrap().1;
            let mut exponents = match written.strip_prefix('(') {
                Some(list) => {
                    list.trim_end_matches(')').split(',').map(|n| n.parse().unwrap()).collect()
                }
                None => written.bytes().map(|digit| usize::from(digit - b'0')).collect_vec(),
            };
            exponents.extend_from_within(exponents.len() - 2..);
            let part = brute.number(&position);
            let beside = |twos| brute.misere_value([vec![part], vec![2; twos]].concat());
            assert_eq!(
                exponents,
                (0..exponents.len()).map(beside).collect_vec(),
                "{code}: {genus}"
            );
            assert_eq!(
                ask(Invariant::LongestPlay),
                InvariantValue::Number(brute.longest_play(&[part]))
            );
            let InvariantValue::Text(form) = ask(Invariant::Form) else { panic!("a form is text") };
            assert_eq!(*genera.entry(form).or_insert(genus.clone()), genus, "{code}");
        }
        let is_tame = |size| solver.invariant(At::Position(&heap(&rules, size)), Invariant::Tame);
        let are_tame = (0..=6).map(is_tame).all(|tame| tame.unwrap() == InvariantValue::Number(1));
        let quotient = brief_quotient(&rules, |solver| solver.quotient_of_heaps(Some(6))).unwrap();
        assert_eq!(are_tame, quotient.tame && quotient.shortfall().is_none(), "{code}");
    }
}

#[test]
fn a_quotient_gives_what_the_engines_give_for_larger_sums() {
    let (mut random, mut shortcuts) = (Rng::with_seed(4), 0);
    for code in ["0.77", "0.75", "0.15", "4.56", "0.71", "0.72"] {
        let (rules, nim) = (rules_of(code), rules_of("nim"));
        let parts = [heap(&rules, random.u64(19..22)), heap(&rules, random.u64(5..8))];
        let other = heap(&nim, random.u64(2..5));
        let [fast, slow] = [Engine::Auto, Engine::Memo].map(|engine| {
            let [mut ours, mut theirs] =
                [&rules, &nim].map(|rules| Solver::new(rules.clone()).with_engine(engine.clone()));
            let mut sum = Sum::new(Turn::One).with(&mut ours, &parts).with(&mut theirs, [&other]);
            let (genus, solution) =
                (sum.invariant(Invariant::Genus).unwrap(), sum.solve(99).unwrap());
            shortcuts += usize::from(sum.engines().contains(&"quotient"));
            (genus, solution.worth.outcome(), solution.winning_moves)
        });
        assert_eq!(fast, slow, "{code}");
    }
    assert!(shortcuts >= 3, "only {shortcuts} sums were large enough");
}

#[test]
fn the_winning_moves_of_a_huge_heap_are_counted_as_a_small_one_shows() {
    let rules = rules_of("0.77");
    let sum_of = |size| (Solver::new(rules.clone()), [heap(&rules, size), heap(&rules, 3)]);
    let solve = |size| {
        let (mut solver, parts) = sum_of(size);
        Sum::new(Turn::One).with(&mut solver, &parts).solve(1).unwrap()
    };
    let listed = |size| {
        let (mut solver, parts) = sum_of(size);
        let mut sum = Sum::new(Turn::One).with(&mut solver, &parts);
        let options = (0..2).flat_map(|part| sum.options(part, 9999).unwrap().unwrap());
        options.filter(|(_, worth)| worth.outcome() == Outcome::Loss).count() as u64
    };
    // Each 24 pins more add one period to the middle of each run of moves.
    let (first, step, turns) = (listed(604), listed(628) - listed(604), 40_000_000_000_000_000);
    assert!(step > 0);
    assert_eq!(
        solve(604 + 24 * turns).winning_move_count,
        Some(Natural::from(first + step * turns))
    );
}
