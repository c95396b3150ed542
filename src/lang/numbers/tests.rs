use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::budget::Budget;

fn is_prime_by_trial(n: u64) -> bool {
    n >= 2 && (2..=n.isqrt()).all(|d| !n.is_multiple_of(d))
}

/// Numbers of every length, where a uniform draw would give only long ones.
fn of_any_length() -> impl Strategy<Value = u64> {
    (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift)
}

#[test]
fn nim_products_follow_the_mex_definition() {
    const SIDE: usize = 24;
    let mut table = [[0u64; SIDE]; SIDE];
    for (a, b) in itertools::iproduct!(0..SIDE, 0..SIDE) {
        let options = itertools::iproduct!(0..a, 0..b)
            .map(|(x, y)| table[x][b] ^ table[a][y] ^ table[x][y])
            .collect_vec();
        table[a][b] = (0..).find(|value| !options.contains(value)).unwrap();
        assert_eq!(nim_mul(a as u64, b as u64), table[a][b], "{a} times {b}");
    }
    for fermat_power in [2, 4, 16, 256, 1 << 16, 1 << 32] {
        assert_eq!(nim_mul(fermat_power, fermat_power), fermat_power / 2 * 3);
        assert_eq!(nim_mul(fermat_power, fermat_power - 1), fermat_power * (fermat_power - 1));
    }
}

#[test]
fn primes_agree_with_trial_division_across_the_bounds_of_the_sieves() {
    let budget = Budget::new();
    for bound in [100, 1 << 14, 1 << 20, 1 << 24] {
        let mut count = primes_up_to(bound - 100).count() as u64;
        for n in bound - 99..bound + 100 {
            count += u64::from(is_prime_by_trial(n));
            assert_eq!(is_prime(n), is_prime_by_trial(n), "{n}");
            assert_eq!(prime_count(n, &budget).unwrap(), count, "{n}");
        }
        assert_eq!(primes_up_to(bound + 99).count() as u64, count);
    }
}

#[test]
fn large_primes_and_their_counts_are_the_known_ones() {
    assert_eq!(prime_count(1_000_000_000, &Budget::new()).unwrap(), 50_847_534);
    assert!(prime_count(u64::MAX, &Budget::new()).is_err());
    assert!(is_prime((1 << 61) - 1) && is_prime((1 << 63) - 25));
    // A strong pseudoprime to every prime base up to 23.
    assert_eq!(factors(3_825_123_056_546_413_051)[..], [149_491, 747_451, 34_233_211]);
    assert_eq!(factors(3_037_000_493u64.pow(2))[..], [3_037_000_493; 2]);
}

#[test]
fn the_golden_floor_is_exact_where_it_is_closest_to_a_whole_number() {
    for (i, (&n, &next)) in FIBONACCI.iter().tuple_windows().enumerate().skip(1) {
        assert_eq!(floor_phi(n), u128::from(next) - u128::from(i % 2 == 0), "fib({i})");
    }
}

proptest! {
    #![proptest_config(crate::game::seeded(256))]

    #[test]
    fn the_golden_floor_matches_a_long_square_root(n in of_any_length()) {
        for n in [n, u64::MAX - n] {
            let long = BigUint::from(n);
            let exact = (&long + (&long * &long * 5u32).sqrt()) / 2u32;
            prop_assert_eq!(BigUint::from(floor_phi(n)), exact);
        }
    }

    #[test]
    fn nimbers_form_a_field(a in of_any_length(), b in of_any_length(), c: u64) {
        prop_assert_eq!(nim_mul(a, b), nim_mul(b, a));
        prop_assert_eq!(nim_mul(a, b ^ c), nim_mul(a, b) ^ nim_mul(a, c));
        prop_assert_eq!(nim_mul(a, nim_mul(b, c)), nim_mul(nim_mul(a, b), c));
        prop_assert_eq!((0..64).fold(c, |power, _| nim_mul(power, power)), c);
    }

    #[test]
    fn zeckendorf_terms_are_no_neighbours_and_add_up(n in of_any_length()) {
        prop_assert_eq!(zeckendorf(n).sum::<u64>(), n);
        let places = zeckendorf(n).map(|term| FIBONACCI.iter().rposition(|&f| f == term).unwrap());
        prop_assert!(places.tuple_windows().all(|(larger, smaller)| larger >= smaller + 2));
        prop_assert_eq!(is_fib(n), zeckendorf(n).count() <= 1);
    }

    #[test]
    fn factors_are_ascending_primes_with_the_right_product(n in of_any_length()) {
        let found = factors(n.max(1));
        prop_assert!(found.is_sorted() && found.iter().all(|&p| is_prime(p)));
        prop_assert_eq!(found.iter().product::<u64>(), n.max(1));
    }

    #[test]
    fn divisors_are_those_found_by_trial(n in 1..20_000u64) {
        let by_trial = (1..=n).filter(|&d| n.is_multiple_of(d)).collect_vec();
        prop_assert_eq!(divisors(n).to_vec(), by_trial);
    }

    #[test]
    fn binomials_follow_pascals_rule(n in 1..90u64, k in 1..90u64) {
        let above = binomial(n - 1, k - 1).zip(binomial(n - 1, k));
        prop_assert_eq!(binomial(n, k), above.and_then(|(left, right)| left.checked_add(right)));
    }
}

#[test]
fn primes_and_factors_agree_with_another_library() {
    use super::{factors, is_prime, primes_up_to};

    let past_the_tables = (1 << 24) + 200_000;
    let theirs = primal::Primes::all().map(|p| p as u64).take_while(|&p| p <= past_the_tables);
    assert!(primes_up_to(past_the_tables).eq(theirs));
    let mut random = fastrand::Rng::with_seed(1);
    // Strong pseudoprimes to many bases, and a square and a cube of large primes.
    let hard = [
        3_215_031_751,
        4_759_123_141,
        3_825_123_056_546_413_051,
        4_294_967_291u64.pow(2),
        1_000_003u64.pow(3),
    ];
    for n in (25..64).flat_map(|bits| [bits; 20]).map(|bits| random.u64(1..1 << bits)).chain(hard) {
        assert_eq!(is_prime(n), primal::is_prime(n), "{n}");
        let factors = factors(n);
        assert!(factors.is_sorted() && factors.iter().all(|&p| primal::is_prime(p)), "{n}");
        assert_eq!(factors.iter().product::<u64>(), n);
    }
}
