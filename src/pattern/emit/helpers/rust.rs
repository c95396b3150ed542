// Functions that emitted Rust may call. Only those that it does call are copied into it.
type Int = i64;

#[track_caller]
fn law_needs(holds: bool) {
    assert!(holds, "the position is outside the law's domain");
}

fn floor_mod(a: Int, b: Int) -> Int {
    a.rem_euclid(b)
}

fn floor_div(a: Int, b: Int) -> Int {
    a.div_euclid(b)
}

fn lesser_of(a: Int, b: Int) -> Int {
    a.min(b)
}

fn greater_of(a: Int, b: Int) -> Int {
    a.max(b)
}

fn absolute(n: Int) -> Int {
    n.abs()
}

fn raised(base: Int, power: Int) -> Int {
    base.pow(power as u32)
}

fn common_divisor(a: Int, b: Int) -> Int {
    if b == 0 {
        a
    } else {
        common_divisor(b, a % b)
    }
}

fn one_bits(n: Int) -> Int {
    n.count_ones().into()
}

fn bit_length(n: Int) -> Int {
    (Int::BITS - n.leading_zeros()).into()
}

fn lowest_bit(n: Int) -> Int {
    n & -n
}

/// How many times `p` divides `n`.
fn valuation(n: Int, p: Int) -> Int {
    if n > 0 && n % p == 0 {
        1 + valuation(n / p, p)
    } else {
        0
    }
}

fn ilog(n: Int, base: Int) -> Int {
    n.ilog(base).into()
}

fn isqrt(n: Int) -> Int {
    n.isqrt()
}

fn is_square(n: Int) -> bool {
    n >= 0 && n.isqrt().pow(2) == n
}

/// `n` times the golden ratio, rounded down.
fn floor_phi(n: Int) -> Int {
    (n + (5 * n * n).isqrt()) / 2
}

fn digits_of(n: Int, base: Int) -> Vec<Int> {
    if n < base {
        vec![n]
    } else {
        [digits_of(n / base, base), vec![n % base]].concat()
    }
}

/// The Fibonacci numbers, no two of them neighbours, that add up to `n`.
fn zeckendorf(n: Int) -> Vec<Int> {
    let (mut low, mut high) = (1, 2);
    while high <= n {
        (low, high) = (high, low + high);
    }
    if n > 0 {
        [zeckendorf(n - low), vec![low]].concat()
    } else {
        Vec::new()
    }
}

fn is_fib(n: Int) -> bool {
    n >= 0 && zeckendorf(n).len() <= 1
}

fn nim_mul(a: Int, b: Int) -> Int {
    /// The nim product of two numbers of `2 * half` bits.
    fn within(a: Int, b: Int, half: u32) -> Int {
        if a < 2 || b < 2 {
            return a * b;
        }
        let (unit, times) = (1 << half, |a, b| within(a, b, half / 2));
        let (a1, a0, b1, b0) = (a / unit, a % unit, b / unit, b % unit);
        let (low, both) = (times(a0, b0), times(a0 ^ a1, b0 ^ b1));
        ((both ^ low) * unit) ^ low ^ times(times(a1, b1), unit / 2)
    }
    within(a, b, 32)
}

fn times_mod(a: Int, b: Int, modulus: Int) -> Int {
    (a as u128 * b as u128 % modulus as u128) as Int
}

fn power_mod(base: Int, power: Int, modulus: Int) -> Int {
    let rest =
        if power > 1 { power_mod(times_mod(base, base, modulus), power / 2, modulus) } else { 1 };
    if power % 2 == 1 {
        times_mod(rest, base, modulus)
    } else {
        rest
    }
}

/// Miller-Rabin, with bases that make it exact below 2^64.
fn is_prime(n: Int) -> bool {
    let bases = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if n < 2 || bases.iter().any(|base| n % base == 0) {
        return bases.contains(&n);
    }
    let twos = (n - 1).trailing_zeros();
    bases.into_iter().all(|base| {
        power_mod(base, (n - 1) >> twos, n) == 1
            || (1..=twos).any(|k| power_mod(base, (n - 1) >> k, n) == n - 1)
    })
}

fn in_order(items: &[Int]) -> Vec<Int> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

/// The prime factors, ascending, by Pollard's rho.
fn factors(n: Int) -> Vec<Int> {
    if n < 2 || is_prime(n) {
        return if n > 1 { vec![n] } else { Vec::new() };
    }
    let (mut part, mut shift) = (common_divisor(n, 2), 0);
    while part == 1 || part == n {
        (part, shift) = (1, shift + 1);
        let (mut slow, mut fast, step) = (2, 2, |x| (times_mod(x, x, n) + shift) % n);
        while part == 1 {
            (slow, fast) = (step(slow), step(step(fast)));
            part = common_divisor((slow - fast).abs(), n);
        }
    }
    in_order(&[factors(part), factors(n / part)].concat())
}

fn exponents(n: Int) -> Vec<Int> {
    factors(n).chunk_by(|a, b| a == b).map(|equal| equal.len() as Int).collect()
}

/// How many primes there are up to `n`, by a sieve.
fn prime_count(n: Int) -> Int {
    law_needs(n <= 1_000_000_000);
    let (n, mut primes) = (n.max(0) as usize, 0);
    let mut crossed = vec![false; n + 1];
    for p in 2..=n {
        if !crossed[p] {
            primes += 1;
            (p..=n).step_by(p).for_each(|multiple| crossed[multiple] = true);
        }
    }
    primes
}

fn item_count(items: &[Int]) -> Int {
    items.len() as Int
}

fn last_item(items: &[Int]) -> Int {
    items[items.len() - 1]
}

fn occurrences(items: &[Int], wanted: Int) -> Int {
    items.iter().filter(|&&item| item == wanted).count() as Int
}

fn has_item(items: &[Int], item: Int) -> bool {
    items.contains(&item)
}

fn least_item(items: &[Int]) -> Int {
    items.iter().fold(items[0], |least, &item| least.min(item))
}

fn greatest_item(items: &[Int]) -> Int {
    items.iter().fold(0, |most, &item| most.max(item))
}

fn sum_of(items: &[Int]) -> Int {
    items.iter().sum()
}

fn product_of(items: &[Int]) -> Int {
    items.iter().product()
}

fn xor_all(items: &[Int]) -> Int {
    items.iter().fold(0, |total, item| total ^ item)
}

/// Replaces each item by a function of its place and itself.
fn mapped(items: &[Int], function: impl Fn(Int, Int) -> Int) -> Vec<Int> {
    (0..).zip(items).map(|(i, &item)| function(i, item)).collect()
}

fn backwards(items: &[Int]) -> Vec<Int> {
    items.iter().rev().copied().collect()
}

fn all_but_first(items: &[Int]) -> Vec<Int> {
    items.iter().skip(1).copied().collect()
}

fn every_other(items: &[Int]) -> Vec<Int> {
    items.iter().step_by(2).copied().collect()
}

/// The first item, and then each less the one before.
fn gaps(items: &[Int]) -> Vec<Int> {
    items.iter().zip([0].iter().chain(items)).map(|(item, before)| item - before).collect()
}

fn pair_xors(items: &[Int]) -> Vec<Int> {
    (0..items.len()).flat_map(|i| items[..i].iter().map(move |other| other ^ items[i])).collect()
}

fn carryless_sum(items: &[Int], base: Int) -> Int {
    if items.iter().all(|&item| item == 0) {
        return 0;
    }
    let higher: Vec<Int> = items.iter().map(|item| item / base).collect();
    carryless_sum(&higher, base) * base
        + items.iter().fold(0, |digit, item| (digit + item % base) % base)
}

/// Whether the 1 bits in each binary place number a multiple of the modulus.
fn bits_balance(items: &[Int], modulus: Int) -> bool {
    (0..63).all(|bit| items.iter().map(|item| (item >> bit) & 1).sum::<Int>() % modulus == 0)
}

fn letter_places(text: &str, alphabet: &str) -> Vec<Int> {
    let place = |letter| alphabet.find(letter).expect("a letter of the game") as Int;
    text.chars().map(place).collect()
}

fn items_before(items: &[Int], wanted: Int) -> Int {
    items.iter().take_while(|&&item| item != wanted).count() as Int
}
