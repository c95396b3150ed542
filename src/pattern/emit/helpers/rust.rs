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

fn all_but_last(items: &[Int]) -> Vec<Int> {
    items[..items.len().saturating_sub(1)].to_vec()
}

fn after_zero(items: &[Int]) -> Vec<Int> {
    [&[0], items].concat()
}

fn every_nth(items: &[Int], start: Int, step: Int) -> Vec<Int> {
    items.iter().skip(start as usize).step_by(step as usize).copied().collect()
}

/// A function of each two items at one place, where they pass a test.
fn zipped(
    one: &[Int],
    other: &[Int],
    function: impl Fn(Int, Int, Int) -> Int,
    test: impl Fn(Int, Int, Int) -> bool,
) -> Vec<Int> {
    let pairs = (0..).zip(one.iter().zip(other));
    pairs.filter(|&(i, (&a, &b))| test(i, a, b)).map(|(i, (&a, &b))| function(i, a, b)).collect()
}

fn gaps(items: &[Int]) -> Vec<Int> {
    items.windows(2).map(|pair| pair[1] - pair[0]).collect()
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

fn letter_codes(text: &str) -> Vec<Int> {
    law_needs(text.is_ascii());
    text.bytes().map(Int::from).collect()
}

fn letter_rows(rows: &[impl AsRef<str>]) -> Vec<Vec<Int>> {
    rows.iter().map(|row| letter_codes(row.as_ref())).collect()
}

fn items_before(items: &[Int], wanted: Int) -> Int {
    items.iter().take_while(|&&item| item != wanted).count() as Int
}

fn prefix_sums(items: &[Int]) -> Vec<Int> {
    let mut sums = items.to_vec();
    (1..sums.len()).for_each(|i| sums[i] += sums[i - 1]);
    sums
}

fn first_of_each(items: &[Int]) -> Vec<Int> {
    let mut seen = std::collections::BTreeSet::new();
    items.iter().copied().filter(|&item| seen.insert(item)).collect()
}

fn run_lengths(items: &[Int]) -> Vec<Int> {
    items.chunk_by(|a, b| a == b).map(|run| run.len() as Int).collect()
}

fn counts(items: &[Int]) -> Vec<Int> {
    run_lengths(&in_order(items))
}

/// The lengths of the pieces between the zeros.
fn piece_lengths(items: &[Int]) -> Vec<Int> {
    items.split(|&item| item == 0).map(|piece| piece.len() as Int).collect()
}

fn cancel_pairs(items: &[Int]) -> Vec<Int> {
    let mut left = Vec::new();
    for &item in items {
        if left.last() == Some(&item) {
            left.pop();
        } else {
            left.push(item);
        }
    }
    left
}

fn divisor_of_all(items: &[Int]) -> Int {
    items.iter().fold(0, |all, &item| common_divisor(all, item))
}

fn least_missing(items: &[Int]) -> Int {
    in_order(items).iter().fold(0, |least, &item| least + Int::from(item == least))
}

/// Takes the items from the least, and counts in a Fenwick tree those taken before each.
fn inversions(items: &[Int]) -> Int {
    let mut places: Vec<usize> = (0..items.len()).collect();
    places.sort_by_key(|&place| items[place]);
    let (mut tree, mut pairs) = (vec![0; items.len() + 1], 0);
    for (taken, place) in (0..).zip(places) {
        let (mut end, mut node) = (place, place + 1);
        pairs += taken;
        while end > 0 {
            (pairs, end) = (pairs - tree[end], end & (end - 1));
        }
        while node < tree.len() {
            tree[node] += 1;
            node += node & node.wrapping_neg();
        }
    }
    pairs
}

fn folded(items: &[Int], first: Int, step: impl Fn(Int, Int) -> Int) -> Int {
    items.iter().fold(first, |state, &item| step(state, item))
}

fn final_state(symbols: &[Int], steps: &[Int], width: Int) -> Int {
    folded(symbols, 0, |state, symbol| steps[(state * width + symbol) as usize])
}

fn row_count(rows: &[Vec<Int>]) -> Int {
    rows.len() as Int
}

fn outer_row(rows: &[Vec<Int>], place: Int) -> Vec<Int> {
    rows[if place < 0 { rows.len() - 1 } else { 0 }].clone()
}

fn upside_down(rows: &[Vec<Int>]) -> Vec<Vec<Int>> {
    rows.iter().rev().cloned().collect()
}

fn columns(rows: &[Vec<Int>]) -> Vec<Vec<Int>> {
    (0..rows[0].len()).map(|j| rows.iter().map(|row| row[j]).collect()).collect()
}

fn diagonals(rows: &[Vec<Int>]) -> Vec<Vec<Int>> {
    let mut lines = vec![Vec::new(); rows.len() + rows[0].len() - 1];
    for (i, row) in rows.iter().enumerate() {
        lines[i..].iter_mut().zip(row).for_each(|(line, &item)| line.push(item));
    }
    lines
}

fn each_line(lines: &[Vec<Int>], function: impl Fn(&[Int]) -> Int) -> Vec<Int> {
    lines.iter().map(|line| function(line)).collect()
}

/// A function of each cell's row, column and item.
fn each_cell(rows: &[Vec<Int>], function: impl Fn(Int, Int, Int) -> Int) -> Vec<Int> {
    (0..).zip(rows).flat_map(|(i, row)| mapped(row, |j, item| function(i, j, item))).collect()
}

/// Whether each edge is listed once at each of its two ends.
fn is_simple(graph: &[Vec<Int>]) -> bool {
    let arcs = (0..).zip(graph).flat_map(|(u, row)| row.iter().map(move |&v| (u, v)));
    let known: std::collections::BTreeSet<(Int, Int)> = arcs.clone().collect();
    known.len() == arcs.count() && known.iter().all(|&(u, v)| u != v && known.contains(&(v, u)))
}

fn degrees(graph: &[Vec<Int>]) -> Vec<Int> {
    graph.iter().map(|row| row.len() as Int).collect()
}

fn edge_count(graph: &[Vec<Int>]) -> Int {
    sum_of(&degrees(graph)) / 2
}

fn neighbours_of(graph: &[Vec<Int>], vertex: usize) -> Vec<usize> {
    graph[vertex].iter().map(|&other| other as usize).collect()
}

/// The vertices that a breadth-first search reaches, in order. It sets their depths from -1.
fn explored(graph: &[Vec<Int>], start: usize, depths: &mut [Int]) -> Vec<usize> {
    let (mut order, mut done) = (vec![start], 0);
    depths[start] = 0;
    while let Some(&u) = order.get(done) {
        for v in neighbours_of(graph, u) {
            if depths[v] < 0 {
                depths[v] = depths[u] + 1;
                order.push(v);
            }
        }
        done += 1;
    }
    order
}

fn components_of(graph: &[Vec<Int>], depths: &mut [Int]) -> Vec<Vec<usize>> {
    let part = |v: usize| if depths[v] < 0 { Some(explored(graph, v, depths)) } else { None };
    (0..graph.len()).filter_map(part).collect()
}

fn distances(graph: &[Vec<Int>], start: Int) -> Vec<Int> {
    let mut depths = vec![-1; graph.len()];
    explored(graph, start as usize, &mut depths);
    depths
}

fn component_size(graph: &[Vec<Int>], vertex: Int) -> Int {
    row_count(graph) - occurrences(&distances(graph, vertex), -1)
}

fn component_sizes(graph: &[Vec<Int>]) -> Vec<Int> {
    components_of(graph, &mut vec![-1; graph.len()]).iter().map(|part| part.len() as Int).collect()
}

fn has_cycle(graph: &[Vec<Int>]) -> bool {
    edge_count(graph) + item_count(&component_sizes(graph)) > row_count(graph)
}

fn is_bipartite(graph: &[Vec<Int>]) -> bool {
    let mut depths = vec![-1; graph.len()];
    components_of(graph, &mut depths);
    (0..graph.len()).all(|u| neighbours_of(graph, u).iter().all(|&v| depths[u] != depths[v]))
}

/// In a tree, the farthest vertex from any is an end of a longest path.
fn diameter(graph: &[Vec<Int>]) -> Int {
    let mut depths = vec![-1; graph.len()];
    if has_cycle(graph) {
        depths = mapped(&depths, |v, _| greatest_item(&distances(graph, v)));
    } else {
        for part in components_of(graph, &mut depths.clone()) {
            explored(graph, part[part.len() - 1], &mut depths);
        }
    }
    greatest_item(&depths)
}

/// For each vertex, `join` of its children's results. The root is vertex 0.
fn bottom_up(tree: &[Vec<Int>], join: impl Fn(&[Int]) -> Int) -> Vec<Int> {
    let (mut depths, mut results) = (vec![-1; tree.len()], vec![0; tree.len()]);
    for u in explored(tree, 0, &mut depths).into_iter().rev() {
        let children = neighbours_of(tree, u).into_iter().filter(|&v| depths[v] > depths[u]);
        results[u] = join(&children.map(|v| results[v]).collect::<Vec<_>>());
    }
    results
}

fn root_value(tree: &[Vec<Int>], join: impl Fn(&[Int]) -> Int) -> Int {
    bottom_up(tree, join)[0]
}

fn subtree_sizes(tree: &[Vec<Int>]) -> Vec<Int> {
    bottom_up(tree, |below| 1 + sum_of(below))
}

fn heights(tree: &[Vec<Int>]) -> Vec<Int> {
    bottom_up(tree, |below| greatest_item(below) + Int::from(!below.is_empty()))
}

fn parents(tree: &[Vec<Int>]) -> Vec<Int> {
    let depths = distances(tree, 0);
    let above = |u: usize, depth| tree[u].iter().copied().find(|&v| depths[v as usize] < depth);
    mapped(&depths, |u, depth| above(u as usize, depth).unwrap_or(-1))
}

/// Matches `start` along an alternating path if there is one, by Edmonds's blossoms.
fn augment_from(graph: &[Vec<Int>], mates: &mut [usize], start: usize) {
    let none = graph.len();
    let (mut tops, mut links): (Vec<_>, _) = ((0..none).collect(), vec![none; none]);
    let (mut queue, mut is_outer) = (std::collections::VecDeque::from([start]), vec![false; none]);
    is_outer[start] = true;
    while let Some(u) = queue.pop_front() {
        for mut v in neighbours_of(graph, u) {
            if mates[v] == u || mates[v] == v || tops[u] == tops[v] {
                continue;
            }
            if is_outer[v] {
                let (mut above, mut top) = (vec![tops[u]], tops[v]);
                while above[above.len() - 1] != start {
                    above.push(tops[links[mates[above[above.len() - 1]]]]);
                }
                while !above.contains(&top) {
                    top = tops[links[mates[top]]];
                }
                let mut is_inside = vec![false; none];
                for (mut a, mut b) in [(u, v), (v, u)] {
                    while tops[a] != top {
                        (is_inside[tops[a]], is_inside[tops[mates[a]]]) = (true, true);
                        (links[a], b) = (b, mates[a]);
                        a = links[b];
                    }
                }
                for w in (0..none).filter(|&w| is_inside[tops[w]]).collect::<Vec<_>>() {
                    queue.extend((!is_outer[w]).then_some(w));
                    (tops[w], is_outer[w]) = (top, true);
                }
            } else if links[v] == none {
                links[v] = u;
                if mates[v] == none {
                    while v != none {
                        let (a, b) = (links[v], mates[links[v]]);
                        (mates[a], mates[v], v) = (v, a, b);
                    }
                    return;
                }
                queue.push_back(mates[v]);
                is_outer[mates[v]] = true;
            }
        }
    }
}

/// The size of a largest matching. Going from the leaves up already gives that in a forest.
fn matching_without(graph: &[Vec<Int>], absent: Int) -> Int {
    let none = graph.len();
    let mut mates: Vec<_> = (0..none).map(|v| if v as Int == absent { v } else { none }).collect();
    for u in components_of(graph, &mut vec![-1; none]).concat().into_iter().rev() {
        for v in neighbours_of(graph, u) {
            if mates[u] == none && mates[v] == none {
                (mates[u], mates[v]) = (v, u);
            }
        }
    }
    for v in 0..if has_cycle(graph) { none } else { 0 } {
        if mates[v] == none {
            augment_from(graph, &mut mates, v);
        }
    }
    (0..none).filter(|&v| mates[v] < v).count() as Int
}
